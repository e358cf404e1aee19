//! Frames as they cross a network: the sender's shard and a [`Head`] in `postcard`, then a payload.
//!
//! None holds a handle or an address of its sender. A `ticket` is the sender's, and one reply ends
//! it. A `send` is the ticket of an announcement by the frame's receiver.

use crate::collective::MeetingKey;
use crate::objects::Context;
use crate::protocol::{Envelope, Recipe};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Machines that differ in this cannot work together. It also covers which method a collective takes.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub enum Head {
    /// The payload is the message.
    Eager {
        envelope: Envelope,
    },
    Announce {
        envelope: Envelope,
        ticket: i32,
        bytes: u32,
        is_contiguous: bool,
    },
    /// Asks for the first bytes of a message in place, which ends its announcement.
    Clear {
        send: i32,
        tag: u16,
        bytes: u32,
    },
    /// Asks for a piece of a message. The last one ends its announcement.
    Pull {
        send: i32,
        ticket: i32,
        offset: u32,
        bytes: u32,
        is_last: bool,
    },
    Cancel {
        envelope: Envelope,
        ticket: i32,
    },
    Credit {
        rank: u32,
        bytes: u32,
    },
    Ask {
        context: Context,
        target: u32,
        ticket: i32,
        question: Question,
    },
    /// The payload is the operand.
    Access {
        context: Context,
        target: u32,
        ticket: i32,
        piece: Piece,
    },
    Reply {
        ticket: i32,
        verdict: Verdict,
    },
    /// The payload is a meeting's subtrees.
    Stage {
        key: MeetingKey,
        stage: u8,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Question {
    Lock { exclusive: bool },
    Unlock,
    Add(u64),
    Set(u64),
}

/// Whole elements of a one-sided call.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// Addresses and lengths at the target.
    pub blocks: SmallVec<(u32, u32), 1>,
    pub fetches: bool,
    pub change: Change,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Change {
    None,
    Combine(Recipe),
    /// The operand is the expected value and then the new one.
    SwapIfEqual,
}

#[derive(Serialize, Deserialize)]
pub enum Verdict {
    /// The payload is what was pulled or fetched.
    Finished,
    Withdrawn,
    Value(u64),
    Refused {
        class: i32,
        reason: String,
    },
}

impl Head {
    /// Whether it answers the other side, and so may overtake what this side has started.
    pub fn is_control(&self) -> bool {
        matches!(
            self,
            Self::Clear { .. } | Self::Pull { .. } | Self::Credit { .. } | Self::Reply { .. }
        )
    }

    /// Gives where the payload starts.
    pub fn encode(&self, shard: u32, frame: &mut [u8]) -> usize {
        postcard::to_slice(&(shard, self), frame).expect("a head is shorter than a frame").len()
    }

    /// The shard that a frame claims to come from, its head and its payload.
    pub fn decode(frame: &[u8]) -> Option<(u32, Self, &[u8])> {
        let ((shard, head), payload) = postcard::take_from_bytes(frame).ok()?;
        Some((shard, head, payload))
    }
}
