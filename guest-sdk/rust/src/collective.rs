//! The collectives that move blocks of one length.

use crate::data::{Span, zeroed};
use crate::envelope::raw_root;
use crate::error::{output, require_length};
use crate::raw::{self, MPI_Comm, MPI_Datatype, MPI_Request};
use crate::{Comm, Data, Error, Rank, ReceiveBuffer, Request, Result, SendBuffer};
use std::ffi::c_void;

type Exchange = unsafe extern "C" fn(
    *const c_void,
    i32,
    MPI_Datatype,
    *mut c_void,
    i32,
    MPI_Datatype,
    MPI_Comm,
) -> i32;
type StartExchange = unsafe extern "C" fn(
    *const c_void,
    i32,
    MPI_Datatype,
    *mut c_void,
    i32,
    MPI_Datatype,
    MPI_Comm,
    *mut MPI_Request,
) -> i32;

/// How many blocks a collective sends, and how many it receives.
pub(crate) struct Blocks(pub usize, pub usize);

impl Blocks {
    /// The length of a sent and of a received block, if both buffers fit. Without blocks it is 0.
    fn lengths(self, data: Span, buffer: Span) -> Result<(i32, i32)> {
        let (sent, received) = (data.count as usize, buffer.count as usize);
        let length = sent.checked_div(self.0).or(received.checked_div(self.1)).unwrap_or(0);
        if sent != length * self.0 {
            let message =
                format!("the data's {sent} elements do not divide into {} blocks", self.0);
            return Err(Error::new(raw::MPI_ERR_COUNT, message));
        }
        require_length("the buffer", received, length as u64 * self.1 as u64)?;
        Ok((length.min(sent) as i32, length.min(received) as i32))
    }
}

/// # Collectives
///
/// A slice for all ranks holds a block for each, in their order. Where only the root needs a slice,
/// the other ranks' is unused and may be empty.
impl Comm {
    /// Waits until every rank has come here.
    #[doc(alias = "MPI_Barrier")]
    #[inline]
    pub fn barrier(&self) -> Result {
        // SAFETY: the call touches no memory.
        Error::check(unsafe { raw::MPI_Barrier(self.handle) })
    }

    /// Copies the root's buffer into everyone's.
    #[doc(alias = "MPI_Bcast")]
    pub fn broadcast<T: Data>(&self, buffer: &mut [T], root: Rank) -> Result {
        let (Span { start, count, datatype }, root) = (Span::of_mut(buffer), raw_root(root)?);
        // SAFETY: the slice is borrowed for the whole call.
        Error::check(unsafe { raw::MPI_Bcast(start, count, datatype, root, self.handle) })
    }

    /// Gives everyone the root's value.
    pub fn broadcast_value<T: Data>(&self, mut value: T, root: Rank) -> Result<T> {
        self.broadcast(std::slice::from_mut(&mut value), root).map(|()| value)
    }

    /// Makes everyone's vector a copy of the root's, whatever its length.
    pub fn broadcast_vec<T: Data>(&self, buffer: &mut Vec<T>, root: Rank) -> Result {
        buffer.resize(self.broadcast_value(buffer.len(), root)?, zeroed());
        self.broadcast(buffer, root)
    }

    /// Collects everyone's data in the root's buffer.
    #[doc(alias = "MPI_Gather")]
    pub fn gather<T: Data>(&self, data: &[T], buffer: &mut [T], root: Rank) -> Result {
        let (own @ Span { start, count, datatype }, all) = (Span::of(data), Span::of_mut(buffer));
        let root = self.rooted("the buffer", all, own, root)?;
        // SAFETY: both slices are borrowed for the whole call, and the root has room for all.
        Error::check(unsafe {
            raw::MPI_Gather(start, count, datatype, all.start, count, datatype, root, self.handle)
        })
    }

    /// Gives each rank its block of the root's data.
    #[doc(alias = "MPI_Scatter")]
    pub fn scatter<T: Data>(&self, data: &[T], buffer: &mut [T], root: Rank) -> Result {
        let (all, own @ Span { start, count, datatype }) = (Span::of(data), Span::of_mut(buffer));
        let root = self.rooted("the data", all, own, root)?;
        // SAFETY: both slices are borrowed for the whole call, and the root has a block for all.
        Error::check(unsafe {
            raw::MPI_Scatter(all.start, count, datatype, start, count, datatype, root, self.handle)
        })
    }

