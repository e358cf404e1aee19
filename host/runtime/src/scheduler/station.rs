//! One worker's shard, with the ranks that can run and those that sleep.

use super::mesh::{Door, Mesh};
use crate::insight::Insight;
use crossbeam_utils::CachePadded;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use wasmpi_engine::Shard;
use wasmpi_sync::{Claim, Role};

const RUNNABLE: u8 = 1;
const BACKLOG: u8 = 2;
const SLEEPERS: u8 = 4;
/// Ending a bias costs about as much as this many claims save.
pub const CLAIMS_PER_BIAS: u32 = 2000;
/// Polling a network can be a system call.
const NETWORK_LOOK_COST: u32 = 64;

pub struct Station {
    /// Among those of this machine.
    pub index: u32,
    pub ranks: Range<u32>,
    /// How many looks at its rings one look of the station's takes as long as.
    look_cost: u32,
    mesh: Arc<Mesh>,
    role: CachePadded<Role<Local>>,
    door: Arc<Door>,
    /// What others can learn without claiming the station. They look seldom, so it stays in its cache.
    flags: CachePadded<AtomicU8>,
}

pub struct Local {
    pub shard: Shard,
    pub insight: Insight,
    runnable: VecDeque<u32>,
    sleepers: BinaryHeap<Reverse<(Instant, u32)>>,
    first: u32,
    has_ended: Vec<bool>,
}

// SAFETY: a shard shares `Rc`s only with its host, its inbox and its insight. So the whole can
// move between threads, as long as one has it at a time, which the role sees to.
unsafe impl Send for Local {}

pub struct Claimed<'a> {
    station: &'a Station,
    local: Claim<'a, Local>,
}

impl Station {
    pub(super) fn new(
        index: u32,
        (shard, insight): (Shard, Insight),
        ranks: Range<u32>,
        mesh: Arc<Mesh>,
        polls_network: bool,
    ) -> Self {
        let (runnable, has_ended) = (ranks.clone().collect(), vec![false; ranks.len()]);
        let local = Local {
            shard,
            insight,
            runnable,
            sleepers: BinaryHeap::new(),
            first: ranks.start,
            has_ended,
        };
        Self {
            index,
            ranks,
            look_cost: if polls_network { NETWORK_LOOK_COST } else { 1 },
            door: mesh.door(index).clone(),
            mesh,
            role: Role::biased_after(CLAIMS_PER_BIAS, local).into(),
            flags: AtomicU8::new(RUNNABLE).into(),
        }
    }

    /// Makes the calling thread the station's own worker, for which claims are cheapest.
    pub fn adopt(&self) {
        self.role.adopt();
    }

    #[inline(always)]
    pub fn claim(&self) -> Claimed<'_> {
        Claimed { station: self, local: self.role.claim() }
    }

    pub fn try_claim(&self) -> Option<Claimed<'_>> {
        Some(Claimed { station: self, local: self.role.try_claim()? })
    }

    #[inline]
    pub fn has_runnable(&self) -> bool {
        self.flags.load(Relaxed) & RUNNABLE != 0
    }

    pub fn has_sleepers(&self) -> bool {
        self.flags.load(Relaxed) & SLEEPERS != 0
    }

    #[inline]
    pub fn has_frames(&self) -> bool {
        self.mesh.has_frames(self.index)
    }

    #[inline]
    pub fn has_frames_to_move(&self) -> bool {
        self.has_frames() || self.flags.load(Relaxed) & BACKLOG != 0
    }

    #[inline]
    pub fn has_work(&self) -> bool {
        self.has_frames_to_move() || self.has_runnable()
    }

    /// As many looks as take the time of that many at its rings alone.
    #[inline(always)]
    pub(super) fn looks(&self, count: u32) -> impl Iterator<Item = u32> + use<> {
        (0..count).step_by(self.look_cost as usize)
    }

    pub fn turns(&self) -> u64 {
        self.door.turns()
    }

    #[inline(never)]
    fn show_flags(&self, local: &Local) {
        let flags = (u8::from(local.has_runnable()) * RUNNABLE)
            | (u8::from(local.shard.has_backlog()) * BACKLOG)
            | (u8::from(!local.sleepers.is_empty()) * SLEEPERS);
        let before = self.flags.load(Relaxed);
        if flags != before {
            self.flags.store(flags, Relaxed);
            if flags & !before != 0 {
                self.ring();
            }
        }
    }

    /// Wakes the station's worker, and gives whether it slept.
    #[inline]
    pub fn ring(&self) -> bool {
        self.door.bell.ring()
    }
}

impl Claimed<'_> {
    /// Like dropping it after a call that only the shard had a part in. A flag that no longer
    /// holds may stay up, which costs another worker one look.
    #[inline(always)]
    pub fn leave(self) {
        let mut claimed = ManuallyDrop::new(self);
        if claimed.shard.needs_driving() {
            claimed.station.show_flags(&claimed);
        }
        // SAFETY: the claim is not used again.
        unsafe { std::ptr::drop_in_place(&raw mut claimed.local) }
    }

    /// The start of a lone rank's wait. Keeping the claim saves time on the way to its reply.
    #[inline(always)]
    pub fn spin_until_woken(&mut self) -> bool {
        const LOOKS: u32 = 1000;
        for _ in self.station.looks(LOOKS) {
            self.shard.progress();
            if self.shard.next_woken().is_some() {
                self.station.door.count_turn();
                return true;
            }
        }
        false
    }

    /// The start of a fiber's wait, while no other rank can run. Gives whether it was woken, and so
    /// saves switching out and in again.
    #[inline(always)]
    pub fn linger(&mut self, rank: u32) -> bool {
        // Another thread may be running a rank of this station, and need the claim.
        const LOOKS: u32 = 300;
        for _ in self.station.looks(LOOKS) {
            if self.has_runnable() {
                break;
            }
            self.progress();
        }
        let Local { shard, runnable, .. } = &mut **self;
        let mut is_woken = false;
        while let Some(woken) = shard.next_woken() {
            if woken == rank { is_woken = true } else { runnable.push_back(woken) }
        }
        if is_woken {
            self.station.door.count_turn();
        }
        is_woken
    }

    /// Takes the rank that has been able to run for longest.
    #[inline]
    pub fn next_runnable(&mut self) -> Option<u32> {
        let rank = self.runnable.pop_front().or_else(|| self.shard.next_woken())?;
        self.station.door.count_turn();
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

    #[inline(always)]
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

    pub(super) fn all_wait_in_mpi(&self) -> bool {
        self.sleepers.is_empty()
            && (self.first..)
                .zip(&self.has_ended)
                .all(|(rank, &has_ended)| has_ended || self.shard.is_waiting(rank))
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
    #[inline(always)]
    fn drop(&mut self) {
        self.station.show_flags(&self.local);
    }
}
