//! Reading and writing other ranks' parts of a window.

use crate::data::{Span, zeroed};
use crate::envelope::AsRank;
use crate::error::narrow;
use crate::{Data, Error, Integer, Op, Rank, Result, raw};
use std::marker::PhantomData;
use std::ops::Deref;

/// Starts accesses, which are complete when the epoch ends. Until then their slices stay borrowed.
///
/// An offset counts elements from the start of the target's part.
#[derive(Debug)]
pub struct Epoch<'env, T> {
    window: raw::MPI_Win,
    /// The lifetime outlasts the epoch, and may not shrink.
    borrows: PhantomData<*mut &'env [T]>,
}

fn place(rank: Rank, offset: usize) -> Result<(i32, isize)> {
    Ok((rank.as_rank()?, narrow("offset", offset, raw::MPI_ERR_RMA_RANGE)? as isize))
}

impl<'env, T: Data> Epoch<'env, T> {
    pub(super) fn new(window: raw::MPI_Win) -> Self {
        Self { window, borrows: PhantomData }
    }

    /// Writes into a rank's part.
    #[doc(alias = "MPI_Put")]
    pub fn put(&self, data: &'env [T], rank: Rank, offset: usize) -> Result {
        let (Span { start, count, datatype }, (rank, offset)) =
            (Span::of(data), place(rank, offset)?);
        // SAFETY: the slice is borrowed until the epoch ends.
        Error::check(unsafe {
            raw::MPI_Put(start, count, datatype, rank, offset, count, datatype, self.window)
        })
    }

    /// Reads from a rank's part.
    #[doc(alias = "MPI_Get")]
    pub fn get(&self, buffer: &'env mut [T], rank: Rank, offset: usize) -> Result {
        let (Span { start, count, datatype }, (rank, offset)) =
            (Span::of_mut(buffer), place(rank, offset)?);
        // SAFETY: the slice is borrowed until the epoch ends.
        Error::check(unsafe {
            raw::MPI_Get(start, count, datatype, rank, offset, count, datatype, self.window)
        })
    }

    /// Combines data into a rank's part, each element atomically. `op` cannot be a closure.
    #[doc(alias = "MPI_Accumulate")]
    pub fn accumulate(&self, data: &'env [T], rank: Rank, offset: usize, op: Op<T>) -> Result {
        let (Span { start, count, datatype }, (rank, offset)) =
            (Span::of(data), place(rank, offset)?);
        let op = op.for_window()?;
        // SAFETY: the slice is borrowed until the epoch ends.
        Error::check(unsafe {
            raw::MPI_Accumulate(
                start,
                count,
                datatype,
                rank,
                offset,
                count,
                datatype,
                op,
                self.window,
            )
        })
    }
}

/// An [`Epoch`] under a lock, which also has accesses that are complete when they return.
#[derive(Debug)]
pub struct Locked<'env, T>(Epoch<'env, T>);

impl<T: Data> Locked<'_, T> {
    pub(super) fn new(window: raw::MPI_Win) -> Self {
        Self(Epoch::new(window))
    }

    /// Completes the accesses to a rank that were started so far.
    #[doc(alias = "MPI_Win_flush")]
    pub fn flush(&self, rank: Rank) -> Result {
        let rank = rank.as_rank()?;
        // SAFETY: the call only completes accesses, whose buffers are borrowed.
        Error::check(unsafe { raw::MPI_Win_flush(rank, self.window) })
    }

    /// Reads from a rank's part at once.
    pub fn read(&self, buffer: &mut [T], rank: Rank, offset: usize) -> Result {
        // The flush ends the access, so a shorter borrow will do.
        Epoch::new(self.window).get(buffer, rank, offset).and_then(|()| self.flush(rank))
    }

    /// Writes into a rank's part at once.
    pub fn write(&self, data: &[T], rank: Rank, offset: usize) -> Result {
        Epoch::new(self.window).put(data, rank, offset).and_then(|()| self.flush(rank))
    }

    /// Atomically combines a value into an element, and gives what was there.
    #[doc(alias = "MPI_Fetch_and_op")]
    pub fn fetch_and_combine(&self, value: T, rank: Rank, offset: usize, op: Op<T>) -> Result<T> {
        let ((target, offset), op, mut old) = (place(rank, offset)?, op.for_window()?, [zeroed()]);
        let (value, Span { start, datatype, .. }) =
            ((&raw const value).cast(), Span::of_mut(&mut old));
        // SAFETY: the flush ends the access while both values are alive.
        Error::check(unsafe {
            raw::MPI_Fetch_and_op(value, start, datatype, target, offset, op, self.window)
        })?;
        self.flush(rank).map(|()| old[0])
    }

    /// Atomically sets an element to `new` if it is `expected`, and gives what was there.
    #[doc(alias = "MPI_Compare_and_swap")]
    pub fn compare_and_swap(&self, expected: T, new: T, rank: Rank, offset: usize) -> Result<T>
    where
        T: Integer,
    {
        let ((target, offset), mut old) = (place(rank, offset)?, [zeroed()]);
        let (new, expected) = ((&raw const new).cast(), (&raw const expected).cast());
        let Span { start, datatype, .. } = Span::of_mut(&mut old);
        // SAFETY: the flush ends the access while the three values are alive.
        Error::check(unsafe {
            raw::MPI_Compare_and_swap(new, expected, start, datatype, target, offset, self.window)
        })?;
        self.flush(rank).map(|()| old[0])
    }
}

impl<'env, T> Deref for Locked<'env, T> {
    type Target = Epoch<'env, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
