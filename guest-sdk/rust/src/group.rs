//! Ordered sets of ranks.

use crate::envelope::{AsRank, raw_ranks};
use crate::error::output;
use crate::{Comm, Rank, Result, raw};

/// An ordered set of ranks. Making one involves no other rank.
///
/// ```
/// # mpi::run(|world| {
/// let workers = world.group()?.exclude(&[0])?;
/// match world.restrict(&workers)? {
///     Some(workers) => assert_eq!(workers.rank(), world.rank() - 1),
///     None => assert_eq!(world.rank(), 0),
/// }
/// # Ok(()) });
/// ```
#[derive(Debug)]
pub struct Group(raw::MPI_Group);

type Select = unsafe extern "C" fn(raw::MPI_Group, i32, *const i32, *mut raw::MPI_Group) -> i32;
type Combine = unsafe extern "C" fn(raw::MPI_Group, raw::MPI_Group, *mut raw::MPI_Group) -> i32;

impl Comm {
    /// The communicator's ranks.
    pub fn group(&self) -> Result<Group> {
        // SAFETY: the call only writes the new handle.
        output(|new| unsafe { raw::MPI_Comm_group(self.handle, new) }).map(Group)
    }

    /// A communicator for some of the ranks. The others call this too, and get `None`.
    #[doc(alias = "MPI_Comm_create")]
    pub fn restrict(&self, group: &Group) -> Result<Option<Comm>> {
        // SAFETY: the call only writes the new handle.
        let handle = output(|new| unsafe { raw::MPI_Comm_create(self.handle, group.0, new) })?;
        Comm::adopt_if_member(handle)
    }
}

impl Group {
    /// The number of members.
    pub fn size(&self) -> Result<usize> {
        // SAFETY: the call only writes the number.
        Ok(output(|size| unsafe { raw::MPI_Group_size(self.0, size) })? as usize)
    }

    /// This rank's position, if it is a member.
    pub fn rank(&self) -> Result<Option<Rank>> {
        // SAFETY: the call only writes the number.
        Ok(output(|rank| unsafe { raw::MPI_Group_rank(self.0, rank) })?.try_into().ok())
    }

    /// The position in `other` of one of this group's members, if it is a member there.
    pub fn translate(&self, rank: Rank, other: &Self) -> Result<Option<Rank>> {
        let rank = rank.as_rank()?;
        // SAFETY: the call reads one number and writes one.
        let found = output(|found| unsafe {
            raw::MPI_Group_translate_ranks(self.0, 1, &rank, other.0, found)
        });
        Ok(found?.try_into().ok())
    }

    /// These members, in this order.
    pub fn include(&self, ranks: &[Rank]) -> Result<Self> {
        self.select(raw::MPI_Group_incl, ranks)
    }

    /// All members but these.
    pub fn exclude(&self, ranks: &[Rank]) -> Result<Self> {
        self.select(raw::MPI_Group_excl, ranks)
    }

    /// All members, and then the rest of `other`'s.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(raw::MPI_Group_union, other)
    }

    /// The members that are in `other`.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(raw::MPI_Group_intersection, other)
    }

    /// The members that are not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(raw::MPI_Group_difference, other)
    }

    fn select(&self, call: Select, ranks: &[Rank]) -> Result<Self> {
        let ranks = raw_ranks(ranks)?;
        // SAFETY: the call reads that many ranks, and writes the new handle.
        output(|new| unsafe { call(self.0, ranks.len() as i32, ranks.as_ptr(), new) }).map(Self)
    }

    fn combine(&self, call: Combine, other: &Self) -> Result<Self> {
        // SAFETY: the call only writes the new handle.
        output(|new| unsafe { call(self.0, other.0, new) }).map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: the handle is ours.
        unsafe { raw::MPI_Group_free(&mut self.0) };
    }
}
