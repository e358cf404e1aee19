//! Waiting for several requests.

use crate::{Buffers, Request, Result, Status, raw};

mod sealed {
    pub trait HasProgress {
        fn progress(&mut self) -> &mut crate::request::Progress;
    }
}
use sealed::HasProgress;

/// A [`Request`] with buffers of any type, for [`wait_any`].
pub trait AnyRequest: HasProgress {}

impl<B: Buffers> AnyRequest for Request<B> {}

impl<B: Buffers> HasProgress for Request<B> {
    fn progress(&mut self) -> &mut super::Progress {
        &mut self.progress
    }
}

/// A [`Request`], or a tuple, a `Vec` or an `Option` of `Requests`.
pub trait Requests {
    /// The same shape, with what [`Request::wait`] gives in place of each request.
    type Output;

    #[doc(hidden)]
    fn wait_each(self) -> Result<Self::Output>;
}

impl<B: Buffers> Requests for Request<B> {
    type Output = (B::Returned, Status);

    fn wait_each(self) -> Result<Self::Output> {
        self.wait()
    }
}

impl<R: Requests> Requests for Vec<R> {
    type Output = Vec<R::Output>;

    fn wait_each(self) -> Result<Self::Output> {
        self.into_iter().map(R::wait_each).collect()
    }
}

impl<R: Requests> Requests for Option<R> {
    type Output = Option<R::Output>;

    fn wait_each(self) -> Result<Self::Output> {
        self.map(R::wait_each).transpose()
    }
}

macro_rules! tuples {
    ($(($($part:ident.$index:tt)+))+) => {$(
        impl<$($part: Requests),+> Requests for ($($part,)+) {
            type Output = ($($part::Output,)+);

            fn wait_each(self) -> Result<Self::Output> {
                Ok(($(self.$index.wait_each()?,)+))
            }
        }
    )+};
}

tuples!((A.0 B.1) (A.0 B.1 C.2) (A.0 B.1 C.2 D.3) (A.0 B.1 C.2 D.3 E.4) (A.0 B.1 C.2 D.3 E.4 F.5));

/// Waits for requests of any types. If one fails, those after it are dropped.
///
/// ```
/// # mpi::run(|world| {
/// let names = world.start_receive(vec![0_u8; 2], world.rank(), 0)?;
/// let sent = world.start_send(b"Fe".to_vec(), world.rank(), 0)?;
/// let total = world.start_all_reduce(vec![0.5], vec![0.0], mpi::Op::SUM)?;
/// let ((names, _), _, ((_, total), _)) = mpi::wait_all((names, sent, total))?;
/// assert_eq!((&names[..], total[0]), (&b"Fe"[..], world.size() as f64 / 2.0));
/// # Ok(()) });
/// ```
#[doc(alias = "MPI_Waitall")]
pub fn wait_all<R: Requests>(requests: R) -> Result<R::Output> {
    requests.wait_each()
}

/// Waits until one of the requests has ended, and gives its index, or `None` if there is no request.
/// Its [`wait`](Request::wait) then returns at once, with its buffers or its error.
///
/// ```
/// # mpi::run(|world| {
/// let mut order = world.start_receive(vec![0_u8], mpi::Any, 7)?;
/// let mut all_done = world.start_barrier()?;
/// assert_eq!(mpi::wait_any(&mut [&mut order, &mut all_done])?, Some(1));
/// assert!(order.cancel()?.1.was_cancelled());
/// # Ok(()) });
/// ```
#[doc(alias = "MPI_Waitany")]
pub fn wait_any(requests: &mut [&mut dyn AnyRequest]) -> Result<Option<usize>> {
    let mut handles = Vec::with_capacity(requests.len());
    for (index, request) in requests.iter_mut().enumerate() {
        let Some(ticket) = request.progress().pending() else { return Ok(Some(index)) };
        handles.push(ticket.handle);
    }
    let (count, mut index) = (handles.len() as i32, raw::MPI_UNDEFINED);
    // SAFETY: there are that many handles, and the requests hold their buffers.
    let outcome = Status::from_call(|status| unsafe {
        raw::MPI_Waitany(count, handles.as_mut_ptr(), &mut index, status)
    });
    let Ok(index) = usize::try_from(index) else { return outcome.map(|_| None) };
    requests[index].progress().end(outcome);
    Ok(Some(index))
}

/// Waits until one of the requests has ended, and removes it. Gives `None` once there are none.
///
/// ```
/// # mpi::run(|world| {
/// world.start_send(vec![world.rank()], 0, 0)?;
/// if world.rank() == 0 {
///     let mut requests = Vec::new();
///     for worker in 0..world.size() {
///         requests.push(world.start_receive(vec![0], worker, 0)?);
///     }
///     while let Some((answer, status)) = mpi::wait_next(&mut requests)? {
///         assert_eq!(Some(answer[0]), status.source());
///     }
/// }
/// # Ok(()) });
/// ```
pub fn wait_next<B: Buffers>(
    requests: &mut Vec<Request<B>>,
) -> Result<Option<(B::Returned, Status)>> {
    let mut all: Vec<_> =
        requests.iter_mut().map(|request| request as &mut dyn AnyRequest).collect();
    wait_any(&mut all)?.map(|index| requests.remove(index).wait()).transpose()
}
