//! How a communicator is spread over the shards and the machines.

use crate::objects::Group;
use crate::placement::Placement;
use smallvec::SmallVec;

/// Up to this many shards, or machines, all tell each other.
const MAX_SINGLE_ROW: usize = 8;

type Shards = SmallVec<u32, 4>;

/// As one member sees it.
pub struct Site {
    /// How many members its shard holds, and how many of those come before it.
    pub members: u32,
    pub place: u32,
    /// The other shards that hold members, unless they span machines.
    pub others: Shards,
    /// How many of those come before its own.
    pub turn: u32,
    /// Where the shard's own partial results go, and then the way of those that it has gathered.
    pub first: Stage,
    pub later: Vec<Stage>,
    pub spread: Option<Spread>,
}

/// A shard tells all that it knows to the listeners, and waits to hear from that many others.
#[derive(Default)]
pub struct Stage {
    pub listeners: Shards,
    pub tellers: usize,
    /// Whether what it hears includes what it knew.
    pub hears_all: bool,
}

/// For a communicator that spans machines. These are ranks in the communicator, in order.
pub struct Spread {
    /// The first member on each machine.
    pub heads: Vec<u32>,
    /// The members on the own machine.
    pub mates: Vec<u32>,
}

impl Stage {
    /// How many a shard can have after its first.
    pub const MAX_LATER: usize = 3;

    fn new(listeners: impl IntoIterator<Item = u32>, tellers: usize) -> Self {
        Self { listeners: listeners.into_iter().collect(), tellers, hears_all: false }
    }

    /// Many shards form a square. Partial results go along its rows and then along its columns, so
    /// 64 shards send 14 frames each.
    fn among(shards: &[u32], turn: usize) -> (Self, Option<Self>) {
        let width =
            if shards.len() <= MAX_SINGLE_ROW { shards.len() } else { shards.len().isqrt() };
        let (own, column) = (turn / width, turn % width);
        let row = &shards[own * width..shards.len().min((own + 1) * width)];
        let beside = row.iter().copied().filter(|&shard| shard != shards[turn]);
        // The members of a short last row serve several columns each.
        let is_served = |other: &usize| other / width != own && other % width % row.len() == column;
        let across = (0..shards.len()).filter(is_served).map(|other| shards[other]);
        let other_rows = shards.len().div_ceil(width) - 1;
        (Self::new(beside, row.len() - 1), (other_rows > 0).then(|| Self::new(across, other_rows)))
    }

    /// Each machine's first shard gathers from the others, alone uses the network, and tells them
    /// the outcome. Gives `None` if all shards are on one machine.
    fn across_machines(
        shards: &[u32],
        own: u32,
        placement: &Placement,
    ) -> Option<(Self, Vec<Self>)> {
        if placement.machine_of(shards[0]) == placement.machine_of(shards[shards.len() - 1]) {
            return None;
        }
        let machines = shards.chunk_by(|&a, &b| placement.machine_of(a) == placement.machine_of(b));
        let leaders: Vec<_> = machines.clone().map(|shards| shards[0]).collect();
        let turn = leaders.partition_point(|&leader| leader <= own) - 1;
        if leaders[turn] != own {
            let outcome = Self { hears_all: true, ..Self::new([], 1) };
            return Some((
                Self::new([leaders[turn]], 0),
                vec![Self::default(), Self::default(), outcome],
            ));
        }
        let followers = &machines.clone().nth(turn)?[1..];
        let (row, column) = Self::among(&leaders, turn);
        let later = vec![row, column.unwrap_or_default(), Self::new(followers.iter().copied(), 0)];
        Some((Self::new([], followers.len()), later))
    }
}

impl Spread {
    fn new(group: &Group, machine: u32, placement: &Placement) -> Self {
        let (mut heads, mut mates) = (Vec::new(), Vec::new());
        if let Some(range) = group.as_range() {
            for other in 0..placement.machines() {
                let held = Placement::share(placement.ranks(), placement.machines(), other);
                let own = (held.start.max(range.start)..held.end.min(range.end))
                    .map(|member| member - range.start);
                heads.extend(own.clone().next());
                mates.extend(own.take_while(|_| other == machine));
            }
        } else {
            let mut has_head = vec![false; placement.machines() as usize];
            for (rank, member) in (0..).zip(group.members()) {
                let other = placement.machine_of(placement.shard_of(member));
                heads.extend(
                    (!std::mem::replace(&mut has_head[other as usize], true)).then_some(rank),
                );
                mates.extend((other == machine).then_some(rank));
            }
        }
        Self { heads, mates }
    }
}

impl Site {
    pub fn new(group: &Group, rank: u32, placement: &Placement) -> Self {
        let own = placement.shard_of(group.member(rank));
        let (members, place, mut others): (_, _, Shards);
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
        if let Some((first, later)) = Stage::across_machines(&others, own, placement) {
            let spread = Some(Spread::new(group, placement.machine_of(own), placement));
            return Self { members, place, others: Shards::new(), turn: 0, first, later, spread };
        }
        let turn = others.partition_point(|&shard| shard < own);
        let (first, column) = Stage::among(&others, turn);
        others.remove(turn);
        let later = column.into_iter().collect();
        Self { members, place, others, turn: turn as u32, first, later, spread: None }
    }
}
