//! Small reductions: each shard sends the subtrees that it can finish alone to the others.

use super::{Meeting, MeetingKey};
use crate::buffer::Buffer;
use crate::collective::fold::{Fold, Span};
use crate::config::Tuning;
use crate::host::Payload;
use crate::objects::{Comm, Group};
use crate::protocol::{Inline, Kind};
use crate::reduce::Kernel;
use crate::state::{Rank, State};
use smallvec::SmallVec;

/// A subtree's first rank and its number of ranks, which come before its value.
const HEADER_BYTES: u32 = 8;

/// Whether one shard's subtrees of that width are sure to fit beside one frame.
#[inline(always)]
pub fn suits_partials(group: &Group, bytes: u32) -> bool {
    let size = group.size();
    // Consecutive ranks make two subtrees per level at most. Scattered ones can make one each.
    let subtrees = if group.as_range().is_some() { size.min(2 * size.ilog2() + 2) } else { size };
    u64::from(subtrees) * (u64::from(bytes) + u64::from(HEADER_BYTES))
        <= Tuning::MAX_PAYLOAD_BYTES.into()
}

impl Rank<'_> {
    /// A shard's only member can send a short plain value before it signs in, which then takes
    /// place while the frames travel. Gives whether it did.
    #[inline(always)]
    pub fn tell_alone(&mut self, comm: &Comm, key: MeetingKey, send: &Buffer) -> bool {
        let site = self.site(comm);
        let inline = match send.bytes {
            _ if site.members > 1 => None,
            0 => Some(Inline::default()),
            bytes => Inline::lent(self.memory, send.address, bytes)
                .and_then(|value| value.after([comm.rank, 1])),
        };
        let Some(inline) = inline else { return false };
        for &shard in &site.row.beside {
            self.state.post(shard, Kind::Partial { key, inline }, Payload::EMPTY);
        }
        true
    }
}

impl State {
    #[inline(never)]
    pub(super) fn send_partials(&mut self, key: MeetingKey, meeting: &mut Meeting, shards: &[u32]) {
        let own = meeting.partials.len();
        let mut keep = |span, value: &[u8]| append(&mut meeting.partials, span, value);
        let width = key.bytes() as usize;
        if let ([only], 1..) = (&meeting.members[..], width) {
            keep(Span { first: only.rank, ranks: 1 }, &meeting.values[..width]);
        } else if let Some(kernel) = meeting.kernel {
            let fold = &mut self.meetings.fold;
            fold.reset(width);
            for (member, value) in meeting.members.iter().zip(meeting.values.chunks(width)) {
                fold.push(kernel, Span { first: member.rank, ranks: 1 }, |into| {
                    into.copy_from_slice(value)
                });
            }
            fold.subtrees().for_each(|(span, value)| keep(span, value));
        }
        if shards.is_empty() {
            return;
        }
        let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(&meeting.partials[own..]));
        for &shard in shards {
            self.post(shard, Kind::Partial { key, inline }, beside);
        }
    }

    /// Passes on the row's subtrees unless it has, and gives whether those of all rows are here.
    #[inline(never)]
    pub(super) fn trade_rows(&mut self, key: MeetingKey, meeting: &mut Meeting) -> bool {
        let Some(site) = meeting.site.clone() else { return false };
        if !std::mem::replace(&mut meeting.has_worked, true) {
            let mut merged = Vec::new();
            if let Some(kernel) = meeting.kernel {
                let fold = &mut self.meetings.fold;
                fold_all(kernel, key.bytes() as usize, &meeting.partials, fold);
                fold.subtrees().for_each(|(span, value)| append(&mut merged, span, value));
            }
            let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(&merged));
            site.row
                .across
                .iter()
                .for_each(|&shard| self.post(shard, Kind::Row { key, inline }, beside));
        }
        if meeting.rows_heard < site.row.other_rows {
            return false;
        }
        meeting.partials.append(&mut meeting.far_partials);
        (meeting.rows_heard, meeting.has_worked) = (0, false);
        true
    }

    #[inline(always)]
    pub(super) fn combine_partials(&mut self, key: MeetingKey, meeting: &mut Meeting) {
        let Some(kernel) = meeting.kernel else { return };
        let width = key.bytes() as usize;
        if let Some(inclusive) = key.scan() {
            self.scan_partials((kernel, inclusive), width, meeting);
            return meeting.partials.clear();
        }
        let result = if meeting.partials.len() == 2 * (HEADER_BYTES as usize + width) {
            combine_pair(kernel, &mut meeting.partials)
        } else {
            fold_all(kernel, width, &meeting.partials, &mut self.meetings.fold);
            self.meetings.fold.finish(kernel)
        };
        meeting.members.iter().for_each(|member| member.share.store(&mut *self.host, 0, result));
        meeting.partials.clear();
    }

    /// Other shards' subtrees count whole, and the own ones member by member.
    #[inline(never)]
    fn scan_partials(
        &mut self,
        (kernel, inclusive): (Kernel, bool),
        width: usize,
        meeting: &Meeting,
    ) {
        let (fold, mut next_rank) = (&mut self.meetings.fold, 0);
        let subtrees = in_order(width, &meeting.partials);
        let mut subtrees = subtrees.iter().peekable();
        fold.reset(width);
        for (member, value) in meeting.members.iter().zip(meeting.values.chunks(width)) {
            while let Some(&(span, value)) = subtrees.next_if(|(span, _)| span.first < member.rank)
            {
                if span.first >= next_rank {
                    fold.push(kernel, span, |into| into.copy_from_slice(value));
                }
            }
            let store = |result: &[u8]| member.share.store(&mut *self.host, 0, result);
            fold.scan((kernel, inclusive), member.rank, value, store);
            next_rank = member.rank + 1;
        }
    }
}

#[inline(always)]
fn append(subtrees: &mut Vec<u8>, span: Span, value: &[u8]) {
    subtrees
        .extend_from_slice(&(u64::from(span.ranks) << 32 | u64::from(span.first)).to_le_bytes());
    subtrees.extend_from_slice(value);
}

/// The first subtree's span, and what follows its header.
#[inline(always)]
fn split_span(subtrees: &[u8]) -> Option<(Span, &[u8])> {
    let (header, rest) = subtrees.split_first_chunk()?;
    let header = u64::from_le_bytes(*header);
    Some((Span { first: header as u32, ranks: (header >> 32) as u32 }, rest))
}

/// Two subtrees are the root's children, and need no stack.
#[inline(always)]
fn combine_pair(kernel: Kernel, subtrees: &mut [u8]) -> &[u8] {
    let (mut lower, mut upper) = subtrees.split_at_mut(subtrees.len() / 2);
    if split_span(lower).is_some_and(|(span, _)| span.first > 0) {
        (lower, upper) = (upper, lower);
    }
    let value = &mut lower[HEADER_BYTES as usize..];
    kernel(value, &upper[HEADER_BYTES as usize..]);
    value
}

fn in_order(width: usize, mut rest: &[u8]) -> SmallVec<[(Span, &[u8]); 8]> {
    let mut subtrees = SmallVec::<[(Span, &[u8]); 8]>::new();
    while let Some((span, after)) = split_span(rest) {
        subtrees.push((span, &after[..width]));
        rest = &after[width..];
    }
    subtrees.sort_unstable_by_key(|(span, _)| span.first);
    subtrees
}

#[inline(never)]
fn fold_all(kernel: Kernel, width: usize, subtrees: &[u8], fold: &mut Fold) {
    fold.reset(width);
    for (span, value) in in_order(width, subtrees) {
        fold.push(kernel, span, |into| into.copy_from_slice(value));
    }
}
