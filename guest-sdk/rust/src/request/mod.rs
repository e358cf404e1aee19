//! Nonblocking operations.

mod buffer;
mod ledger;
mod persistent;
mod scope;
mod wait;

pub use buffer::{Buffers, Lent, LentMut, ReceiveBuffer, SendBuffer};
pub(crate) use ledger::finish_dropped;
pub use persistent::Persistent;
pub use scope::{Scope, scope};
pub use wait::{AnyRequest, Requests, wait_all, wait_any, wait_next};

use crate::{Result, Status, raw};
use ledger::{Kept, OWNED, Ticket};
use std::marker::PhantomData;

/// An operation under way. It holds its buffers, and gives them back when it has ended.
///
/// A buffer is a `Vec`, which the request owns, or a slice lent by a [`scope`].
///
/// ```
/// # mpi::run(|world| {
/// let (rank, size) = (world.rank(), world.size());
/// let left = (rank + size - 1) % size;
/// let incoming = world.start_receive(vec![0; 1000], left, 0)?;
/// world.start_send(vec![rank; 1000], (rank + 1) % size, 0)?;
/// let (received, status) = incoming.wait()?;
/// assert_eq!((received[999], status.source()), (left, Some(left)));
/// # Ok(()) });
/// ```
///
/// Dropping a request never blocks. The operation goes on, and its scope or [`run`](crate::run)
/// waits for it and reports its error. Only a receive into a `Vec`, which nobody could read any
/// more, is cancelled.
#[derive(Debug)]
pub struct Request<B: Buffers> {
    progress: Progress,
    /// `None` once they are given back.
    buffers: Option<B>,
    kept: Kept,
    cancels_on_drop: bool,
    one_thread: PhantomData<*const ()>,
}

#[derive(Debug)]
pub enum Progress {
    Pending(Ticket),
    Ended(Result<Status>),
}

impl Progress {
    fn pending(&self) -> Option<Ticket> {
        if let Self::Pending(ticket) = self { Some(*ticket) } else { None }
    }

    #[inline]
    fn end(&mut self, outcome: Result<Status>) {
        if let Self::Pending(ticket) = std::mem::replace(self, Self::Ended(outcome)) {
            ticket.remove();
        }
    }
}

impl<B: Buffers> Request<B> {
    /// The operation must be active, and use no memory but the buffers.
    #[inline]
    pub(crate) fn new(handle: raw::MPI_Request, buffers: B) -> Self {
        Self {
            progress: Progress::Pending(Ticket::new(handle, buffers.depth())),
            buffers: Some(buffers),
            kept: Kept::new(),
            cancels_on_drop: false,
            one_thread: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn receiving(mut self) -> Self {
        self.cancels_on_drop = self.buffers.as_ref().is_some_and(|held| held.depth() == OWNED);
        self
    }

    pub(crate) fn keeping(mut self, value: impl std::any::Any) -> Self {
        self.kept.push(Box::new(value));
        self
    }

    /// Waits until the operation has ended.
    #[doc(alias = "MPI_Wait")]
    #[inline]
    pub fn wait(mut self) -> Result<(B::Returned, Status)> {
        let status = match &self.progress {
            Progress::Pending(ticket) => {
                let outcome = ledger::wait(ticket.handle);
                ticket.remove();
                outcome
            }
            Progress::Ended(outcome) => outcome.clone(),
        };
        let buffers = self.buffers.take().expect("only this call and `drop` take the buffers");
        Ok((buffers.give_back(), status?))
    }

    /// Whether the operation has ended, so that [`wait`](Self::wait) would return at once.
    #[doc(alias = "MPI_Test")]
    pub fn has_ended(&mut self) -> bool {
        if let Some(outcome) =
            self.progress.pending().and_then(|ticket| ledger::test(ticket.handle))
        {
            self.progress.end(outcome);
        }
        self.progress.pending().is_none()
    }

    /// Withdraws a send or a receive unless it has been matched, and waits until it has ended.
    /// [`Status::was_cancelled`] tells which it was. A collective cannot be cancelled.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// let request = world.start_send_synchronous(vec![1, 2, 3], 0, 99)?;
    /// let (data, status) = request.cancel()?;
    /// assert!(status.was_cancelled() && data == [1, 2, 3]);
    /// # Ok(()) });
    /// ```
    #[doc(alias = "MPI_Cancel")]
    pub fn cancel(self) -> Result<(B::Returned, Status)> {
        self.progress.pending().map_or(Ok(()), |ticket| ledger::cancel(ticket.handle))?;
        self.wait()
    }
}

impl<B: Buffers> Drop for Request<B> {
    #[inline]
    fn drop(&mut self) {
        if let Some((ticket, buffers)) = self.progress.pending().zip(self.buffers.take()) {
            if self.cancels_on_drop {
                let _ = ledger::cancel(ticket.handle);
            }
            let mut kept = std::mem::take(&mut self.kept);
            buffers.keep(&mut kept);
            ticket.detach(kept);
        }
    }
}
