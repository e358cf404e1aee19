//! Communicators, and making new ones.

use crate::error::{narrow, output};
use crate::{Rank, Result, raw};
use std::marker::PhantomData;

/// A set of ranks, with a space of messages that no other communicator sees.
///
/// [`run`](crate::run) provides the first. Every rank must make the same collective calls on a
/// communicator in the same order, and that includes the calls that make new ones.
#[derive(Debug)]
pub struct Comm {
    pub(crate) handle: raw::MPI_Comm,
    rank: Rank,
    size: usize,
    one_thread: PhantomData<*const ()>,
}

impl Comm {
    pub(crate) fn adopt(handle: raw::MPI_Comm) -> Result<Self> {
        // SAFETY: the call only writes the number.
        let rank = output(|rank| unsafe { raw::MPI_Comm_rank(handle, rank) })? as Rank;
        // SAFETY: likewise.
        let size = output(|size| unsafe { raw::MPI_Comm_size(handle, size) })? as usize;
        Ok(Self { handle, rank, size, one_thread: PhantomData })
    }

    /// `None` at a rank that is no member.
    pub(crate) fn adopt_if_member(handle: raw::MPI_Comm) -> Result<Option<Self>> {
        (handle != raw::MPI_COMM_NULL).then(|| Self::adopt(handle)).transpose()
    }

    /// This rank's position.
    #[inline]
    pub fn rank(&self) -> Rank {
        self.rank
    }

    /// The number of ranks.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The handle, for the functions in [`raw`].
    pub fn as_raw(&self) -> raw::MPI_Comm {
        self.handle
    }

    /// The same ranks with their own messages, as a library would want.
    #[doc(alias = "MPI_Comm_dup")]
    pub fn duplicate(&self) -> Result<Self> {
        // SAFETY: the call only writes the new handle.
        Self::adopt(output(|new| unsafe { raw::MPI_Comm_dup(self.handle, new) })?)
    }

    /// The ranks that pass the same `color`, ordered by `key` and then as they are here.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// let pair = world.split(world.rank() / 2, 0)?;
    /// assert_eq!(pair.rank(), world.rank() % 2);
    /// # Ok(()) });
    /// ```
    #[doc(alias = "MPI_Comm_split")]
    pub fn split(&self, color: usize, key: i32) -> Result<Self> {
        Self::adopt(self.split_raw(narrow("color", color, raw::MPI_ERR_ARG)?, key)?)
    }

    /// The ranks that pass `true`. The others get `None`.
    pub fn subset(&self, is_member: bool) -> Result<Option<Self>> {
        Self::adopt_if_member(self.split_raw(if is_member { 0 } else { raw::MPI_UNDEFINED }, 0)?)
    }

    fn split_raw(&self, color: i32, key: i32) -> Result<raw::MPI_Comm> {
        // SAFETY: the call only writes the new handle.
        output(|new| unsafe { raw::MPI_Comm_split(self.handle, color, key, new) })
    }
}

impl Drop for Comm {
    fn drop(&mut self) {
        if self.handle != raw::MPI_COMM_WORLD {
            // SAFETY: the handle is ours. Requests outlive it, and the call waits for no other rank.
            unsafe { raw::MPI_Comm_free(&mut self.handle) };
        }
    }
}
