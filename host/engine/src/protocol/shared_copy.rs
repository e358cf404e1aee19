//! A large copy that the receiver's and the sender's shard do together.
//!
//! The lower rank's shard takes chunks from the front and the other from the back, so that a
//! repeated transfer finds each half in the same cache, whichever way it goes. Neither waits for
//! the other: a sender that is busy just finds nothing left.

use super::Kind;
use crate::buffer::Buffer;
use crate::host::{Host, Move};
use crate::state::State;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

const MAX_CHUNK_BYTES: u32 = 128 << 10;
/// From here on, the source and the target together fill most of a usual last-level cache.
const UNCACHED_BYTES: u32 = 12 << 20;

pub struct SharedCopy {
    claimed: AtomicU32,
    /// The receive's request.
    receive: i32,
    from: Buffer,
    to: Buffer,
}

impl State {
    /// The receiver's side. The send is over once this side is, since the sender's shard hears of
    /// that only after it has done its own share.
    pub(super) fn share_copy(&mut self, (from, send): (Buffer, i32), (to, receive): (Buffer, i32)) {
        let (sender, receiver) = (from.rank, to.rank);
        // The first chunk is claimed beforehand, which saves taking the cache line back for it.
        let copy = Arc::new(SharedCopy { claimed: 1.into(), receive, from, to });
        self.tell(sender, Kind::Share(copy.clone()));
        let copied = copy.take_turns(&mut *self.host, 0, receiver < sender);
        self.tell(sender, Kind::Finished { rank: sender, request: send });
        if copied == copy.chunks() {
            self.finish_part(receiver, receive);
        }
    }

    pub(super) fn help_copy(&mut self, copy: &SharedCopy) {
        let claimed = copy.claim();
        let (sender, rank) = (copy.from.rank, copy.to.rank);
        if copy.take_turns(&mut *self.host, claimed, sender <= rank) > 0 {
            self.tell(rank, Kind::Finished { rank, request: copy.receive });
        }
    }
}

impl SharedCopy {
    fn bytes(&self) -> u32 {
        self.from.bytes.min(self.to.bytes)
    }

    fn chunks(&self) -> u32 {
        2 * self.bytes().div_ceil(2 * MAX_CHUNK_BYTES).max(1)
    }

    /// Gives how many chunks were claimed before.
    fn claim(&self) -> u32 {
        self.claimed.fetch_add(1, Ordering::Relaxed)
    }

    /// Copies a chunk for each claim that gets one, starting with a claim that was made, and gives
    /// how many those were.
    fn take_turns(&self, host: &mut dyn Host, mut claimed: u32, from_front: bool) -> u32 {
        let (chunks, mut copied) = (self.chunks(), 0);
        while claimed < chunks {
            self.copy_chunk(host, if from_front { copied } else { chunks - 1 - copied });
            copied += 1;
            claimed = if claimed + 1 < chunks { self.claim() } else { chunks };
        }
        copied
    }

    fn copy_chunk(&self, host: &mut dyn Host, chunk: u32) {
        let (Self { from, to, .. }, bytes) = (self, self.bytes());
        let [start, end] = [chunk, chunk + 1]
            .map(|chunk| (u64::from(bytes) * u64::from(chunk) / u64::from(self.chunks())) as u32);
        if bytes < UNCACHED_BYTES || from.layout.is_some() || to.layout.is_some() {
            return from.copy_range(host, to, start..end);
        }
        let block = Move::block(from.address + start, to.address + start, end - start);
        host.copy_past_caches(from.rank, to.rank, block);
    }
}
