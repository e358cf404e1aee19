//! All to all, and so allgather: n messages per rank, each copied once, a batch of peers at a time.

use super::meeting::Offer;
use super::rounds::batches;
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
    // Unless ranks share shards, messages cross no more often than a meeting.
    let placement = &r.state.config.placement;
    let meets = comm.size() > FEW_RANKS
        && placement.ranks() > placement.shards()
        && r.can_meet(&comm)
        && r.spread(&comm).is_none();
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

impl Round<'_, '_> {
    fn exchange(&mut self, send: Option<&Blocks>, receive: &Blocks) -> Result {
        let Comm { ref peers, rank, is_inter, .. } = *self.comm;
        let ring = peers.size().max(self.comm.size());
        // Both ranks of a pair deal with each other in the same step.
        let partners =
            self.batch(ring).map(|step| if step < rank { step + ring - rank } else { step - rank });
        for peer in partners.filter(|&peer| peer < peers.size() && (is_inter || peer != rank)) {
            let (member, into) = (peers.member(peer), receive.get(peer));
            match send {
                Some(send) => self.send(member, Outgoing::Guest(&send.get(peer))),
                None => {
                    let copy = self.r.snapshot(&into)?;
                    self.send(member, Outgoing::Bytes(&copy));
                }
            }
            self.receive(member, into);
        }
        // The own block is copied while the first messages are on their way.
        if let Some(send) = send.filter(|_| self.index == 0 && !is_inter) {
            self.copy(&send.get(rank), &receive.get(rank));
        }
        Ok(())
    }
}
