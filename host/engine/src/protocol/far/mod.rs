//! Frames to and from the shards of other machines.
//!
//! The rest of the protocol posts the same frames to any shard. Here they become bytes, with a
//! ticket in place of each request, and what comes back is checked before anything acts on it.

mod access;
mod arrive;
mod format;
mod outbox;
mod pieces;
mod rendezvous;
mod tickets;

pub use format::FORMAT_VERSION;
pub use rendezvous::FarMessage;

use super::query::{Asker, Query};
use super::{Envelope, Kind, Outgoing, Question};
use crate::buffer::Buffer;
use crate::host::Payload;
use crate::network::{Arrivals, Network};
use crate::state::State;
use format::{Head, Verdict};
use tickets::{Awaits, Held, Ticket};

/// The error completes "the machine sent …".
type Checked<T = ()> = Result<T, &'static str>;

#[derive(Default)]
pub struct Far {
    pub network: Option<Box<dyn Network>>,
    arrivals: Arrivals,
    tickets: tickets::Tickets,
    outbox: outbox::Outbox,
    lines: pieces::Lines,
}

impl Far {
    /// The numbers by which other machines know these requests of a rank, which must be in order.
    pub fn tickets_of(&self, rank: u32, requests: &[i32]) -> Vec<i32> {
        let is_wanted = |ticket: &Ticket| {
            ticket.rank == rank && requests.binary_search(&ticket.request).is_ok()
        };
        self.tickets
            .iter()
            .filter(|(_, ticket)| is_wanted(ticket))
            .map(|(number, _)| number)
            .collect()
    }
}

impl State {
    /// A message that is too long for a ring, but not for the network. Gives whether it was sent.
    #[inline(never)]
    pub(super) fn send_long_eagerly(&mut self, envelope: &Envelope, data: Outgoing<'_>) -> bool {
        let is_sent = !self.is_near(envelope.to) && self.spend_credit(envelope.from, data.length());
        if is_sent {
            let (shard, head) =
                (self.config.placement.shard_of(envelope.to), Head::Eager { envelope: *envelope });
            self.transmit_with(shard, &head, data.length(), |host, into| data.read(host, 0, into));
        }
        is_sent
    }

    #[inline(never)]
    pub(super) fn post_far(&mut self, shard: u32, kind: Kind, beside: Payload<'_>) {
        let mut awaiting = |rank, request| {
            self.far.tickets.issue(Ticket { shard, rank, request, awaits: Awaits::Answer })
        };
        let reply = |ticket, verdict| Head::Reply { ticket, verdict };
        let (head, inline) = match kind {
            Kind::Eager { envelope, inline } => (Head::Eager { envelope }, Some(inline)),
            Kind::Stage { key, stage, inline } => (Head::Stage { key, stage }, Some(inline)),
            Kind::Announce { envelope, request, address, bytes, layout } => {
                let buffer = Buffer { rank: envelope.from, address, bytes, layout };
                return self.announce_far(shard, envelope, Held::Guest(buffer), request);
            }
            Kind::Parcel { envelope, request, bytes } => {
                return self.announce_far(
                    shard,
                    envelope,
                    Held::Bytes(bytes.into_vec().into()),
                    request,
                );
            }
            Kind::Credit { rank, bytes } => (Head::Credit { rank, bytes }, None),
            Kind::Cancel { envelope, request } => {
                (Head::Cancel { envelope, ticket: awaiting(envelope.from, request) }, None)
            }
            Kind::Query(query) => {
                let Query { context, target, asker: Asker { rank, request }, question } = *query;
                let (ticket, question) = (awaiting(rank, request), far_form(&question));
                (Head::Ask { context, target, ticket, question }, None)
            }
            // What these call a request is the other side's ticket.
            Kind::Finished { request, .. } => (reply(request, Verdict::Finished), None),
            Kind::Withdrawn { request, .. } => (reply(request, Verdict::Withdrawn), None),
            Kind::Answer { request, value, .. } => {
                let refused = |error: Box<(i32, String)>| Verdict::Refused {
                    class: error.0,
                    reason: error.1,
                };
                (reply(request, value.map_or_else(refused, Verdict::Value)), None)
            }
            Kind::Share(_) | Kind::Partial { .. } | Kind::Offers { .. } | Kind::Worked { .. } => {
                unreachable!("these stay within a machine")
            }
        };
        let payload = match &inline {
            Some(inline) if beside.length() == 0 => Payload::Bytes(inline.join(&[])),
            _ => beside,
        };
        self.transmit_with(shard, &head, payload.length() as u32, |host, into| {
            payload.read(host, into)
        });
    }

    fn finish_ticket(&mut self, number: i32) {
        let Ticket { rank, request, .. } = self.far.tickets.take(number);
        self.finish_part(rank, request);
    }
}

fn far_form(question: &Question) -> format::Question {
    match *question {
        Question::Lock { exclusive } => format::Question::Lock { exclusive },
        Question::Unlock => format::Question::Unlock,
        Question::Add(amount) => format::Question::Add(amount),
        Question::Set(value) => format::Question::Set(value),
        Question::Gate(_) | Question::Access { .. } => unreachable!("these stay within a machine"),
    }
}
