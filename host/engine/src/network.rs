//! What a shard needs from its driver in a job that spans machines.

use std::ops::Range;

/// The way to the shards of other machines. No call waits.
pub trait Network {
    /// Queues a frame of at most [`MAX_FRAME_BYTES`], and gives whether
    /// there was room. Frames from one shard to another arrive in order. A control frame may use
    /// room that others may not.
    fn transmit(&mut self, shard: u32, is_control: bool, frame: &[u8]) -> bool;

    /// Sends what is queued.
    fn flush(&mut self);

    /// Awaits bytes that the shard will send in place, and gives the tag that it needs for that.
    /// `None` if that cannot be done now.
    fn receive_in_place(&mut self, shard: u32, into: Extent, ticket: i32) -> Option<u16>;

    fn send_in_place(&mut self, shard: u32, tag: u16, from: Extent, ticket: i32);

    /// Swaps what has come for `empty`. Unless `is_idle`, the shard has other work to do.
    fn collect(&mut self, empty: &mut Arrivals, is_idle: bool);

    /// Ends the job, since a machine has sent what no engine would.
    fn reject(&mut self, machine: u32, reason: &'static str);
}

pub const MAX_FRAME_BYTES: usize = 62 << 10;

/// Contiguous bytes in a rank's memory, fewer than 2 GiB.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub rank: u32,
    pub address: u32,
    pub length: u32,
}

/// What has come for one shard, in order.
#[derive(Default)]
pub struct Arrivals {
    pub(crate) bytes: Vec<u8>,
    pub(crate) list: Vec<Arrival>,
}

pub(crate) enum Arrival {
    Frame { machine: u32, bytes: Range<usize> },
    Moved { ticket: i32 },
}

impl Arrivals {
    /// The bytes may be anything.
    pub fn add_frame(&mut self, machine: u32, frame: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(frame);
        self.list.push(Arrival::Frame { machine, bytes: start..self.bytes.len() });
    }

    /// The shard's end of a transfer in place is complete.
    pub fn add_moved(&mut self, ticket: i32) {
        self.list.push(Arrival::Moved { ticket });
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        // A burst must not keep its room for good.
        const KEPT_BYTES: usize = 1 << 20;
        self.bytes.clear();
        self.bytes.shrink_to(KEPT_BYTES);
        self.list.clear();
        self.list.shrink_to(KEPT_BYTES / size_of::<Arrival>());
    }
}
