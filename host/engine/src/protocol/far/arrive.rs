//! Checks what other machines have sent, and acts on it. Their bytes may be anything.

use super::Checked;
use super::format::{self, Head, Verdict};
use super::rendezvous::FarMessage;
use super::tickets::Awaits;
use crate::mpi;
use crate::network::Arrival;
use crate::protocol::query::{Asker, Query};
use crate::protocol::{Body, Envelope, Kind, Message, Question};
use crate::state::State;

fn require(is_right: bool, otherwise: &'static str) -> Checked {
    if is_right { Ok(()) } else { Err(otherwise) }
}

impl State {
    /// Handles the frames that have come, and sends those that had found no room.
    #[inline(never)]
    pub(in crate::protocol) fn exchange_far_frames(&mut self) {
        let (mut arrivals, is_idle) =
            (std::mem::take(&mut self.far.arrivals), self.woken.is_empty());
        self.network().collect(&mut arrivals, is_idle);
        let was_corked = self.cork();
        self.transmit_backlogs();
        for arrival in &arrivals.list {
            match *arrival {
                Arrival::Moved { ticket } => self.finish_ticket(ticket),
                Arrival::Frame { machine, ref bytes } => {
                    if let Err(reason) = self.hear_far(machine, &arrivals.bytes[bytes.clone()]) {
                        self.network().reject(machine, reason);
                    }
                }
            }
        }
        self.uncork(was_corked);
        arrivals.clear();
        self.far.arrivals = arrivals;
    }

    fn hear_far(&mut self, machine: u32, frame: &[u8]) -> Checked {
        let (shard, head, payload) = Head::decode(frame).ok_or("a frame that cannot be read")?;
        let is_its_own = self.config.placement.shards_of(machine).contains(&shard);
        require(is_its_own && !self.links.is_near(shard), "a frame in another machine's name")?;
        match head {
            Head::Eager { envelope } => {
                self.check_envelope(shard, &envelope)?;
                self.arrive_eagerly(&envelope, payload);
            }
            Head::Announce { envelope, ticket, bytes, is_contiguous } => {
                self.check_envelope(shard, &envelope)?;
                let body = Body::Far(FarMessage { ticket, bytes, is_contiguous });
                self.arrive(Message { envelope, body });
            }
            Head::Cancel { envelope, ticket } => {
                self.check_envelope(shard, &envelope)?;
                self.withdraw(&envelope, ticket);
            }
            Head::Clear { send, tag, bytes } => self.serve_clear(shard, send, tag, bytes)?,
            Head::Pull { send, ticket, offset, bytes, is_last } => {
                self.serve_pull(shard, (send, ticket), (offset, bytes), is_last)?;
            }
            Head::Credit { rank, bytes } => {
                self.check_own(rank)?;
                let spent = self
                    .config
                    .tuning
                    .credit_bytes
                    .saturating_sub(self.processes[rank].credit_bytes);
                require(bytes <= spent, "more credit than was spent")?;
                self.handle(Kind::Credit { rank, bytes }, &[]);
            }
            Head::Ask { context, target, ticket, question } => {
                self.check_own(target)?;
                let (asker, question) = (self.asker(shard, ticket), near_form(question));
                self.consider(Query { context, target, asker, question });
            }
            Head::Access { context, target, ticket, piece } => {
                self.check_own(target)?;
                self.serve_access((context, target), self.asker(shard, ticket), piece, payload)?;
            }
            Head::Reply { ticket, verdict } => self.hear_reply(shard, ticket, verdict, payload)?,
            Head::Stage { key, stage } => {
                let ranks = self.config.placement.ranks();
                require(key.suits_network(stage, payload, ranks), "a broken part of a reduction")?;
                self.hear_stage(key, stage, payload);
            }
        }
        Ok(())
    }

    fn check_own(&self, rank: u32) -> Checked {
        require(
            self.processes.position(rank) < self.processes.count(),
            "a frame for a rank that is elsewhere",
        )
    }

    fn check_envelope(&self, shard: u32, envelope: &Envelope) -> Checked {
        let placement = &self.config.placement;
        let is_its_own =
            envelope.from < placement.ranks() && placement.shard_of(envelope.from) == shard;
        require(is_its_own, "a message in another rank's name")?;
        require(
            envelope.source != mpi::ANY_SOURCE && envelope.tag != mpi::ANY_TAG,
            "a message with a wildcard",
        )?;
        self.check_own(envelope.to)
    }

    /// Any rank of the shard will do, as the ticket says whose the question is.
    fn asker(&self, shard: u32, ticket: i32) -> Asker {
        Asker { rank: self.config.placement.ranks_of(shard).start, request: ticket }
    }

    fn hear_reply(&mut self, shard: u32, number: i32, verdict: Verdict, payload: &[u8]) -> Checked {
        let is_fitting = match (&self.far.tickets.named(shard, number)?.awaits, &verdict) {
            (Awaits::Receiver(_), verdict) => matches!(verdict, Verdict::Finished),
            (_, Verdict::Refused { class, .. }) => {
                matches!(*class, mpi::ERR_OTHER | mpi::ERR_RMA_RANGE)
            }
            _ => true,
        };
        require(is_fitting, "a reply that does not fit its question")?;
        let ticket = self.far.tickets.take(number);
        self.take_piece(&ticket, &verdict, payload)?;
        let (rank, request) = (ticket.rank, ticket.request);
        let kind = match verdict {
            Verdict::Finished => Kind::Finished { rank, request },
            Verdict::Withdrawn => Kind::Withdrawn { rank, request },
            Verdict::Value(value) => Kind::Answer { rank, request, value: Ok(value) },
            Verdict::Refused { class, reason } => {
                Kind::Answer { rank, request, value: Err(Box::new((class, reason))) }
            }
        };
        self.handle(kind, &[]);
        Ok(())
    }
}

fn near_form(question: format::Question) -> Question {
    match question {
        format::Question::Lock { exclusive } => Question::Lock { exclusive },
        format::Question::Unlock => Question::Unlock,
        format::Question::Add(amount) => Question::Add(amount),
        format::Question::Set(value) => Question::Set(value),
    }
}
