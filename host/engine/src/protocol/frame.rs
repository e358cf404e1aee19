//! What one shard tells another.

use super::matching::Key;
use super::query::Query;
use super::shared_copy::SharedCopy;
use crate::collective::{MeetingKey, Offer};
use crate::datatype::Layout;
use crate::host::{Host, Payload};
use crate::objects::Context;
use crate::request::Status;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::sync::Arc;

/// Opaque to drivers. With eight bytes of theirs, it fills one cache line.
pub struct Frame(pub(crate) Kind);

const _: () = assert!(size_of::<Frame>() <= 56);

/// What a simulated network may want to know of a frame.
pub enum Purpose<'a> {
    /// It is a message, or announces one.
    Message(&'a Envelope),
    Cancel(&'a Envelope),
    /// A part of a request is over, as a rendezvous tells its sender.
    Finished,
    Other,
}

impl Frame {
    pub fn purpose(&self) -> Purpose<'_> {
        match &self.0 {
            Kind::Eager { envelope, .. }
            | Kind::Announce { envelope, .. }
            | Kind::Parcel { envelope, .. } => Purpose::Message(envelope),
            Kind::Cancel { envelope, .. } => Purpose::Cancel(envelope),
            Kind::Finished { .. } => Purpose::Finished,
            _ => Purpose::Other,
        }
    }

    /// The rank that it is for. A meeting's frames are for a whole shard.
    pub fn destination(&self) -> Option<u32> {
        match &self.0 {
            Kind::Eager { envelope, .. }
            | Kind::Announce { envelope, .. }
            | Kind::Parcel { envelope, .. }
            | Kind::Cancel { envelope, .. } => Some(envelope.to),
            Kind::Finished { rank, .. }
            | Kind::Credit { rank, .. }
            | Kind::Withdrawn { rank, .. }
            | Kind::Answer { rank, .. } => Some(*rank),
            Kind::Query(query) => Some(query.target),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Envelope {
    pub context: Context,
    /// With `from`, names this send for good.
    pub serial: u64,
    /// Ranks in `MPI_COMM_WORLD`.
    pub from: u32,
    pub to: u32,
    /// What receives match on.
    pub source: i32,
    pub tag: i32,
}

impl Envelope {
    #[inline]
    pub fn key(&self) -> Key {
        Key { context: self.context, source: self.source, tag: self.tag }
    }

    /// Of a receive that got that many of the message's bytes.
    #[inline]
    pub(crate) fn status(&self, bytes: u32) -> Status {
        Status { source: self.source, tag: self.tag, bytes: bytes.into(), cancelled: false }
    }
}

/// A `request` is the handle of a request that has a part pending for the frame's sake.
/// The fields lie in their order, which leaves no padding to copy around.
#[repr(u32)]
pub enum Kind {
    /// A whole message, sent against credit.
    Eager {
        inline: Inline,
        envelope: Envelope,
    },
    /// A message that stays in the sender's memory until it is matched.
    Announce {
        request: i32,
        address: u32,
        bytes: u32,
        layout: Option<Arc<Layout>>,
        envelope: Envelope,
    },
    /// Like an announcement, for a message that is in host memory.
    Parcel {
        request: i32,
        bytes: Box<[u8]>,
        envelope: Envelope,
    },
    /// One part of the request has finished.
    Finished {
        rank: u32,
        request: i32,
    },
    Credit {
        rank: u32,
        bytes: u32,
    },
    /// Asks the sender's shard for help with a copy.
    Share(Arc<SharedCopy>),
    /// Takes the same way as the message, so it cannot overtake it.
    Cancel {
        envelope: Envelope,
        request: i32,
    },
    Withdrawn {
        rank: u32,
        request: i32,
    },
    Query(Box<Query>),
    Answer {
        rank: u32,
        request: i32,
        value: Result<u64, Box<(i32, String)>>,
    },
    /// A shard's share of a small reduction.
    Partial {
        inline: Inline,
        key: MeetingKey,
    },
    /// The same for all shards that it has heard of, at one of the later stages.
    Stage {
        inline: Inline,
        key: MeetingKey,
        stage: u8,
    },
    /// The buffers of a shard's ranks.
    Offers {
        key: MeetingKey,
        offers: Arc<[Offer]>,
    },
    /// A shard has done its share of the work on those buffers.
    Worked {
        key: MeetingKey,
    },
}

/// A payload that fits in the frame's own cache line.
#[derive(Clone, Copy, Default)]
pub struct Inline {
    words: [u32; 4],
    length: u32,
}

impl Inline {
    pub const MAX_BYTES: usize = 16;

    #[inline(always)]
    pub fn length(&self) -> usize {
        self.length as usize
    }

    /// The payload, and after it anything.
    #[inline(always)]
    pub fn padded(&self) -> &[u8; Self::MAX_BYTES] {
        bytemuck::cast_ref(&self.words)
    }

    /// The bytes at an address, if they fit and the words around them are at hand.
    #[inline(always)]
    pub fn lent(memory: &[Cell<u32>], address: u32, length: u32) -> Option<Self> {
        let cells: &[_; 4] = memory.get(address as usize / 4..)?.first_chunk()?;
        let fits = address.is_multiple_of(4) && length as usize <= size_of_val(cells);
        fits.then(|| Self {
            words: [cells[0].get(), cells[1].get(), cells[2].get(), cells[3].get()],
            length,
        })
    }

    /// The same bytes after two numbers, if all of that fits.
    #[inline(always)]
    pub fn after(self, [first, second]: [u32; 2]) -> Option<Self> {
        let words = [first.to_le(), second.to_le(), self.words[0], self.words[1]];
        (self.length <= 8).then_some(Self { words, length: self.length + 8 })
    }

    /// Splits a payload into what goes in the frame and what goes beside it. One of them is empty.
    #[inline(always)]
    pub fn split<'a>(host: &dyn Host, payload: Payload<'a>) -> (Self, Payload<'a>) {
        let mut words = [0_u32; 4];
        match bytemuck::bytes_of_mut(&mut words).get_mut(..payload.length()) {
            Some([]) => {}
            Some(bytes) => payload.read(host, bytes),
            None => return (Self::default(), payload),
        }
        (Self { words, length: payload.length() as u32 }, Payload::EMPTY)
    }

    #[inline(always)]
    pub fn join<'a>(&'a self, beside: &'a [u8]) -> &'a [u8] {
        if beside.is_empty() { &self.padded()[..self.length()] } else { beside }
    }
}
