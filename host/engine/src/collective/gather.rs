//! Gather and scatter. The root deals with each peer directly: n − 1 messages, and no extra copy.

use super::rounds::batches;
use super::{Root, Round, Team, Topic, rounds};
use crate::buffer::{Blocks, Buffer};
use crate::error::Result;
use crate::forms::Operation;
use crate::objects::Comm;
use crate::protocol::{Bytes, Outgoing};
use crate::state::Rank;
use std::rc::Rc;

/// A gather or a scatter, as the topic says. `own` is `None` where the rank has no block of its
/// own: in place, or in the root's group of an intercommunicator.
#[inline(always)]
pub fn rooted(
    r: &Rank,
    comm: Rc<Comm>,
    topic: Topic,
    (root, own, all): (Root, Option<Buffer>, Blocks),
) -> Result<impl Operation + Clone + use<>> {
    let (count, bytes) =
        (if root == Root::Here { batches(comm.peers.size()) } else { 1 }, all.host_bytes());
    let schedule = move |round: &mut Round| {
        let (comm, gathers) = (round.comm, topic == Topic::Gather);
        let peers = if root == Root::Here { round.batch(comm.peers.size()) } else { 0..0 };
        let is_own = |peer| !comm.is_inter && peer == comm.rank;
        for peer in peers.clone().filter(|&peer| !is_own(peer)) {
            round.transfer(peer, all.get(peer), !gathers);
        }
        match (root, &own) {
            (Root::Peer(root), Some(own)) => round.transfer(root, own.clone(), gathers),
            (Root::Here, Some(own)) if peers.contains(&comm.rank) => {
                let block = all.get(comm.rank);
                let (from, to) = if gathers { (own, &block) } else { (&block, own) };
                if round.r.memory.is_empty() {
                    // An observer checks the root's own block as it does any message.
                    round.transfer(comm.rank, to.clone(), false);
                    round.transfer(comm.rank, from.clone(), true);
                } else {
                    round.copy(from, to);
                }
            }
            _ => {}
        }
        Ok(())
    };
    rounds(comm, topic, count, schedule).holding(r, bytes)
}

impl Round<'_, '_> {
    #[inline(always)]
    fn transfer(&mut self, peer: u32, block: Buffer, sends: bool) {
        let member = self.comm.peers.member(peer);
        if sends { self.send(member, Outgoing::Guest(&block)) } else { self.receive(member, block) }
    }
}

impl Team {
    /// The bytes of each member of the own group, at its first rank. Empty elsewhere.
    pub async fn gather_bytes(&self, own: Bytes) -> Vec<Bytes> {
        let local = self.local();
        if self.rank != 0 {
            local.send_bytes(0, &own).await;
            return Vec::new();
        }
        let mut all = vec![own];
        for member in 1..self.size() {
            all.push(local.collect(member, None).await);
        }
        all
    }

    /// Gives each member of the own group what its first rank has for it.
    pub async fn scatter_bytes(&self, mut part: impl FnMut(u32) -> Bytes) -> Bytes {
        let local = self.local();
        if self.rank != 0 {
            return local.collect(0, None).await;
        }
        let own = part(0);
        local
            .with_each_peer(|member| {
                (member > 0).then(|| local.send(member, Outgoing::Bytes(&part(member))))
            })
            .await;
        own
    }
}
