//! Sends and receives that are prepared once and started many times.

use super::buffer::sealed::Writable;
use crate::data::Span;
use crate::{Data, Error, LentMut, Request, Result, Scope, raw};
use std::ops::{Deref, DerefMut};

/// A prepared send or receive with its buffer. Between starts, it is a slice.
///
/// ```
/// # mpi::run(|world| {
/// let (rank, size) = (world.rank(), world.size());
/// let mut outgoing = world.prepare_send(vec![0; 16], (rank + 1) % size, 0)?;
/// let mut incoming = world.prepare_receive(vec![0; 16], (rank + size - 1) % size, 0)?;
/// for step in 1..=3 {
///     outgoing.fill(step);
///     mpi::scope(|scope| {
///         incoming.start(scope)?;
///         outgoing.start(scope)?;
///         Ok(())
///     })?;
///     assert_eq!(incoming[15], step);
/// }
/// # Ok(()) });
/// ```
#[derive(Debug)]
pub struct Persistent<T> {
    handle: raw::MPI_Request,
    buffer: Vec<T>,
}

impl<T: Data> Persistent<T> {
    pub(crate) fn new(
        mut buffer: Vec<T>,
        prepare: impl FnOnce(Span) -> Result<raw::MPI_Request>,
    ) -> Result<Self> {
        Ok(Self { handle: prepare(buffer.span_mut())?, buffer })
    }

    /// Starts the operation, and lends the buffer to the scope.
    #[doc(alias = "MPI_Start")]
    pub fn start<'scope>(
        &'scope mut self,
        scope: &'scope Scope<'scope, '_>,
    ) -> Result<Request<LentMut<'scope, T>>> {
        // SAFETY: the buffer is out of reach until the scope, or a wait, has ended the operation.
        Error::check(unsafe { raw::MPI_Start(&mut self.handle) })?;
        let slice = std::ptr::slice_from_raw_parts_mut(self.buffer.as_mut_ptr(), self.buffer.len());
        // SAFETY: `self` is borrowed for the scope.
        Ok(Request::new(self.handle, unsafe { LentMut::new(slice, scope.depth) }))
    }
}

impl<T> Deref for Persistent<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.buffer
    }
}

impl<T> DerefMut for Persistent<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer
    }
}

impl<T> Drop for Persistent<T> {
    fn drop(&mut self) {
        // SAFETY: no scope borrows it, so the request is inactive.
        unsafe { raw::MPI_Request_free(&mut self.handle) };
    }
}
