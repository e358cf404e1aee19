//! Decides between a meeting and a schedule for the collectives that reduce.

use super::meeting::{Contribution, MeetingKey, Offer, Share, suits_partials};
use super::rounds::BATCH;
use super::{Collective, Combiner, Team, Topic};
use crate::arguments::StatusOut;
use crate::buffer::Buffer;
use crate::dispatch::Flow;
use crate::error::Result;
use crate::forms::{Operation, start_and_wait};
use crate::objects::{Comm, Handler};
use crate::request::{Owner, Undo};
use crate::state::Rank;
use std::rc::Rc;

/// Up to this, sending values beats working in place, which crosses between shards twice. Messages
/// to a single root also let the other ranks leave at once.
const MAX_SENT_BYTES: u32 = 3 << 10;

#[derive(Clone)]
pub struct Vectors {
    pub combiner: Combiner,
    pub send: Buffer,
    pub receive: Buffer,
    /// Where in the result the rank's part starts. `None` if only a schedule will do.
    pub start: Option<u32>,
    /// The only member that gets a result, if there is such a one.
    pub root: Option<u32>,
}

#[derive(Clone)]
pub struct Reduction<F> {
    collective: Collective<F>,
    vectors: Vectors,
    /// Whether the other shards already have the rank's value.
    is_told: bool,
}

/// Like [`super::collective`], for a schedule that takes vectors.
#[inline(always)]
pub fn reduction<F, W>(comm: Rc<Comm>, topic: Topic, vectors: Vectors, schedule: F) -> Reduction<F>
where
    F: FnOnce(Team, Vectors) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    Reduction { collective: Collective::new(comm, topic, schedule), vectors, is_told: false }
}

/// A barrier, which calls other than `MPI_Barrier` hold too.
#[inline(always)]
pub fn barrier(comm: Rc<Comm>, topic: Topic) -> impl Operation + Clone + use<> {
    let (send, receive) = Default::default();
    let vectors =
        Vectors { combiner: Combiner::Nothing, send, receive, start: Some(0), root: None };
    reduction(comm, topic, vectors, async |team: Team, _| team.barrier().await)
}

impl Rank<'_> {
    /// Whether a reduction of that length to all ranks is a meeting with partial results.
    #[inline(always)]
    pub fn can_meet_at_once(&self, comm: &Comm, bytes: u32) -> bool {
        let is_best_sent = || bytes <= MAX_SENT_BYTES || self.spread(comm).is_some();
        self.can_meet(comm) && (bytes == 0 || suits_partials(&comm.group, bytes) && is_best_sent())
    }

    /// Starts such a reduction, which is given as two handles, and gives its request unless it is
    /// over. There must be room for that.
    #[inline(always)]
    pub fn meet_at_once(
        &mut self,
        comm: &Comm,
        handle: i32,
        topic: Topic,
        (op, datatype): (i32, i32),
        send: &Buffer,
        receive: &Buffer,
    ) -> Option<i32> {
        let key = MeetingKey::new(comm.context, comm.next_collective(), topic, true)
            .reducing(send.bytes, op, datatype);
        let is_told = self.tell_alone(comm, key, send);
        if is_told && self.hear_alone(comm, key, receive) {
            return None;
        }
        let request = self.request_on(comm.named(handle), Owner::Engine, Undo::Forbidden);
        // A rank that waits is in one meeting, which needs no budget.
        let brought = Contribution::Value { send, is_told };
        self.meet(comm, key, brought, Share { receive: receive.clone(), start: 0 }, request);
        Some(request)
    }
}

impl<F> Reduction<F> {
    #[inline(always)]
    pub fn holding(self, r: &Rank, bytes: u64) -> Result<Self> {
        Ok(Self { collective: self.collective.holding(r, bytes)?, ..self })
    }

    #[inline(always)]
    fn meeting_key(&self, r: &Rank) -> Option<(MeetingKey, bool)> {
        let (Collective { comm, topic, serial, .. }, bytes) =
            (&self.collective, self.vectors.send.bytes);
        let (op, datatype) = match self.vectors.combiner {
            Combiner::BuiltIn { op, basic, .. } => (op, basic.handle),
            Combiner::Nothing => (0, 0),
            Combiner::User { .. } => return None,
        };
        let is_small_and_rooted = bytes <= MAX_SENT_BYTES && self.vectors.root.is_some();
        if !r.can_meet(comm) || self.vectors.start.is_none() || is_small_and_rooted {
            return None;
        }
        let sends_partials = r.can_meet_at_once(comm, bytes);
        let is_scan = matches!(topic, Topic::Scan | Topic::Exscan);
        if (is_scan || !sends_partials) && r.spread(comm).is_some() {
            return None;
        }
        Some((
            MeetingKey::new(comm.context, *serial, *topic, sends_partials)
                .reducing(bytes, op, datatype),
            sends_partials,
        ))
    }
}

impl<F, W> Operation for Reduction<F>
where
    F: FnOnce(Team, Vectors) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.collective.comm.handler.clone())
    }

    /// A barrier may need no request.
    #[inline(always)]
    fn run_blocking(mut self, r: &mut Rank, status: StatusOut) -> Result<Flow> {
        let (comm, nothing) = (&self.collective.comm, &self.vectors.send);
        if matches!(self.vectors.combiner, Combiner::Nothing)
            && r.requests.has_room()
            && let Some((key, true)) = self.meeting_key(r)
            && r.tell_alone(comm, key, nothing)
        {
            if r.hear_alone(comm, key, nothing) {
                return Ok(Flow::DONE);
            }
            self.is_told = true;
        }
        start_and_wait(r, self, status)
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        let Some((key, sends_partials)) = self.meeting_key(r) else {
            let Self { collective, vectors, .. } = self;
            if let Vectors {
                combiner: Combiner::BuiltIn { kernel, .. },
                root: Some(root),
                send,
                receive,
                ..
            } = &vectors
                && r.can_meet(&collective.comm)
                && collective.comm.size() <= BATCH
                && send.bytes <= MAX_SENT_BYTES
                && r.spread(&collective.comm).is_none()
            {
                return collective
                    .start_round(r, request, |round| round.reduce(*root, kernel, send, receive));
            }
            return collective
                .map(move |schedule| move |team| schedule(team, vectors))
                .start(r, request);
        };
        r.request(request).undo = Undo::Forbidden;
        let (comm, Vectors { send, receive, start, .. }) = (&self.collective.comm, self.vectors);
        let share = Share { receive, start: start.unwrap_or(0) };
        if sends_partials {
            let brought = Contribution::Value { send: &send, is_told: self.is_told };
            r.meet(comm, key, brought, share, request);
            r.charge_meeting(comm, key, request)
        } else {
            r.meet_in_place(
                comm,
                key,
                Offer::to_reduce(comm.rank, send, share.clone()),
                share,
                request,
            )
        }
    }
}
