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
    pub row: Row,
}

/// Up to this many shards all tell each other.
const MAX_SINGLE_ROW: usize = 8;

/// More shards form a square. Partial results go along its rows and then along its columns, so 64
/// shards send 14 frames each.
pub struct Row {
    /// The other shards in the row.
    pub beside: SmallVec<[u32; 4]>,
    /// The shards that hear of the row from this one.
    pub across: Vec<u32>,
    pub other_rows: usize,
}

impl Row {
    fn new(shards: &[u32], turn: usize) -> Self {
        let width =
            if shards.len() <= MAX_SINGLE_ROW { shards.len() } else { shards.len().isqrt() };
        let (own, column) = (turn / width, turn % width);
        let row = &shards[own * width..shards.len().min((own + 1) * width)];
        // The members of a short last row serve several columns each.
        let is_served = |&(other, _): &(usize, u32)| {
            other / width != own && other % width % row.len() == column
        };
        Self {
            beside: row.iter().copied().filter(|&shard| shard != shards[turn]).collect(),
            across: shards
                .iter()
                .copied()
                .enumerate()
                .filter(is_served)
                .map(|(_, shard)| shard)
                .collect(),
            other_rows: shards.len().div_ceil(width) - 1,
        }
    }
}

impl Site {
    pub fn new(group: &Group, rank: u32, placement: &Placement) -> Self {
        let own = placement.shard_of(group.member(rank));
        let (members, place, mut others): (_, _, SmallVec<[u32; 4]>);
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
        let turn = others.partition_point(|&shard| shard < own);
        let row = Row::new(&others, turn);
        others.remove(turn);
        Self { members, place, turn: turn as u32, others, row }
    }
}