    /// Collects everyone's data in everyone's buffer.
    #[doc(alias = "MPI_Allgather")]
    pub fn all_gather<T: Data>(&self, data: &[T], buffer: &mut [T]) -> Result {
        self.exchange(raw::MPI_Allgather, Blocks(1, self.size()), data, buffer)
    }

    /// Everyone's value, in the order of the ranks.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// let squares = world.all_gather_value(world.rank().pow(2))?;
    /// assert_eq!(squares[..3], [0, 1, 4]);
    /// # Ok(()) });
    /// ```
    pub fn all_gather_value<T: Data>(&self, value: T) -> Result<Vec<T>> {
        let mut all = vec![zeroed(); self.size()];
        self.all_gather(&[value], &mut all).map(|()| all)
    }

    /// Sends a block to each rank, and receives one from each.
    #[doc(alias = "MPI_Alltoall")]
    pub fn all_to_all<T: Data>(&self, data: &[T], buffer: &mut [T]) -> Result {
        self.exchange(raw::MPI_Alltoall, Blocks(self.size(), self.size()), data, buffer)
    }

    /// Starts a [`barrier`](Self::barrier).
    #[doc(alias = "MPI_Ibarrier")]
    pub fn start_barrier(&self) -> Result<Request<()>> {
        // SAFETY: the call only writes the new handle.
        Ok(Request::new(output(|new| unsafe { raw::MPI_Ibarrier(self.handle, new) })?, ()))
    }

    /// Starts a [`broadcast`](Self::broadcast).
    #[doc(alias = "MPI_Ibcast")]
    pub fn start_broadcast<B: ReceiveBuffer>(
        &self,
        mut buffer: B,
        root: Rank,
    ) -> Result<Request<B>> {
        let (Span { start, count, datatype }, root) = (buffer.span_mut(), raw_root(root)?);
        // SAFETY: the request holds the buffer.
        let handle = output(|new| unsafe {
            raw::MPI_Ibcast(start, count, datatype, root, self.handle, new)
        })?;
        Ok(Request::new(handle, buffer))
    }

    /// Starts an [`all_gather`](Self::all_gather).
    #[doc(alias = "MPI_Iallgather")]
    pub fn start_all_gather<S: SendBuffer, R: ReceiveBuffer<Item = S::Item>>(
        &self,
        data: S,
        buffer: R,
    ) -> Result<Request<(S, R)>> {
        self.start_exchange(raw::MPI_Iallgather, Blocks(1, self.size()), data, buffer)
    }

    /// Starts an [`all_to_all`](Self::all_to_all).
    #[doc(alias = "MPI_Ialltoall")]
    pub fn start_all_to_all<S: SendBuffer, R: ReceiveBuffer<Item = S::Item>>(
        &self,
        data: S,
        buffer: R,
    ) -> Result<Request<(S, R)>> {
        self.start_exchange(raw::MPI_Ialltoall, Blocks(self.size(), self.size()), data, buffer)
    }

    fn rooted(&self, what: &str, all: Span, own: Span, root: Rank) -> Result<i32> {
        if root == self.rank() {
            all.require_blocks(what, self.size(), own)?;
        }
        raw_root(root)
    }

    /// `blocks` must be what `call` moves.
    pub(crate) fn exchange<T: Data>(
        &self,
        call: Exchange,
        blocks: Blocks,
        data: &[T],
        buffer: &mut [T],
    ) -> Result {
        let (from, into) = (Span::of(data), Span::of_mut(buffer));
        let (sent, received) = blocks.lengths(from, into)?;
        // SAFETY: both slices are borrowed for the whole call, and hold their blocks.
        Error::check(unsafe {
            call(from.start, sent, from.datatype, into.start, received, into.datatype, self.handle)
        })
    }

    fn start_exchange<S: SendBuffer, R: ReceiveBuffer>(
        &self,
        call: StartExchange,
        blocks: Blocks,
        data: S,
        mut buffer: R,
    ) -> Result<Request<(S, R)>> {
        let (from, into) = (data.span(), buffer.span_mut());
        let (sent, received) = blocks.lengths(from, into)?;
        // SAFETY: the request holds both buffers, which hold their blocks.
        let handle = output(|new| unsafe {
            call(
                from.start,
                sent,
                from.datatype,
                into.start,
                received,
                into.datatype,
                self.handle,
                new,
            )
        })?;
        Ok(Request::new(handle, (data, buffer)))
    }
}
