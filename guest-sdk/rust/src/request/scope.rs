//! Lending slices to nonblocking calls.

use super::buffer::Loan;
use super::ledger::{self, Depth};
use crate::{Data, Lent, LentMut, Result};
use std::marker::PhantomData;
use std::mem::DropGuard;

/// Lends slices to nonblocking calls. See [`scope`].
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    pub(super) depth: Depth,
    /// Neither lifetime may shrink, and the scope stays on its thread.
    lifetimes: PhantomData<*mut (&'scope (), &'env ())>,
}

/// Runs `body`, in which nonblocking calls can borrow slices, and then waits for all of those calls.
///
/// If `body` fails, they are cancelled first. Either way none outlives the scope, even if its
/// [`Request`](crate::Request) was dropped or forgotten.
///
/// ```
/// # mpi::run(|world| {
/// let own = [world.rank(); 3];
/// let mut rows = vec![[0; 3]; world.size()];
/// mpi::scope(|scope| {
///     for (peer, row) in rows.iter_mut().enumerate() {
///         world.start_receive(scope.lend_mut(row), peer, 0)?;
///         world.start_send(scope.lend(&own), peer, 0)?;
///     }
///     Ok(())
/// })?;
/// assert_eq!(rows[1], [1, 1, 1]);
/// # Ok(()) });
/// ```
pub fn scope<'env, T>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<T>,
) -> Result<T> {
    let scope = Scope { depth: ledger::open_page(), lifetimes: PhantomData };
    // The body's own failure is the one to report.
    let guard = DropGuard::new((), |()| _ = ledger::close_page(true));
    let value = body(&scope)?;
    DropGuard::dismiss(guard);
    ledger::close_page(false).map(|()| value)
}

impl<'scope> Scope<'scope, '_> {
    /// Lends a slice to send from. It cannot change until the scope ends.
    pub fn lend<T: Data>(&'scope self, data: &'scope [T]) -> Lent<'scope, T> {
        // SAFETY: the borrow lasts for the scope.
        unsafe { Loan::new(std::ptr::from_ref(data).cast_mut(), self.depth) }
    }

    /// Lends a slice to receive into. Waiting gives it back, and so does the end of the scope.
    pub fn lend_mut<T: Data>(&'scope self, buffer: &'scope mut [T]) -> LentMut<'scope, T> {
        // SAFETY: the borrow lasts for the scope.
        unsafe { Loan::new(buffer, self.depth) }
    }
}
