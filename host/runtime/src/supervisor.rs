//! Starts a job's threads, watches over it and decides when it is over. Runs on the caller's thread.

use crate::limits::{Limits, size};
use crate::memory::Memories;
use crate::outcome::{Cause, Frame, Group, Outcome, Position, RankReport, Ranks};
use crate::rank::{Crew, Ending, Fate};
use crate::scheduler::Scheduler;
use crate::shared::{Core, Event, Shared};
use crate::streams::{Input, Output, Reader};
use crate::{Error, Job, resident};
use crossbeam_channel::Receiver;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wasmpi_engine::Config;

const TICK: Duration = Duration::from_millis(10);
/// After a rank fails, the others get this long to fail alike or to print why.
const LINGERING: Duration = Duration::from_millis(100);
/// How long to wait for a sign of life from threads that were told to stop.
const UNINTERRUPTIBLE_GRACE: Duration = Duration::from_millis(100);
const INTERRUPTIBLE_GRACE: Duration = Duration::from_secs(3);

struct Supervisor {
    shared: Arc<Shared>,
    crew: Arc<Crew>,
    events: Receiver<Event>,
    threads: Vec<std::thread::JoinHandle<()>>,
    running_threads: usize,
    /// In the order in which the ranks ended.
    endings: Vec<(u32, Ending)>,
    cause: Option<Cause>,
    deadline: Option<Instant>,
    /// When a rank's failure will end the job.
    lingering_until: Option<Instant>,
    turns: Vec<u64>,
    process_bytes_at_start: u64,
}

fn configure(job: &Job) -> Result<Config, Error> {
    let ranks: u64 = job.parts.iter().map(|part| u64::from(part.ranks)).sum();
    if job.parts.is_empty()
        || job.parts.iter().any(|part| part.ranks == 0)
        || job.workers == Some(0)
    {
        return Err(Error::Invalid(
            "a job needs at least one worker, and each of its programs at least one rank"
                .to_owned(),
        ));
    }
    if ranks > 100 && ranks > Limits::ranks().into() {
        let limit = Limits::ranks();
        return Err(Error::Invalid(format!(
            "{ranks} ranks pass the limit of {limit} in one process, which follows from the system's vm.max_map_count"
        )));
    }
    let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let mut config =
        Config::new(ranks as u32, job.workers.unwrap_or_else(cores).min(Limits::WORKERS));
    let ends = job.parts.iter().scan(0, |end, part| {
        *end += part.ranks;
        Some(*end)
    });
    config.program_ends = ends.collect();
    config.limits.handles = job.limits.handles;
    config.limits.host_bytes = job.limits.resident_bytes / 2;
    Ok(config)
}

fn share(job: &mut Job, config: Config) -> Result<Shared, Error> {
    let mut grants = job.grants.clone();
    for part in &job.parts {
        let cache = part.program.runtime.cache.as_ref().map(|cache| cache.root.as_path());
        grants = grants.iter().map(|grant| grant.resolve(cache)).collect::<Result<_, _>>()?;
    }
    let open = |grant: &crate::Grant| {
        cap_std::fs::Dir::open_ambient_dir(&grant.host, cap_std::ambient_authority())
    };
    let ranks = config.placement.ranks();
    let core = Arc::new(Core {
        memories: Memories::new(ranks),
        started: Instant::now(),
        limits: job.limits,
        folders: grants
            .iter()
            .map(open)
            .collect::<Result<_, _>>()
            .map_err(|error| Error::system("a granted folder", error))?,
        grants,
        environment: job
            .environment
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect(),
        output: Output::new(job, ranks),
        events: job.events.0.clone(),
        open_files: 0.into(),
        has_refused: false.into(),
    });
    let (scheduler, input) =
        (Scheduler::new(config, &core), std::mem::replace(&mut job.input, Input::Inherit));
    Ok(Shared::new(core, scheduler, Reader::new(input)))
}

pub fn run(mut job: Job) -> Result<Outcome, Error> {
    let config = configure(&job)?;
    let shared = Arc::new(share(&mut job, config)?);
    let mut supervisor = Supervisor {
        crew: Arc::new(Crew::new(&job.parts, &shared)?),
        events: job.events.1.clone(),
        threads: Vec::new(),
        running_threads: 0,
        endings: Vec::new(),
        cause: None,
        deadline: job.limits.time.and_then(|time| shared.started.checked_add(time)),
        lingering_until: None,
        turns: vec![u64::MAX; shared.scheduler.stations().len()],
        process_bytes_at_start: resident::process_bytes(),
        shared,
    };
    for station in 0..supervisor.turns.len() {
        if let Err(error) = supervisor.spawn(station, Crew::work) {
            supervisor.cause =
                Some(Cause::Host { message: format!("cannot start a worker thread: {error}") });
        }
    }
    supervisor.watch();
    supervisor.stop(&job);
    let outcome = supervisor.outcome();
    if job.skips_teardown {
        std::mem::forget(supervisor);
    } else if supervisor.running_threads == 0 {
        supervisor.threads.drain(..).for_each(|thread| _ = thread.join());
    }
    Ok(outcome)
}

