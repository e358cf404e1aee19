//! Ranks on a grid.

use crate::envelope::AsRank;
use crate::error::{narrow, output};
use crate::{Comm, Error, Rank, Result, Topology, raw};
use std::ops::Deref;

/// A [`Topology`] on a grid of `N` dimensions. A rank's neighbours are the one before it and the one
/// after it, along each axis in turn.
///
/// ```
/// # mpi::run(|world| {
/// let grid = world.cartesian(mpi::balanced_dimensions(world.size())?, [false, true])?;
/// let [row, column] = grid.coordinates(grid.rank())?;
/// let (above, below) = grid.shift(0, 1)?;
/// let mut received = [usize::MAX];
/// grid.send_receive(&[column], below, &mut received, above, 0)?;
/// assert_eq!(received, [if row == 0 { usize::MAX } else { column }]);
/// # Ok(()) });
/// ```
#[derive(Debug)]
pub struct Cartesian<const N: usize> {
    topology: Topology,
    dimensions: [usize; N],
}

/// The `N` factors of `ranks` that are closest to each other, largest first.
#[doc(alias = "MPI_Dims_create")]
pub fn balanced_dimensions<const N: usize>(ranks: usize) -> Result<[usize; N]> {
    let (ranks, mut dimensions) = (narrow("size", ranks, raw::MPI_ERR_ARG)?, [0; N]);
    // SAFETY: the array has `N` elements.
    Error::check(unsafe { raw::MPI_Dims_create(ranks, N as i32, dimensions.as_mut_ptr()) })?;
    Ok(dimensions.map(|length| length as usize))
}

fn narrow_all<const N: usize>(what: &str, numbers: [usize; N]) -> Result<Vec<i32>> {
    numbers.into_iter().map(|number| narrow(what, number, raw::MPI_ERR_ARG)).collect()
}

impl Comm {
    /// Arranges all ranks on a grid, whose periodic axes wrap around.
    #[doc(alias = "MPI_Cart_create")]
    pub fn cartesian<const N: usize>(
        &self,
        dimensions: [usize; N],
        periodic: [bool; N],
    ) -> Result<Cartesian<N>> {
        if dimensions.into_iter().try_fold(1, usize::checked_mul) != Some(self.size()) {
            let message = format!("a grid of {dimensions:?} does not have {} ranks", self.size());
            return Err(Error::new(raw::MPI_ERR_ARG, message));
        }
        let (lengths, periodic) = (narrow_all("dimension", dimensions)?, periodic.map(i32::from));
        // SAFETY: both arrays have `N` elements.
        let handle = output(|new| unsafe {
            raw::MPI_Cart_create(self.handle, N as i32, lengths.as_ptr(), periodic.as_ptr(), 0, new)
        })?;
        let topology =
            Topology { comm: Comm::adopt(handle)?, sources: Vec::new(), destinations: Vec::new() };
        let mut grid = Cartesian { topology, dimensions };
        for axis in 0..N {
            let neighbors = <[_; 2]>::from(grid.shift(axis, 1)?);
            grid.topology.sources.extend(neighbors);
            grid.topology.destinations.extend(neighbors);
        }
        Ok(grid)
    }
}

impl<const N: usize> Cartesian<N> {
    /// The number of ranks along each axis.
    pub fn dimensions(&self) -> [usize; N] {
        self.dimensions
    }

    /// Where a rank is.
    pub fn coordinates(&self, rank: Rank) -> Result<[usize; N]> {
        let (rank, mut found) = (rank.as_rank()?, [0; N]);
        // SAFETY: the array has `N` elements.
        Error::check(unsafe {
            raw::MPI_Cart_coords(self.handle, rank, N as i32, found.as_mut_ptr())
        })?;
        Ok(found.map(|coordinate| coordinate as usize))
    }

    /// The rank that is there.
    pub fn rank_at(&self, coordinates: [usize; N]) -> Result<Rank> {
        let coordinates = narrow_all("coordinate", coordinates)?;
        // SAFETY: there is a coordinate for each axis.
        Ok(output(|rank| unsafe { raw::MPI_Cart_rank(self.handle, coordinates.as_ptr(), rank) })?
            as Rank)
    }

    /// The source and the destination for moving data that far along an axis.
    pub fn shift(&self, axis: usize, distance: i32) -> Result<(Option<Rank>, Option<Rank>)> {
        let (axis, mut from, mut to) = (narrow("axis", axis, raw::MPI_ERR_ARG)?, 0, 0);
        // SAFETY: the call only writes the two ranks.
        Error::check(unsafe {
            raw::MPI_Cart_shift(self.handle, axis, distance, &mut from, &mut to)
        })?;
        Ok((from.try_into().ok(), to.try_into().ok()))
    }

    /// The ranks that differ from this one only along the kept axes, such as its row.
    #[doc(alias = "MPI_Cart_sub")]
    pub fn slice(&self, kept: [bool; N]) -> Result<Comm> {
        let kept = kept.map(i32::from);
        // SAFETY: there is a flag for each axis.
        Comm::adopt(output(|new| unsafe { raw::MPI_Cart_sub(self.handle, kept.as_ptr(), new) })?)
    }
}

impl<const N: usize> Deref for Cartesian<N> {
    type Target = Topology;

    fn deref(&self) -> &Topology {
        &self.topology
    }
}
