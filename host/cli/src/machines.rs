//! Joins the other processes that a cluster's launcher has started.

use crate::options::{Run, Transport};
use anyhow::{Result, bail};
use std::time::Duration;
use wasmpi_runtime::{Cluster, Launcher};

/// A launcher ends all processes when one fails, and would cut the first one's words off.
fn let_the_first_speak(launcher: &Launcher) {
    if !launcher.is_first() {
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Runs `work` alone or as one of a launcher's processes, and gives the status to exit with.
pub fn with_cluster(
    options: &Run,
    work: impl FnOnce(Option<&Cluster>) -> Result<u8>,
) -> Result<u8> {
    let launcher = Launcher::detect().filter(|_| options.transport != Some(Transport::Local));
    let is_asked = options
        .transport
        .map_or(options.mpi_library.is_some(), |transport| transport == Transport::Mpi);
    if launcher.is_none() && !is_asked {
        return work(None);
    }
    // The library may be missing on just this machine, so each must say so, if it lives to.
    let cluster = match Cluster::join(launcher.as_ref(), options.mpi_library.as_deref()) {
        Ok(cluster) => cluster,
        Err(error) => {
            launcher.iter().for_each(let_the_first_speak);
            let status = crate::refuse(&error.into());
            launcher.inspect(|launcher| launcher.end_the_others(status));
            return Ok(status);
        }
    };
    let status = match work(Some(&cluster)) {
        Ok(status) => status,
        Err(error) if cluster.is_first() => crate::refuse(&error),
        Err(_) => crate::USAGE,
    };
    Ok(cluster.leave(status))
}

/// A simulation is one process's. This needs no MPI library to say so.
pub fn require_one_process(options: &Run, what: &str) -> Result<()> {
    match (options.transport, Launcher::detect()) {
        (Some(Transport::Local), _) | (None, None) => Ok(()),
        (None, Some(launcher)) if !launcher.is_first() => {
            let_the_first_speak(&launcher);
            std::process::exit(crate::USAGE.into())
        }
        (None, Some(launcher)) => bail!(
            "{what} is for one process, and {launcher} has started several; \
            run it without the launcher, or ask for separate copies with --transport local"
        ),
        (Some(Transport::Mpi), _) => {
            bail!("{what} is for one process, so it cannot use --transport mpi")
        }
    }
}
