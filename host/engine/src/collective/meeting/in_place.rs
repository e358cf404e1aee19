//! A shard's share of the work on all members' buffers.

use super::{Contribution, Meeting, MeetingKey, Member, Share};
use crate::buffer::{Blocks, Buffer};
use crate::collective::fold::Span;
use crate::collective::{Site, Topic};
use crate::error::Result;
use crate::host::{Host, Move, Payload, Source, Target};
use crate::objects::Comm;
use crate::protocol::{Kind, truncated};
use crate::state::{Rank, State};

/// A few of these fit in the first-level cache together.
const CHUNK_BYTES: u32 = 8 << 10;

/// This many ranks fetch their blocks together. Those lie side by side at each sender, so they share
/// its pages and the processor reads ahead.
const TILE: usize = 8;

/// One member's buffers. A reduction has one to send and a share, and an exchange has blocks.
#[derive(Clone, Default)]
pub struct Offer {
    rank: u32,
    send: Blocks,
    receive: Blocks,
    share: Share,
}

impl Offer {
    pub fn to_reduce(rank: u32, send: Buffer, share: Share) -> Self {
        Self { rank, send: Blocks::same(send), share, ..Self::default() }
    }

    pub fn to_exchange(rank: u32, send: Blocks, receive: Blocks) -> Self {
        Self { rank, send, receive, ..Self::default() }
    }
}

impl Rank<'_> {
    #[inline(never)]
    pub fn meet_in_place(
        &mut self,
        comm: &Comm,
        key: MeetingKey,
        offer: Offer,
        share: Share,
        request: i32,
    ) -> Result {
        self.meet(comm, key, Contribution::Offer(offer), share, request);
        self.charge_meeting(comm, key, request)
    }
}

impl State {
    /// Does the shard's share unless it has, and gives whether all shards have.
    pub(super) fn work_in_place(&mut self, key: MeetingKey, meeting: &mut Meeting) -> bool {
        let Some(site) = meeting.site.clone() else { return false };
        if !std::mem::replace(&mut meeting.has_worked, true) {
            let mut all: Vec<&Offer> =
                meeting.all_offers.iter().flat_map(|offers| offers.iter()).collect();
            all.sort_by_key(|offer| offer.rank);
            if key.is_about(Topic::Allgather) {
                self.pull_once(&meeting.members, &all);
            } else if key.is_about(Topic::Alltoall) {
                meeting.members.chunks(TILE).for_each(|tile| self.pull_blocks(tile, &all));
            } else {
                self.reduce_slice(key, &all, &site);
            }
            // So each shard frees its own offers. Freeing another's contends for the allocator's lock.
            let own = meeting.members[0].rank;
            meeting.all_offers.retain(|offers| offers[0].rank == own);
            site.others
                .iter()
                .for_each(|&shard| self.post(shard, Kind::Worked { key }, Payload::EMPTY));
        }
        if meeting.worked < site.others.len() {
            return false;
        }
        meeting.all_offers.clear();
        (meeting.worked, meeting.has_worked) = (0, false);
        true
    }

    /// Each shard reduces one slice of the vector, and writes it to everyone.
    fn reduce_slice(&mut self, key: MeetingKey, all: &[&Offer], site: &Site) {
        let Some((kernel, basic)) = key.reduction() else { return };
        let (elements, shards) =
            (u64::from(key.bytes() / basic.size), site.others.len() as u64 + 1);
        let [start, end] = [site.turn, site.turn + 1]
            .map(|turn| (elements * u64::from(turn) / shards) as u32 * basic.size);
        let chunk = CHUNK_BYTES - CHUNK_BYTES % basic.size;
        let (fold, host) = (&mut self.meetings.fold, &mut *self.host);
        for offset in (start..end).step_by(chunk as usize) {
            let length = chunk.min(end - offset);
            fold.reset(length as usize);
            if let Some(inclusive) = key.scan() {
                let value = self.scratch.bytes(length);
                for offer in all {
                    offer.send.get(0).read(host, offset, value);
                    let store = |result: &[u8]| offer.share.store(host, offset, result);
                    fold.scan((kernel, inclusive), offer.rank, value, store);
                }
                continue;
            }
            for siblings in all.chunks(2) {
                let span = Span { first: siblings[0].rank, ranks: siblings.len() as u32 };
                fold.push(kernel, span, |value| {
                    let lower = siblings[0].send.get(0);
                    let Some(upper) = siblings.get(1).map(|offer| offer.send.get(0)) else {
                        return lower.read(host, offset, value);
                    };
                    let range = offset..offset + length;
                    let done = lower.combine_lines(host, (kernel, &upper), range, Some(value));
                    let (rest, operand) =
                        (&mut value[done as usize..], self.scratch.bytes(length - done));
                    lower.read(host, offset + done, rest);
                    upper.read(host, offset + done, operand);
                    kernel.apply(rest, operand);
                });
            }
            let result = fold.finish(kernel);
            all.iter().for_each(|offer| offer.share.store(host, offset, result));
        }
    }

