//! Calls as a scenario makes them. None moves a frame between shards unless it says so.

use super::job::Job;
use std::assert_matches;
use wasmpi_engine::{Config, Failure, Placement, Service, Step, mpi};

pub const WORLD: i32 = mpi::COMM_WORLD;
/// Fills a receive's buffer and the bytes after it.
const UNTOUCHED: u8 = 0xee;
const GUARD_BYTES: usize = 8;

/// Bytes that differ from place to place and from seed to seed.
pub fn pattern(seed: usize, length: usize) -> Vec<u8> {
    (0..length).map(|index| ((seed * 31 + index * 7) % 199) as u8).collect()
}

/// Runs a scenario for two ranks on one shard, on two, and on two machines, and checks that it leaves nothing.
pub fn near_and_far(tune: impl Fn(&mut Config), scenario: impl Fn(&Job, [Rank; 2])) {
    for shards in [&[1][..], &[2], &[1, 1]] {
        let mut config = Config { placement: Placement::across(2, shards), ..Config::new(2, 1) };
        // A scenario means one threshold, wherever its ranks are.
        config.tuning.far_eager_bytes = 0;
        tune(&mut config);
        on_pair(&config, &scenario);
    }
}

pub fn on_pair(config: &Config, scenario: impl Fn(&Job, [Rank; 2])) {
    for lends_memory in [true, false] {
        let mut job = Job::initialized(config);
        job.lends_memory = lends_memory;
        scenario(&job, [job.rank(0), job.rank(1)]);
        job.assert_quiet();
    }
}

impl Job {
    /// A job after `MPI_Init`, in which errors return.
    pub fn initialized(config: &Config) -> Self {
        let job = Self::new(config, 64);
        for rank in job.ranks() {
            rank.ok("MPI_Init", &[0, 0]);
            rank.ok("MPI_Comm_set_errhandler", &[WORLD, mpi::ERRORS_RETURN]);
        }
        job
    }

    pub fn rank(&self, id: u32) -> Rank<'_> {
        Rank { job: self, id }
    }

    pub fn ranks(&self) -> impl Iterator<Item = Rank<'_>> {
        (0..self.placement.ranks()).map(|id| self.rank(id))
    }

    /// Has all ranks make a call, which must succeed once they have.
    pub fn together(&self, name: &str, mut arguments: impl FnMut(Rank) -> Vec<i32>) {
        self.ranks().for_each(|rank| rank.begin(name, &arguments(rank)));
        self.settle();
        self.ranks().for_each(|rank| assert_eq!(rank.code(), Some(mpi::SUCCESS), "{name}"));
    }

    /// Has all ranks make a call that takes one more argument, and gives what each got there.
    pub fn together_out(&self, name: &str, arguments: impl Fn(Rank) -> Vec<i32>) -> Vec<i32> {
        let slots: Vec<_> = self.ranks().map(|rank| rank.ints(&[0])).collect();
        self.together(name, |rank| [arguments(rank), vec![slots[rank.id as usize]]].concat());
        self.ranks().zip(slots).map(|(rank, slot)| rank.int(slot)).collect()
    }

    /// Checks that, once all frames are in, no call, request, message or task is left.
    pub fn assert_quiet(&self) {
        self.settle();
        assert!(self.queues().all(|queue| queue.length() == 0), "frames are left");
        assert!(self.cluster.is_empty(), "cells or transfers are left");
        for Rank { id, .. } in self.ranks() {
            assert_matches!(*self.step(id), Step::Return(_), "rank {id}");
            assert_eq!(self.shard_of(id).unfinished(id), 0, "rank {id} has something left");
            assert!(!self.shard_of(id).has_backlog());
        }
    }
}

#[derive(Clone, Copy)]
pub struct Rank<'a> {
    job: &'a Job,
    pub id: u32,
}

/// Where a request's handle and its buffer are.
#[derive(Clone, Copy)]
pub struct Request {
    pub slot: i32,
    pub buffer: i32,
    room: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Pending,
    Cancelled,
    /// Also what a null or inactive request gives.
    Sent,
    Received {
        source: i32,
        tag: i32,
        data: Vec<u8>,
    },
    Failed(i32),
}

