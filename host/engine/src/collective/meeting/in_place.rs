//! A shard's share of the work on all members' buffers.

use super::{Contribution, Meeting, MeetingKey, Member, Share};
use crate::buffer::{Blocks, Buffer};
use crate::collective::fold::Span;
use crate::collective::{Site, Topic};
use crate::error::Result;
use crate::host::Payload;
use crate::objects::Comm;
use crate::protocol::{Kind, truncated};
use crate::state::{Rank, State};

/// A few of these fit in the first-level cache together.
const CHUNK_BYTES: u32 = 8 << 10;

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
            if key.is_about(Topic::Allgather) || key.is_about(Topic::Alltoall) {
                self.pull_blocks(key.is_about(Topic::Allgather), &meeting.members, &all);
            } else {
                self.reduce_slice(key, &all, &site);
            }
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
            fold.reset(chunk.min(end - offset) as usize);
            for offer in all {
                let span = Span { first: offer.rank, ranks: 1 };
                fold.push(kernel, span, |value| offer.send.get(0).read(host, offset, value));
            }
            let result = fold.finish(kernel);
            all.iter().for_each(|offer| offer.share.store(host, offset, result));
        }
    }

    /// Each shard fetches what its own ranks are to receive.
    fn pull_blocks(&mut self, is_allgather: bool, own: &[Member], all: &[&Offer]) {
        let mut gathered: Option<Buffer> = None;
        for member in own {
            let offer = all[member.rank as usize];
            let whole = offer.receive.contiguous(all.len() as u32).filter(|_| is_allgather);
            let (rank, request) = member.owner;
            let mut received_bytes = 0;
            if let Some((from, into)) = gathered
                .as_ref()
                .zip(whole.as_ref())
                .filter(|(from, into)| from.bytes == into.bytes)
            {
                // Everyone gets the same, and one long copy beats many short ones.
                from.copy_to(&mut *self.host, into);
                received_bytes = into.bytes.into();
            } else {
                for peer in all {
                    let (from, into) = (peer.send.get(offer.rank), offer.receive.get(peer.rank));
                    if from.bytes > into.bytes {
                        self.request(rank, request)
                            .fail(truncated(from.rank, from.bytes, into.bytes));
                    }
                    from.copy_to(&mut *self.host, &into);
                    received_bytes += u64::from(from.bytes);
                }
                gathered = whole.filter(|whole| {
                    received_bytes == whole.bytes.into()
                        && self.request(rank, request).error.is_none()
                });
            }
            let traffic = &mut self.processes[rank].traffic;
            traffic.messages_sent += all.len() as u64;
            traffic.bytes_sent += offer.send.total_bytes(all.len() as u32);
            traffic.messages_received += all.len() as u64;
            traffic.bytes_received += received_bytes;
        }
    }
}

impl Blocks {
    /// All blocks as one, if they follow each other without gaps.
    fn contiguous(&self, peers: u32) -> Option<Buffer> {
        match self {
            Self::Regular { first, stride } if first.layout.is_none() && first.bytes == *stride => {
                Some(Buffer { bytes: stride.checked_mul(peers)?, ..first.clone() })
            }
            _ => None,
        }
    }

    fn total_bytes(&self, peers: u32) -> u64 {
        match self {
            Self::Regular { first, .. } => u64::from(first.bytes) * u64::from(peers),
            Self::Listed(buffers) => buffers.iter().map(|buffer| u64::from(buffer.bytes)).sum(),
        }
    }
}