    /// Each shard fetches what its own ranks are to receive.
    fn pull_blocks(&mut self, own: &[Member], all: &[&Offer]) {
        let mut received_bytes = [0; TILE];
        for (place, peer) in all.iter().enumerate() {
            for (member, received_bytes) in own.iter().zip(&mut received_bytes) {
                // A short copy is over before the processor would begin to read ahead.
                let next = all.get(place + 1).and_then(|next| next.send.array(member.rank));
                next.inspect(|next| self.host.prefetch(next.rank, next.address, next.bytes));
                let (send, receive) = (&peer.send, &all[member.rank as usize].receive);
                let bytes = match (send.array(member.rank), receive.array(peer.rank)) {
                    (Some(from), Some(into)) if (1..=into.bytes).contains(&from.bytes) => {
                        from.copy_to(&mut *self.host, into);
                        from.bytes
                    }
                    _ => self.pull(member, &send.get(member.rank), &receive.get(peer.rank)),
                };
                *received_bytes += u64::from(bytes);
            }
        }
        own.iter()
            .zip(received_bytes)
            .for_each(|(member, bytes)| self.count_exchange(member, all, bytes));
    }

    #[inline(never)]
    fn pull(&mut self, member: &Member, from: &Buffer, into: &Buffer) -> u32 {
        if from.bytes > into.bytes {
            let (rank, request) = member.owner;
            self.request(rank, request).fail(truncated(from.rank, from.bytes, into.bytes));
        }
        from.copy_to(&mut *self.host, into);
        from.bytes
    }

    /// In an allgather everyone gets the same, and one long copy beats many short ones.
    fn pull_once(&mut self, own: &[Member], all: &[&Offer]) {
        let mut gathered: Option<Buffer> = None;
        for member in own {
            let whole = all[member.rank as usize].receive.contiguous(all.len() as u32);
            match (&gathered, whole) {
                (Some(from), Some(into)) if from.bytes == into.bytes => {
                    from.copy_to(&mut *self.host, &into);
                    self.count_exchange(member, all, into.bytes.into());
                }
                (_, whole) => {
                    self.pull_blocks(std::slice::from_ref(member), all);
                    let fills = |whole: &Buffer| {
                        all.iter()
                            .all(|peer| peer.send.get(0).bytes == whole.bytes / all.len() as u32)
                    };
                    gathered = whole.filter(fills);
                }
            }
        }
    }

    fn count_exchange(&mut self, member: &Member, all: &[&Offer], received_bytes: u64) {
        let traffic = &mut self.processes[member.owner.0].traffic;
        traffic.messages_sent += all.len() as u64;
        traffic.bytes_sent += all[member.rank as usize].send.total_bytes(all.len() as u32);
        traffic.messages_received += all.len() as u64;
        traffic.bytes_received += received_bytes;
    }
}

/// A buffer without a layout. It stays in registers, where moving a [`Buffer`] would wait for the
/// last copy's stores.
#[derive(Clone, Copy)]
struct Array {
    rank: u32,
    address: u32,
    bytes: u32,
}

impl Array {
    /// The other must be no shorter.
    #[inline(always)]
    fn copy_to(self, host: &mut dyn Host, into: Self) {
        let block = Move::block(self.address, into.address, self.bytes);
        host.copy(Source::Guest(self.rank), Target::Guest(into.rank), &[block]);
    }
}

impl Blocks {
    /// Like [`Blocks::get`], for a block without a layout.
    #[inline(always)]
    fn array(&self, peer: u32) -> Option<Array> {
        let (&Buffer { rank, address, bytes, ref layout }, offset) = match self {
            Self::Regular { first, stride } => (first, stride.wrapping_mul(peer)),
            Self::Listed(buffers) => (&buffers[peer as usize], 0),
        };
        let address = address.wrapping_add(offset);
        layout.is_none().then_some(Array { rank, address, bytes })
    }

    /// All blocks as one, if they follow each other without gaps.
    fn contiguous(&self, peers: u32) -> Option<Buffer> {
        match self {
            Self::Regular { first, stride } if first.layout.is_none() && first.bytes == *stride => {
                Some(Buffer { bytes: stride.checked_mul(peers)?, ..first.clone() })
            }
            _ => None,
        }
    }
}
