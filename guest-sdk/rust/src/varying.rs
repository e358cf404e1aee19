//! The collectives whose blocks differ in length.

use crate::data::Span;
use crate::envelope::raw_root;
use crate::error::require_length;
use crate::{Comm, Data, Error, Rank, Result, raw};

/// Blocks that lie one after the other, and fill their slice.
#[derive(Default)]
struct Layout {
    counts: Vec<i32>,
    offsets: Vec<i32>,
}

/// # Collectives with blocks of different lengths
///
/// `counts` has the length of each rank's block. The blocks lie one after the other, and fill their
/// slice. Where only the root needs a slice and its counts, the other ranks' may be empty.
impl Comm {
    /// Like [`gather`](Self::gather).
    #[doc(alias = "MPI_Gatherv")]
    pub fn gather_varying<T: Data>(
        &self,
        data: &[T],
        buffer: &mut [T],
        counts: &[usize],
        root: Rank,
    ) -> Result {
        let (Span { start, count, datatype }, all) = (Span::of(data), Span::of_mut(buffer));
        let (Layout { counts, offsets }, root) =
            self.root_layout("the buffer", all, counts, root)?;
        // SAFETY: both slices are borrowed for the whole call, and the root's layout is checked.
        Error::check(unsafe {
            raw::MPI_Gatherv(
                start,
                count,
                datatype,
                all.start,
                counts.as_ptr(),
                offsets.as_ptr(),
                datatype,
                root,
                self.handle,
            )
        })
    }

    /// Like [`scatter`](Self::scatter).
    #[doc(alias = "MPI_Scatterv")]
    pub fn scatter_varying<T: Data>(
        &self,
        data: &[T],
        counts: &[usize],
        buffer: &mut [T],
        root: Rank,
    ) -> Result {
        let (all, Span { start, count, datatype }) = (Span::of(data), Span::of_mut(buffer));
        let (Layout { counts, offsets }, root) = self.root_layout("the data", all, counts, root)?;
        // SAFETY: both slices are borrowed for the whole call, and the root's layout is checked.
        Error::check(unsafe {
            raw::MPI_Scatterv(
                all.start,
                counts.as_ptr(),
                offsets.as_ptr(),
                datatype,
                start,
                count,
                datatype,
                root,
                self.handle,
            )
        })
    }

    /// Like [`all_gather`](Self::all_gather).
    ///
    /// ```
    /// # mpi::run(|world| {
    /// let own = vec![world.rank(); world.rank()];
    /// let counts = world.all_gather_value(own.len())?;
    /// let mut all = vec![0; counts.iter().sum()];
    /// world.all_gather_varying(&own, &mut all, &counts)?;
    /// assert_eq!(all[..3], [1, 2, 2]);
    /// # Ok(()) });
    /// ```
    #[doc(alias = "MPI_Allgatherv")]
    pub fn all_gather_varying<T: Data>(
        &self,
        data: &[T],
        buffer: &mut [T],
        counts: &[usize],
    ) -> Result {
        let (Span { start, count, datatype }, all) = (Span::of(data), Span::of_mut(buffer));
        let Layout { counts, offsets } = self.layout("the buffer", all, counts)?;
        // SAFETY: both slices are borrowed for the whole call, and the layout is checked.
        Error::check(unsafe {
            raw::MPI_Allgatherv(
                start,
                count,
                datatype,
                all.start,
                counts.as_ptr(),
                offsets.as_ptr(),
                datatype,
                self.handle,
            )
        })
    }

    /// Like [`all_to_all`](Self::all_to_all).
    #[doc(alias = "MPI_Alltoallv")]
    pub fn all_to_all_varying<T: Data>(
        &self,
        data: &[T],
        data_counts: &[usize],
        buffer: &mut [T],
        buffer_counts: &[usize],
    ) -> Result {
        let (from, into) = (Span::of(data), Span::of_mut(buffer));
        let sent = self.layout("the data", from, data_counts)?;
        let received = self.layout("the buffer", into, buffer_counts)?;
        // SAFETY: both slices are borrowed for the whole call, and both layouts are checked.
        Error::check(unsafe {
            raw::MPI_Alltoallv(
                from.start,
                sent.counts.as_ptr(),
                sent.offsets.as_ptr(),
                from.datatype,
                into.start,
                received.counts.as_ptr(),
                received.offsets.as_ptr(),
                into.datatype,
                self.handle,
            )
        })
    }

    fn layout(&self, what: &str, all: Span, counts: &[usize]) -> Result<Layout> {
        require_length("the list of counts", counts.len(), self.size() as u64)?;
        require_length(what, all.count as usize, counts.iter().map(|&count| count as u64).sum())?;
        let counts: Vec<_> = counts.iter().map(|&count| count as i32).collect();
        let offsets =
            counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count)));
        Ok(Layout { offsets: offsets.collect(), counts })
    }

    fn root_layout(
        &self,
        what: &str,
        all: Span,
        counts: &[usize],
        root: Rank,
    ) -> Result<(Layout, i32)> {
        let layout =
            if root == self.rank() { self.layout(what, all, counts)? } else { Layout::default() };
        Ok((layout, raw_root(root)?))
    }
}
