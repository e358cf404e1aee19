//! Watches over a job and decides when it is over. Runs on the caller's thread.
//!
//! A job goes through three phases: it runs, its ranks stop, and its output drains.

mod account;
mod machines;
mod setup;
mod threads;

use crate::cluster::Hub;
use crate::cluster::JobNote;
use crate::outcome::{Cause, Ending, Fate, Outcome, Part};
use crate::rank::Crew;
use crate::resident::Gauge;
use crate::shared::{Event, Shared};
use crate::{Error, Job, Runtime};
use crossbeam_channel::Receiver;
use machines::Others;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use threads::Threads;
use wasmpi_insight::Review;

const TICK: Duration = Duration::from_millis(10);
/// After a rank fails, the others get this long to fail alike or to print why.
const LINGERING: Duration = Duration::from_millis(100);
/// Each further failure renews that, up to this.
const MAX_LINGERING: Duration = Duration::from_secs(1);
/// How long to wait for a sign of life from threads that were told to stop.
const UNINTERRUPTIBLE_GRACE: Duration = Duration::from_millis(100);
const INTERRUPTIBLE_GRACE: Duration = Duration::from_secs(3);
/// How long the reader gets to take the last output, once the job is out of time or was stopped.
const READER_GRACE: Duration = Duration::from_millis(500);

struct Supervisor {
    shared: Arc<Shared>,
    threads: Threads,
    events: Receiver<Event>,
    /// In the order in which the ranks ended.
    endings: Vec<(u32, Ending)>,
    /// Those on this machine that have yet to end.
    running_ranks: usize,
    /// The first reason to end the job, other than all ranks having ended.
    cause: Option<Cause>,
    is_stop_requested: bool,
    deadline: Option<Instant>,
    /// The first and the latest failure that other ranks may be left waiting for.
    failures: Option<(Instant, Instant)>,
    resident: Gauge,
    others: Others,
}

/// One run of a job.
pub struct Run {
    pub outcome: Outcome,
    /// If it was checked.
    pub review: Option<Review>,
    /// Whether a rank has tried to change a file.
    pub has_written: bool,
}

pub fn run(job: &Job) -> Result<Run, Error> {
    let crew = Arc::new(setup::crew(job)?);
    // The first machine keeps the time for all.
    let time = job.limits.time.filter(|_| Hub::to_superior(&job.hub).is_none());
    let mut supervisor = Supervisor {
        shared: crew.shared.clone(),
        resident: Gauge::new(job.owns_process),
        threads: Threads::start(crew.clone()),
        events: job.events.1.clone(),
        endings: Vec::new(),
        running_ranks: crew.shared.scheduler.ranks().len(),
        cause: None,
        is_stop_requested: false,
        deadline: time.and_then(|time| crew.shared.clock.started.checked_add(time)),
        failures: None,
        others: Others::default(),
    };
    supervisor.watch();
    supervisor.stop_ranks(job.parts.iter().map(|part| &part.program.runtime));
    supervisor.drain_output();
    let (outcome, review) = supervisor.sum_up(&crew)?;
    let has_written = crew.shared.grants.has_written();
    if job.owns_process && !job.observation.checks() {
        std::mem::forget(crew);
    } else if supervisor.threads.running == 0 || supervisor.running_ranks == 0 {
        supervisor.threads.join();
    }
    Ok(Run { outcome, review, has_written })
}

impl Supervisor {
    /// Takes in the next event, if one comes in time.
    fn listen(&mut self, until: Instant) {
        self.events.recv_deadline(until).into_iter().for_each(|event| self.take_in(event));
    }

    fn take_in(&mut self, event: Event) {
        match event {
            Event::Stop(cause) => {
                self.pass_on(|| JobNote::Stop(cause.clone()));
                self.is_stop_requested |= cause == Cause::Stopped;
                self.cause.get_or_insert(cause);
            }
            Event::ThreadEnded => self.threads.running -= 1,
            Event::OutputWritten => {}
            Event::Ended(rank, ending) => {
                self.pass_on(|| JobNote::Ended(rank, ending.clone()));
                // A simulation lingers in its own time.
                if ending.ends_job && !self.shared.observation.is_simulated() {
                    let now = Instant::now();
                    self.failures.get_or_insert((now, now)).1 = now;
                }
                self.running_ranks -= usize::from(self.shared.scheduler.ranks().contains(&rank));
                self.endings.push((rank, *ending));
            }
            Event::Note(machine, note) => self.hear(machine, note),
            Event::Counted(frames) => self.pass_on(|| JobNote::Counted(frames)),
        }
    }

