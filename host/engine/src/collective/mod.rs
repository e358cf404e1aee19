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
mod scan;
mod site;
mod team;
mod words;

pub use combine::Combiner;
pub use forming::Blueprint;
pub use meeting::{MeetingKey, Meetings, Offer};
pub use site::Site;
pub use team::{Root, Team};

use crate::budget::Charge;
use crate::error::Result;
use crate::forms::Operation;
use crate::objects::{Comm, Handler, Lane};
use crate::request::Undo;
use crate::state::Rank;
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
    meeting: Option<(MeetingKey, Offer)>,
    _charge: Option<Rc<Charge>>,
}

/// Takes the communicator's next place in the order of collectives. Check arguments first.
#[inline]
pub fn collective<F, W>(comm: Rc<Comm>, topic: Topic, schedule: F) -> Collective<F>
where
    F: FnOnce(Team) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    let serial = comm.collectives.replace(comm.collectives.get() + 1);
    Collective { comm, topic, serial, schedule, meeting: None, _charge: None }
}

impl<F> Collective<F> {
    /// Counts the arrays that the schedule keeps.
    pub fn holding(self, r: &Rank, bytes: u64) -> Result<Self> {
        let charge = (bytes > 0).then(|| r.state.budget.charge(bytes)).transpose()?;
        Ok(Self { _charge: charge.map(Rc::new), ..self })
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

    #[inline]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        const SERIAL_BITS: u32 = 26;
        r.request(request).undo = Undo::Forbidden;
        if let Some((key, offer)) = self.meeting {
            return r.meet(&self.comm, key, offer, request);
        }
        let tag = (self.topic as i32) << SERIAL_BITS | (self.serial % (1 << SERIAL_BITS)) as i32;
        let Self { comm, schedule, _charge: charge, .. } = self;
        r.spawn(request, move |task| async move {
            let _charge = charge;
            let (context, peers) = (comm.context.lane(Lane::Collective), comm.remote());
            schedule(
                Team::new(task, request, context, tag, comm.group.clone(), comm.rank).facing(peers),
            )
            .await
        });
        Ok(())
    }
}

/// A barrier, which calls other than `MPI_Barrier` hold too.
#[inline]
pub fn barrier(r: &Rank, comm: Rc<Comm>, topic: Topic) -> impl Operation + Clone + use<> {
    collective(comm, topic, async |team: Team| team.barrier().await).meeting_empty(r)
}
