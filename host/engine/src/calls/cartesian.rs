//! Cartesian topologies.

use super::factors::balanced;
use super::graph::{create, topology_of};
use super::prelude::*;
use crate::objects::{Cartesian, Shape};

fn grid_of(comm: &Comm) -> Result<&Cartesian> {
    match &topology_of(comm)?.shape {
        Shape::Cartesian(grid) => Ok(grid),
        _ => Err(Error::new(mpi::ERR_TOPOLOGY, "the communicator's topology is not Cartesian")),
    }
}

/// The grid, and how many ranks it has.
fn described(
    r: &Rank,
    comm: &Comm,
    ndims: Arg,
    sizes: Arg,
    periods: Arg,
) -> Result<(Cartesian, u32)> {
    let dimensions = ndims.not_negative(mpi::ERR_DIMS)?;
    let positive = |size: Arg| {
        Ok(size.require(size.value > 0, mpi::ERR_DIMS, "each must be positive")?.value as u32)
    };
    let grid = Cartesian {
        sizes: sizes.array_of(r, dimensions, positive)?,
        periodic: periods.array_of(r, dimensions, |flag| Ok(flag.value != 0))?,
    };
    let ranks = grid.sizes.iter().fold(1_u32, |product, &size| product.saturating_mul(size));
    ensure!(
        ranks <= comm.size(),
        ERR_ARG,
        "the grid has {ranks} ranks, and the communicator only {}",
        comm.size()
    );
    Ok((grid, ranks))
}

pub fn cart_create(
    r: &mut Rank,
    comm: Rc<Comm>,
    ndims: Arg,
    sizes: Arg,
    periods: Arg,
    _reorder: bool,
    out: Out,
) -> Result<Flow> {
    out.set(r, mpi::COMM_NULL);
    let (grid, ranks) = described(r, &comm, ndims, sizes, periods)?;
    let color = (comm.rank < ranks).then_some(0);
    create(r, comm, Shape::Cartesian(grid), color, out)
}

pub fn cart_map(
    r: &mut Rank,
    comm: Rc<Comm>,
    ndims: Arg,
    sizes: Arg,
    periods: Arg,
    rank: Out,
) -> Result {
    let (_, ranks) = described(r, &comm, ndims, sizes, periods)?;
    rank.set_or_undefined(r, Some(comm.rank).filter(|&rank| rank < ranks));
    Ok(())
}

pub fn cart_sub(r: &mut Rank, comm: Rc<Comm>, remain: Arg, out: Out) -> Result<Flow> {
    let grid = grid_of(&comm)?;
    let remains = remain.array(r, grid.sizes.len() as u64)?;
    let (mut kept, mut color) = (Cartesian { sizes: Vec::new(), periodic: Vec::new() }, 0);
    for (dimension, coordinate) in grid.coordinates(comm.rank).into_iter().enumerate() {
        if remains[dimension] != 0 {
            kept.sizes.push(grid.sizes[dimension]);
            kept.periodic.push(grid.periodic[dimension]);
        } else {
            color = color * grid.sizes[dimension] + coordinate;
        }
    }
    create(r, comm, Shape::Cartesian(kept), Some(color), out)
}

pub fn cartdim_get(r: &mut Rank, comm: Rc<Comm>, ndims: Out) -> Result {
    ndims.set(r, grid_of(&comm)?.sizes.len() as i32);
    Ok(())
}

pub fn cart_coords(r: &mut Rank, comm: Rc<Comm>, rank: Arg, room: Arg, coordinates: Arg) -> Result {
    let grid = grid_of(&comm)?;
    room.require(
        room.value >= grid.sizes.len() as i64,
        mpi::ERR_ARG,
        "the grid has more dimensions",
    )?;
    coordinates.set_array(r, grid.coordinates(comm.peer(rank, mpi::ERR_RANK)?).into_iter())
}

pub fn cart_get(
    r: &mut Rank,
    comm: Rc<Comm>,
    room: Arg,
    sizes: Arg,
    periods: Arg,
    coordinates: Arg,
) -> Result {
    cart_coords(r, comm.clone(), room.with(comm.rank), room, coordinates)?;
    sizes.set_array(r, grid_of(&comm)?.sizes.iter().copied())?;
    periods.set_array(r, grid_of(&comm)?.periodic.iter().copied())
}

pub fn cart_rank(r: &mut Rank, comm: Rc<Comm>, coordinates: Arg, out: Out) -> Result {
    let (grid, mut rank) = (grid_of(&comm)?, 0);
    for (dimension, coordinate) in
        coordinates.array(r, grid.sizes.len() as u64)?.into_iter().enumerate()
    {
        let outside = || {
            coordinates
                .with(coordinate)
                .invalid(mpi::ERR_ARG, format_args!("that is outside dimension {dimension}"))
        };
        rank =
            rank * grid.sizes[dimension] + grid.wrap(dimension, coordinate).ok_or_else(outside)?;
    }
    out.set(r, rank);
    Ok(())
}

pub fn cart_shift(
    r: &mut Rank,
    comm: Rc<Comm>,
    direction: Arg,
    distance: i64,
    source: Out,
    dest: Out,
) -> Result {
    let grid = grid_of(&comm)?;
    let dimension = direction.below(grid.sizes.len(), mpi::ERR_ARG)?;
    for (out, distance) in [(source, -distance), (dest, distance)] {
        out.set(
            r,
            grid.shifted(comm.rank, dimension, distance).map_or(mpi::PROC_NULL, |rank| rank as i32),
        );
    }
    Ok(())
}

pub fn dims_create(r: &mut Rank, nodes: Arg, ndims: Arg, dims: Arg) -> Result {
    /// An `int` has fewer prime factors.
    const MAX_FACTORS: usize = 31;
    nodes.require(nodes.value > 0, mpi::ERR_ARG, "it must be positive")?;
    let sizes = dims
        .array_of(r, ndims.not_negative(mpi::ERR_DIMS)?, |size| size.not_negative(mpi::ERR_DIMS))?;
    let fixed = sizes
        .iter()
        .filter(|&&size| size > 0)
        .fold(1_i64, |product, &size| product.saturating_mul(size as i64));
    let (left, free) =
        (nodes.value / fixed, sizes.iter().filter(|&&size| size == 0).count().min(MAX_FACTORS));
    let factors = (nodes.value % fixed == 0).then(|| balanced(left, free as u32)).flatten();
    let mut factors = factors
        .ok_or_else(|| nodes.invalid(mpi::ERR_DIMS, "the given dimensions do not divide it"))?
        .into_iter();
    dims.set_array(
        r,
        sizes
            .into_iter()
            .map(|size| if size == 0 { factors.next().unwrap_or(1) } else { size as i64 }),
    )
}