    fn sum_up(&mut self, crew: &Crew) -> Result<(Outcome, Option<Review>), Error> {
        let (part, review) = account::part(crew, self.cause.as_ref());
        let outcome = match self.superior().cloned() {
            Some(hub) => {
                self.give_account(&hub, part);
                Outcome::new(None, Vec::new(), Vec::new(), |_| true, Vec::new)
            }
            None => {
                let whole = Part::join(
                    [part]
                        .into_iter()
                        .chain(std::mem::take(&mut self.others.accounts).into_values())
                        .collect(),
                );
                account::outcome(crew, whole, std::mem::take(&mut self.endings), self.cause.take())
            }
        };
        Ok((self.share_verdict(outcome)?, review))
    }

    fn catch_up(&mut self) {
        for _ in 0..self.events.len() {
            self.listen(Instant::now());
        }
    }

    fn have_all_ended(&self) -> bool {
        self.endings.len() == self.shared.memories.ranks() as usize
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the user will not wait for a slow reader.
    fn is_in_a_hurry(&self) -> bool {
        self.is_stop_requested || self.is_out_of_time()
    }

    fn watch(&mut self) {
        let mut next_tick = Instant::now() + TICK;
        while self.cause.is_none() && !self.have_all_ended() {
            if Instant::now() < next_tick {
                self.listen(next_tick);
            } else {
                self.inspect();
                next_tick = Instant::now() + TICK;
            }
        }
    }

    fn inspect(&mut self) {
        let is_deadlocked = match self.shared.hub.clone() {
            Some(hub) => hub.is_first() && self.is_deadlocked_everywhere(&hub),
            None => self.shared.scheduler.at_rest(|| ()).is_some(),
        };
        // A rank that has just failed may be what the others wait for.
        self.catch_up();
        if self.cause.is_none() && !self.have_all_ended() {
            match self.verdict(is_deadlocked) {
                Some(cause) => self.take_in(Event::Stop(cause)),
                None if self.shared.observation.is_simulated() => {}
                None => self.threads.relieve_stuck_stations(),
            }
        }
    }

    fn verdict(&self, is_deadlocked: bool) -> Option<Cause> {
        if let Some(message) = self.resident.excess(&self.shared) {
            return Some(Cause::Limit { message });
        }
        match self.failures {
            _ if self.superior().is_some() => None,
            Some((first, latest)) => {
                let has_lingered = latest.elapsed() > LINGERING || first.elapsed() > MAX_LINGERING;
                (has_lingered || is_deadlocked || self.is_out_of_time()).then_some(Cause::Failed)
            }
            None if is_deadlocked => Some(Cause::Deadlock),
            None => self.is_out_of_time().then_some(Cause::Timeout),
        }
    }

    /// Waits for the threads to end. Those that take too long are left behind, without files or output.
    fn stop_ranks<'a>(&mut self, runtimes: impl Iterator<Item = &'a Runtime> + Clone) {
        self.shared.scheduler.stop();
        self.shared.is_over.store(true, Relaxed);
        self.shared.hub.as_ref().inspect(|hub| hub.detach());
        self.halt_others();
        let has_failed = |(_, ending): &(_, Ending)| matches!(ending.fate, Fate::Failed(_));
        self.shared.output.close(self.cause.is_some() || self.endings.iter().any(has_failed));
        let is_interruptible = runtimes.clone().all(|runtime| runtime.interruptible);
        let grace = if is_interruptible { INTERRUPTIBLE_GRACE } else { UNINTERRUPTIBLE_GRACE };
        let (mut last_sign, mut next_interrupt) = (Instant::now(), Instant::now());
        while self.threads.running > 0 && self.running_ranks > 0 && last_sign.elapsed() < grace {
            // Again and again, since a rank that was just starting may have missed it.
            if Instant::now() >= next_interrupt {
                runtimes.clone().for_each(|runtime| runtime.engine.increment_epoch());
                next_interrupt = Instant::now() + TICK;
            }
            let before = (self.threads.running, self.endings.len());
            self.listen(next_interrupt);
            if before != (self.threads.running, self.endings.len()) {
                last_sign = Instant::now();
            }
        }
        self.shared.placeholder.remove();
    }

    /// Waits for a slow reader, but not past the time limit or a request to stop.
    fn drain_output(&mut self) {
        let mut gives_up = None;
        while !self.shared.output.is_written() {
            if self.is_in_a_hurry() {
                let at = *gives_up.get_or_insert(Instant::now() + READER_GRACE);
                if Instant::now() >= at {
                    self.cause.get_or_insert(Cause::Timeout);
                    break;
                }
            }
            self.listen(Instant::now() + TICK);
        }
        // The last write may have failed.
        self.catch_up();
    }
}