pub fn received(source: i32, tag: i32, data: &[u8]) -> Outcome {
    Outcome::Received { source, tag, data: data.to_vec() }
}

impl Rank<'_> {
    pub fn zeros(self, bytes: usize) -> i32 {
        self.job.grow(self.id, bytes as u32) as i32
    }

    pub fn place(self, bytes: &[u8]) -> i32 {
        let address = self.zeros(bytes.len());
        self.write(address, bytes);
        address
    }

    pub fn ints(self, values: &[i32]) -> i32 {
        self.place(bytemuck::cast_slice(values))
    }

    pub fn write(self, address: i32, bytes: &[u8]) {
        self.job.machine.write(self.id, address as u32, bytes);
    }

    pub fn read(self, address: i32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.job.machine.read(self.id, address as u32, &mut bytes);
        bytes
    }

    pub fn int(self, address: i32) -> i32 {
        bytemuck::pod_read_unaligned(&self.read(address, 4))
    }

    pub fn begin(self, name: &str, arguments: &[i32]) {
        let function = wasmpi_abi::function_index(name).expect(name);
        assert_eq!(arguments.len(), wasmpi_abi::functions()[function].parameters.len(), "{name}");
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        self.job.start(self.id, function, &arguments);
    }

    /// Serves the requests for memory that the rank's call makes next.
    fn serve_memory(self) {
        loop {
            let answer = match &*self.job.step(self.id) {
                Step::Ask(service) => match **service {
                    Service::Allocate { bytes } => self.zeros(bytes as usize),
                    Service::Free { .. } => 0,
                    Service::Callback { .. } => return,
                },
                _ => return,
            };
            self.answer(answer);
        }
    }

    /// What the rank's latest call returned, unless it waits.
    pub fn code(self) -> Option<i32> {
        self.serve_memory();
        match &*self.job.step(self.id) {
            Step::Return(code) => Some(*code as i32),
            Step::Wait => None,
            step => panic!("rank {} came to {step:?}", self.id),
        }
    }

    /// The arguments with which the engine calls this entry of the function table, as it must.
    pub fn callback(self, entry: i32) -> Vec<i32> {
        self.serve_memory();
        match &*self.job.step(self.id) {
            Step::Ask(service)
                if let Service::Callback { function, arguments, .. } = &**service
                    && *function == entry as u32 =>
            {
                arguments.to_vec()
            }
            step => panic!("rank {} came to {step:?}, and not to callback {entry}", self.id),
        }
    }

    pub fn answer(self, value: i32) {
        self.job.answer(self.id, Some(value));
    }

    /// Why the rank's latest call ended the job, as it must have.
    pub fn failure(self) -> Failure {
        match &*self.job.step(self.id) {
            Step::Fail(failure) => Failure::clone(failure),
            step => panic!("rank {} came to {step:?}", self.id),
        }
    }

    pub fn call(self, name: &str, arguments: &[i32]) -> Option<i32> {
        self.begin(name, arguments);
        self.code()
    }

    /// A call that must succeed at once.
    #[track_caller]
    pub fn ok(self, name: &str, arguments: &[i32]) {
        assert_eq!(self.call(name, arguments), Some(mpi::SUCCESS), "{name}{arguments:?}");
    }

    /// The same with one more argument, in which the result is stored.
    #[track_caller]
    pub fn out(self, name: &str, arguments: &[i32]) -> i32 {
        let slot = self.ints(&[0]);
        self.ok(name, &[arguments, &[slot]].concat());
        self.int(slot)
    }

    /// A new datatype, committed.
    #[track_caller]
    pub fn datatype(self, constructor: &str, arguments: &[i32]) -> i32 {
        let datatype = self.out(constructor, arguments);
        self.ok("MPI_Type_commit", &[self.ints(&[datatype])]);
        datatype
    }

    pub fn error_string(self, code: i32) -> String {
        let text = self.zeros(mpi::MAX_ERROR_STRING as usize);
        let length = self.out("MPI_Error_string", &[code, text]);
        String::from_utf8(self.read(text, length as usize)).expect("UTF-8")
    }

    /// A null request, with a buffer to receive into.
    pub fn room(self, room: usize) -> Request {
        let buffer = self.place(&vec![UNTOUCHED; room + GUARD_BYTES]);
        Request { slot: self.ints(&[mpi::REQUEST_NULL]), buffer, room }
    }

    /// Any nonblocking or persistent send or receive of the request's bytes.
    #[track_caller]
    pub fn post(self, name: &str, request: Request, peer: i32, tag: i32, comm: i32) -> Request {
        let Request { slot, buffer, room } = request;
        self.ok(name, &[buffer, room as i32, mpi::BYTE, peer, tag, comm, slot]);
        request
    }

    pub fn holding(self, data: &[u8]) -> Request {
        let request = self.room(data.len());
        self.write(request.buffer, data);
        request
    }

    #[track_caller]
    pub fn isend(self, name: &str, data: &[u8], dest: i32, tag: i32) -> Request {
        self.post(name, self.holding(data), dest, tag, WORLD)
    }

    #[track_caller]
    pub fn irecv(self, room: usize, source: i32, tag: i32) -> Request {
        self.post("MPI_Irecv", self.room(room), source, tag, WORLD)
    }

    /// Begins a blocking send.
    pub fn send(self, name: &str, data: &[u8], dest: i32, tag: i32) -> Option<i32> {
        self.call(name, &[self.place(data), data.len() as i32, mpi::BYTE, dest, tag, WORLD])
    }

    pub fn attach_any_buffer(self) {
        self.ok("MPI_Buffer_attach", &[mpi::BUFFER_AUTOMATIC, 0]);
    }

    #[track_caller]
    pub fn cancel(self, request: Request) {
        self.ok("MPI_Cancel", &[request.slot]);
    }

    pub fn status(self) -> i32 {
        self.zeros(32)
    }

    /// `MPI_Test`, which takes the frames that have come to the rank's shard.
    pub fn test(self, request: Request) -> Outcome {
        let (flag, status) = (self.ints(&[0]), self.status());
        match self.call("MPI_Test", &[request.slot, flag, status]).expect("a test does not wait") {
            mpi::SUCCESS if self.int(flag) == 0 => Outcome::Pending,
            mpi::SUCCESS => self.outcome(request, status),
            code => Outcome::Failed(code),
        }
    }

    /// The same once all frames have moved.
    pub fn settled(self, request: Request) -> Outcome {
        self.job.settle();
        self.test(request)
    }

    /// What a status says. Checks that a receive wrote no more than that.
    pub fn outcome(self, request: Request, status: i32) -> Outcome {
        let (source, tag) = (self.int(status), self.int(status + 4));
        if self.out("MPI_Test_cancelled", &[status]) != 0 {
            return Outcome::Cancelled;
        } else if source == mpi::ANY_SOURCE {
            return Outcome::Sent;
        }
        let length = self.out("MPI_Get_count", &[status, mpi::BYTE]) as usize;
        assert!(self.is_untouched_from(request, length), "the receive wrote past its message");
        Outcome::Received { source, tag, data: self.read(request.buffer, length) }
    }

    pub fn is_untouched_from(self, request: Request, offset: usize) -> bool {
        let all = self.read(request.buffer, request.room + GUARD_BYTES);
        all[offset..].iter().all(|&byte| byte == UNTOUCHED)
    }

    /// The source, tag and length of the message that `MPI_Iprobe` finds.
    pub fn probe(self, source: i32, tag: i32, comm: i32) -> Option<[i32; 3]> {
        let (flag, status) = (self.ints(&[0]), self.status());
        self.ok("MPI_Iprobe", &[source, tag, comm, flag, status]);
        let length = || self.out("MPI_Get_count", &[status, mpi::BYTE]);
        (self.int(flag) != 0).then(|| [self.int(status), self.int(status + 4), length()])
    }
}
