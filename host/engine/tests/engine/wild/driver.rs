//! Runs generated calls on one job, and plays the guests' part in services.

use super::arguments::{self, Call};
use super::guest::{Guest, MEMORY_BYTES, Slot, Token};
use super::plan::{self, Interests, index_of};
use super::record::{Decision, Record};
use super::tampering::tamperer;
use super::values;
use crate::harness::job::Job;
use crate::harness::random::{self, below, one_in, pick};
use fastrand::Rng;
use wasmpi_abi::{Handle, Kind, functions};
use wasmpi_engine::{Limits, Service, Step, describe_call, mpi};

pub const MAX_RANKS: u32 = 5;
pub const LIMITS: Limits = Limits { handles: 200, host_bytes: 1 << 20 };
/// Accesses to memories and files in one call, with all that it sets off.
const MAX_ACCESSES: u64 = 1 << 23;
const MAX_MEMORY_BYTES: i64 = 256 << 10;
/// The records for which a rank may wait before the job is given up.
const PATIENCE: u32 = 4;

/// A call that has not returned.
struct Frame {
    function: usize,
    slots: Vec<Slot>,
    /// If it is in a callback, the calls that this has yet to make.
    nested_calls: Option<u32>,
}

pub struct Driver<'a> {
    job: Job,
    guests: Vec<Guest>,
    stacks: Vec<Vec<Frame>>,
    interests: Interests,
    wildness: u8,
    stalled_records: u32,
    has_failed: bool,
    report: &'a mut Report,
}

/// What a run has done.
pub struct Report {
    /// For each function, whether a call of it has succeeded.
    pub succeeded: Vec<bool>,
    /// Whether to print each call.
    pub traces: bool,
}

impl<'a> Driver<'a> {
    pub fn new(record: Record, report: &'a mut Report) -> Self {
        let random = &mut record.decide(Decision::Circumstances);
        let ranks = random.u32(1..=MAX_RANKS);
        let mut config = random::config(random, ranks);
        config.limits = LIMITS;
        let mut job = Job::new(&config, MEMORY_BYTES);
        job.lends_memory = !one_in(random, 4);
        job.set_queue_capacity(pick(random, &[1, 3, 64]));
        let mut driver = Self {
            guests: (0..ranks).map(|rank| Guest::new(rank, ranks, job.machine.clone())).collect(),
            stacks: (0..ranks).map(|_| Vec::new()).collect(),
            interests: Interests::new(&mut record.decide(Decision::Function)),
            wildness: pick(&mut record.decide(Decision::Shape), &[2, 8, 16, 32, 64]),
            stalled_records: 0,
            has_failed: false,
            job,
            report,
        };
        driver.set_up(random);
        if one_in(random, 3) {
            driver.job.cluster.tamperer.replace(Some(Box::new(tamperer(random.fork()))));
        }
        driver
    }

    fn set_up(&mut self, random: &mut Rng) {
        let (ranks, world) = (self.guests.len() as u32, mpi::COMM_WORLD.into());
        let initializes = !one_in(random, 30);
        for rank in (0..ranks).filter(|_| initializes) {
            self.exactly(random, rank, "MPI_Init", &[0, 0], None);
            for comm in [world, mpi::COMM_SELF.into()] {
                let arguments = [comm, mpi::ERRORS_RETURN.into()];
                self.exactly(random, rank, "MPI_Comm_set_errhandler", &arguments, None);
            }
        }
        // Chance alone seldom makes an intercommunicator.
        if initializes && ranks > 1 && one_in(random, 4) {
            let comm = Some(Token::handle(Handle::Comm));
            for rank in 0..ranks {
                self.exactly(random, rank, "MPI_Comm_split", &[world, (rank % 2).into(), 0], comm);
            }
            self.settle(random);
            for rank in 0..ranks {
                let half = self.guests[rank as usize].live(Token::handle(Handle::Comm))[0];
                let arguments = [half.into(), 0, world, (1 - rank % 2).into(), 0];
                self.exactly(random, rank, "MPI_Intercomm_create", &arguments, comm);
            }
            self.settle(random);
        }
        // Callbacks let the guest in while the engine is in the middle of something.
        for name in [
            "MPI_Op_create",
            "MPI_Comm_create_keyval",
            "MPI_Comm_set_attr",
            "MPI_Comm_create_errhandler",
        ] {
            let record = Record::draw(random);
            self.call_on(random, index_of(name), |_| Some((record, 0)));
        }
        let handles_errors = one_in(random, 3);
        for rank in (0..ranks).filter(|_| handles_errors) {
            if let [handler] = *self.guests[rank as usize].live(Token::handle(Handle::Errhandler)) {
                self.exactly(
                    random,
                    rank,
                    "MPI_Comm_set_errhandler",
                    &[world, handler.into()],
                    None,
                );
            }
        }
    }

