//! Runs a job in simulated time, on one thread, so that a seed decides everything.
//!
//! Each rank has a clock, which its instructions and its waits move on. A rank computes ahead of
//! the others, but acts on them only when nothing earlier is due.

mod network;
mod schedule;
mod watch;

pub(crate) use schedule::{Choice, Lag};
pub use schedule::{Model, Schedule};

use crate::check::{Checker, Hit, Review};
use crate::{Cause, Ending, Fate, Fault, Guests, Tracer};
use network::{Arrivals, Due, Network, Port};
use schedule::{NANOSECOND, Time, time_of};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use wasmpi_engine::{Config, Host, MAX_ARGUMENTS, Placement, Shard, Step};
use watch::Watch;

/// After a rank fails, the others get this long to fail alike or to print why.
const LINGERING: Time = 1_000_000 * NANOSECOND;
/// A call costs a driver about as much as this many instructions.
const WORK_PER_CALL: u64 = 4000;
/// A rank that polls with fewer instructions in between does nothing else.
const BUSY_INSTRUCTIONS: u64 = 500;
/// Each poll of such a rank takes this share of the time that it has polled, up to a limit. That
/// spares simulating all of them.
const POLL_SHARE: Time = 64;
const MAX_POLL: Time = 20_000 * NANOSECOND;

/// What the driver must do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Start or resume this rank, until it must wait or has ended.
    Run(u32),
    Finished,
    Deadlocked,
    Failed,
    /// The schedule has taken too long, or has turned out to be impossible.
    GivenUp,
}

impl Next {
    /// Why the job ends, unless its ranks all ended by themselves.
    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Run(_) | Self::Finished => None,
            Self::Deadlocked => Some(Cause::Deadlock),
            Self::Failed => Some(Cause::Failed),
            Self::GivenUp => Some(Cause::Timeout),
        }
    }
}

struct Clock {
    time: Time,
    has_ended: bool,
    polling_since: Option<Time>,
    random: fastrand::Rng,
    /// The function, the site and the start of each call that the rank is in.
    calls: Vec<(usize, u32, Time)>,
}

/// The driver runs the rank that [`Simulation::next`] names. Whenever that comes to the host, the
/// driver reports its instructions with [`Simulation::spend`], and suspends it if
/// [`Simulation::must_wait`]. An MPI call goes through [`Simulation::start`], on as the shard
/// describes, and ends with [`Simulation::returned`].
pub struct Simulation {
    watch: Rc<Watch>,
    guests: Rc<dyn Guests>,
    clocks: Vec<Clock>,
    schedule: Schedule,
    /// When the job ends because a rank has failed.
    deadline: Option<Time>,
    work: u64,
}

impl Simulation {
    /// How many instructions a rank may run before it comes to the host.
    pub const QUANTUM: u64 = 5_000_000;
    /// What a rank's calendar clock reads at the start: the year 2025, in seconds since 1970.
    pub const EPOCH: Duration = Duration::from_secs(1_735_689_600);

    /// Gives the one shard that holds all ranks too. The host's `post` and `seconds` are not used.
    pub fn new(
        mut config: Config,
        (model, schedule): (Model, Schedule),
        host: Box<dyn Host>,
        guests: Rc<dyn Guests>,
        tracer: Option<Rc<Tracer>>,
    ) -> (Self, Shard) {
        let ranks = config.placement.ranks();
        config.placement = Placement::new(ranks, 1);
        let tuning = &mut config.tuning;
        (tuning.meetings, tuning.posts_within, tuning.shared_copy_bytes) = (false, true, u32::MAX);
        tuning.eager_bytes = model.eager_bytes.min(Model::MAX_EAGER_BYTES);
        if schedule.is_strict {
            tuning.credit_bytes = 0;
        }
        let mut network = Network::new(ranks, model, schedule.seed, tracer);
        let start = |rank| {
            // Ranks start in any order, a few latencies apart.
            let time = network
                .random
                .u64(0..=time_of(model.latency).clamp(NANOSECOND, 1000 * NANOSECOND) * 4);
            network.add(time, rank, Due::Run);
            Clock {
                time,
                has_ended: false,
                polling_since: None,
                random: network.random.fork(),
                calls: Vec::new(),
            }
        };
        let clocks = (0..ranks).map(start).collect();
        let network = Rc::new(RefCell::new(network));
        let checker =
            schedule.checks.then(|| RefCell::new(Checker::new(ranks, &schedule, guests.clone())));
        let port = Port { network: network.clone(), host };
        let mut shard = Shard::new(0, config, port, Arrivals(network.clone()));
        let watch = Rc::new(Watch { network, checker });
        shard.set_observer(watch.clone());
        (Self { watch, guests, clocks, schedule, deadline: None, work: 0 }, shard)
    }

