//! Communicators whose ranks have neighbours.

use crate::collective::Blocks;
use crate::envelope::raw_ranks;
use crate::error::output;
use crate::{Comm, Data, Rank, Result, raw};
use std::ops::Deref;

/// A [`Comm`] in which each rank receives from some ranks and sends to some.
///
/// ```
/// # mpi::run(|world| {
/// let (rank, size) = (world.rank(), world.size());
/// let (left, right) = ((rank + size - 1) % size, (rank + 1) % size);
/// let ring = world.graph(&[left, right], &[left, right])?;
/// let mut neighbors = [0; 2];
/// ring.neighbor_all_gather(&[rank], &mut neighbors)?;
/// assert_eq!(neighbors, [left, right]);
/// # Ok(()) });
/// ```
#[derive(Debug)]
pub struct Topology {
    pub(crate) comm: Comm,
    pub(crate) sources: Vec<Option<Rank>>,
    pub(crate) destinations: Vec<Option<Rank>>,
}

impl Comm {
    /// A topology in which this rank receives from `sources` and sends to `destinations`.
    #[doc(alias = "MPI_Dist_graph_create_adjacent")]
    pub fn graph(&self, sources: &[Rank], destinations: &[Rank]) -> Result<Topology> {
        let (from, to, weights) =
            (raw_ranks(sources)?, raw_ranks(destinations)?, raw::MPI_UNWEIGHTED);
        // SAFETY: the call reads that many ranks, and writes the new handle.
        let handle = output(|new| unsafe {
            raw::MPI_Dist_graph_create_adjacent(
                self.handle,
                from.len() as i32,
                from.as_ptr(),
                weights,
                to.len() as i32,
                to.as_ptr(),
                weights,
                raw::MPI_INFO_NULL,
                0,
                new,
            )
        })?;
        let [sources, destinations] =
            [sources, destinations].map(|ranks| ranks.iter().copied().map(Some).collect());
        Ok(Topology { comm: Comm::adopt(handle)?, sources, destinations })
    }
}

impl Topology {
    /// The ranks whose blocks this one receives, in order. `None` lies beyond a grid's edge.
    pub fn sources(&self) -> &[Option<Rank>] {
        &self.sources
    }

    /// The ranks that this one sends blocks to, in order.
    pub fn destinations(&self) -> &[Option<Rank>] {
        &self.destinations
    }

    /// Sends the data to every destination, and receives a block from each source.
    #[doc(alias = "MPI_Neighbor_allgather")]
    pub fn neighbor_all_gather<T: Data>(&self, data: &[T], buffer: &mut [T]) -> Result {
        self.exchange(raw::MPI_Neighbor_allgather, Blocks(1, self.sources.len()), data, buffer)
    }

    /// Sends a block to each destination, and receives one from each source.
    #[doc(alias = "MPI_Neighbor_alltoall")]
    pub fn neighbor_all_to_all<T: Data>(&self, data: &[T], buffer: &mut [T]) -> Result {
        let blocks = Blocks(self.destinations.len(), self.sources.len());
        self.exchange(raw::MPI_Neighbor_alltoall, blocks, data, buffer)
    }
}

impl Deref for Topology {
    type Target = Comm;

    fn deref(&self) -> &Comm {
        &self.comm
    }
}
