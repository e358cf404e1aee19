//! Broadcast down a binomial tree: log₂ n steps, and one copy per rank.

use super::{Root, Round, Team, Topic, rounds};
use crate::buffer::Buffer;
use crate::forms::Operation;
use crate::objects::Comm;
use crate::protocol::{Bytes, Outgoing};
use crate::request::Landing;
use std::rc::Rc;

/// A rank's parent, and its children with the largest subtree first.
#[inline(always)]
fn tree(size: u32, root: u32, rank: u32) -> (Option<u32>, impl Iterator<Item = u32> + Clone) {
    let wrapped = move |place| if place < size { place } else { place - size };
    let place = wrapped(rank + size - root);
    let levels = if place == 0 { size.next_power_of_two() } else { place }.trailing_zeros();
    let children =
        (0..levels).rev().map(move |level| place + (1 << level)).filter(move |&child| child < size);
    let rank_at = move |place| wrapped(place + root);
    ((place > 0).then(|| rank_at(place & (place - 1))), children.map(rank_at))
}

/// A rank receives in one round and passes on in the next. The root and the leaves have only one.
#[inline(always)]
pub fn broadcast(comm: Rc<Comm>, root: Root, buffer: Buffer) -> impl Operation + Clone + use<> {
    // Between two groups, the root sends to the other's first rank, which heads a tree there.
    let (head, across) = match root {
        Root::Peer(root) if comm.is_inter => (Some(0), Some(comm.peers.member(root))),
        Root::Peer(root) => (Some(root), None),
        Root::Here | Root::Beside => ((!comm.is_inter).then_some(comm.rank), None),
    };
    let (parent, children) =
        head.map_or_else(|| tree(1, 0, 0), |head| tree(comm.size(), head, comm.rank));
    let source = parent.map(|parent| comm.group.member(parent)).or(across);
    let count = 1 + u32::from(source.is_some() && children.clone().next().is_some());
    rounds(comm, Topic::Broadcast, count, move |round: &mut Round| {
        let comm = round.comm;
        if let Some(source) = source.filter(|_| round.index == 0) {
            round.expect(source, Landing::Guest(buffer.clone()), buffer.bytes);
            return Ok(());
        }
        // The ranks below must not take what failed for the root's data.
        let data = if round.has_failed { Outgoing::Bytes(&[]) } else { Outgoing::Guest(&buffer) };
        children.clone().for_each(|child| round.send(comm.group.member(child), data));
        if root == Root::Here && comm.is_inter {
            round.send(comm.peers.member(0), data);
        }
        Ok(())
    })
}

impl Team {
    /// Gives each member of the own group the bytes of one.
    pub async fn share(&self, root: u32, mut bytes: Bytes, length: Option<u32>) -> Bytes {
        let local = self.local();
        let (parent, children) = tree(self.size(), root, self.rank);
        if let Some(parent) = parent {
            bytes = local.collect(parent, length).await;
        }
        local.finish_all(children.map(|child| local.send(child, Outgoing::Bytes(&bytes)))).await;
        bytes
    }
}
