//! Collectives among the neighbours in a topology.

use super::collective::PerPeer;
use super::graph::topology_of;
use super::prelude::*;
use crate::collective::{Round, Topic, rounds};
use crate::objects::Shape;
use crate::protocol::Outgoing;

fn exchange(
    r: &Rank,
    comm: Rc<Comm>,
    send: Blocks,
    receive: Blocks,
) -> Result<impl Operation + Clone + use<>> {
    let topology = topology_of(&comm)?;
    let [sources, destinations] = topology.neighbors(comm.rank);
    // A rank can be a neighbour any number of times, so only this bounds the work.
    let received = (0..).zip(sources).filter_map(|(block, peer)| peer.map(|_| receive.get(block)));
    ensure!(
        received.map(|block| u64::from(block.bytes)).sum::<u64>() <= r.memory_bytes(),
        ERR_COUNT,
        "the blocks to receive overlap, and hold more bytes than the program's memory"
    );
    // In a grid, what a neighbour sends downwards arrives from above. That matters where one
    // rank is the neighbour on both sides, since its messages match in order.
    let flip = u32::from(matches!(topology.shape, Shape::Cartesian(_)));
    let held_bytes = send.host_bytes() + receive.host_bytes();
    // Each message may take a request.
    r.state.budget.charge(256 * (sources.len() + destinations.len()) as u64)?;
    let schedule = move |round: &mut Round| {
        let (group, [sources, destinations]) =
            (&round.comm.group, topology_of(round.comm)?.neighbors(round.comm.rank));
        for (block, peer) in (0..).zip(destinations) {
            peer.inspect(|&peer| round.send(group.member(peer), Outgoing::Guest(&send.get(block))));
        }
        for block in (0..sources.len() as u32).map(|block| block ^ flip) {
            sources[block as usize]
                .inspect(|&peer| round.receive_last(group.member(peer), receive.get(block), 0));
        }
        Ok(())
    };
    rounds(comm, Topic::Neighbors, 1, schedule).holding(r, held_bytes)
}

pub fn neighbor_allgather<P: PerPeer>(
    r: &mut Rank,
    own: Data,
    all: P,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let [sources, _] = degrees(&comm)?;
    exchange(r, comm, Blocks::same(own.buffer(r)?), all.check(r, sources)?)
}

pub fn neighbor_alltoall<P: PerPeer>(
    r: &mut Rank,
    out: P,
    into: P,
    comm: Rc<Comm>,
) -> Result<impl Operation + Clone + use<P>> {
    let [sources, destinations] = degrees(&comm)?;
    exchange(r, comm, out.check(r, destinations)?, into.check(r, sources)?)
}

fn degrees(comm: &Comm) -> Result<[u32; 2]> {
    Ok(topology_of(comm)?.neighbors(comm.rank).each_ref().map(|neighbors| neighbors.len() as u32))
}

pub use {
    neighbor_allgather as neighbor_allgatherv, neighbor_alltoall as neighbor_alltoallv,
    neighbor_alltoall as neighbor_alltoallw,
};
