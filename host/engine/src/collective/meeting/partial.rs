//! Small reductions: each shard sends the subtrees that it can finish alone to the others.

use super::{Meeting, MeetingKey};
use crate::collective::fold::{Fold, Span};
use crate::collective::site::Stage;
use crate::config::Tuning;
use crate::host::Payload;
use crate::objects::Group;
use crate::protocol::{Inline, Kind};
use crate::reduce::Kernel;
use crate::state::State;
use smallvec::SmallVec;

/// A subtree's first rank and its number of ranks, which come before its value.
pub(super) const HEADER_BYTES: u32 = 8;

/// Whether one shard's subtrees of that width are sure to fit beside one frame.
#[inline(always)]
pub fn suits_partials(group: &Group, bytes: u32) -> bool {
    let size = group.size();
    // Consecutive ranks make two subtrees per level at most. Scattered ones can make one each.
    let subtrees = if group.as_range().is_some() { size.min(2 * size.ilog2() + 2) } else { size };
    u64::from(subtrees) * (u64::from(bytes) + u64::from(HEADER_BYTES))
        <= Tuning::MAX_PAYLOAD_BYTES.into()
}

impl MeetingKey {
    /// Whether another machine's engine can have sent these subtrees, in a job of that many ranks.
    pub fn suits_network(self, stage: u8, subtrees: &[u8], ranks: u32) -> bool {
        let entry_bytes = (HEADER_BYTES as usize).saturating_add(self.bytes() as usize);
        let is_in_job = |entry| {
            split_span(entry)
                .is_some_and(|(span, _)| span.first < ranks && span.ranks <= ranks - span.first)
        };
        self.sends_partials()
            && self.scan().is_none()
            && usize::from(stage) < Stage::MAX_LATER - 1
            && subtrees.len().is_multiple_of(entry_bytes)
            && subtrees.chunks(entry_bytes).all(is_in_job)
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
        if !shards.is_empty() {
            self.post_partials(key, &meeting.partials[own..], shards);
        }
    }

    #[inline(always)]
    pub(super) fn post_partials(&mut self, key: MeetingKey, subtrees: &[u8], shards: &[u32]) {
        let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(subtrees));
        for &shard in shards {
            self.post(shard, Kind::Partial { key, inline }, beside);
        }
    }

    /// Goes through the later stages as far as it can, and gives whether it has passed them all.
    #[inline(never)]
    pub(super) fn pass_stages(&mut self, key: MeetingKey, meeting: &mut Meeting) -> bool {
        let Some(site) = meeting.site.clone() else { return false };
        while let Some(stage) = site.later.get(meeting.stage) {
            if !std::mem::replace(&mut meeting.has_worked, true) && !stage.listeners.is_empty() {
                self.tell_stage(key, meeting, &stage.listeners);
            }
            let (tellers, told) = &mut meeting.told[meeting.stage];
            if *tellers < stage.tellers {
                return false;
            }
            if stage.hears_all {
                meeting.partials.clear();
            }
            meeting.partials.append(told);
            (*tellers, meeting.has_worked) = (0, false);
            meeting.stage += 1;
        }
        meeting.stage = 0;
        true
    }

    fn tell_stage(&mut self, key: MeetingKey, meeting: &Meeting, listeners: &[u32]) {
        let mut merged = SmallVec::<u8, 128>::new();
        if let Some(kernel) = meeting.kernel {
            let fold = &mut self.meetings.fold;
            fold_all(kernel, key.bytes() as usize, &meeting.partials, fold);
            for (span, value) in fold.subtrees() {
                merged.extend_from_slice_copy(&header(span));
                merged.extend_from_slice_copy(value);
            }
        }
        // Only a machine that lies about its subtrees can make them longer.
        let room = Tuning::MAX_PAYLOAD_BYTES as usize;
        merged.truncate(room - room % (HEADER_BYTES + key.bytes()) as usize);
        let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(&merged));
        let stage = meeting.stage as u8;
        listeners
            .iter()
            .for_each(|&shard| self.post(shard, Kind::Stage { key, stage, inline }, beside));
    }

    #[inline(always)]
    pub(super) fn combine_partials(&mut self, key: MeetingKey, meeting: &mut Meeting) {
        let Some(kernel) = meeting.kernel else { return };
        let width = key.bytes() as usize;
        if let Some(inclusive) = key.scan() {
            self.scan_partials((kernel, inclusive), width, meeting);
            return meeting.partials.clear();
        }
        let result = combine_all(kernel, width, &mut meeting.partials, &mut self.meetings.fold);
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
pub(super) fn header(span: Span) -> [u8; HEADER_BYTES as usize] {
    (u64::from(span.ranks) << 32 | u64::from(span.first)).to_le_bytes()
}

#[inline(always)]
fn append(subtrees: &mut Vec<u8>, span: Span, value: &[u8]) {
    subtrees.extend_from_slice(&header(span));
    subtrees.extend_from_slice(value);
}

/// The first subtree's span, and what follows its header.
#[inline(always)]
fn split_span(subtrees: &[u8]) -> Option<(Span, &[u8])> {
    let (header, rest) = subtrees.split_first_chunk()?;
    let header = u64::from_le_bytes(*header);
    Some((Span { first: header as u32, ranks: (header >> 32) as u32 }, rest))
}

/// The result, from subtrees that cover all ranks.
#[inline(always)]
pub(super) fn combine_all<'a>(
    kernel: Kernel,
    width: usize,
    subtrees: &'a mut [u8],
    fold: &'a mut Fold,
) -> &'a [u8] {
    if subtrees.len() == 2 * (HEADER_BYTES as usize + width) {
        return combine_pair(kernel, subtrees);
    }
    fold_all(kernel, width, subtrees, fold);
    fold.finish(kernel)
}

/// Two subtrees are the root's children, and need no stack.
#[inline(always)]
fn combine_pair(kernel: Kernel, subtrees: &mut [u8]) -> &[u8] {
    let (mut lower, mut upper) = subtrees.split_at_mut(subtrees.len() / 2);
    if split_span(lower).is_some_and(|(span, _)| span.first > 0) {
        (lower, upper) = (upper, lower);
    }
    let value = &mut lower[HEADER_BYTES as usize..];
    kernel.apply(value, &upper[HEADER_BYTES as usize..]);
    value
}

fn in_order(width: usize, mut rest: &[u8]) -> SmallVec<(Span, &[u8]), 8> {
    let mut subtrees = SmallVec::<(Span, &[u8]), 8>::new();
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
