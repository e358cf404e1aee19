//! `wasmpi run`, and what `wasmpi check` shares with it.

use crate::machines;
use crate::options::Run;
use crate::report::Report;
use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};

use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use wasmpi_runtime::{Cluster, Input, Job, Outcome, Program, Runtime, Stopper};
use wasmpi_toolchain::Language;

/// How long the last words wait for a blocked reader, if the user will not wait for ever.
const READER_GRACE: Duration = Duration::from_secs(1);

static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);

fn runtime(is_observed: bool) -> Result<Runtime> {
    // Ending the process stops every rank, so loops need no checks.
    let plain = || Runtime::builder().uninterruptible();
    let builder = || if is_observed { plain().lazy() } else { plain() };
    let cached = || anyhow::Ok(builder().cache(wasmpi_toolchain::cache_folder()?).build()?);
    cached().or_else(|error| {
        let _ = writeln!(std::io::stderr(), "wasmpi: {error:#}; compiling without a cache");
        Ok(builder().build()?)
    })
}

fn load(runtime: &Runtime, name: &str) -> Result<Program> {
    let path = Path::new(name);
    let built =
        Language::of_source(path).map(|_| wasmpi_toolchain::build_source(path)).transpose()?;
    Ok(runtime.load(built.as_deref().unwrap_or(path))?.named(name))
}

fn stop_on_signals(stopper: Stopper) -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().name("wasmpi-signals".to_owned()).spawn(move || {
        for _ in signals.forever() {
            WAS_SIGNALLED.store(true, Relaxed);
            stopper.stop();
        }
    })?;
    Ok(())
}

/// Standard error may lead to the same blocked reader that the job has just given up on.
fn explain(text: String, has_time_limit: bool) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let (tell, written) = mpsc::channel();
    std::thread::Builder::new()
        .spawn(move || tell.send(std::io::stderr().write_all(text.as_bytes()).is_ok()))?;
    while written.recv_timeout(READER_GRACE) == Err(RecvTimeoutError::Timeout)
        && !has_time_limit
        && !WAS_SIGNALLED.load(Relaxed)
    {}
    Ok(())
}

pub fn run(options: &Run) -> Result<u8> {
    let is_simulated = options.seed.is_some();
    if is_simulated {
        machines::require_one_process(options, "--seed")?;
    }
    machines::with_cluster(options, |cluster| {
        launch(options, cluster, is_simulated, |job| Ok(job.run()?), |outcome| outcome.to_string())
    })
}

/// Only the first machine creates files.
fn set_up(
    options: &Run,
    cluster: Option<&Cluster>,
    is_simulated: bool,
) -> Result<(Job, Option<Report>)> {
    // All ranks' files are this one process's. If that is refused, the job's limit follows suit.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let is_observed = is_simulated || options.trace.is_some() || options.stats;
    let (runtime, model) = (runtime(is_observed)?, options.model(is_simulated)?);
    let mut job = Job::new()
        .model(model)
        .limits(options.limits())
        .input(Input::Inherit)
        .inherit_output()
        .own_process();
    for part in options.parts(cluster.map_or(1, Cluster::machines))? {
        job = job.ranks(part.ranks, &load(&runtime, part.program)?, part.arguments);
    }
    job = cluster.into_iter().fold(job, Job::across);
    job = options.grants().fold(job, Job::grant);
    job = options.environment().fold(job, |job, (name, value)| job.env(name, value));
    job = options.workers.into_iter().fold(job, Job::workers);
    job = options.seed.into_iter().fold(job, Job::seed);
    if options.stats {
        job = job.stats();
    }
    let is_first = cluster.is_none_or(Cluster::is_first);
    job = match options.trace.as_deref() {
        Some(path) if is_first => job.trace(crate::trace::create(path)?),
        Some(_) => job.trace(std::io::sink()),
        None => job,
    };
    if options.tag_output {
        job = job.tag_output();
    }
    let report = options.report.as_deref().filter(|_| is_first).map(Report::create).transpose()?;
    stop_on_signals(job.stopper())?;
    Ok((job, report))
}

/// Sets a job up, has `execute` run it, and tells how it ended in the words of `describe`.
pub fn launch(
    options: &Run,
    cluster: Option<&Cluster>,
    is_simulated: bool,
    execute: impl FnOnce(Job) -> Result<Outcome>,
    describe: impl FnOnce(Outcome) -> String,
) -> Result<u8> {
    let own = set_up(options, cluster, is_simulated);
    let (job, report) = if let Some(cluster) = cluster { cluster.agree(own)? } else { own? };
    let outcome = execute(job)?;
    let (status, reported) =
        (outcome.status, report.map(|report| report.write(&outcome)).transpose());
    if cluster.is_none_or(Cluster::is_first) {
        explain(describe(outcome), options.limits().time.is_some())?;
    }
    reported.map(|_| status)
}
