//! `wasmpi run`, and what `wasmpi check` shares with it.

use crate::options::Run;
use crate::report::Report;
use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use wasmpi_runtime::{Input, Job, Outcome, Program, Runtime, Stopper};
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

pub fn run(options: Run) -> Result<ExitCode> {
    launch(&options, options.seed.is_some(), |job| Ok(job.run()?), Outcome::to_string)
}

/// Sets a job up, has `execute` run it, and tells how it ended in the words of `describe`.
pub fn launch(
    options: &Run,
    is_simulated: bool,
    execute: impl FnOnce(Job) -> Result<Outcome>,
    describe: impl FnOnce(&Outcome) -> String,
) -> Result<ExitCode> {
    // All ranks' files are this one process's. If that is refused, the job's limit follows suit.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let is_observed = is_simulated || options.trace.is_some() || options.stats;
    let (runtime, limits, model) =
        (runtime(is_observed)?, options.limits(), options.model(is_simulated)?);
    let mut job =
        Job::new().model(model).limits(limits).input(Input::Inherit).inherit_output().own_process();
    for part in options.parts()? {
        job = job.ranks(part.ranks, &load(&runtime, part.program)?, part.arguments);
    }
    job = options.grants().fold(job, Job::grant);
    job = options.environment().fold(job, |job, (name, value)| job.env(name, value));
    job = options.workers.into_iter().fold(job, Job::workers);
    job = options.seed.into_iter().fold(job, Job::seed);
    if options.stats {
        job = job.stats();
    }
    job = options
        .trace
        .as_deref()
        .map(crate::trace::create)
        .transpose()?
        .into_iter()
        .fold(job, Job::trace);
    if options.tag_output {
        job = job.tag_output();
    }
    let report = options.report.as_deref().map(Report::create).transpose()?;
    stop_on_signals(job.stopper())?;

    let outcome = execute(job)?;
    let reported = report.map(|report| report.write(&outcome)).transpose();
    explain(describe(&outcome), limits.time.is_some())?;
    reported?;
    Ok(outcome.status.into())
}
