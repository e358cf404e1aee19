//! Checks what a job asks for, and builds what its threads will share.

use crate::clock::Clock;
use crate::cluster::{FIRST, ForwardedTrace, Hub, Offer, Plan};
use crate::grant::Grants;
use crate::insight::TraceFile;
use crate::job::Part;
use crate::limits::Limits;
use crate::mappings::Mappings;
use crate::memory::Memories;
use crate::rank::Crew;
use crate::scheduler::Scheduler;
use crate::shared::{Core, Shared};
use crate::streams::Output;
use crate::{Error, Job};
use std::sync::{Arc, LazyLock};
use wasmpi_engine::{Config, Placement};
use wasmpi_insight::Tracer;

/// Asking reads several of the system's files.
static CORES: LazyLock<u32> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32));

/// Checks and compiles, which comes before the job's time starts. Gives the number of ranks.
fn prepare(job: &Job) -> Result<u32, Error> {
    let ranks: u64 = job.parts.iter().map(|part| u64::from(part.ranks)).sum();
    let own_ranks = ranks.div_ceil(job.hub.as_ref().map_or(1, |hub| hub.machines.into()));
    // A checked rank has a second memory.
    let limit = Limits::ranks() / if job.observation.checks() { 2 } else { 1 };
    Err(Error::Invalid(if job.parts.is_empty() {
        "a job needs a program".to_owned()
    } else if job.parts.iter().any(|part| part.ranks == 0) {
        "a program needs at least one rank".to_owned()
    } else if job.workers == Some(0) {
        "a job needs at least one worker".to_owned()
    } else if job.hub.is_some() && job.observation.is_simulated() {
        "a seeded or checked job is for one process".to_owned()
    } else if own_ranks > limit.into() {
        format!(
            "{own_ranks} ranks pass the limit of {limit} in one process, which follows from the system's vm.max_map_count"
        )
    } else if ranks > Limits::ALL_RANKS.into() {
        format!("{ranks} ranks pass the limit of {} in one job", Limits::ALL_RANKS)
    } else {
        job.parts
            .iter()
            .try_for_each(|part| part.program.image(job.observation.level()).map(drop))?;
        return Ok(ranks as u32);
    }))
}

/// What is settled before anything is built: the number of ranks, and the workers.
fn lay_out(job: &Job) -> Result<(u32, Plan), Error> {
    let Some(hub) = &job.hub else {
        let workers =
            if job.observation.is_simulated() { 1 } else { job.workers.unwrap_or(*CORES) };
        return Ok((prepare(job)?, Plan { workers: vec![workers], notice: None }));
    };
    let ranks = prepare(job);
    let offer = ranks.as_ref().map(|_| Offer::new(job, *CORES)).map_err(Error::to_string);
    let plan = hub.decide(offer, |offers| Plan::new(&offers))?;
    if plan.workers.len() != hub.machines as usize {
        hub.out_of_turn(FIRST);
    }
    Ok((ranks?, plan))
}

fn configure(job: &Job, ranks: u32, workers: &[u32]) -> Config {
    let workers: Vec<_> = workers.iter().map(|&workers| workers.min(Limits::WORKERS)).collect();
    let mut config =
        Config { placement: Placement::across(ranks, &workers), ..Config::new(ranks, 1) };
    // A meeting has no messages to draw.
    config.tuning.meetings = !job.observation.traces();
    let ends = job.parts.iter().scan(0, |end, part| {
        *end += part.ranks;
        Some(*end)
    });
    config.program_ends = ends.collect();
    config.limits.handles = job.limits.handles;
    config.limits.host_bytes = job.limits.resident_bytes / 2;
    if let Some(hub) = &job.hub {
        // Host names are none of a guest's business.
        config.processor_name = format!("machine-{}", hub.machine);
    }
    config
}

fn share(job: &Job, (ranks, Plan { workers, notice }): (u32, Plan)) -> Result<Shared, Error> {
    let config = configure(job, ranks, &workers);
    let (machine, mut observation) =
        (job.hub.as_ref().map_or(0, |hub| hub.machine), job.observation.clone());
    let own_ranks = Placement::share(ranks, config.placement.machines(), machine).len() as u32;
    let shadowed = if observation.checks() { ranks } else { 0 };
    let mappings = Mappings::for_ranks(own_ranks + shadowed).ok_or(Error::Busy { ranks })?;
    let image = |part: &Part| part.program.image(observation.level());
    let images = job.parts.iter().map(image).collect::<Result<Vec<_>, _>>()?;
    let caches: Vec<_> =
        job.parts.iter().filter_map(|part| part.program.runtime.cache.as_deref()).collect();
    if let Some(hub) = Hub::to_superior(&job.hub) {
        observation.trace = observation.trace.map(|_| TraceFile::new(ForwardedTrace(hub.clone())));
    }
    let output = Output::new(job, ranks);
    let core = Arc::new(Core {
        memories: Memories::new(ranks),
        shadows: Memories::new(shadowed),
        images: config.program_ends.iter().copied().zip(images).collect(),
        hub: job.hub.clone(),
        observation,
        clock: Clock::start(),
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
    if machine == FIRST {
        notice.into_iter().for_each(|notice| core.output.notice(notice));
        if core.observation.trace.is_some() {
            core.write_trace(&Tracer::header(ranks, core.observation.is_simulated()));
        }
    }
    Ok(Shared {
        scheduler: Scheduler::new(config, &core),
        core,
        input: job.input.clone(),
        placeholder: Default::default(),
    })
}

/// All that the job's threads need. On a cluster, either every machine gets that or none does.
pub fn crew(job: &Job) -> Result<Crew, Error> {
    let crew =
        share(job, lay_out(job)?).and_then(|shared| Crew::new(&job.parts, &Arc::new(shared)));
    let Some(hub) = &job.hub else { return crew };
    hub.agree(crew.and_then(|crew| hub.attach(&crew.shared).map(|()| crew)))
}
