//! What a driver decides about a job.

use crate::placement::Placement;

#[derive(Clone, Debug)]
pub struct Config {
    pub placement: Placement,
    /// For each program of the job, the rank after its last.
    pub program_ends: Vec<u32>,
    pub processor_name: String,
    pub limits: Limits,
    pub tuning: Tuning,
}

impl Config {
    /// One program on `ranks` ranks, with the default limits.
    pub fn new(ranks: u32, shards: u32) -> Self {
        Self {
            placement: Placement::new(ranks, shards),
            program_ends: vec![ranks],
            processor_name: "localhost".to_owned(),
            limits: Limits::default(),
            tuning: Tuning::for_ranks(ranks),
        }
    }
}

/// Bounds on what guests can make the engine hold. Passing one ends the job.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Live handles of one kind, in one rank. A message that waits for its receiver holds a request.
    pub handles: usize,
    /// Datatypes, groups, scratch space and the like, in one shard.
    pub host_bytes: u64,
}

impl Limits {
    pub const DATATYPE_DEPTH: u32 = 2048;
    /// Elements in one array argument.
    pub const ARRAY_LENGTH: usize = 1 << 26;
    /// Callbacks that run inside one another.
    pub const CALLBACK_DEPTH: usize = 64;
}

impl Default for Limits {
    fn default() -> Self {
        Self { handles: 1 << 20, host_bytes: 2 << 30 }
    }
}

/// Choices of protocol. None of them changes what a correct program computes.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The longest message that is sent without waiting for its receiver.
    pub eager_bytes: u32,
    /// The same between machines, where a rendezvous costs more. It counts only if it is longer.
    pub far_eager_bytes: u32,
    /// How much of a message crosses the network at a time, if it cannot move in place.
    pub piece_bytes: u32,
    /// How much a rank may have sent eagerly that nobody has received yet.
    pub credit_bytes: u32,
    /// The shortest message whose copy two shards share.
    pub shared_copy_bytes: u32,
    /// Whether collectives may read their peers' buffers in place.
    pub meetings: bool,
    /// Whether a shard posts frames even to itself, so that its driver decides when each arrives.
    pub posts_within: bool,
}

impl Tuning {
    /// The most that [`Tuning::eager_bytes`] may be, and so the longest payload of a frame.
    pub const MAX_PAYLOAD_BYTES: u32 = 16 << 10;
    /// The most that [`Tuning::far_eager_bytes`] and [`Tuning::piece_bytes`] may be.
    pub const MAX_FAR_PAYLOAD_BYTES: u32 = 60 << 10;

    pub fn for_ranks(ranks: u32) -> Self {
        const POOL_BYTES: u32 = 128 << 20;
        Self {
            eager_bytes: Self::MAX_PAYLOAD_BYTES,
            far_eager_bytes: Self::MAX_FAR_PAYLOAD_BYTES,
            piece_bytes: Self::MAX_FAR_PAYLOAD_BYTES,
            credit_bytes: (POOL_BYTES / ranks.max(1)).clamp(128 << 10, 16 << 20),
            shared_copy_bytes: Self::MAX_PAYLOAD_BYTES + 1,
            meetings: true,
            posts_within: false,
        }
    }
}
