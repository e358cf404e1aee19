//! Graph topologies, and what all topologies share.

use super::comm_create::{Heritage, split, together};
use super::prelude::*;
use crate::collective::Topic;
use crate::objects::{Edge, Shape, Topology};

pub fn topology_of(comm: &Comm) -> Result<&Topology> {
    comm.topology
        .as_deref()
        .ok_or_else(|| Error::new(mpi::ERR_TOPOLOGY, "the communicator has no topology"))
}

fn heritage(r: &Rank, comm: &Comm, shape: Shape) -> Result<Heritage> {
    let numbers = match &shape {
        Shape::Cartesian(grid) => grid.sizes.len(),
        Shape::Graph { ends, edges } => ends.len() + edges.len(),
        Shape::Distributed { sources, destinations, .. } => sources.len() + destinations.len(),
    };
    let charge = r.state.budget.charge(48 * numbers as u64)?;
    Ok(Heritage::of(comm).with_topology(Some(Rc::new(Topology::new(shape, charge)))))
}

/// Makes a communicator with a topology. Ranks keep their order.
pub fn create(
    r: &mut Rank,
    comm: Rc<Comm>,
    shape: Shape,
    color: Option<u32>,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    let heritage = heritage(r, &comm, shape)?;
    split(r, comm, heritage, color, 0, out)
}

pub fn topo_test(r: &mut Rank, comm: Rc<Comm>, kind: Out) -> Result {
    let code = comm.topology.as_ref().map(|topology| match topology.shape {
        Shape::Cartesian(_) => mpi::CART,
        Shape::Graph { .. } => mpi::GRAPH,
        Shape::Distributed { .. } => mpi::DIST_GRAPH,
    });
    kind.set_or_undefined(r, code);
    Ok(())
}

fn described(r: &Rank, comm: &Comm, nodes: Arg, index: Arg, edges: Arg) -> Result<Shape> {
    let count = nodes.below(comm.size() as usize + 1, mpi::ERR_ARG)?;
    let ends = index.array_of(r, count as u64, |end| Ok(end.not_negative(mpi::ERR_ARG)? as u32))?;
    ensure!(ends.is_sorted(), ERR_ARG, "index: the numbers may not decrease");
    let edges = edges.array_of(r, ends.last().copied().unwrap_or(0).into(), |node| {
        Ok(node.below(count, mpi::ERR_ARG)? as u32)
    })?;
    Ok(Shape::Graph { ends, edges })
}

pub fn graph_create(
    r: &mut Rank,
    comm: Rc<Comm>,
    nodes: Arg,
    index: Arg,
    edges: Arg,
    _reorder: bool,
    out: Out,
) -> Result<Flow> {
    let (shape, color) = (
        described(r, &comm, nodes, index, edges)?,
        (i64::from(comm.rank) < nodes.value).then_some(0),
    );
    create(r, comm, shape, color, out)
}

pub fn graph_map(
    r: &mut Rank,
    comm: Rc<Comm>,
    nodes: Arg,
    index: Arg,
    edges: Arg,
    rank: Out,
) -> Result {
    described(r, &comm, nodes, index, edges)?;
    rank.set_or_undefined(r, Some(comm.rank).filter(|&rank| i64::from(rank) < nodes.value));
    Ok(())
}

fn graph_of(comm: &Comm) -> Result<(&[u32], &[u32])> {
    match &topology_of(comm)?.shape {
        Shape::Graph { ends, edges } => Ok((ends, edges)),
        _ => Err(Error::new(mpi::ERR_TOPOLOGY, "the communicator's topology is not a graph")),
    }
}

pub fn graphdims_get(r: &mut Rank, comm: Rc<Comm>, nodes: Out, edge_count: Out) -> Result {
    let (ends, edges) = graph_of(&comm)?;
    nodes.set(r, ends.len() as i32);
    edge_count.set(r, edges.len() as i32);
    Ok(())
}

pub fn graph_get(
    r: &mut Rank,
    comm: Rc<Comm>,
    index_room: u64,
    edge_room: u64,
    index: Arg,
    edges_out: Arg,
) -> Result {
    let (ends, edges) = graph_of(&comm)?;
    index.set_array(r, ends.iter().copied().take(index_room as usize))?;
    edges_out.set_array(r, edges.iter().copied().take(edge_room as usize))
}

fn neighbors_of(comm: &Comm, rank: Arg) -> Result<&[u32]> {
    let (ends, edges) = graph_of(comm)?;
    Ok(Shape::graph_neighbors(ends, edges, comm.peer(rank, mpi::ERR_RANK)?))
}

pub fn graph_neighbors_count(r: &mut Rank, comm: Rc<Comm>, rank: Arg, count: Out) -> Result {
    count.set(r, neighbors_of(&comm, rank)?.len() as i32);
    Ok(())
}

pub fn graph_neighbors(
    r: &mut Rank,
    comm: Rc<Comm>,
    rank: Arg,
    room: u64,
    neighbors: Arg,
) -> Result {
    neighbors.set_array(r, neighbors_of(&comm, rank)?.iter().copied().take(room as usize))
}