    /// Makes a call with these arguments, and one more for its `result`.
    fn exactly(
        &mut self,
        random: &mut Rng,
        rank: u32,
        name: &str,
        given: &[i64],
        result: Option<Token>,
    ) {
        let guest = &mut self.guests[rank as usize];
        let slot = result.map(|token| Slot { token, address: guest.place(&[0; 4]), before: 0 });
        let arguments = given.iter().copied().chain(slot.iter().map(|slot| slot.address.into()));
        let call = Call { arguments: arguments.collect(), slots: slot.into_iter().collect() };
        self.start(random, rank, index_of(name), call);
    }

    /// Whether the job can go on.
    pub fn play(&mut self, record: Record) -> bool {
        let random = &mut record.decide(Decision::Circumstances);
        let choice = &mut record.decide(Decision::Function);
        let in_callback = self.stacks.iter().flatten().find(|frame| frame.nested_calls.is_some());
        let (function, preparations) = match in_callback.filter(|_| random.bool()) {
            Some(outer) => (plan::interference(choice, outer.function), Vec::new()),
            None => {
                let function = self.interests.function(choice);
                (function, plan::preparations(random, &self.guests[0], function))
            }
        };
        for preparation in preparations {
            let record = Record::draw(random);
            self.call_on(random, preparation, |_| Some((record, 0)));
            self.settle(random);
        }
        let (odd_rank, odd_record) = (random.u32(..self.guests.len() as u32), Record::draw(random));
        let (manner, wildness) = (random.u32(..16), self.wildness);
        for _ in 0..if one_in(random, 50) { 30 } else { 1 } {
            self.call_on(random, function, |rank| match manner {
                0 => (rank == odd_rank).then_some((record, wildness)),
                1 if rank == odd_rank => Some((odd_record, wildness)),
                4 if rank == odd_rank => None,
                2 | 3 if rank != odd_rank => Some((record, 0)),
                _ => Some((record, wildness)),
            });
        }
        if manner == 4 {
            let other = plan::sibling(random, function);
            self.call_on(random, other, |rank| (rank == odd_rank).then_some((odd_record, 0)));
        }
        match random.u32(..12) {
            0 => self.job.delay_frames(true),
            1 => _ = self.job.grow(odd_rank, random.u32(..500)),
            2 => _ = self.job.drive_shard(below(random, self.job.shards.len())),
            _ => self.settle(random),
        }
        self.follow_all(random);
        let waiting =
            (0..self.guests.len() as u32).filter(|&rank| self.job.is_waiting(rank)).count();
        self.stalled_records = if waiting == 0 { 0 } else { self.stalled_records + 1 };
        !self.has_failed && self.stalled_records <= PATIENCE
    }

    /// Has each rank that can make the call, with the record and the wildness that it is given.
    fn call_on(
        &mut self,
        random: &mut Rng,
        function: usize,
        input: impl Fn(u32) -> Option<(Record, u8)>,
    ) {
        let ranks = self.guests.len() as u32;
        if (0..ranks).any(|rank| self.job.is_waiting(rank)) {
            self.settle(random);
        }
        let first = random.u32(..ranks);
        for rank in (first..ranks).chain(0..first) {
            if let Some((record, wildness)) = input(rank).filter(|_| !self.job.is_waiting(rank)) {
                let guest = &mut self.guests[rank as usize];
                let call = arguments::generate(guest, &functions()[function], record, wildness);
                self.start(random, rank, function, call);
            }
        }
    }

    fn start(&mut self, random: &mut Rng, rank: u32, function: usize, call: Call) {
        if self.has_failed || self.job.is_waiting(rank) {
            return;
        }
        if self.report.traces {
            eprintln!(
                "rank {rank}: {} {:?}",
                describe_call(function, &call.arguments),
                call.arguments
            );
        }
        self.stacks[rank as usize].push(Frame { function, slots: call.slots, nested_calls: None });
        self.job.machine.meter.allow(MAX_ACCESSES);
        self.job.start(rank, function, &call.arguments);
        self.follow(random, rank);
    }

    fn settle(&mut self, random: &mut Rng) {
        self.job.delay_frames(false);
        while !self.has_failed {
            self.job.settle();
            if !self.follow_all(random) {
                break;
            }
        }
    }