    fn clock(&mut self, rank: u32) -> &mut Clock {
        &mut self.clocks[rank as usize]
    }

    fn delay(&mut self, rank: u32, time: Time) {
        self.clock(rank).time = self.clock(rank).time.saturating_add(time);
    }

    /// Under a check, the time by which ranks are held back so that others get ahead.
    fn lapse(&self, latencies: u64) -> Time {
        time_of(self.watch.network.borrow().model.latency).max(NANOSECOND).saturating_mul(latencies)
    }

    fn queue_woken(&mut self, shard: &mut Shard) {
        while let Some(rank) = shard.next_woken() {
            let (last, now) = (self.clocks.len() as u64 - 1, self.watch.network.borrow().now);
            let place = match self.schedule.lag {
                Lag::None => 0,
                Lag::HighRanks => rank.into(),
                Lag::LowRanks => last - u64::from(rank),
            };
            let lag = (self.lapse(12) / last.max(1)).saturating_mul(place);
            self.watch.network.borrow_mut().add(now.saturating_add(lag), rank, Due::Run);
        }
    }

    fn is_given_up(&self) -> bool {
        self.schedule.max_work.is_some_and(|most| self.work > most)
            || self.watch.check(|checker| checker.is_impossible()) == Some(true)
    }

    /// Moves time on until a rank can run.
    pub fn next(&mut self, shard: &mut Shard) -> Next {
        loop {
            self.queue_woken(shard);
            let mut network = self.watch.network.borrow_mut();
            let (due, rank, now) = (network.advance(), network.acting, network.now);
            match due {
                _ if self.is_given_up() => return Next::GivenUp,
                None if self.deadline.is_none()
                    && self.clocks.iter().all(|clock| clock.has_ended) =>
                {
                    return Next::Finished;
                }
                _ if self.deadline.is_some_and(|deadline| due.is_none() || now > deadline) => {
                    return Next::Failed;
                }
                None => return Next::Deadlocked,
                Some(Due::Run) => {
                    let clock = &mut self.clocks[rank as usize];
                    clock.time = clock.time.max(now);
                    return Next::Run(rank);
                }
                Some(Due::Frame(frame, bytes)) => network.arrived = Some((frame, bytes)),
                Some(Due::Release(request)) => shard.release(rank, request),
            }
            drop(network);
            shard.progress();
        }
    }

    pub fn spend(&mut self, rank: u32, instructions: u64) {
        self.work = self.work.saturating_add(instructions).saturating_add(WORK_PER_CALL);
        self.delay(rank, instructions.saturating_mul(Model::INSTRUCTION));
        self.clock(rank).polling_since.take_if(|_| instructions > BUSY_INSTRUCTIONS);
    }

    /// Notes a call that found nothing new.
    pub fn polled(&mut self, rank: u32) {
        let clock = self.clock(rank);
        let idle = clock.time - *clock.polling_since.get_or_insert(clock.time);
        self.delay(rank, (idle / POLL_SHARE).clamp(NANOSECOND, MAX_POLL));
    }

    pub fn sleep(&mut self, rank: u32, duration: Duration) {
        self.delay(rank, time_of(duration));
    }

    /// Comes before [`Simulation::must_wait`] for an MPI call. Under a check, one-sided calls stay
    /// incomplete for a while, in which others may conflict with them.
    pub fn prepare(&mut self, rank: u32, function: usize) {
        if self.watch.check(|checker| checker.would_end_accesses(rank, function)) == Some(true) {
            self.delay(rank, self.lapse(40));
        }
    }

