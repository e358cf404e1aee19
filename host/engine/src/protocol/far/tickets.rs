//! What a shard awaits from other machines. Their frames reach a request only through this.

use super::Checked;
use crate::buffer::Buffer;
use crate::protocol::{Bytes, Outgoing};
use slab::Slab;

/// A part of a request, which ends with one reply from one shard.
pub struct Ticket {
    pub shard: u32,
    pub rank: u32,
    pub request: i32,
    pub awaits: Awaits,
}

pub enum Awaits {
    /// The answer to a cancel or a question.
    Answer,
    /// The receiver of an announced message.
    Receiver(Held),
    /// A piece that was pulled, or that a window's target has dealt with.
    Piece { sink: Sink, offset: u32, bytes: u32 },
    /// The end of a transfer in place, which the driver tells and no frame can.
    Transfer,
}

/// Bytes that wait at their sender.
pub enum Held {
    Guest(Buffer),
    Bytes(Bytes),
}

impl Held {
    pub fn data(&self) -> Outgoing<'_> {
        match self {
            Self::Guest(buffer) => Outgoing::Guest(buffer),
            Self::Bytes(bytes) => Outgoing::Bytes(bytes),
        }
    }
}

/// Where the bytes of a reply go.
#[derive(Clone)]
pub enum Sink {
    /// There are none.
    Nowhere,
    Guest(Buffer),
    /// Into the request's own landing.
    Collected,
}

/// Their numbers are negative, so that a deadlock report can tell them from requests.
#[derive(Default)]
pub struct Tickets(Slab<Ticket>);

impl Tickets {
    pub fn issue(&mut self, ticket: Ticket) -> i32 {
        !(self.0.insert(ticket) as i32)
    }

    /// A ticket that a frame from that shard may name.
    pub fn named(&mut self, shard: u32, number: i32) -> Checked<&mut Ticket> {
        let ticket = self.0.get_mut(!number as usize);
        let is_open = |ticket: &&mut Ticket| {
            ticket.shard == shard && !matches!(ticket.awaits, Awaits::Transfer)
        };
        ticket.filter(is_open).ok_or("a ticket that it was not given")
    }

    pub fn take(&mut self, number: i32) -> Ticket {
        self.0.remove(!number as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &Ticket)> {
        self.0.iter().map(|(key, ticket)| (!(key as i32), ticket))
    }
}