fn edges(r: &Rank, comm: &Comm, count: u64, ranks: Arg, weights: Arg) -> Result<Vec<Edge>> {
    let ranks = ranks.array_of(r, count, |rank| comm.peer(rank, mpi::ERR_RANK))?;
    let weights = match weights.value as i32 {
        mpi::UNWEIGHTED => vec![1; ranks.len()],
        mpi::WEIGHTS_EMPTY if count > 0 => {
            return Err(weights.invalid(mpi::ERR_ARG, "MPI_WEIGHTS_EMPTY is only for no edges"));
        }
        _ => weights.array_of(r, count, |weight| weight.not_negative(mpi::ERR_ARG))?,
    };
    Ok(ranks
        .into_iter()
        .zip(weights)
        .map(|(rank, weight)| Edge { rank, weight: weight as u32 })
        .collect())
}

pub fn dist_graph_create_adjacent(
    r: &mut Rank,
    comm: Rc<Comm>,
    indegree: u64,
    sources: Arg,
    source_weights: Arg,
    outdegree: u64,
    destinations: Arg,
    destination_weights: Arg,
    _: Hints,
    _reorder: bool,
    out: Out,
) -> Result<Flow> {
    let shape = Shape::Distributed {
        sources: edges(r, &comm, indegree, sources, source_weights)?,
        destinations: edges(r, &comm, outdegree, destinations, destination_weights)?,
        weighted: !source_weights.is(mpi::UNWEIGHTED),
    };
    create(r, comm, shape, Some(0), out)
}

/// Any rank may name any edge, so the first one sorts them all out.
pub fn dist_graph_create(
    r: &mut Rank,
    comm: Rc<Comm>,
    n: u64,
    sources: Arg,
    degrees: Arg,
    destinations: Arg,
    weights: Arg,
    _: Hints,
    _reorder: bool,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    let sources = sources.array_of(r, n, |rank| comm.peer(rank, mpi::ERR_RANK))?;
    let degrees = degrees.array_of(r, n, |degree| degree.not_negative(mpi::ERR_ARG))?;
    let named = edges(r, &comm, degrees.iter().sum(), destinations, weights)?;
    let charge = r.state.budget.charge(256 * named.len() as u64)?;
    let starts = sources
        .into_iter()
        .zip(degrees)
        .flat_map(|(source, degree)| std::iter::repeat_n(source, degree as usize));
    let words: Vec<u64> = starts
        .zip(named)
        .flat_map(|(source, edge)| [source, edge.rank, edge.weight].map(u64::from))
        .collect();
    together(r, comm.clone(), Topic::Graph, async move |team| {
        let (all, _charge) = (team.gather_words(&words).await, charge);
        let mut touching = vec![Vec::new(); all.len()];
        for edge @ [source, destination, _] in all.iter().flat_map(|words| words.as_chunks().0) {
            for end in
                [source, destination].into_iter().take(if source == destination { 1 } else { 2 })
            {
                if let Some(words) = touching.get_mut(*end as usize) {
                    words.extend(edge);
                }
            }
        }
        let own = team.scatter_words(|member| std::mem::take(&mut touching[member as usize])).await;
        let side = |near: usize| {
            let edges = own.as_chunks::<3>().0.iter().filter(|edge| {
                edge[near] == team.rank.into() && edge[1 - near] < team.size().into()
            });
            edges.map(|edge| Edge { rank: edge[1 - near] as u32, weight: edge[2] as u32 }).collect()
        };
        let shape = Shape::Distributed {
            sources: side(1),
            destinations: side(0),
            weighted: !weights.is(mpi::UNWEIGHTED),
        };
        let blueprint = team.duplicate().await?;
        team.task.with(|r| heritage(r, &comm, shape))?.install(&team.task, Some(blueprint), out)
    })
}

fn distributed_of(comm: &Comm) -> Result<([&[Edge]; 2], bool)> {
    match &topology_of(comm)?.shape {
        Shape::Distributed { sources, destinations, weighted } => {
            Ok(([sources, destinations], *weighted))
        }
        _ => Err(Error::new(
            mpi::ERR_TOPOLOGY,
            "the communicator's topology is not a distributed graph",
        )),
    }
}

pub fn dist_graph_neighbors_count(
    r: &mut Rank,
    comm: Rc<Comm>,
    indegree: Out,
    outdegree: Out,
    weighted: Out,
) -> Result {
    let ([sources, destinations], is_weighted) = distributed_of(&comm)?;
    indegree.set(r, sources.len() as i32);
    outdegree.set(r, destinations.len() as i32);
    weighted.set(r, is_weighted);
    Ok(())
}

pub fn dist_graph_neighbors(
    r: &mut Rank,
    comm: Rc<Comm>,
    in_room: u64,
    sources: Arg,
    source_weights: Arg,
    out_room: u64,
    destinations: Arg,
    destination_weights: Arg,
) -> Result {
    let (sides, is_weighted) = distributed_of(&comm)?;
    for (edges, (room, ranks, weights)) in sides
        .into_iter()
        .zip([(in_room, sources, source_weights), (out_room, destinations, destination_weights)])
    {
        let edges = edges.iter().take(room as usize);
        ranks.set_array(r, edges.clone().map(|edge| edge.rank))?;
        if is_weighted && !weights.is(mpi::UNWEIGHTED) && !weights.is(mpi::WEIGHTS_EMPTY) {
            weights.set_array(r, edges.map(|edge| edge.weight))?;
        }
    }
    Ok(())
}
