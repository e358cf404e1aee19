//! A driver that leaves every choice to the test: who calls, which frames move, what guests answer.

use super::cluster::Cluster;
use super::machine::{Machine, Queue};
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;
use wasmpi_engine::{Config, MAX_ARGUMENTS, Placement, Service, Shard, Step};
use wasmpi_transport::Pool;

pub struct Job {
    pub machine: Rc<Machine>,
    pub cluster: Rc<Cluster>,
    pub placement: Placement,
    pub shards: Vec<RefCell<Shard>>,
    /// Whether calls lend their memory, which opens the engine's quickest paths.
    pub lends_memory: bool,
    /// Where each rank's latest call stands.
    steps: Vec<RefCell<Step>>,
}

impl Job {
    pub fn new(config: &Config, memory_bytes: usize) -> Self {
        let placement = config.placement.clone();
        let machine = Machine::new(placement.ranks(), placement.shards(), memory_bytes);
        let cluster = Cluster::new(&machine, &placement);
        let shard = |index| {
            let port = || machine.port(index, &placement);
            let mut shard = Shard::new(index, config.clone(), port(), port());
            if placement.machines() > 1 {
                shard.set_network(cluster.port(index));
            }
            shard
        };
        Self {
            shards: (0..placement.shards()).map(shard).map(RefCell::new).collect(),
            steps: (0..placement.ranks()).map(|_| RefCell::new(Step::Return(0))).collect(),
            lends_memory: true,
            placement,
            machine,
            cluster,
        }
    }

    pub fn shard_of(&self, rank: u32) -> RefMut<'_, Shard> {
        self.shards[self.placement.shard_of(rank) as usize].borrow_mut()
    }

    pub fn queues(&self) -> impl Iterator<Item = RefMut<'_, Queue>> {
        self.machine.queues.iter().flatten().map(RefCell::borrow_mut)
    }

    /// Never [`Step::Yield`], which reads as [`Step::Return`].
    pub fn step(&self, rank: u32) -> Ref<'_, Step> {
        self.steps[rank as usize].borrow()
    }

    pub fn is_waiting(&self, rank: u32) -> bool {
        *self.step(rank) == Step::Wait
    }

    fn note(&self, rank: u32, step: Step) {
        let step = if let Step::Yield(value) = step { Step::Return(value) } else { step };
        self.steps[rank as usize].replace(step);
    }

    pub fn start(&self, rank: u32, function: usize, arguments: &[i64]) {
        assert!(!self.is_waiting(rank), "rank {rank} is still in a call");
        let mut all = [0; MAX_ARGUMENTS];
        all[..arguments.len()].copy_from_slice(arguments);
        let memories = self.machine.memories.borrow();
        // SAFETY: any four bytes are a word, and both views are of cells on this one thread.
        let (before, words, _) = unsafe { memories[rank as usize].align_to::<Cell<u32>>() };
        let lent = if self.lends_memory && before.is_empty() { words } else { &[] };
        self.note(rank, self.shard_of(rank).start_lending(rank, lent, function, || &all));
    }

    pub fn answer(&self, rank: u32, answer: Option<i32>) {
        self.note(rank, self.shard_of(rank).answer(rank, answer));
    }

    pub fn resume(&self, rank: u32) {
        self.note(rank, self.shard_of(rank).resume(rank));
    }

    /// Grows a rank's memory, and gives the address of the new part.
    pub fn grow(&self, rank: u32, bytes: u32) -> u32 {
        let memory = &mut self.machine.memories.borrow_mut()[rank as usize];
        let address = memory.len().next_multiple_of(Service::ALIGNMENT as usize);
        memory.append(&mut bytemuck::zeroed_vec(address - memory.len() + bytes as usize));
        address as u32
    }

    /// Lets one shard take frames, and resumes the ranks that it wakes. Says whether there were any.
    pub fn drive_shard(&self, index: usize) -> bool {
        let shard = &self.shards[index];
        shard.borrow_mut().progress();
        let woken = std::iter::from_fn(|| shard.borrow_mut().next_woken());
        woken.filter(|&rank| self.is_waiting(rank)).map(|rank| self.resume(rank)).count() > 0
    }

    /// Drives all shards until nothing moves.
    pub fn settle(&self) {
        loop {
            self.machine.meter.count(1);
            let delivered = self.machine.delivered.get();
            let woke = (0..self.shards.len()).filter(|&index| self.drive_shard(index)).count() > 0;
            if !woke
                && self.machine.delivered.get() == delivered
                && !self.queues().any(|queue| queue.can_deliver())
                && !self.cluster.can_deliver()
            {
                return;
            }
        }
    }

    /// Keeps frames in their queues, or lets them out again.
    pub fn delay_frames(&self, delays: bool) {
        let allowance = if delays { 0 } else { usize::MAX };
        self.queues().for_each(|mut queue| queue.allowance = allowance);
        self.cluster
            .cables
            .iter()
            .flatten()
            .for_each(|cable| cable.borrow_mut().allowance = allowance);
    }

    /// Lets that many frames pass from one shard to another, or loads between their machines.
    pub fn allow(&self, from: u32, to: u32, allowance: usize) {
        self.machine.queues[from as usize][to as usize].borrow_mut().allowance = allowance;
        let [from, to] = [from, to].map(|shard| self.placement.machine_of(shard) as usize);
        self.cluster.cables[to][from].borrow_mut().allowance = allowance;
    }

    /// The pools of cells get as small as the queues.
    pub fn set_queue_capacity(&self, frames: usize) {
        let transfers = frames as u16;
        self.cluster.set_pool(Pool {
            cells: frames + 1,
            cells_per_peer: frames,
            reserved_cells: 1,
            transfers,
        });
        self.queues().for_each(|mut queue| queue.capacity = frames);
    }
}
