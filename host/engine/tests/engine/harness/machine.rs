//! What all shards of a test share: memories, the queues between shards, and files.

use super::files::MemoryFiles;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use wasmpi_engine::{
    Files, Frame, Host, Inbox, Line, LineKernel, Move, Payload, Place, Placement, Source, Target,
    Tuning,
};

/// The most frames that one look at the inbox takes from one queue.
const BATCH: usize = 16;

/// The frames on their way from one shard to another, or the loads on a cable.
pub struct Queue<T = (Frame, Vec<u8>)> {
    frames: VecDeque<T>,
    pub capacity: usize,
    /// How many more frames may come out.
    pub allowance: usize,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { frames: VecDeque::new(), capacity: 64, allowance: usize::MAX }
    }
}

impl<T> Queue<T> {
    pub fn push(&mut self, frame: T) {
        self.frames.push_back(frame);
    }

    pub fn length(&self) -> usize {
        self.frames.len()
    }

    pub fn can_deliver(&self) -> bool {
        self.allowance > 0 && !self.frames.is_empty()
    }

    pub fn pop(&mut self) -> Option<T> {
        let frame = self.frames.pop_front_if(|_| self.allowance > 0)?;
        self.allowance -= 1;
        Some(frame)
    }
}

/// Stands in for a clock: counts accesses to memory and files, and panics when there are too many.
pub struct Meter(Cell<u64>);

impl Meter {
    pub fn allow(&self, accesses: u64) {
        self.0.set(accesses);
    }

    pub fn count(&self, accesses: u64) {
        self.0.set(self.0.get().checked_sub(accesses).expect("the engine works for too long"));
    }
}

/// Every access goes through a slice, so one outside memory panics.
pub struct Machine {
    pub memories: RefCell<Vec<Vec<Cell<u8>>>>,
    /// By sending shard, then by receiving shard.
    pub queues: Vec<Vec<RefCell<Queue>>>,
    /// How many frames have come out of the queues.
    pub delivered: Cell<u64>,
    pub meter: Rc<Meter>,
    files: MemoryFiles,
}

impl Machine {
    pub fn new(ranks: u32, shards: u32, memory_bytes: usize) -> Rc<Self> {
        let queue = |_| RefCell::default();
        let meter = Rc::new(Meter(Cell::new(u64::MAX)));
        Rc::new(Self {
            memories: RefCell::new(
                (0..ranks).map(|_| bytemuck::zeroed_vec(memory_bytes)).collect(),
            ),
            queues: (0..shards).map(|_| (0..shards).map(queue).collect()).collect(),
            files: MemoryFiles::new(meter.clone()),
            delivered: Cell::new(0),
            meter,
        })
    }

    pub fn port(self: &Rc<Self>, shard: u32, placement: &Placement) -> Port {
        let own = placement.machine_of(shard);
        let (near_shards, near_ranks) = (
            placement.shards_of(own),
            Placement::share(placement.ranks(), placement.machines(), own),
        );
        Port {
            machine: self.clone(),
            shard: shard as usize,
            near_shards,
            near_ranks,
            files: self.files.clone(),
        }
    }

    pub fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        let memories = self.memories.borrow();
        let cells = &memories[rank as usize][address as usize..][..into.len()];
        into.iter_mut().zip(cells).for_each(|(byte, cell)| *byte = cell.get());
    }

    pub fn write(&self, rank: u32, address: u32, bytes: &[u8]) {
        let memories = self.memories.borrow();
        let cells = &memories[rank as usize][address as usize..][..bytes.len()];
        cells.iter().zip(bytes).for_each(|(cell, &byte)| cell.set(byte));
    }

    pub fn memory_bytes(&self, rank: u32) -> usize {
        self.memories.borrow()[rank as usize].len()
    }
}

/// One shard's way to the machine. It panics on reaching for a rank or a shard that is elsewhere.
pub struct Port {
    machine: Rc<Machine>,
    shard: usize,
    near_shards: Range<u32>,
    near_ranks: Range<u32>,
    files: MemoryFiles,
}

impl Port {
    fn near(&self, rank: u32, length: usize) -> u32 {
        assert!(
            length == 0 || self.near_ranks.contains(&rank),
            "rank {rank} is on another machine"
        );
        rank
    }
}

