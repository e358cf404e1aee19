//! A barrier, or a reduction of one number, for a shard's only member. Its value goes out before
//! it signs in, and if the others' are the next frames to come, it need not sign in at all.

use super::MeetingKey;
use super::partial::combine_all;
use crate::buffer::Buffer;
use crate::collective::site::MAX_SINGLE_ROW;
use crate::host::Payload;
use crate::objects::Comm;
use crate::protocol::{Inline, Kind};
use crate::state::Rank;

impl Rank<'_> {
    /// Gives the subtree that it sent, if it could.
    #[inline(always)]
    pub fn tell_alone(&mut self, comm: &Comm, key: MeetingKey, send: &Buffer) -> Option<Inline> {
        let site = Some(self.site(comm)).filter(|site| site.members == 1)?;
        let inline = match send.bytes {
            0 => Inline::default(),
            bytes => Inline::lent(self.memory, send.address, bytes)?.after([comm.rank, 1])?,
        };
        for &shard in &site.first.listeners {
            let outlet = self.state.outlet_to(shard);
            if !outlet.is_some_and(|outlet| outlet.post_partial(shard, &key, &inline)) {
                self.state.post(shard, Kind::Partial { key, inline }, Payload::EMPTY);
            }
        }
        Some(inline)
    }

    /// Gives whether the collective is over. Otherwise what it has heard waits in the meeting.
    #[inline(always)]
    pub fn hear_alone(&mut self, comm: &Comm, key: MeetingKey, own: Inline, into: &Buffer) -> bool {
        let (site, state) = (self.site(comm), &mut *self.state);
        let is_simple = site.later.is_empty() && key.scan().is_none();
        if !(is_simple && state.may_linger() && state.meetings.is_empty()) {
            return false;
        }
        let (mut subtrees, length) = ([0; MAX_SINGLE_ROW * Inline::MAX_BYTES], own.length());
        let (mut latest, reduction) = (own, key.reduction());
        for heard in 0..site.first.tellers + 1 {
            subtrees[heard * length..][..Inline::MAX_BYTES].copy_from_slice(latest.padded());
            if heard < site.first.tellers
                && !state.inbox.as_mut().is_some_and(|inbox| inbox.catch_partial(&key, &mut latest))
            {
                for other in 1..=heard {
                    state.hear_partial(key, &subtrees[other * length..][..length]);
                }
                return false;
            }
        }
        if let Some((kernel, _)) = reduction {
            let subtrees = &mut subtrees[..(site.first.tellers + 1) * length];
            let result =
                combine_all(kernel, into.bytes as usize, subtrees, &mut state.meetings.fold);
            state.host.write(into.rank, into.address, result);
            self.traffic.count_sent(into.bytes);
            self.traffic.count_received(into.bytes);
        }
        true
    }
}
