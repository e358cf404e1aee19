//! Memory that other ranks can reach.

mod epoch;

pub use epoch::{Epoch, Locked};

use crate::envelope::AsRank;
use crate::error::output;
use crate::{Comm, Data, Error, Rank, Result, raw};
use std::mem::DropGuard;
use std::mem::ManuallyDrop;

/// An array on each rank that the others can read and write without its help.
///
/// They may do so at any moment, so a window hands out copies and never references.
///
/// ```
/// use mpi::{Lock, Op};
///
/// # mpi::run(|world| {
/// let mut counter = world.window(vec![0_u64])?;
/// let ticket = counter.lock(0, Lock::Shared, |epoch| epoch.fetch_and_combine(1, 0, 0, Op::SUM))?;
/// assert!(ticket < world.size() as u64);
/// let counter = counter.free()?;
/// assert_eq!(counter[0], if world.rank() == 0 { world.size() as u64 } else { 0 });
/// # Ok(()) });
/// ```
///
/// End it with [`free`](Self::free). Freeing waits for all ranks, which would hang a rank that is
/// on its way out with an error. So a window that is merely dropped stays until the program ends.
#[derive(Debug)]
#[must_use]
pub struct Window<T> {
    handle: raw::MPI_Win,
    memory: ManuallyDrop<Vec<T>>,
}

/// Whether other ranks can hold the same lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// They can, if theirs is shared too.
    Shared,
    /// They cannot.
    Exclusive,
}

impl Comm {
    /// Opens this rank's `memory` to all ranks. Its length may differ from theirs.
    #[doc(alias = "MPI_Win_create")]
    pub fn window<T: Data>(&self, memory: Vec<T>) -> Result<Window<T>> {
        let (mut memory, unit) = (ManuallyDrop::new(memory), size_of::<T>());
        let (start, bytes) = (memory.as_mut_ptr().cast(), (memory.len() * unit) as isize);
        // SAFETY: the memory is never dropped or borrowed until the window is freed.
        let handle = output(|new| unsafe {
            raw::MPI_Win_create(start, bytes, unit as i32, raw::MPI_INFO_NULL, self.handle, new)
        })?;
        // SAFETY: the call touches no memory.
        Error::check(unsafe { raw::MPI_Win_set_errhandler(handle, raw::MPI_ERRORS_RETURN) })?;
        Ok(Window { handle, memory })
    }
}

impl<T: Data> Window<T> {
    /// A copy of an element of this rank's part, if there is such an element.
    pub fn load(&self, index: usize) -> Option<T> {
        // SAFETY: it is in bounds. Another rank may tear the value, but any bytes are valid.
        (index < self.memory.len())
            .then(|| unsafe { self.memory.as_ptr().add(index).read_volatile() })
    }

    /// Sets an element of this rank's part.
    pub fn store(&mut self, index: usize, value: T) -> Result {
        if index >= self.memory.len() {
            let message = format!("index {index} is outside a window of {}", self.memory.len());
            return Err(Error::new(raw::MPI_ERR_RMA_RANGE, message));
        }
        // SAFETY: it is in bounds, and nothing refers to it.
        unsafe { self.memory.as_mut_ptr().add(index).write_volatile(value) };
        Ok(())
    }

    /// A copy of this rank's part.
    pub fn to_vec(&self) -> Vec<T> {
        (0..).map_while(|index| self.load(index)).collect()
    }

    /// An epoch in which all ranks take part. When it returns, everyone's accesses are complete.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// let (rank, mut table) = ([world.rank()], world.window(vec![0; world.size()])?);
    /// table.fence(|epoch| (0..world.size()).try_for_each(|peer| epoch.put(&rank, peer, rank[0])))?;
    /// assert!(table.free()?.into_iter().eq(0..world.size()));
    /// # Ok(()) });
    /// ```
    #[doc(alias = "MPI_Win_fence")]
    pub fn fence<'env, R>(&mut self, body: impl FnOnce(&Epoch<'env, T>) -> Result<R>) -> Result<R> {
        let window = self.handle;
        // SAFETY: the calls only complete accesses, whose buffers are borrowed until then.
        let fence = |assertion| unsafe { raw::MPI_Win_fence(assertion, window) };
        during(
            fence(raw::MPI_MODE_NOPRECEDE),
            || body(&Epoch::new(window)),
            || fence(raw::MPI_MODE_NOSUCCEED),
        )
    }

    /// An epoch for one rank's part, in which that rank takes no part.
    #[doc(alias = "MPI_Win_lock")]
    pub fn lock<'env, R>(
        &mut self,
        rank: Rank,
        lock: Lock,
        body: impl FnOnce(&Locked<'env, T>) -> Result<R>,
    ) -> Result<R> {
        let (window, rank) = (self.handle, rank.as_rank()?);
        let kind =
            if lock == Lock::Shared { raw::MPI_LOCK_SHARED } else { raw::MPI_LOCK_EXCLUSIVE };
        // SAFETY: as in `fence`.
        let (opened, close) = unsafe {
            (raw::MPI_Win_lock(kind, rank, 0, window), || raw::MPI_Win_unlock(rank, window))
        };
        during(opened, || body(&Locked::new(window)), close)
    }

    /// An epoch with a shared lock on every rank's part.
    #[doc(alias = "MPI_Win_lock_all")]
    pub fn lock_all<'env, R>(
        &mut self,
        body: impl FnOnce(&Locked<'env, T>) -> Result<R>,
    ) -> Result<R> {
        let window = self.handle;
        // SAFETY: as in `fence`.
        let (opened, close) =
            unsafe { (raw::MPI_Win_lock_all(0, window), || raw::MPI_Win_unlock_all(window)) };
        during(opened, || body(&Locked::new(window)), close)
    }

    /// Waits until all ranks have come here, and gives this rank's part back.
    #[doc(alias = "MPI_Win_free")]
    pub fn free(mut self) -> Result<Vec<T>> {
        // SAFETY: the handle is ours. Once the call has succeeded, no rank can reach the memory.
        Error::check(unsafe { raw::MPI_Win_free(&mut self.handle) })?;
        Ok(ManuallyDrop::into_inner(self.memory))
    }
}

/// Runs the body of an epoch, and closes the epoch however the body ends.
fn during<R>(opened: i32, body: impl FnOnce() -> Result<R>, close: impl Fn() -> i32) -> Result<R> {
    Error::check(opened)?;
    let guard = DropGuard::new(close, |close| _ = close());
    let value = body()?;
    Error::check(DropGuard::dismiss(guard)()).map(|()| value)
}