impl Supervisor {
    fn spawn(&mut self, station: usize, work: fn(&Crew, usize)) -> std::io::Result<()> {
        let crew = self.crew.clone();
        let builder = std::thread::Builder::new().name(format!("wasmpi-{station}"));
        let thread = builder
            .stack_size(Limits::STACK_BYTES + crate::program::HOST_STACK_BYTES)
            .spawn(move || {
                if let Err(panic) =
                    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&crew, station)))
                {
                    let text = panic
                        .downcast_ref::<String>()
                        .map(String::as_str)
                        .or(panic.downcast_ref::<&str>().copied());
                    crew.shared.tell(Event::Stop(Cause::Host {
                        message: format!("internal error: {}", text.unwrap_or("a thread panicked")),
                    }));
                }
                crew.shared.tell(Event::ThreadEnded);
            })?;
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread);
        self.running_threads += 1;
        Ok(())
    }

    /// Takes in the next event, and gives whether one came in time.
    fn listen(&mut self, until: Instant) -> bool {
        match self.events.recv_deadline(until) {
            Err(_) => return false,
            Ok(Event::Stop(cause)) => _ = self.cause.get_or_insert(cause),
            Ok(Event::ThreadEnded) => self.running_threads -= 1,
            Ok(Event::OutputWritten) => {}
            Ok(Event::Ended(rank, ending)) => {
                if ending.ends_job {
                    self.lingering_until.get_or_insert(Instant::now() + LINGERING);
                }
                self.endings.push((rank, *ending));
            }
        }
        true
    }

    fn watch(&mut self) {
        let mut next_tick = Instant::now() + TICK;
        while self.cause.is_none() && self.endings.len() < self.shared.memories.ranks() as usize {
            self.listen(next_tick);
            let now = Instant::now();
            if now < next_tick || self.cause.is_some() {
                continue;
            }
            next_tick = now + TICK;
            let is_deadlocked = self.shared.scheduler.is_deadlocked();
            // A rank that has just failed may be what the others wait for.
            while is_deadlocked && self.listen(now) {}
            if self.lingering_until.is_some_and(|until| now >= until || is_deadlocked) {
                self.cause = Some(Cause::Failed);
            } else if is_deadlocked {
                self.cause = Some(Cause::Deadlock);
            } else if self.deadline.is_some_and(|deadline| now >= deadline) {
                self.cause = Some(Cause::Timeout);
            } else if resident::is_over_limit(&self.shared, self.process_bytes_at_start) {
                let message = format!(
                    "more than {} of resident memory (--max-resident)",
                    size(self.shared.limits.resident_bytes)
                );
                self.cause = Some(Cause::Limit { message });
            } else {
                self.relieve_stuck_stations();
            }
        }
    }

    /// Finds another thread for the work of each station whose own has been in one rank for a tick.
    fn relieve_stuck_stations(&mut self) {
        let shared = self.shared.clone();
        for (index, station) in shared.scheduler.stations().iter().enumerate() {
            let is_stuck =
                std::mem::replace(&mut self.turns[index], station.turns()) == station.turns();
            if is_stuck && (station.has_work() || station.has_sleepers()) {
                station.try_claim().as_mut().map(|claimed| claimed.wake_sleepers());
                let needs_thread = station.has_runnable() && !shared.scheduler.is_dedicated()
                    || station.has_frames_to_move();
                if needs_thread
                    && !shared.scheduler.wake_a_worker()
                    && !shared.scheduler.is_dedicated()
                {
                    // If the system has no more threads, the next tick tries again.
                    let _ = self.spawn(index, Crew::relieve);
                }
            }
        }
    }

    fn stop(&mut self, job: &Job) {
        let has_finished = self.endings.len() == self.shared.memories.ranks() as usize;
        self.shared.scheduler.stop();
        self.shared.output.close();
        let runtimes = || job.parts.iter().map(|part| &part.program.runtime);
        if !has_finished {
            runtimes().for_each(|runtime| runtime.engine.increment_epoch());
        }
        let grace = if runtimes().all(|runtime| runtime.interruptible) {
            INTERRUPTIBLE_GRACE
        } else {
            UNINTERRUPTIBLE_GRACE
        };
        let mut last_sign = Instant::now();
        while self.running_threads > 0
            && !(has_finished && job.skips_teardown)
            && last_sign.elapsed() < grace
        {
            if self.listen(Instant::now() + TICK) {
                last_sign = Instant::now();
            } else {
                // A rank that was just starting may have missed it.
                runtimes().for_each(|runtime| runtime.engine.increment_epoch());
            }
        }
        self.shared.placeholder.remove();
        // A slow reader is waited for, but not past the time limit or a request to stop.
        let grace_ends = Instant::now() + UNINTERRUPTIBLE_GRACE;
        let earlier = self.cause.take_if(|cause| !matches!(cause, Cause::Stopped | Cause::Timeout));
        while !self.shared.output.is_written()
            && (self.cause.is_none() || Instant::now() < grace_ends)
        {
            self.listen(Instant::now() + TICK);
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline.max(grace_ends)) {
                self.cause.get_or_insert(Cause::Timeout);
            }
        }
        while self.listen(grace_ends - UNINTERRUPTIBLE_GRACE) {}
        self.cause = earlier.or(self.cause.take());
    }

    fn outcome(&mut self) -> Outcome {
        let shared = &self.shared;
        let unended = |rank| RankReport {
            rank,
            memory_bytes: shared.memories.granted_bytes(rank),
            seconds: self.crew.seconds_of(rank),
            ..Default::default()
        };
        let mut ranks: Vec<_> = (0..shared.memories.ranks()).map(unended).collect();
        for station in shared.scheduler.stations() {
            // A thread that was left behind may be inside a call.
            let claimed = if self.running_threads == 0 || self.cause.is_none() {
                Some(station.claim())
            } else {
                station.try_claim()
            };
            for (rank, traffic) in claimed.iter().flat_map(|claimed| {
                station.ranks.clone().map(|rank| (rank, claimed.shard.traffic(rank)))
            }) {
                let report = &mut ranks[rank as usize];
                (report.messages_sent, report.bytes_sent) =
                    (traffic.messages_sent, traffic.bytes_sent);
                (report.messages_received, report.bytes_received) =
                    (traffic.messages_received, traffic.bytes_received);
            }
        }
        let (mut faults, mut positions) = (Vec::new(), Vec::new());
        let mut is_silent = vec![true; ranks.len()];
        for (rank, Ending { fate, backtrace, seconds, .. }) in std::mem::take(&mut self.endings) {
            let report = &mut ranks[rank as usize];
            (report.seconds, is_silent[rank as usize]) = (seconds, false);
            match fate {
                Fate::Finished => report.status = Some(0),
                Fate::Stopped(position) => positions.push((rank, position, backtrace)),
                Fate::Failed(fault) => {
                    report.status = Some(fault.status());
                    faults.push((rank, fault, backtrace));
                }
            }
        }
        let silent = (0..).zip(is_silent).filter(|(_, is_silent)| *is_silent);
        positions.extend(silent.map(|(rank, _)| {
            (
                rank,
                if self.crew.has_started(rank) {
                    Position::Computing
                } else {
                    Position::NotStarted
                },
                Vec::new(),
            )
        }));
        positions.sort_by_key(|(rank, ..)| *rank);
        let cause = self.cause.take().unwrap_or(if faults.is_empty() {
            Cause::Finished
        } else {
            Cause::Failed
        });
        positions.retain(|_| matches!(cause, Cause::Deadlock | Cause::Timeout | Cause::Stopped));
        let (faults, (stdout, stderr, notices)) = (grouped(faults), shared.output.take());
        let (status, seconds) = (
            cause.status(faults.first().map(|group| &group.what)),
            shared.started.elapsed().as_secs_f64(),
        );
        Outcome {
            status,
            cause,
            faults,
            positions: grouped(positions),
            notices,
            seconds,
            ranks,
            stdout,
            stderr,
        }
    }
}

/// Groups keep the order of their first members.
fn grouped<T: Clone + Eq + std::hash::Hash>(entries: Vec<(u32, T, Vec<Frame>)>) -> Vec<Group<T>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (rank, what, backtrace) in entries {
        let place = *places.entry((what, backtrace)).or_insert_with_key(|(what, backtrace)| {
            groups.push(Group {
                ranks: Ranks::default(),
                what: what.clone(),
                backtrace: backtrace.clone(),
            });
            groups.len() - 1
        });
        groups[place].ranks.0.push(rank);
    }
    groups.iter_mut().for_each(|group| group.ranks.0.sort_unstable());
    groups
}
