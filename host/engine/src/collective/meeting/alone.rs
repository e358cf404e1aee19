//! A barrier or a small reduction, for a shard's only member. Its value goes out before it signs
//! in, and if the others' are the next frames to come, it need not sign in at all.

use super::partial::{HEADER_BYTES, combine_all, header};
use super::{MeetingKey, Meetings};
use crate::buffer::Buffer;
use crate::collective::fold::Span;
use crate::host::Payload;
use crate::objects::Comm;
use crate::protocol::{Inline, Kind};
use crate::state::{Rank, State};

impl MeetingKey {
    #[inline(always)]
    fn subtree_bytes(self) -> usize {
        if self.bytes() == 0 { 0 } else { (HEADER_BYTES + self.bytes()) as usize }
    }
}

impl Rank<'_> {
    /// Gives whether the rank is alone, and so has sent its subtree.
    #[inline(always)]
    pub fn tell_alone(&mut self, comm: &Comm, key: MeetingKey, send: &Buffer) -> bool {
        let site = self.site(comm);
        if site.members != 1 {
            return false;
        }
        let inline = match send.bytes {
            0 => Some(Inline::default()),
            bytes => Inline::lent(self.memory, send.address, bytes)
                .and_then(|value| value.after([comm.rank, 1])),
        };
        let room = &mut self.state.meetings.lone_subtrees;
        let bytes = (site.first.tellers + 1) * key.subtree_bytes() + Inline::MAX_BYTES;
        if room.len() < bytes {
            room.resize(bytes, 0);
        }
        let Some(inline) = inline else {
            self.state.tell_long(key, (comm.rank, send), &site.first.listeners);
            return true;
        };
        room[..Inline::MAX_BYTES].copy_from_slice(inline.padded());
        for &shard in &site.first.listeners {
            let outlet = self.state.outlet_to(shard);
            if !outlet.is_some_and(|outlet| outlet.post_partial(shard, &key, &inline)) {
                self.state.post(shard, Kind::Partial { key, inline }, Payload::EMPTY);
            }
        }
        true
    }

    /// Follows [`Rank::tell_alone`] at once, and gives whether the collective is over. Otherwise
    /// what it has heard waits in the meeting.
    #[inline(always)]
    pub fn hear_alone(&mut self, comm: &Comm, key: MeetingKey, into: &Buffer) -> bool {
        let (site, state) = (self.site(comm), &mut *self.state);
        let is_simple = site.later.is_empty() && key.scan().is_none();
        if !(is_simple && state.may_linger() && state.meetings.is_empty()) {
            return false;
        }
        let (length, reduction) = (key.subtree_bytes(), key.reduction());
        for known in 1..site.first.tellers + 1 {
            let room = &mut state.meetings.lone_subtrees[known * length..];
            if !state.inbox.as_mut().is_some_and(|inbox| inbox.catch_partial(&key, length, room)) {
                state.keep_heard(key, known);
                return false;
            }
        }
        if let Some((kernel, _)) = reduction {
            let Meetings { lone_subtrees, fold, .. } = &mut state.meetings;
            let subtrees = &mut lone_subtrees[..(site.first.tellers + 1) * length];
            let result = combine_all(kernel, into.bytes as usize, subtrees, fold);
            state.host.write(into.rank, into.address, result);
            self.traffic.count_sent(into.bytes);
            self.traffic.count_received(into.bytes);
        }
        true
    }
}

impl State {
    #[inline(never)]
    fn tell_long(&mut self, key: MeetingKey, (first, send): (u32, &Buffer), shards: &[u32]) {
        let mut subtrees = std::mem::take(&mut self.meetings.lone_subtrees);
        let own = &mut subtrees[..key.subtree_bytes()];
        let (head, value) = own.split_at_mut(HEADER_BYTES as usize);
        head.copy_from_slice(&header(Span { first, ranks: 1 }));
        send.read(&mut *self.host, 0, value);
        self.post_partials(key, own, shards);
        self.meetings.lone_subtrees = subtrees;
    }

    /// Moves the subtrees that came, of that many with the rank's own, into the meeting.
    #[inline(never)]
    fn keep_heard(&mut self, key: MeetingKey, known: usize) {
        let (subtrees, length) =
            (std::mem::take(&mut self.meetings.lone_subtrees), key.subtree_bytes());
        (1..known).for_each(|other| self.hear_partial(key, &subtrees[other * length..][..length]));
        self.meetings.lone_subtrees = subtrees;
    }
}
