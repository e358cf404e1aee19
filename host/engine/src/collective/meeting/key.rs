//! What names a meeting.

use crate::collective::Topic;
use crate::datatype::Basic;
use crate::mpi;
use crate::objects::Context;
use crate::reduce::{Kernel, kernel};
use serde::{Deserialize, Serialize};

const TOPIC_SHIFT: u32 = 32;
const OP_SHIFT: u32 = 40;
const DATATYPE_SHIFT: u32 = 48;
const PARTIALS: u64 = 1 << 56;
const ROUND_SHIFT: u32 = 57;

/// Holds all that members must agree on. Those that disagree never meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MeetingKey {
    context: Context,
    serial: u64,
    /// From the low bits up: a reduction's length, the topic, the low bytes of the reduction's
    /// handles, and two flags. As one word they are quick to compare.
    terms: u64,
}

impl MeetingKey {
    #[inline(always)]
    pub fn new(context: Context, serial: u64, topic: Topic, sends_partials: bool) -> Self {
        Self {
            context,
            serial,
            terms: (topic as u64) << TOPIC_SHIFT | if sends_partials { PARTIALS } else { 0 },
        }
    }

    #[inline(always)]
    pub fn reducing(self, bytes: u32, op: i32, datatype: i32) -> Self {
        let handles = u64::from(op as u8) << OP_SHIFT | u64::from(datatype as u8) << DATATYPE_SHIFT;
        Self { terms: self.terms | handles | u64::from(bytes), ..self }
    }

    /// Tells a start of a persistent request from the next, as a shard can be one ahead of another.
    #[inline(always)]
    pub(super) fn in_round(self, starts: u8) -> Self {
        Self { terms: self.terms | u64::from(starts & 1) << ROUND_SHIFT, ..self }
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> u32 {
        self.terms as u32
    }

    #[inline(always)]
    pub(super) fn sends_partials(self) -> bool {
        self.terms & PARTIALS != 0
    }

    #[inline(always)]
    pub(super) fn is_about(self, topic: Topic) -> bool {
        (self.terms >> TOPIC_SHIFT) as u8 == topic as u8
    }

    /// For a scan, whether it is inclusive.
    #[inline(always)]
    pub(super) fn scan(self) -> Option<bool> {
        (self.is_about(Topic::Scan) || self.is_about(Topic::Exscan))
            .then(|| self.is_about(Topic::Scan))
    }

    /// `None` if there is nothing to reduce.
    #[inline(always)]
    pub(super) fn reduction(self) -> Option<(Kernel, Basic)> {
        let datatype = mpi::DATATYPE_NULL + i32::from((self.terms >> DATATYPE_SHIFT) as u8);
        let basic = (self.bytes() > 0).then(|| Basic::of(datatype))??;
        Some((kernel(((self.terms >> OP_SHIFT) as u8).into(), basic)?, basic))
    }
}
