//! Random programs of sends, receives, probes and cancels, on random shards and machines, with
//! random tunings, pools and delays.
//!
//! A rank is resumed only when the engine wakes it, so a lost wake-up leaves it waiting.

mod model;

use crate::harness::job::Job;
use crate::harness::random::{self, below, one_in, pick};
use crate::harness::rank::{Outcome, Rank, Request, WORLD, pattern};
use crate::harness::seeds::for_seeds;
use fastrand::Rng;
use model::{Envelope, Model, Role};
use wasmpi_engine::mpi::{self, ANY_SOURCE, ANY_TAG};

const MAX_LENGTH: usize = 300;

/// A message says which send it came from.
fn contents(number: usize, length: usize) -> Vec<u8> {
    [&(number as u16).to_le_bytes()[..], &pattern(number, length - 2)].concat()
}

struct Simulation<'a> {
    job: &'a Job,
    random: &'a mut Rng,
    model: Model,
    /// For each communicator, each rank's handle.
    comms: [Vec<i32>; 2],
    /// The operations that are not known to be complete, with their ranks and requests.
    open: Vec<(usize, Rank<'a>, Request)>,
    /// The operations whose ranks wait for them, with their statuses.
    awaited: Vec<(usize, Rank<'a>, Request, i32)>,
    tags: i32,
}

impl<'a> Simulation<'a> {
    fn peer(&mut self) -> i32 {
        self.random.u32(..self.job.placement.ranks()) as i32
    }

    fn envelope(&mut self, source: i32, dest: i32) -> Envelope {
        Envelope {
            comm: one_in(self.random, 5).into(),
            source,
            dest,
            tag: self.random.i32(0..self.tags),
        }
    }

    fn pattern(&mut self, rank: Rank) -> Envelope {
        let source = if one_in(self.random, 3) { ANY_SOURCE } else { self.peer() };
        let exact = self.envelope(source, rank.id as i32);
        Envelope { tag: pick(self.random, &[ANY_TAG, exact.tag, exact.tag]), ..exact }
    }

    fn comm(&self, rank: Rank, envelope: Envelope) -> i32 {
        self.comms[envelope.comm][rank.id as usize]
    }

    fn open(
        &mut self,
        rank: Rank<'a>,
        request: Request,
        role: Role,
        envelope: Envelope,
        length: usize,
    ) {
        self.open.push((self.model.operations.len(), rank, request));
        self.model.start(role, envelope, length);
    }

    fn send(&mut self, rank: Rank<'a>) {
        let (dest, length) = (self.peer(), pick(self.random, &[2, 22, 24, 25, 120, MAX_LENGTH]));
        let envelope = self.envelope(rank.id as i32, dest);
        let mode = pick(self.random, &["MPI_Isend", "MPI_Isend", "MPI_Issend", "MPI_Ibsend"]);
        let request = rank.holding(&contents(self.model.operations.len(), length));
        rank.post(mode, request, dest, envelope.tag, self.comm(rank, envelope));
        self.open(
            rank,
            request,
            Role::Send { is_synchronous: mode == "MPI_Issend" },
            envelope,
            length,
        );
    }

    fn receive(&mut self, rank: Rank<'a>, pattern: Envelope) {
        let request = rank.room(MAX_LENGTH);
        rank.post("MPI_Irecv", request, pattern.source, pattern.tag, self.comm(rank, pattern));
        self.open(rank, request, Role::Receive, pattern, MAX_LENGTH);
    }

    fn receive_if_probed(&mut self, rank: Rank<'a>, pattern: Envelope) {
        let (flag, message, comm) = (rank.ints(&[0]), rank.ints(&[0]), self.comm(rank, pattern));
        rank.ok("MPI_Improbe", &[pattern.source, pattern.tag, comm, flag, message, 0]);
        if rank.int(flag) != 0 {
            let request = rank.room(MAX_LENGTH);
            rank.ok(
                "MPI_Imrecv",
                &[request.buffer, MAX_LENGTH as i32, mpi::BYTE, message, request.slot],
            );
            self.open(rank, request, Role::Receive, pattern, MAX_LENGTH);
        }
    }

    fn cancel(&mut self, index: usize) {
        let (number, rank, request) = self.open[index];
        self.model.operations[number].is_cancelling = true;
        rank.cancel(request);
    }

    fn wait(&mut self, index: usize) {
        let (number, rank, request) = self.open.swap_remove(index);
        let status = rank.status();
        rank.begin("MPI_Wait", &[request.slot, status]);
        self.awaited.push((number, rank, request, status));
    }

    fn test(&mut self, index: usize) {
        let (number, rank, request) = self.open[index];
        let outcome = rank.test(request);
        if outcome != Outcome::Pending {
            self.open.swap_remove(index);
            self.note(number, rank, request, outcome);
        }
    }

    fn note(&mut self, number: usize, rank: Rank, request: Request, outcome: Outcome) {
        self.model.complete(number);
        match (self.model.operations[number].role, outcome) {
            (role, Outcome::Cancelled) => {
                assert!(role != Role::Receive || rank.is_untouched_from(request, 0));
                self.model.cancelled(number);
            }
            // Whoever still reads the buffer now gets the wrong bytes.
            (Role::Send { .. }, Outcome::Sent) => rank.write(request.buffer, &[0xff; 2]),
            (Role::Receive, Outcome::Received { source, tag, data }) => {
                let send = u16::from_le_bytes([data[0], data[1]]).into();
                let sent: &model::Operation = &self.model.operations[send];
                assert_eq!(
                    (source, tag, data),
                    (sent.envelope.source, sent.envelope.tag, contents(send, sent.length))
                );
                self.model.matched(send, number);
            }
            (role, outcome) => panic!("{role:?} {number} came to {outcome:?}"),
        }
    }

    fn note_returns(&mut self) {
        let returned: Vec<_> =
            self.awaited.extract_if(.., |(_, rank, ..)| rank.code().is_some()).collect();
        for (number, rank, request, status) in returned {
            assert_eq!(rank.code(), Some(mpi::SUCCESS));
            self.note(number, rank, request, rank.outcome(request, status));
        }
    }

    fn act(&mut self) {
        let rank = self.job.rank(self.peer() as u32);
        if self.job.is_waiting(rank.id) {
            return;
        }
        let own: Vec<_> =
            (0..self.open.len()).filter(|&index| self.open[index].1.id == rank.id).collect();
        let (chosen, pattern) =
            ((!own.is_empty()).then(|| pick(self.random, &own)), self.pattern(rank));
        match (self.random.u32(..12), chosen) {
            (0, Some(index)) => self.cancel(index),
            (1, Some(index)) => {
                self.cancel(index);
                self.wait(index);
            }
            (2, Some(index)) => self.test(index),
            (3, _) => self.receive_if_probed(rank, pattern),
            (4..7, _) => self.receive(rank, pattern),
            _ => self.send(rank),
        }
    }

    /// Lets a few frames through one queue, and has one shard look.
    fn move_frames(&mut self) {
        let shards = self.job.shards.len();
        let [from, to, driven] = [(); 3].map(|()| below(self.random, shards));
        self.job.allow(from as u32, to as u32, below(self.random, 5));
        self.job.drive_shard(driven);
    }

    fn come_to_rest(&mut self) {
        self.job.delay_frames(false);
        self.job.settle();
        self.note_returns();
        assert!(self.awaited.is_empty(), "a wait after a cancel must return");
        // A send that completed early may still be cancelled, so only some are looked at.
        for index in (0..self.open.len()).rev() {
            let operation = &self.model.operations[self.open[index].0];
            if operation.role == Role::Receive || operation.is_cancelling || one_in(self.random, 3)
            {
                self.test(index);
            }
        }
        self.model.check_at_rest();
        self.job.ranks().for_each(|rank| self.check_probe(rank));
    }

    /// At rest, a probe finds the oldest message of some sender.
    fn check_probe(&mut self, rank: Rank) {
        let pattern = self.pattern(rank);
        let found = rank.probe(pattern.source, pattern.tag, self.comm(rank, pattern));
        let source = found.map_or(pattern.source, |[source, ..]| source);
        let oldest = self
            .model
            .waiting(pattern)
            .find(|send| [ANY_SOURCE, send.envelope.source].contains(&source));
        assert_eq!(
            found,
            oldest.map(|send| [send.envelope.source, send.envelope.tag, send.length as i32])
        );
    }

    /// Cancels the receives that are left, and receives the messages that are.
    fn finish(&mut self) {
        self.come_to_rest();
        for index in 0..self.open.len() {
            if self.model.operations[self.open[index].0].role == Role::Receive {
                self.cancel(index);
            }
        }
        for (rank, comm) in self.job.ranks().flat_map(|rank| [(rank, 0), (rank, 1)]) {
            let any = Envelope { comm, source: ANY_SOURCE, dest: rank.id as i32, tag: ANY_TAG };
            (0..self.model.waiting(any).count()).for_each(|_| self.receive(rank, any));
        }
        while !self.open.is_empty() {
            self.wait(0);
            self.job.settle();
            self.note_returns();
        }
        self.come_to_rest();
        assert!(self.model.operations.iter().all(|operation| operation.fate.is_some()));
        self.job.assert_quiet();
    }
}

fn simulate(random: &mut Rng) {
    let ranks = random.u32(1..=5);
    let mut job = Job::initialized(&random::config(random, ranks));
    job.lends_memory = !one_in(random, 4);
    job.set_queue_capacity(pick(random, &[1, 2, 64]));
    job.ranks().for_each(Rank::attach_any_buffer);
    let comms = [vec![WORLD; ranks as usize], job.together_out("MPI_Comm_dup", |_| vec![WORLD])];
    let (tags, calm) = (pick(random, &[1, 3, 20]), pick(random, &[4, 40, 400]));
    let (model, open, awaited) = Default::default();
    let mut simulation = Simulation { job: &job, random, model, comms, open, awaited, tags };
    job.delay_frames(true);
    for _ in 0..200 {
        simulation.act();
        simulation.move_frames();
        simulation.note_returns();
        if one_in(simulation.random, calm) {
            simulation.come_to_rest();
            job.delay_frames(true);
        }
    }
    simulation.finish();
}

#[test]
fn messages_arrive_once_and_in_order_and_nothing_leaks() {
    wasmpi_abi::functions();
    for_seeds(150, |random| {
        assert_eq!(
            allocation_counter::measure(|| simulate(random)).bytes_current,
            0,
            "memory leaked"
        );
    });
}
