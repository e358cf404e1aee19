//! Collectives whose messages go in rounds, each of which starts all of its messages at once.
//!
//! Those are parts of one request, so a rank that has only one round needs no task.

use super::{Collective, Team, Topic};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::forms::Operation;
use crate::objects::{Comm, Handler, Lane};
use crate::protocol::{Key, Outgoing, too_short};
use crate::request::{Landing, Owner, Status};
use crate::state::Rank;
use std::ops::Range;
use std::rc::Rc;

/// How many peers a rank deals with at a time, which bounds its requests in a large job.
pub const BATCH: u32 = 32;

/// The rounds that it takes to deal with that many peers.
pub fn batches(peers: u32) -> u32 {
    peers.div_ceil(BATCH).max(1)
}

/// Messages name ranks in `MPI_COMM_WORLD`, as a [`Team`]'s do.
pub struct Round<'a, 'b> {
    pub r: &'a mut Rank<'b>,
    pub comm: &'a Comm,
    /// Counts from 0.
    pub index: u32,
    /// Whether an earlier round has. The rest go on, so that the other members are not left waiting.
    pub has_failed: bool,
    request: i32,
    tag: i32,
}

impl<'a, 'b> Round<'a, 'b> {
    /// A collective's first round.
    #[inline(always)]
    pub(super) fn first(r: &'a mut Rank<'b>, comm: &'a Comm, request: i32, tag: i32) -> Self {
        Self { r, comm, index: 0, has_failed: false, request, tag }
    }

    /// Has the round's messages to each other machine travel together.
    #[inline(always)]
    fn run(mut self, schedule: impl FnOnce(&mut Self) -> Result) -> Result {
        let was_corked = self.r.state.cork();
        let outcome = schedule(&mut self);
        self.r.state.uncork(was_corked);
        outcome
    }

    /// This round's share of that many peers.
    #[inline(always)]
    pub fn batch(&self, peers: u32) -> Range<u32> {
        self.index * BATCH..peers.min((self.index + 1) * BATCH)
    }

    #[inline(always)]
    fn key(&self, source: u32) -> Key {
        Key {
            context: self.comm.context.lane(Lane::Collective),
            source: source as i32,
            tag: self.tag,
        }
    }

    #[inline]
    pub fn send(&mut self, to: u32, data: Outgoing<'_>) {
        let envelope = self.r.envelope(to, self.key(self.r.id), data.length());
        if !self.r.send_if_short(&envelope, data) {
            let part = self.r.part_of(self.request, 0);
            self.r.state.announce(envelope, data, part);
        }
    }

    /// A message of less than `least_bytes` is an error.
    #[inline(never)]
    pub fn expect(&mut self, from: u32, landing: Landing, least_bytes: u32) {
        let (key, part) = (self.key(from), self.r.part_of(self.request, least_bytes));
        self.r.state.receive(self.r.id, key, landing, part);
    }

    #[inline(always)]
    pub fn receive(&mut self, from: u32, into: Buffer) {
        self.expect(from, Landing::Guest(into), 0);
    }

    /// Like [`Round::expect`], when the round has nothing left to do but receive. A blocking call
    /// can then wait for the message right here.
    #[inline(always)]
    pub fn receive_last(&mut self, from: u32, into: Buffer, least_bytes: u32) {
        let is_blocking = |r: &mut Rank| r.request(self.request).owner == Owner::Engine;
        let can_catch = self.r.state.is_solitary && into.layout.is_none() && is_blocking(self.r);
        let key = self.key(from);
        match can_catch.then(|| self.r.catch_message(key, &into)).flatten() {
            Some(Status { bytes, .. }) if bytes < least_bytes.into() => {
                self.r.request(self.request).fail(too_short(from, bytes, least_bytes))
            }
            Some(_) => {}
            None => self.expect(from, Landing::Guest(into), least_bytes),
        }
    }

    /// Stands in for a message from the rank to itself.
    #[inline(always)]
    pub fn copy(&mut self, from: &Buffer, to: &Buffer) {
        if from.bytes > to.bytes {
            let error = crate::protocol::truncated(from.rank, from.bytes, to.bytes);
            self.r.request(self.request).fail(error);
        }
        from.copy_to(self.r.host(), to);
    }
}

#[derive(Clone)]
pub struct Rounds<F> {
    pub(super) collective: Collective<F>,
    count: u32,
}

/// Like [`super::collective`], for a schedule that starts one round whenever it is called.
#[inline(always)]
pub fn rounds<F>(comm: Rc<Comm>, topic: Topic, count: u32, schedule: F) -> Rounds<F>
where
    F: Fn(&mut Round) -> Result + 'static,
{
    Rounds { collective: Collective::new(comm, topic, schedule), count }
}

impl<F> Rounds<F> {
    /// See [`Collective::holding`].
    #[inline(always)]
    pub fn holding(self, r: &Rank, bytes: u64) -> Result<Self> {
        Ok(Self { collective: self.collective.holding(r, bytes)?, ..self })
    }
}

impl<F> Collective<F> {
    /// Starts the collective as one round, in place of its schedule.
    #[inline(always)]
    pub(super) fn start_round(
        &self,
        r: &mut Rank,
        request: i32,
        round: impl FnOnce(&mut Round) -> Result,
    ) -> Result {
        // A persistent request has had no such check, and its parts are requests.
        r.requests.make_room()?;
        let tag = self.enter(r, request);
        Round::first(r, &self.comm, request, tag).run(round)
    }
}

impl<F: Fn(&mut Round) -> Result + 'static> Operation for Rounds<F> {
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.collective.comm.handler.clone())
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        let Self { collective, count } = self;
        if count == 1 && collective.offer.is_none() {
            return collective.start_round(r, request, &collective.schedule);
        }
        let comm = collective.comm.clone();
        let in_turn = |schedule: F| {
            async move |team: Team| {
                let (comm, tag, mut outcome) = (&*comm, team.tag, Ok(()));
                for index in 0..count {
                    let has_failed = outcome.is_err();
                    let (request, started) = team.task.with(|r| {
                        let request = r.own_request();
                        (request, Round { r, comm, index, has_failed, request, tag }.run(&schedule))
                    });
                    outcome =
                        outcome.and(started).and(team.task.completed(request).await.outcome());
                }
                outcome
            }
        };
        collective.map(in_turn).start(r, request)
    }
}
