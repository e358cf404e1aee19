//! Checks what a job asks for, and builds what its threads will share.

use crate::grant::Grants;
use crate::job::Part;
use crate::limits::Limits;
use crate::mappings::Mappings;
use crate::memory::Memories;
use crate::scheduler::Scheduler;
use crate::shared::{Core, Shared};
use crate::streams::Output;
use crate::{Error, Job};
use std::sync::{Arc, LazyLock};
use std::time::Instant;
use wasmpi_engine::Config;
use wasmpi_insight::Tracer;

/// Asking reads several of the system's files.
static CORES: LazyLock<u32> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32));

fn count_ranks(job: &Job) -> Result<u32, Error> {
    let ranks: u64 = job.parts.iter().map(|part| u64::from(part.ranks)).sum();
    // A checked rank has a second memory.
    let limit = Limits::ranks() / if job.observation.checks() { 2 } else { 1 };
    Err(Error::Invalid(if job.parts.is_empty() {
        "a job needs a program".to_owned()
    } else if job.parts.iter().any(|part| part.ranks == 0) {
        "a program needs at least one rank".to_owned()
    } else if job.workers == Some(0) {
        "a job needs at least one worker".to_owned()
    } else if ranks > limit.into() {
        format!(
            "{ranks} ranks pass the limit of {limit} in one process, which follows from the system's vm.max_map_count"
        )
    } else {
        return Ok(ranks as u32);
    }))
}

fn configure(job: &Job, ranks: u32) -> Config {
    let workers =
        if job.observation.schedule.is_some() { 1 } else { job.workers.unwrap_or(*CORES) };
    let mut config = Config::new(ranks, workers.min(Limits::WORKERS));
    // A meeting has no messages to draw.
    config.tuning.meetings = !job.observation.traces();
    let ends = job.parts.iter().scan(0, |end, part| {
        *end += part.ranks;
        Some(*end)
    });
    config.program_ends = ends.collect();
    config.limits.handles = job.limits.handles;
    config.limits.host_bytes = job.limits.resident_bytes / 2;
    config
}

pub fn share(job: &Job) -> Result<Shared, Error> {
    let ranks = count_ranks(job)?;
    let config = configure(job, ranks);
    let (observation, shadowed) =
        (job.observation.clone(), if job.observation.checks() { ranks } else { 0 });
    let mappings = Mappings::for_ranks(ranks + shadowed).ok_or(Error::Busy { ranks })?;
    // Compiling comes before the job's time starts.
    let image = |part: &Part| part.program.image(observation.level());
    let images = job.parts.iter().map(image).collect::<Result<Vec<_>, _>>()?;
    let caches: Vec<_> =
        job.parts.iter().filter_map(|part| part.program.runtime.cache.as_deref()).collect();
    let output = Output::new(job, ranks);
    let core = Arc::new(Core {
        memories: Memories::new(ranks),
        shadows: Memories::new(shadowed),
        images: config.program_ends.iter().copied().zip(images).collect(),
        observation,
        started: Instant::now(),
        limits: job.limits,
        grants: Grants::open(&job.grants, &caches, output.clone())?,
        environment: job.environment.iter().map(|(name, text)| format!("{name}={text}")).collect(),
        output,
        events: job.events.0.clone(),
        open_files: 0.into(),
        is_over: false.into(),
        table_bytes: 0.into(),
        _mappings: mappings,
    });
    core.write_trace(
        &core
            .observation
            .trace
            .as_ref()
            .map(|_| Tracer::header(ranks, core.observation.schedule.is_some()))
            .unwrap_or_default(),
    );
    Ok(Shared {
        scheduler: Scheduler::new(config, &core),
        core,
        input: job.input.clone(),
        placeholder: Default::default(),
    })
}
