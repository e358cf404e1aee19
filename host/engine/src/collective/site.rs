//! How a communicator is spread over the shards.

use crate::config::Placement;
use crate::objects::Group;
use smallvec::SmallVec;

/// As one member sees it.
pub struct Site {
    /// How many members its shard holds, and how many of those come before it.
    pub members: u32,
    pub place: u32,
    /// The other shards that hold members.
    pub others: SmallVec<[u32; 4]>,
    /// How many of those come before its own.
    pub turn: u32,
}

impl Site {
    pub fn new(group: &Group, rank: u32, placement: &Placement) -> Self {
        let own = placement.shard_of(group.member(rank));
        let (members, place, mut others): (_, _, SmallVec<_>);
        if let Some(range) = group.as_range() {
            let held = placement.ranks_of(own);
            let start = held.start.max(range.start);
            (members, place) = (held.end.min(range.end) - start, group.member(rank) - start);
            others =
                (placement.shard_of(range.start)..=placement.shard_of(range.end - 1)).collect();
        } else {
            let shards = group.members().map(|member| placement.shard_of(member));
            let held_among = |count| {
                shards.clone().take(count as usize).filter(|&shard| shard == own).count() as u32
            };
            (members, place) = (held_among(group.size()), held_among(rank));
            let mut used = vec![false; placement.shards() as usize];
            shards.for_each(|shard| used[shard as usize] = true);
            others = (0..placement.shards()).filter(|&shard| used[shard as usize]).collect();
        }
        others.retain(|shard| *shard != own);
        Self { members, place, turn: others.partition_point(|&shard| shard < own) as u32, others }
    }
}
