//! A shard's two ends of the way to the others, as the state keeps them.
//!
//! Each method is compiled for the driver's own type. So one indirect call does all the work, and
//! the usual frames are built and read where they travel. Copying one that was just built stalls
//! the processor for as long as the rest of a send takes.

use super::{Envelope, Frame, Inline, Key, Kind, Vigil};
use crate::buffer::Buffer;
use crate::collective::MeetingKey;
use crate::host::{Host, Inbox, Payload};
use crate::request::Status;
use crate::state::State;
use std::mem::ManuallyDrop;

/// Each method gives whether there was room.
pub trait Outlet: Host {
    /// Takes the frame if there was.
    fn post_any(&mut self, shard: u32, frame: &mut Option<Frame>, payload: Payload<'_>) -> bool;

    fn post_short(&mut self, shard: u32, envelope: &Envelope, inline: &Inline) -> bool;

    /// For an array in the sender's memory.
    fn post_long(&mut self, shard: u32, envelope: &Envelope, address: u32, length: u32) -> bool;

    fn post_partial(&mut self, shard: u32, key: &MeetingKey, inline: &Inline) -> bool;
}

impl<H: Host> Outlet for H {
    fn post_any(&mut self, shard: u32, frame: &mut Option<Frame>, payload: Payload<'_>) -> bool {
        self.post(shard, || frame.take().expect("there is a frame to post"), payload)
    }

    fn post_short(&mut self, shard: u32, envelope: &Envelope, inline: &Inline) -> bool {
        let build = || Frame(Kind::Eager { envelope: *envelope, inline: *inline });
        self.post(shard, build, Payload::EMPTY)
    }

    fn post_long(&mut self, shard: u32, envelope: &Envelope, address: u32, length: u32) -> bool {
        let build = || Frame(Kind::Eager { envelope: *envelope, inline: Inline::default() });
        self.post(shard, build, Payload::Guest { rank: envelope.from, address, length })
    }

    fn post_partial(&mut self, shard: u32, key: &MeetingKey, inline: &Inline) -> bool {
        self.post(shard, || Frame(Kind::Partial { key: *key, inline: *inline }), Payload::EMPTY)
    }
}

pub trait Intake {
    /// Handles the frames that have come.
    fn drain_into(&mut self, state: &mut State);

    /// Whether a frame comes soon.
    fn await_frame(&mut self) -> bool;

    /// Receives the next frame into a plain buffer, if it is an eager message that the key accepts
    /// and that fits. Gives its sender in `MPI_COMM_WORLD`.
    fn catch_message(
        &mut self,
        host: &mut dyn Host,
        key: &Key,
        into: &Buffer,
        status: &mut Status,
    ) -> Option<u32>;

    /// Takes the next frame's subtrees, if they have that length and are for that meeting. There
    /// must also be room for [`Inline::MAX_BYTES`].
    fn catch_partial(&mut self, key: &MeetingKey, length: usize, into: &mut [u8]) -> bool;
}

impl<I: Inbox> Intake for I {
    fn drain_into(&mut self, state: &mut State) {
        self.drain(
            #[inline(always)]
            |Frame(kind), payload| {
                // The usual kinds hold nothing to drop.
                let kind = ManuallyDrop::new(kind);
                match *kind {
                    Kind::Eager { envelope, inline } => {
                        state.arrive_eagerly(&envelope, inline.join(payload))
                    }
                    Kind::Partial { key, inline } => state.hear_partial(key, inline.join(payload)),
                    _ => state.handle(ManuallyDrop::into_inner(kind), payload),
                }
                // With every rank awake, later messages may still find their receives posted.
                state.vigil != Vigil::Rewarded && state.woken.len() < state.processes.count()
            },
        );
    }

    fn await_frame(&mut self) -> bool {
        let mut has_come = false;
        self.intercept(|_, _| {
            has_come = true;
            false
        });
        has_come
    }

    fn catch_message(
        &mut self,
        host: &mut dyn Host,
        key: &Key,
        into: &Buffer,
        status: &mut Status,
    ) -> Option<u32> {
        let mut sender = None;
        self.intercept(
            #[inline(always)]
            |Frame(kind), payload| {
                let Kind::Eager { envelope, inline } = kind else { return false };
                let bytes = inline.join(payload);
                if key.accepts(envelope.key()) && bytes.len() <= into.bytes as usize {
                    (*status, sender) = (envelope.status(bytes.len() as u32), Some(envelope.from));
                    host.write(into.rank, into.address, bytes);
                }
                sender.is_some()
            },
        );
        sender
    }

    fn catch_partial(&mut self, wanted: &MeetingKey, length: usize, into: &mut [u8]) -> bool {
        self.intercept(|Frame(kind), payload| match kind {
            Kind::Partial { key, inline }
                if key == wanted && inline.join(payload).len() == length =>
            {
                match payload {
                    [] => into[..Inline::MAX_BYTES].copy_from_slice(inline.padded()),
                    _ => into[..length].copy_from_slice(payload),
                }
                true
            }
            _ => false,
        })
    }
}
