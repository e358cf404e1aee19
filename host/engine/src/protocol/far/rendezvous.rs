//! A message that waits on another machine until it is matched.
//!
//! Between contiguous buffers the network moves it in place. Otherwise the receiver pulls pieces.

use super::Checked;
use super::format::{Head, Verdict};
use super::pieces::{Chore, What};
use super::tickets::{Awaits, Held, Sink, Ticket};
use crate::buffer::Buffer;
use crate::network::Extent;
use crate::protocol::{Bytes, Envelope, Kind};
use crate::request::Landing;
use crate::state::State;

/// What the receiver knows of it.
#[derive(Clone, Copy)]
pub struct FarMessage {
    pub ticket: i32,
    pub bytes: u32,
    pub is_contiguous: bool,
}

impl Buffer {
    /// Its first bytes, if a network can move those in place.
    fn extent(&self, length: u32) -> Option<Extent> {
        let fits = self.layout.is_none() && length <= self.bytes.min(i32::MAX as u32);
        fits.then_some(Extent { rank: self.rank, address: self.address, length })
    }
}

impl State {
    pub(super) fn announce_far(
        &mut self,
        shard: u32,
        envelope: Envelope,
        held: Held,
        request: i32,
    ) {
        let bytes = held.data().length();
        let is_contiguous = matches!(held, Held::Guest(Buffer { layout: None, .. }));
        let ticket = Ticket { shard, rank: envelope.from, request, awaits: Awaits::Receiver(held) };
        let ticket = self.far.tickets.issue(ticket);
        self.transmit(shard, &Head::Announce { envelope, ticket, bytes, is_contiguous });
    }

    /// Brings a message that has just matched the receive.
    #[inline(never)]
    pub(in crate::protocol) fn fetch_far(
        &mut self,
        envelope: &Envelope,
        message: FarMessage,
        request: i32,
    ) {
        let (shard, rank) = (self.config.placement.shard_of(envelope.from), envelope.to);
        let (landing, bytes) = self.note_match(envelope, request, message.bytes);
        let sink = if let Landing::Guest(into) = landing {
            Sink::Guest(into)
        } else {
            self.request(rank, request).landing = Landing::Collected(Bytes::new());
            Sink::Collected
        };
        if bytes == 0 {
            self.tell(
                envelope.from,
                Kind::Finished { rank: envelope.from, request: message.ticket },
            );
            return self.finish_part(rank, request);
        }
        if let Sink::Guest(into) = &sink
            && message.is_contiguous
            && let Some(into) = into.extent(bytes)
        {
            let ticket = Ticket { shard, rank, request, awaits: Awaits::Transfer };
            let ticket = self.far.tickets.issue(ticket);
            match self.network().receive_in_place(shard, into, ticket) {
                Some(tag) => {
                    return self.transmit(shard, &Head::Clear { send: message.ticket, tag, bytes });
                }
                None => drop(self.far.tickets.take(ticket)),
            }
        }
        let what = What::Pull { send: message.ticket };
        self.queue_chore(shard, Chore { rank, request, sink, bytes, what });
    }

    /// Asks for the piece at `offset`, and gives its length.
    pub(super) fn pull_piece(&mut self, shard: u32, chore: &Chore, send: i32, offset: u32) -> u32 {
        let bytes = (chore.bytes - offset).min(self.config.tuning.piece_bytes);
        let (ticket, is_last) =
            (self.ticket_for_piece(shard, chore, offset, bytes), offset + bytes == chore.bytes);
        self.transmit(shard, &Head::Pull { send, ticket, offset, bytes, is_last });
        bytes
    }

    pub(super) fn serve_clear(&mut self, shard: u32, send: i32, tag: u16, bytes: u32) -> Checked {
        let ticket = self.far.tickets.named(shard, send)?;
        let from = match &ticket.awaits {
            Awaits::Receiver(Held::Guest(from)) => from.extent(bytes),
            _ => None,
        };
        let from = from.ok_or("a transfer that was not announced")?;
        ticket.awaits = Awaits::Transfer;
        self.network().send_in_place(shard, tag, from, send);
        Ok(())
    }

    /// Replies to `ticket` with some bytes of an announced message.
    pub(super) fn serve_pull(
        &mut self,
        shard: u32,
        (send, ticket): (i32, i32),
        (offset, bytes): (u32, u32),
        is_last: bool,
    ) -> Checked {
        let (max_bytes, own) =
            (self.config.tuning.piece_bytes, self.far.tickets.named(shard, send)?);
        let held = match std::mem::replace(&mut own.awaits, Awaits::Answer) {
            Awaits::Receiver(held)
                if bytes <= max_bytes.min(held.data().length().saturating_sub(offset))
                    && bytes > 0 =>
            {
                held
            }
            other => {
                own.awaits = other;
                return Err("a pull of bytes that were not announced");
            }
        };
        let reply = Head::Reply { ticket, verdict: Verdict::Finished };
        self.transmit_with(shard, &reply, bytes, |host, into| held.data().read(host, offset, into));
        self.far.tickets.named(shard, send)?.awaits = Awaits::Receiver(held);
        if is_last {
            self.finish_ticket(send);
        }
        Ok(())
    }
}
