//! All to all, and so allgather: n messages per rank, each copied once, a batch of peers at a time.

use super::meeting::Offer;
use super::rounds::{BATCH, batches};
use super::{Round, Topic, rounds};
use crate::buffer::Blocks;
use crate::error::Result;
use crate::forms::Operation;
use crate::objects::Comm;
use crate::protocol::Outgoing;
use crate::state::Rank;
use std::rc::Rc;

/// Up to this many, messages cost less than a meeting's two crossings.
const FEW_RANKS: u32 = 4;

/// Without `send`, the blocks to send are those that will be overwritten.
#[inline(always)]
pub fn exchange(
    r: &Rank,
    comm: Rc<Comm>,
    topic: Topic,
    send: Option<Blocks>,
    receive: Blocks,
) -> Result<impl Operation + Clone + use<>> {
    let bytes = receive.host_bytes() + send.as_ref().map_or(0, Blocks::host_bytes);
    let meets = r.meets_to_exchange(&comm);
    let offer = send
        .as_ref()
        .filter(|_| meets)
        .map(|send| Box::new(Offer::to_exchange(comm.rank, send.clone(), receive.clone())));
    let count = batches(comm.peers.size().max(comm.size()));
    let mut operation = rounds(comm, topic, count, move |round: &mut Round| {
        round.exchange(send.as_ref(), &receive)
    });
    operation.collective.offer = offer;
    operation.holding(r, bytes)
}

impl Rank<'_> {
    /// Whether an exchange on the communicator is one round of messages that nobody observes.
    #[inline(always)]
    pub fn can_exchange_at_once(&self, comm: &Comm) -> bool {
        self.state.is_solitary
            && !comm.is_inter
            && comm.size() <= BATCH
            && !self.meets_to_exchange(comm)
    }

    /// Starts such an exchange, as parts of the request.
    #[inline(always)]
    pub fn exchange_at_once(
        &mut self,
        comm: &Comm,
        topic: Topic,
        request: i32,
        send: &Blocks,
        receive: &Blocks,
    ) {
        let tag = topic.tag(comm.next_collective());
        let r = &mut self.apart();
        // Only a copy of a block to send can fail.
        let _ = Round::first(r, comm, request, tag).exchange(Some(send), receive);
    }

    /// Unless ranks share shards, messages cross no more often than a meeting.
    #[inline(always)]
    fn meets_to_exchange(&self, comm: &Comm) -> bool {
        let placement = &self.state.config.placement;
        comm.size() > FEW_RANKS
            && placement.ranks() > placement.shards()
            && self.can_meet(comm)
            && self.spread(comm).is_none()
    }
}

impl Round<'_, '_> {
    #[inline(always)]
    fn exchange(&mut self, send: Option<&Blocks>, receive: &Blocks) -> Result {
        let Comm { ref peers, rank, is_inter, .. } = *self.comm;
        let ring = peers.size().max(self.comm.size());
        // Both ranks of a pair deal with each other in the same step.
        let partners = self
            .batch(ring)
            .map(|step| if step < rank { step + ring - rank } else { step - rank })
            .filter(|&peer| peer < peers.size() && (is_inter || peer != rank));
        for peer in partners.clone() {
            match send {
                Some(send) => self.send(peers.member(peer), Outgoing::Guest(&send.get(peer))),
                None => {
                    let copy = self.r.snapshot(&receive.get(peer))?;
                    self.send(peers.member(peer), Outgoing::Bytes(&copy));
                }
            }
        }
        // The own block is copied while the first messages are on their way.
        if let Some(send) = send.filter(|_| self.index == 0 && !is_inter) {
            self.copy(&send.get(rank), &receive.get(rank));
        }
        partners.for_each(|peer| self.receive_last(peers.member(peer), receive.get(peer), 0));
        Ok(())
    }
}
