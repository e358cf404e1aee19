//! The collectives that combine values.

use crate::data::{Span, zeroed};
use crate::envelope::raw_root;
use crate::error::output;
use crate::raw::{self, MPI_Comm, MPI_Datatype, MPI_Op};
use crate::{Comm, Data, Error, Op, Rank, ReceiveBuffer, Request, Result, SendBuffer};
use std::ffi::c_void;

type Reduce =
    unsafe extern "C" fn(*const c_void, *mut c_void, i32, MPI_Datatype, MPI_Op, MPI_Comm) -> i32;

/// # Reductions
///
/// They combine the ranks' slices element by element. `result` is as long as `data`.
impl Comm {
    /// Gives every rank the combination of all ranks' data.
    #[doc(alias = "MPI_Allreduce")]
    #[inline]
    pub fn all_reduce<T: Data>(&self, data: &[T], result: &mut [T], op: Op<T>) -> Result {
        self.combine(raw::MPI_Allreduce, 1, data, result, op)
    }

    /// An [`all_reduce`](Self::all_reduce) whose result replaces the data.
    pub fn all_reduce_in_place<T: Data>(&self, data: &mut [T], op: Op<T>) -> Result {
        let (Span { start, count, .. }, bound) = (Span::of_mut(data), op.bind()?);
        // SAFETY: the slice is borrowed for the whole call.
        Error::check(unsafe {
            raw::MPI_Allreduce(
                raw::MPI_IN_PLACE,
                start,
                count,
                bound.datatype,
                bound.op,
                self.handle,
            )
        })
    }

    /// An [`all_reduce`](Self::all_reduce) of one value.
    #[inline]
    pub fn all_reduce_value<T: Data>(&self, value: T, op: Op<T>) -> Result<T> {
        let mut result = [zeroed()];
        self.all_reduce(&[value], &mut result, op).map(|()| result[0])
    }

    /// Gives the combination to the root alone. The other ranks' `result` is unused, and may be empty.
    #[doc(alias = "MPI_Reduce")]
    pub fn reduce<T: Data>(&self, data: &[T], result: &mut [T], op: Op<T>, root: Rank) -> Result {
        let (data, result, bound) = (Span::of(data), Span::of_mut(result), op.bind()?);
        if root == self.rank() {
            result.require_blocks("the result", 1, data)?;
        }
        let root = raw_root(root)?;
        // SAFETY: both slices are borrowed for the whole call, and the root's have one length.
        Error::check(unsafe {
            raw::MPI_Reduce(
                data.start,
                result.start,
                data.count,
                bound.datatype,
                bound.op,
                root,
                self.handle,
            )
        })
    }

    /// A [`reduce`](Self::reduce) of one value. Only the root gets `Some`.
    pub fn reduce_value<T: Data>(&self, value: T, op: Op<T>, root: Rank) -> Result<Option<T>> {
        let mut result = [zeroed()];
        self.reduce(&[value], &mut result, op, root)?;
        Ok((root == self.rank()).then_some(result[0]))
    }

    /// Gives each rank the combination of its own data and that of the ranks before it.
    #[doc(alias = "MPI_Scan")]
    pub fn scan<T: Data>(&self, data: &[T], result: &mut [T], op: Op<T>) -> Result {
        self.combine(raw::MPI_Scan, 1, data, result, op)
    }

    /// A [`scan`](Self::scan) without the rank's own data. Rank 0's `result` stays as it is.
    #[doc(alias = "MPI_Exscan")]
    pub fn exclusive_scan<T: Data>(&self, data: &[T], result: &mut [T], op: Op<T>) -> Result {
        self.combine(raw::MPI_Exscan, 1, data, result, op)
    }

    /// Gives each rank its block of the combination. `data` has a block as long as `result` for each.
    #[doc(alias = "MPI_Reduce_scatter_block")]
    pub fn reduce_scatter<T: Data>(&self, data: &[T], result: &mut [T], op: Op<T>) -> Result {
        self.combine(raw::MPI_Reduce_scatter_block, self.size(), data, result, op)
    }

    /// Starts an [`all_reduce`](Self::all_reduce).
    #[doc(alias = "MPI_Iallreduce")]
    pub fn start_all_reduce<S: SendBuffer, R: ReceiveBuffer<Item = S::Item>>(
        &self,
        data: S,
        mut result: R,
        op: Op<'static, S::Item>,
    ) -> Result<Request<(S, R)>> {
        let (from, into, bound) = (data.span(), result.span_mut(), op.bind()?);
        from.require_blocks("the data", 1, into)?;
        // SAFETY: the request holds both buffers, which have one length, and the closure.
        let handle = output(|new| unsafe {
            raw::MPI_Iallreduce(
                from.start,
                into.start,
                into.count,
                bound.datatype,
                bound.op,
                self.handle,
                new,
            )
        })?;
        Ok(Request::new(handle, (data, result)).keeping(bound))
    }

    /// `call` must read that many blocks and write one.
    #[inline]
    fn combine<T: Data>(
        &self,
        call: Reduce,
        blocks: usize,
        data: &[T],
        result: &mut [T],
        op: Op<T>,
    ) -> Result {
        let (data, result, bound) = (Span::of(data), Span::of_mut(result), op.bind()?);
        data.require_blocks("the data", blocks, result)?;
        // SAFETY: both slices are borrowed for the whole call, and their lengths fit.
        Error::check(unsafe {
            call(data.start, result.start, result.count, bound.datatype, bound.op, self.handle)
        })
    }
}
