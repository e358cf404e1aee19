//! One worker's shard, with the ranks that can run and those that sleep.

use super::mesh::Mesh;
use crossbeam_utils::CachePadded;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;
use wasmpi_engine::Shard;
use wasmpi_sync::{Claim, Role};

pub struct Station {
    pub index: u32,
    pub ranks: Range<u32>,
    mesh: Arc<Mesh>,
    role: CachePadded<Role<Local>>,
    signs: CachePadded<Signs>,
}

/// What others can learn without claiming the station. They look seldom, so it stays in its cache.
#[derive(Default)]
struct Signs {
    has_runnable: AtomicBool,
    has_backlog: AtomicBool,
    has_sleepers: AtomicBool,
    /// How often a rank was picked to run.
    turns: AtomicU64,
}

pub struct Local {
    pub shard: Shard,
    runnable: VecDeque<u32>,
    sleepers: BinaryHeap<Reverse<(Instant, u32)>>,
    first: u32,
    has_ended: Vec<bool>,
}

// SAFETY: a shard's `Rc`s are all inside it, and its host and inbox are `Send`. So the whole can
// move between threads, as long as one has it at a time, which the role sees to.
unsafe impl Send for Local {}

pub struct Claimed<'a> {
    station: &'a Station,
    local: Claim<'a, Local>,
}

impl Station {
    pub(super) fn new(index: u32, shard: Shard, ranks: Range<u32>, mesh: Arc<Mesh>) -> Self {
        let (runnable, has_ended) = (ranks.clone().collect(), vec![false; ranks.len()]);
        let local =
            Local { shard, runnable, sleepers: BinaryHeap::new(), first: ranks.start, has_ended };
        let signs = Signs { has_runnable: true.into(), ..Signs::default() };
        Self { index, ranks, mesh, role: Role::new(local).into(), signs: signs.into() }
    }

    #[inline]
    pub fn claim(&self) -> Claimed<'_> {
        Claimed { station: self, local: self.role.claim() }
    }

    pub fn try_claim(&self) -> Option<Claimed<'_>> {
        Some(Claimed { station: self, local: self.role.try_claim()? })
    }

    #[inline]
    pub fn has_runnable(&self) -> bool {
        self.signs.has_runnable.load(Relaxed)
    }

    pub fn has_sleepers(&self) -> bool {
        self.signs.has_sleepers.load(Relaxed)
    }

    #[inline]
    pub fn has_frames(&self) -> bool {
        self.mesh.has_frames(self.index)
    }

    #[inline]
    pub fn has_frames_to_move(&self) -> bool {
        self.has_frames() || self.signs.has_backlog.load(Relaxed)
    }

    #[inline]
    pub fn has_work(&self) -> bool {
        self.has_frames_to_move() || self.has_runnable()
    }

    pub fn turns(&self) -> u64 {
        self.signs.turns.load(Relaxed)
    }

    /// Wakes the station's worker, and gives whether it slept.
    #[inline]
    pub fn ring(&self) -> bool {
        self.mesh.bell(self.index).ring()
    }
}

impl Claimed<'_> {
    /// Takes the rank that has been able to run for longest.
    #[inline]
    pub fn next_runnable(&mut self) -> Option<u32> {
        let rank = self.runnable.pop_front().or_else(|| self.shard.next_woken())?;
        let turns = &self.station.signs.turns;
        turns.store(turns.load(Relaxed) + 1, Relaxed);
        Some(rank)
    }

    pub fn sleep(&mut self, rank: u32, until: Instant) {
        self.sleepers.push(Reverse((until, rank)));
        // The station's worker may be asleep until a later alarm.
        self.station.ring();
    }
}

impl Local {
    /// Moves messages, and wakes the ranks that have slept enough.
    #[inline]
    pub fn progress(&mut self) {
        self.shard.progress();
        self.wake_sleepers();
    }

    #[inline]
    pub fn wake_sleepers(&mut self) {
        while let Some(&Reverse((until, rank))) = self.sleepers.peek()
            && until <= Instant::now()
        {
            self.sleepers.pop();
            self.make_runnable(rank);
        }
    }

    #[inline]
    pub fn has_runnable(&self) -> bool {
        !self.runnable.is_empty() || self.shard.has_woken()
    }

    /// Queues a rank behind all that can run now.
    pub fn make_runnable(&mut self, rank: u32) {
        self.runnable.extend(std::iter::from_fn(|| self.shard.next_woken()).chain([rank]));
    }

    pub fn next_alarm(&self) -> Option<Instant> {
        self.sleepers.peek().map(|alarm| alarm.0.0)
    }

    pub fn end(&mut self, rank: u32) {
        self.has_ended[(rank - self.first) as usize] = true;
    }

    pub(super) fn has_live_ranks(&self) -> bool {
        self.has_ended.contains(&false)
    }

    pub(super) fn all_wait_in_mpi(&self) -> bool {
        self.sleepers.is_empty()
            && (self.first..)
                .zip(&self.has_ended)
                .all(|(rank, &has_ended)| has_ended || self.shard.waiting_call(rank).is_some())
    }
}

impl Deref for Claimed<'_> {
    type Target = Local;

    #[inline]
    fn deref(&self) -> &Local {
        &self.local
    }
}

impl DerefMut for Claimed<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Local {
        &mut self.local
    }
}

impl Drop for Claimed<'_> {
    #[inline]
    fn drop(&mut self) {
        let signs = &*self.station.signs;
        let now = [self.has_runnable(), self.shard.has_backlog(), !self.sleepers.is_empty()];
        for (sign, now) in
            [&signs.has_runnable, &signs.has_backlog, &signs.has_sleepers].into_iter().zip(now)
        {
            if sign.load(Relaxed) != now {
                sign.store(now, Relaxed);
                if now {
                    self.station.ring();
                }
            }
        }
    }
}
