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

/// A buffer, with the request that waits for the copy.
type Side = (Buffer, i32);

pub struct SharedCopy {
    from: Side,
    to: Side,
    bytes: u32,
    chunks: u32,
    claimed: AtomicU32,
    copied: AtomicU32,
}

impl State {
    pub(super) fn share_copy(&mut self, from: Side, to: Side) {
        let (sender, bytes) = (from.0.rank, from.0.bytes.min(to.0.bytes));
        let chunks = 2 * bytes.div_ceil(2 * MAX_CHUNK_BYTES).max(1);
        // The first chunk is claimed beforehand, which saves taking the cache line back for it.
        let copy =
            Arc::new(SharedCopy { from, to, bytes, chunks, claimed: 1.into(), copied: 0.into() });
        self.tell(sender, Kind::Share(copy.clone()));
        let later = (1..).take_while(|_| copy.claim());
        self.copy_chunks(&copy, std::iter::once(0).chain(later), copy.to.0.rank < sender);
    }

    pub(super) fn help_copy(&mut self, copy: &SharedCopy) {
        let turns = (0..copy.chunks).take_while(|_| copy.claim());
        self.copy_chunks(copy, turns, copy.from.0.rank <= copy.to.0.rank);
    }

    fn copy_chunks(
        &mut self,
        copy: &SharedCopy,
        turns: impl Iterator<Item = u32>,
        from_front: bool,
    ) {
        let mut count = 0;
        for chunk in turns.map(|turn| if from_front { turn } else { copy.chunks - 1 - turn }) {
            copy.copy_chunk(&mut *self.host, chunk);
            count += 1;
        }
        if count > 0 && copy.copied.fetch_add(count, Ordering::AcqRel) + count == copy.chunks {
            for (Buffer { rank, .. }, request) in [&copy.to, &copy.from] {
                self.tell(*rank, Kind::Finished { rank: *rank, request: *request });
            }
        }
    }
}

impl SharedCopy {
    fn copy_chunk(&self, host: &mut dyn Host, chunk: u32) {
        let ((from, _), (to, _)) = (&self.from, &self.to);
        let (start, end) = (self.start(chunk), self.start(chunk + 1));
        if self.bytes < UNCACHED_BYTES || from.layout.is_some() || to.layout.is_some() {
            return from.copy_range(host, to, start..end);
        }
        let block = Move {
            from: from.address + start,
            to: to.address + start,
            length: end - start,
            count: 1,
            ..Move::default()
        };
        host.copy_past_caches(from.rank, to.rank, block);
    }

    fn claim(&self) -> bool {
        self.claimed.fetch_add(1, Ordering::Relaxed) < self.chunks
    }

    fn start(&self, chunk: u32) -> u32 {
        (u64::from(self.bytes) * u64::from(chunk) / u64::from(self.chunks)) as u32
    }
}
