//! Broadcast down a binomial tree: log₂ n steps, and one copy per rank.
//!
//! Across machines there is one tree among them and one within each, so each gets the data once.

use super::site::Spread;
use super::{Root, Round, Team, Topic, rounds};
use crate::buffer::Buffer;
use crate::forms::Operation;
use crate::objects::Comm;
use crate::protocol::{Bytes, Outgoing};
use crate::state::Rank;
use smallvec::SmallVec;
use std::rc::Rc;

type Children = SmallVec<u32, 8>;

/// A rank's parent, and its children with the largest subtree first.
#[inline(always)]
fn tree(size: u32, root: u32, rank: u32) -> (Option<u32>, impl Iterator<Item = u32>) {
    let wrapped = move |place| if place < size { place } else { place - size };
    let place = wrapped(rank + size - root);
    let levels = if place == 0 { size.next_power_of_two() } else { place }.trailing_zeros();
    let children =
        (0..levels).rev().map(move |level| place + (1 << level)).filter(move |&child| child < size);
    let rank_at = move |place| wrapped(place + root);
    ((place > 0).then(|| rank_at(place & (place - 1))), children.map(rank_at))
}

/// Like [`tree`]. The root stands in for the head of its machine.
#[inline(never)]
fn two_trees(
    r: &Rank,
    comm: &Comm,
    Spread { heads, mates }: &Spread,
    root: u32,
) -> (Option<u32>, Children) {
    let placement = &r.state.config.placement;
    let machine_of = |rank| placement.machine_of(placement.shard_of(comm.group.member(rank)));
    let [top, own] = [root, comm.rank].map(machine_of).map(|machine| {
        heads.iter().position(|&head| machine_of(head) == machine).unwrap_or(0) as u32
    });
    let head_at = |place| if place == top { root } else { heads[place as usize] };
    let [head, place] =
        [head_at(own), comm.rank].map(|rank| mates.partition_point(|&mate| mate < rank) as u32);
    let (parent, near) = tree(mates.len() as u32, head, place);
    let near = near.map(|place| mates[place as usize]);
    match parent {
        Some(parent) => (Some(mates[parent as usize]), near.collect()),
        None => {
            let (parent, far) = tree(heads.len() as u32, top, own);
            (parent.map(head_at), far.map(head_at).chain(near).collect())
        }
    }
}

/// A rank receives in one round and passes on in the next. The root and the leaves have only one.
#[inline(always)]
pub fn broadcast(
    r: &Rank,
    comm: Rc<Comm>,
    root: Root,
    buffer: Buffer,
) -> impl Operation + Clone + use<> {
    // Between two groups, the root sends to the other's first rank, which heads a tree there.
    let (head, across) = match root {
        Root::Peer(root) if comm.is_inter => (Some(0), Some(comm.peers.member(root))),
        Root::Peer(root) => (Some(root), None),
        Root::Here | Root::Beside => ((!comm.is_inter).then_some(comm.rank), None),
    };
    let (parent, children) = match (head, r.spread(&comm)) {
        (None, _) => (None, Children::new()),
        (Some(head), Some(spread)) => two_trees(r, &comm, spread, head),
        (Some(head), None) => {
            let (parent, children) = tree(comm.size(), head, comm.rank);
            (parent, children.collect())
        }
    };
    let source = parent.map(|parent| comm.group.member(parent)).or(across);
    let count = 1 + u32::from(source.is_some() && !children.is_empty());
    rounds(comm, Topic::Broadcast, count, move |round: &mut Round| {
        let comm = round.comm;
        if let Some(source) = source.filter(|_| round.index == 0) {
            round.receive_last(source, buffer.clone(), buffer.bytes);
            return Ok(());
        }
        // The ranks below must not take what failed for the root's data.
        let data = if round.has_failed { Outgoing::Bytes(&[]) } else { Outgoing::Guest(&buffer) };
        children.iter().for_each(|&child| round.send(comm.group.member(child), data));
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
