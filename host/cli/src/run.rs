//! `wasmpi run`.

use crate::options::Run;
use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use wasmpi_runtime::{Input, Job, Program, Runtime, Stopper};
use wasmpi_toolchain::Language;

fn load(runtime: &Runtime, name: &str) -> Result<Program> {
    let path = Path::new(name);
    let built =
        Language::of_source(path).map(|_| wasmpi_toolchain::build_source(path)).transpose()?;
    Ok(runtime.load(built.as_deref().unwrap_or(path))?.named(name))
}

fn stop_on_signals(stopper: Stopper) -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::Builder::new()
        .name("wasmpi-signals".to_owned())
        .spawn(move || signals.forever().for_each(|_| stopper.stop()))?;
    Ok(())
}

pub fn run(options: Run) -> Result<ExitCode> {
    // Ending the process stops every rank, so loops need no checks.
    let runtime =
        Runtime::builder().cache(wasmpi_toolchain::cache_folder()?).uninterruptible().build()?;
    let mut job =
        Job::new().limits(options.limits()).input(Input::Inherit).inherit_output().skip_teardown();
    for part in options.parts()? {
        job = job.ranks(part.ranks, &load(&runtime, part.program)?, part.arguments);
    }
    job = options.grants().fold(job, Job::grant);
    job = options.environment().fold(job, |job, (name, value)| job.env(name, value));
    job = options.workers.into_iter().fold(job, Job::workers);
    if options.tag_output {
        job = job.tag_output();
    }
    // Opened now, so that a mistyped path costs no run and the guest cannot put a link in its place.
    let create = |path: &Path| {
        std::fs::File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let report = options.report.as_deref().map(create).transpose()?;
    // All ranks' files are this one process's.
    rlimit::increase_nofile_limit(u64::MAX)?;
    stop_on_signals(job.stopper())?;

    let outcome = job.run()?;
    if let Some(mut file) = report {
        // A guest that was granted the folder may have written to the file.
        let _ = file.set_len(0);
        file.write_all(outcome.report().as_bytes()).context("cannot write the report")?;
    }
    let _ = std::io::stderr().write_all(outcome.to_string().as_bytes());
    Ok(outcome.status.into())
}