    /// Whether something else is due first. If so, [`Simulation::next`] will name the rank again.
    pub fn must_wait(&mut self, shard: &mut Shard, rank: u32) -> bool {
        self.queue_woken(shard);
        let time = self.clock(rank).time;
        let is_over = self.is_given_up() || self.deadline.is_some_and(|deadline| time > deadline);
        let mut network = self.watch.network.borrow_mut();
        let must_wait = is_over || network.earliest().is_some_and(|earliest| earliest <= time);
        if must_wait {
            network.add(time, rank, Due::Run)
        } else {
            network.act(rank, time)
        }
        must_wait
    }

    /// Has a rank run again that was suspended for the driver's own reasons.
    pub fn requeue(&mut self, rank: u32) {
        self.watch.network.borrow_mut().add(0, rank, Due::Run);
    }

    /// Stands in for [`Shard::start`].
    pub fn start(
        &mut self,
        shard: &mut Shard,
        rank: u32,
        site: u32,
        function: usize,
        arguments: &[i64; MAX_ARGUMENTS],
    ) -> Step {
        self.watch.check(|checker| checker.enter(shard, rank, site, function, arguments));
        let clock = self.clock(rank);
        clock.calls.push((function, site, clock.time));
        self.watch.network.borrow_mut().cancelled = None;
        let step = shard.start(rank, function, arguments);
        self.watch.trace(|tracer, now| {
            let mut handle = [0; 4];
            if wasmpi_abi::functions()[function].row == "Cancel"
                && self.guests.read(rank, arguments[0] as u32, &mut handle)
            {
                tracer.cancelled(
                    now,
                    rank,
                    i32::from_le_bytes(handle),
                    self.watch.network.borrow().cancelled,
                );
            }
        });
        let owed = std::mem::take(&mut self.watch.network.borrow_mut().owed);
        self.delay(rank, owed);
        self.clock(rank).polling_since.take_if(|_| step == Step::Wait);
        step
    }

    /// The rank's call has returned a value, or never will: the rank has failed in it or is stopped.
    pub fn returned(&mut self, shard: &Shard, rank: u32, result: Result<i64, Option<&Fault>>) {
        self.delay(rank, Model::CALL);
        self.watch.check(|checker| match result {
            Ok(value) => checker.leave(shard, rank, value),
            Err(Some(Fault::MpiError { message })) => {
                checker.refused(rank, &wasmpi_instrument::plain(message))
            }
            Err(_) => {}
        });
        let Some((function, site, began)) = self.clock(rank).calls.pop() else { return };
        let (span, is_nested) = (
            began / NANOSECOND..self.elapsed(rank).as_nanos() as u64,
            !self.clock(rank).calls.is_empty(),
        );
        self.watch.trace(|tracer, _| tracer.call(rank, function, site, span, is_nested));
    }

    /// Marks the start of a rank's memory, which only a null pointer leads to.
    pub fn guard_null(&mut self, rank: u32, bytes: u32) {
        self.watch.check(|checker| checker.guard_null(rank, bytes));
    }

    pub fn hit(&mut self, rank: u32, hit: Hit) {
        self.watch.check(|checker| checker.hit(rank, hit));
    }

    /// Also sets the ending's time.
    pub fn end(&mut self, rank: u32, ending: &mut Ending) {
        ending.seconds = self.elapsed(rank).as_secs_f64();
        if matches!(ending.fate, Fate::Failed(Fault::MissingFinalize)) {
            self.watch.check(|checker| checker.forgot_finalize(rank));
        }
        self.clock(rank).has_ended = !matches!(ending.fate, Fate::Stopped(_));
        let deadline =
            self.clock(rank).time.saturating_add(self.lapse(8)).saturating_add(LINGERING);
        self.deadline = self.deadline.or(ending.ends_job.then_some(deadline));
    }

    pub fn elapsed(&self, rank: u32) -> Duration {
        let clock = &self.clocks[rank as usize];
        let time = if clock.has_ended {
            clock.time
        } else {
            clock.time.max(self.watch.network.borrow().now)
        };
        Duration::from_nanos(time / NANOSECOND)
    }

    pub fn fill_random(&mut self, rank: u32, bytes: &mut [u8]) {
        self.clock(rank).random.fill(bytes);
    }

    /// What the check has found, once the job is over. `None` if it was cut short from outside.
    pub fn review(&mut self, shard: &Shard, end: Option<Next>) -> Option<Review> {
        self.watch.check(|checker| checker.review(shard, end, self.work))
    }
}
