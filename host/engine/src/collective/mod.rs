//! Collectives. Each is written once, as a task that serves all three forms.
//!
//! Every collective has a schedule of ordinary messages. Some can instead be a meeting, in which
//! each shard works for all of its ranks at once. Reductions give the same bits either way.

mod broadcast;
mod combine;
mod exchange;
mod fold;
mod forming;
mod gather;
mod meeting;
mod reduce;
mod reduction;
mod scan;
mod site;
mod team;
mod words;

pub use combine::Combiner;
pub use forming::Blueprint;
pub use meeting::{MeetingKey, Meetings, Offer};
pub use reduction::{Vectors, barrier, reduction};
pub use site::Site;
pub use team::{Root, Team};

use crate::budget::Charge;
use crate::buffer::Blocks;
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
    pub fn holding(self, r: &Rank, bytes: u64) -> Result<Self> {
        let charge = (bytes > 0).then(|| r.state.budget.charge(bytes)).transpose()?;
        Ok(Self { charge: charge.map(Rc::new), ..self })
    }

    /// Makes an exchange a meeting if ranks share shards. Otherwise messages cross no more often.
    pub fn meeting_to_exchange(self, r: &Rank, send: Blocks, receive: Blocks) -> Self {
        let placement = &r.state.config.placement;
        let meets = placement.ranks() > placement.shards() && r.can_meet(&self.comm);
        Self {
            offer: meets.then(|| Box::new(Offer::to_exchange(self.comm.rank, send, receive))),
            ..self
        }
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
        const SERIAL_BITS: u32 = 26;
        let Self { comm, topic, serial, schedule, offer, charge } = self;
        r.request(request).undo = Undo::Forbidden;
        if let Some(offer) = offer {
            let key = MeetingKey::new(comm.context, serial, topic, false);
            return r.meet_in_place(&comm, key, *offer, Share::default(), request);
        }
        r.observe_collective(&comm, serial, request);
        let tag = (topic as i32) << SERIAL_BITS | (serial % (1 << SERIAL_BITS)) as i32;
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
