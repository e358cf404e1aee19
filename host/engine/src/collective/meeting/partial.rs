//! Small reductions: each shard sends the subtrees that it can finish alone to all the others.

use super::{Meeting, MeetingKey};
use crate::collective::Site;
use crate::collective::fold::Span;
use crate::host::Payload;
use crate::protocol::{Inline, Kind};
use crate::state::State;
use smallvec::SmallVec;

/// A subtree's first rank and its number of ranks, which come before its value.
pub const HEADER_BYTES: usize = 8;

impl State {
    #[inline]
    pub(super) fn send_partials(&mut self, key: &MeetingKey, meeting: &mut Meeting, site: &Site) {
        let own = meeting.partials.len();
        if key.bytes > 0
            && let Some((kernel, _)) = key.reduction()
        {
            let fold = &mut self.meetings.fold;
            fold.reset(key.bytes as usize);
            for offer in &meeting.offers {
                let span = Span { first: offer.rank, ranks: 1 };
                fold.push(kernel, span, |value| offer.send.get(0).read(&mut *self.host, 0, value));
            }
            for (span, value) in fold.subtrees() {
                meeting.partials.extend_from_slice(
                    [span.first.to_le_bytes(), span.ranks.to_le_bytes()].as_flattened(),
                );
                meeting.partials.extend_from_slice(value);
            }
        }
        let (inline, beside) = Inline::split(&*self.host, Payload::Bytes(&meeting.partials[own..]));
        for &shard in &site.others {
            self.post(shard, Kind::Partial { key: *key, inline }, beside);
        }
    }

    #[inline]
    pub(super) fn combine_partials(&mut self, key: &MeetingKey, meeting: &Meeting) {
        let Some((kernel, _)) = (key.bytes > 0).then(|| key.reduction()).flatten() else { return };
        let mut subtrees = SmallVec::<[(Span, &[u8]); 8]>::new();
        let mut rest = &meeting.partials[..];
        while let Some((first, after)) = rest.split_first_chunk()
            && let Some((ranks, after)) = after.split_first_chunk()
        {
            let value;
            (value, rest) = after.split_at(key.bytes as usize);
            subtrees.push((
                Span { first: u32::from_le_bytes(*first), ranks: u32::from_le_bytes(*ranks) },
                value,
            ));
        }
        subtrees.sort_unstable_by_key(|(span, _)| span.first);
        let fold = &mut self.meetings.fold;
        fold.reset(key.bytes as usize);
        for &(span, value) in &subtrees {
            fold.push(kernel, span, |into| into.copy_from_slice(value));
        }
        let result = fold.finish(kernel);
        meeting.offers.iter().for_each(|offer| offer.store(&mut *self.host, 0, result));
    }
}