impl Host for Port {
    fn memory_bytes(&self, rank: u32) -> u64 {
        if self.near_ranks.contains(&rank) { self.machine.memory_bytes(rank) as u64 } else { 0 }
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        self.machine.meter.count(1);
        self.machine.read(self.near(rank, into.len()), address, into);
    }

    fn write(&mut self, rank: u32, address: u32, bytes: &[u8]) {
        self.machine.meter.count(1);
        self.machine.write(self.near(rank, bytes.len()), address, bytes);
    }

    fn copy(&mut self, from: Source<'_>, mut to: Target<'_>, moves: &[Move]) {
        let mut block = Vec::new();
        for step in moves {
            self.machine.meter.count(step.count.into());
            block.resize(step.length as usize, 0);
            for index in 0..i64::from(step.count) {
                let at = |start: u32, stride: i64| {
                    u32::try_from(i64::from(start) + index * stride).expect("an address")
                };
                let (source, target) =
                    (at(step.from, step.from_stride), at(step.to, step.to_stride));
                let length = block.len();
                match from {
                    Source::Guest(rank) => {
                        self.machine.read(self.near(rank, length), source, &mut block)
                    }
                    Source::Bytes(bytes) => {
                        block.copy_from_slice(&bytes[source as usize..][..length])
                    }
                }
                match &mut to {
                    Target::Guest(rank) => {
                        self.machine.write(self.near(*rank, length), target, &block)
                    }
                    Target::Bytes(bytes) => {
                        bytes[target as usize..][..length].copy_from_slice(&block)
                    }
                }
            }
        }
    }

    /// Every other shard cannot, so that the tests take both ways.
    fn combine(
        &mut self,
        kernel: LineKernel,
        operands: [Place; 2],
        (into, start): (Target<'_>, u32),
        length: u32,
    ) -> bool {
        if self.shard % 2 == 1 {
            return false;
        }
        let mut bytes = vec![0; length as usize];
        let [lower, upper] = operands.map(|Place { rank, address }| {
            self.read(rank, address, &mut bytes);
            bytes.as_chunks().0.iter().copied().map(Line::new).collect::<Vec<_>>()
        });
        kernel(&lower, &lower, &upper);
        let result: Vec<_> = lower.iter().flat_map(Line::get).collect();
        self.copy(Source::Bytes(&result), into, &[Move::block(0, start, length)]);
        true
    }

    fn post(&mut self, shard: u32, build: impl FnOnce() -> Frame, payload: Payload<'_>) -> bool {
        assert_ne!(shard as usize, self.shard, "a shard posts only to others");
        assert!(self.near_shards.contains(&shard));
        assert!(payload.length() <= Tuning::MAX_PAYLOAD_BYTES as usize);
        let mut queue = self.machine.queues[self.shard][shard as usize].borrow_mut();
        if queue.frames.len() >= queue.capacity {
            return false;
        }
        let mut bytes = vec![0; payload.length()];
        payload.read(self, &mut bytes);
        queue.push((build(), bytes));
        true
    }

    fn seconds(&mut self, _: u32) -> f64 {
        0.0
    }

    fn files(&mut self) -> &mut dyn Files {
        &mut self.files
    }
}

impl Inbox for Port {
    fn drain(&mut self, mut deliver: impl FnMut(Frame, &[u8]) -> bool) {
        for queues in self.near_shards.clone().map(|shard| &self.machine.queues[shard as usize]) {
            let next = || queues[self.shard].borrow_mut().pop();
            for (frame, bytes) in std::iter::from_fn(next).take(BATCH) {
                self.machine.delivered.update(|frames| frames + 1);
                if !deliver(frame, &bytes) {
                    break;
                }
            }
        }
    }

    fn intercept(&mut self, accept: impl FnOnce(&Frame, &[u8]) -> bool) -> bool {
        let senders = self.near_shards.clone().map(|shard| &self.machine.queues[shard as usize]);
        let mut queues = senders.map(|queues| queues[self.shard].borrow_mut());
        let Some(mut queue) = queues.find(|queue| queue.can_deliver()) else { return false };
        let is_taken = accept(&queue.frames[0].0, &queue.frames[0].1);
        if is_taken {
            queue.pop();
            self.machine.delivered.update(|frames| frames + 1);
        }
        is_taken
    }
}