    fn follow_all(&mut self, random: &mut Rng) -> bool {
        (0..self.guests.len() as u32).filter(|&rank| self.follow(random, rank)).count() > 0
    }

    /// Acts on a rank's steps until it waits or is free to call. Says whether there were any.
    fn follow(&mut self, random: &mut Rng, rank: u32) -> bool {
        let mut has_acted = false;
        while !self.has_failed
            && let Some(frame) = self.stacks[rank as usize].last_mut()
            && frame.nested_calls.is_none()
        {
            let step = self.job.step(rank);
            if self.report.traces && *step != Step::Wait {
                eprintln!("    rank {rank}: {step:?}");
            }
            match &*step {
                Step::Wait => break,
                Step::Fail(_) => self.has_failed = true,
                &(Step::Return(value) | Step::Yield(value)) => {
                    drop(step);
                    self.finish(random, rank, value);
                }
                Step::Ask(service) => {
                    let service = Service::clone(service);
                    drop(step);
                    self.serve(random, rank, &service);
                }
            }
            has_acted = true;
        }
        has_acted
    }

    /// Takes the results of a call, and ends the callback that made it if that was its last.
    fn finish(&mut self, random: &mut Rng, rank: u32, value: i64) {
        let Frame { function, slots, .. } = self.stacks[rank as usize].pop().expect("a call");
        self.report.succeeded[function] |= value == 0 || functions()[function].result.is_some();
        let guest = &mut self.guests[rank as usize];
        let made: Vec<_> =
            slots.into_iter().filter_map(|slot| Some((slot.token, guest.harvest(slot)?))).collect();
        if let Some(frame) = self.stacks[rank as usize].last_mut() {
            frame.nested_calls =
                frame.nested_calls.map(|calls| calls - 1).filter(|&calls| calls > 0);
            if frame.nested_calls.is_none() {
                self.job.answer(rank, Some(0));
            }
            return;
        }
        for (token, handle) in made {
            if token == Token::handle(Handle::Datatype) {
                let slot = self.guests[rank as usize].place(&handle.to_le_bytes());
                self.exactly(random, rank, "MPI_Type_commit", &[slot.into()], None);
            } else if token == Token::handle(Handle::Win) {
                let arguments = [handle.into(), mpi::ERRORS_RETURN.into()];
                self.exactly(random, rank, "MPI_Win_set_errhandler", &arguments, None);
            }
        }
    }

    /// Any service runs the guest's code, which may call MPI, change its arguments or lie.
    fn serve(&mut self, random: &mut Rng, rank: u32, service: &Service) {
        self.job.machine.meter.count(1);
        let guest = &self.guests[rank as usize];
        let is_wild = random.u8(..) < self.wildness;
        let wild_value = values::wild(random, guest, Kind::Int, false) as i32;
        let answer = match service {
            _ if one_in(
                random,
                if matches!(service, Service::Callback { .. }) { 4 } else { 40 },
            ) =>
            {
                let frame = self.stacks[rank as usize].last_mut().expect("a call");
                frame.nested_calls = Some(random.u32(1..4));
                return;
            }
            Service::Allocate { .. } if is_wild => Some(values::wild_pointer(random, guest) as i32),
            Service::Allocate { bytes }
                if guest.memory_bytes() + i64::from(*bytes) > MAX_MEMORY_BYTES =>
            {
                Some(0)
            }
            Service::Allocate { bytes } => Some(self.job.grow(rank, *bytes) as i32),
            _ if is_wild => (!one_in(random, 4)).then_some(wild_value),
            Service::Free { .. } => Some(0),
            Service::Callback { arguments, .. } => {
                let address =
                    i64::from(*arguments.last().unwrap_or(&0)) + pick(random, &[0, 0, 12, 16]);
                if (0..guest.memory_bytes() - 4).contains(&address) {
                    self.job.machine.write(rank, address as u32, &wild_value.to_le_bytes());
                }
                Some(0)
            }
        };
        self.job.answer(rank, answer);
    }

    /// Checks that no rank waits for something that has happened.
    pub fn end(mut self, record: Record) {
        self.settle(&mut record.decide(Decision::Shape));
        let ranks = if self.has_failed { 0 } else { self.guests.len() as u32 };
        for rank in (0..ranks).filter(|&rank| self.job.is_waiting(rank)) {
            self.job.resume(rank);
            assert_eq!(*self.job.step(rank), Step::Wait, "rank {rank} was never woken");
        }
    }
}
