//! Small reductions: each shard sends the subtrees that it can finish alone to all the others.

use super::{Meeting, MeetingKey};
use crate::collective::Site;
use crate::collective::fold::{Fold, Span};
use crate::config::Tuning;
use crate::host::Payload;
use crate::objects::Group;
use crate::protocol::{Inline, Kind};
use crate::reduce::Kernel;
use crate::state::State;
use smallvec::SmallVec;

/// A subtree's first rank and its number of ranks, which come before its value.
const HEADER_BYTES: u32 = 8;

/// Whether one shard's subtrees of that width are sure to fit beside one frame.
#[inline(always)]
pub fn suits_partials(group: &Group, bytes: u32) -> bool {
    let size = group.size();
    // Consecutive ranks make two subtrees per level at most. Scattered ones can make one each.
    let subtrees = if group.as_range().is_some() { size.min(2 * size.ilog2() + 2) } else { size };
    u64::from(subtrees) * u64::from(bytes + HEADER_BYTES) <= Tuning::MAX_PAYLOAD_BYTES.into()
}

impl State {
    #[inline(never)]
    pub(super) fn send_partials(&mut self, key: MeetingKey, meeting: &mut Meeting, site: &Site) {
        let own = meeting.partials.len();
        let mut keep = |span: Span, value: &[u8]| {
            meeting.partials.extend_from_slice(
                &(u64::from(span.ranks) << 32 | u64::from(span.first)).to_le_bytes(),
            );
            meeting.partials.extend_from_slice(value);
        };
        let width = key.bytes() as usize;
        if let ([only], 1..) = (&meeting.members[..], width) {
            keep(Span { first: only.rank, ranks: 1 }, &meeting.values[..width]);
        } else if let Some((kernel, _)) = key.reduction() {
            let fold = &mut self.meetings.fold;
            fold.reset(width);
            for (member, value) in meeting.members.iter().zip(meeting.values.chunks(width)) {
                fold.push(kernel, Span { first: member.rank, ranks: 1 }, |into| {
                    into.copy_from_slice(value)
                });
            }
            fold.subtrees().for_each(|(span, value)| keep(span, value));
        }
        let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(&meeting.partials[own..]));
        for &shard in &site.others {
            self.post(shard, Kind::Partial { key, inline }, beside);
        }
    }

    #[inline(always)]
    pub(super) fn combine_partials(&mut self, key: MeetingKey, meeting: &mut Meeting) {
        let Some((kernel, _)) = key.reduction() else { return };
        let width = key.bytes() as usize;
        let result = if meeting.partials.len() == 2 * (HEADER_BYTES as usize + width) {
            combine_pair(kernel, &mut meeting.partials)
        } else {
            combine_all(kernel, width, &meeting.partials, &mut self.meetings.fold)
        };
        meeting.members.iter().for_each(|member| member.share.store(&mut *self.host, 0, result));
        meeting.partials.clear();
    }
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

#[inline(never)]
fn combine_all<'a>(kernel: Kernel, width: usize, mut rest: &[u8], fold: &'a mut Fold) -> &'a [u8] {
    let mut subtrees = SmallVec::<[(Span, &[u8]); 8]>::new();
    while let Some((span, after)) = split_span(rest) {
        subtrees.push((span, &after[..width]));
        rest = &after[width..];
    }
    subtrees.sort_unstable_by_key(|(span, _)| span.first);
    fold.reset(width);
    for (span, value) in subtrees {
        fold.push(kernel, span, |into| into.copy_from_slice(value));
    }
    fold.finish(kernel)
}
