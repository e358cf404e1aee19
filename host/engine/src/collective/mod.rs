//! Collectives. Each is written once, as rounds or as a task, and serves all three forms.
//!
//! Every collective has a schedule of ordinary messages. Some can instead be a meeting, in which
//! each shard works for all of its ranks at once. Reductions give the same bits either way.

mod allgather;
mod broadcast;
mod combine;
mod exchange;
mod fold;
mod forming;
mod gather;
mod halving;
mod meeting;
mod operands;
mod reduce;
mod reduction;
mod rounds;
mod scan;
mod site;
mod team;
mod words;

pub use allgather::allgather;
pub use broadcast::broadcast;
pub use combine::Combiner;
pub use exchange::exchange;
pub use forming::Blueprint;
pub use gather::rooted;
pub use meeting::{MeetingKey, Meetings, Offer};
pub use operands::Operands;
pub use reduction::{Vectors, barrier, reduction};
pub use rounds::{Round, rounds};
pub use site::Site;
pub use team::{Root, Team};

use crate::budget::Charge;
use crate::error::Result;
use crate::forms::Operation;
use crate::objects::{Comm, Handler, Lane};
use crate::request::Undo;
use crate::state::Rank;
use meeting::Share;
use std::rc::Rc;

/// What a collective is for. Ranks that disagree wait for each other, and exchange no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Barrier,
    Broadcast,
    Gather,
    Scatter,
    Allgather,
    Alltoall,
    Reduce,
    Allreduce,
    ReduceScatter,
    Scan,
    Exscan,
    Neighbors,
    Split,
    Duplicate,
    Join,
    Graph,
    Window,
    Fence,
    File,
    Finalize,
}

#[derive(Clone)]
pub struct Collective<F> {
    comm: Rc<Comm>,
    topic: Topic,
    serial: u64,
    schedule: F,
    /// Makes an exchange a meeting.
    offer: Option<Box<Offer>>,
    charge: Option<Rc<Charge>>,
}

/// Takes the communicator's next place in the order of collectives. Check arguments first.
#[inline]
pub fn collective<F, W>(comm: Rc<Comm>, topic: Topic, schedule: F) -> Collective<F>
where
    F: FnOnce(Team) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    Collective::new(comm, topic, schedule)
}

impl<F> Collective<F> {
    #[inline(always)]
    fn new(comm: Rc<Comm>, topic: Topic, schedule: F) -> Self {
        let serial = comm.next_collective();
        Self { comm, topic, serial, schedule, offer: None, charge: None }
    }

    fn map<G>(self, change: impl FnOnce(F) -> G) -> Collective<G> {
        let Self { comm, topic, serial, schedule, offer, charge } = self;
        Collective { comm, topic, serial, schedule: change(schedule), offer, charge }
    }

    /// Counts the arrays that the schedule keeps.
    #[inline(always)]
    pub fn holding(mut self, r: &Rank, bytes: u64) -> Result<Self> {
        if bytes > 0 {
            self.charge = Some(Rc::new(r.state.budget.charge(bytes)?));
        }
        Ok(self)
    }

    /// Begins a schedule of messages, and gives their tag.
    #[inline(always)]
    fn enter(&self, r: &mut Rank, request: i32) -> i32 {
        r.request(request).undo = Undo::Forbidden;
        r.observe_collective(&self.comm, self.serial, request);
        self.topic.tag(self.serial)
    }
}

impl Topic {
    /// Of the messages of the collective that has this place in its communicator's order.
    #[inline(always)]
    fn tag(self, serial: u64) -> i32 {
        const SERIAL_BITS: u32 = 26;
        (self as i32) << SERIAL_BITS | (serial % (1 << SERIAL_BITS)) as i32
    }
}

impl<F, W> Operation for Collective<F>
where
    F: FnOnce(Team) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    #[inline]
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.comm.handler.clone())
    }

    #[inline(never)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        if let Some(offer) = self.offer {
            r.request(request).undo = Undo::Forbidden;
            let key = MeetingKey::new(self.comm.context, self.serial, self.topic, false);
            return r.meet_in_place(&self.comm, key, *offer, Share::default(), request);
        }
        let tag = self.enter(r, request);
        let Self { comm, schedule, charge, .. } = self;
        r.spawn(request, move |task| async move {
            let _charge = charge;
            let (context, peers) = (comm.context.lane(Lane::Collective), comm.remote());
            schedule(
                Team::new(task, request, context, tag, comm.group.clone(), comm.rank).facing(peers),
            )
            .await
        })
    }
}
