//! Checks what a job asks for, and builds what its threads will share.

use crate::grant::Grants;
use crate::limits::Limits;
use crate::mappings::Mappings;
use crate::memory::Memories;
use crate::scheduler::Scheduler;
use crate::shared::{Core, Shared};
use crate::streams::{Input, Output, Reader};
use crate::{Error, Job};
use std::sync::{Arc, LazyLock};
use std::time::Instant;
use wasmpi_engine::Config;

/// Asking reads several of the system's files.
static CORES: LazyLock<u32> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32));

fn count_ranks(job: &Job) -> Result<u32, Error> {
    let ranks: u64 = job.parts.iter().map(|part| u64::from(part.ranks)).sum();
    let limit = Limits::ranks();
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
    let mut config = Config::new(ranks, job.workers.unwrap_or(*CORES).min(Limits::WORKERS));
    let ends = job.parts.iter().scan(0, |end, part| {
        *end += part.ranks;
        Some(*end)
    });
    config.program_ends = ends.collect();
    config.limits.handles = job.limits.handles;
    config.limits.host_bytes = job.limits.resident_bytes / 2;
    config
}

pub fn share(job: &mut Job) -> Result<Shared, Error> {
    let ranks = count_ranks(job)?;
    let config = configure(job, ranks);
    let mappings = Mappings::for_ranks(ranks).ok_or(Error::Busy { ranks })?;
    let caches: Vec<_> =
        job.parts.iter().filter_map(|part| part.program.runtime.cache.as_deref()).collect();
    let output = Output::new(job, ranks);
    let core = Arc::new(Core {
        memories: Memories::new(ranks),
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
    Ok(Shared {
        scheduler: Scheduler::new(config, &core),
        core,
        input: Reader::new(std::mem::replace(&mut job.input, Input::Inherit)),
        placeholder: Default::default(),
    })
}
