//! Which shard holds which rank, and which machine holds which shard.

use std::ops::Range;
use std::sync::Arc;

/// Neighbours stay together. The machines' blocks of ranks differ by at most one, and so do those of
/// one machine's shards. Every shard has a rank, but a machine may have none.
#[derive(Clone, Debug)]
pub struct Placement {
    shard_of: Arc<[u32]>,
    /// Each machine's first shard, and then the number of shards.
    first_shards: Arc<[u32]>,
}

/// One of `parts` blocks. If some must be empty, the first is not.
fn block(whole: Range<u32>, parts: u32, part: u32) -> Range<u32> {
    let start = |part: u32| (whole.len() as u64 * u64::from(part)).div_ceil(parts.into()) as u32;
    whole.start + start(part)..whole.start + start(part + 1)
}

impl Placement {
    /// On one machine.
    pub fn new(ranks: u32, shards: u32) -> Self {
        Self::across(ranks, &[shards])
    }

    /// On as many machines as there are entries, each with at most that many shards.
    pub fn across(ranks: u32, max_shards: &[u32]) -> Self {
        let (mut shard_of, mut first_shards, machines) =
            (Vec::new(), vec![0], max_shards.len() as u32);
        for (machine, &max_shards) in (0..).zip(max_shards) {
            let (first, own) =
                (first_shards[machine as usize], Self::share(ranks, machines, machine));
            let shards = max_shards.max(1).min(own.len() as u32);
            for shard in 0..shards {
                shard_of.extend(block(own.clone(), shards, shard).map(|_| first + shard));
            }
            first_shards.push(first + shards);
        }
        Self { shard_of: shard_of.into(), first_shards: first_shards.into() }
    }

    /// The ranks that a machine gets, however many shards each has.
    pub fn share(ranks: u32, machines: u32, machine: u32) -> Range<u32> {
        block(0..ranks, machines, machine)
    }

    pub fn ranks(&self) -> u32 {
        self.shard_of.len() as u32
    }

    #[inline]
    pub fn shards(&self) -> u32 {
        self.first_shards[self.machines() as usize]
    }

    #[inline]
    pub fn machines(&self) -> u32 {
        self.first_shards.len() as u32 - 1
    }

    #[inline]
    pub fn shard_of(&self, rank: u32) -> u32 {
        self.shard_of[rank as usize]
    }

    pub fn ranks_of(&self, shard: u32) -> Range<u32> {
        let start = |shard| self.shard_of.partition_point(|&other| other < shard) as u32;
        start(shard)..start(shard + 1)
    }

    pub fn machine_of(&self, shard: u32) -> u32 {
        self.first_shards.partition_point(|&first| first <= shard) as u32 - 1
    }

    pub fn shards_of(&self, machine: u32) -> Range<u32> {
        self.first_shards[machine as usize]..self.first_shards[machine as usize + 1]
    }
}
