//! Messages from one rank to another.

use crate::data::{Span, zeroed};
use crate::envelope::AsTag;
use crate::error::{output, require_length};
use crate::raw::{self, MPI_Comm, MPI_Datatype, MPI_Request};
use crate::{Comm, Data, Destination, Error, Persistent, ReceiveBuffer, Request, Result};
use crate::{SendBuffer, Source, Status, Tag, TagPattern};
use std::ffi::c_void;

type StartSend = unsafe extern "C" fn(
    *const c_void,
    i32,
    MPI_Datatype,
    i32,
    i32,
    MPI_Comm,
    *mut MPI_Request,
) -> i32;
type StartReceive = unsafe extern "C" fn(
    *mut c_void,
    i32,
    MPI_Datatype,
    i32,
    i32,
    MPI_Comm,
    *mut MPI_Request,
) -> i32;

/// # Blocking messages
impl Comm {
    /// Sends a message. A long one waits for its receive.
    #[doc(alias = "MPI_Send")]
    #[inline]
    pub fn send<T: Data>(&self, data: &[T], to: impl Destination, tag: Tag) -> Result {
        let (Span { start, count, datatype }, to, tag) =
            (Span::of(data), to.as_rank()?, tag.as_tag()?);
        // SAFETY: the slice is borrowed for the whole call.
        Error::check(unsafe { raw::MPI_Send(start, count, datatype, to, tag, self.handle) })
    }

    /// Sends a message, and waits until a receive has matched it.
    #[doc(alias = "MPI_Ssend")]
    pub fn send_synchronous<T: Data>(&self, data: &[T], to: impl Destination, tag: Tag) -> Result {
        crate::scope(|scope| {
            self.start_send_synchronous(scope.lend(data), to, tag)?.wait().map(drop)
        })
    }

    /// Receives a message, which may be shorter than the buffer.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// if world.rank() == 0 {
    ///     for _ in 1..world.size() {
    ///         let mut question = [0.0_f64; 8];
    ///         let status = world.receive(&mut question, mpi::Any, 1)?;
    ///         assert_eq!(status.count::<f64>(), Some(2));
    ///         world.send(&[question[0] * question[1]], status.source(), 2)?;
    ///     }
    /// } else {
    ///     world.send(&[6.0, 7.0], 0, 1)?;
    ///     assert_eq!(world.receive_value::<f64>(0, 2)?.0, 42.0);
    /// }
    /// # Ok(()) });
    /// ```
    #[doc(alias = "MPI_Recv")]
    #[inline]
    pub fn receive<T: Data>(
        &self,
        buffer: &mut [T],
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<Status> {
        let (Span { start, count, datatype }, from, tag) =
            (Span::of_mut(buffer), from.as_rank()?, tag.as_tag()?);
        // SAFETY: the slice is borrowed for the whole call, and any bytes are valid in it.
        Status::from_call(|status| unsafe {
            raw::MPI_Recv(start, count, datatype, from, tag, self.handle, status)
        })
    }

    /// Receives a message of exactly one value.
    pub fn receive_value<T: Data>(
        &self,
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<(T, Status)> {
        let mut buffer = [zeroed()];
        let status = self.receive(&mut buffer, from, tag)?;
        require_length("the message", status.whole_count::<T>()?, u64::from(size_of::<T>() > 0))?;
        Ok((buffer[0], status))
    }

    /// Receives a message of any length.
    ///
    /// ```
    /// # mpi::run(|world| {
    /// match world.rank() {
    ///     0 => world.send("any length".as_bytes(), 1, 0)?,
    ///     1 => assert_eq!(String::from_utf8(world.receive_vec(0, 0)?.0)?, "any length"),
    ///     _ => {}
    /// }
    /// # Ok(()) });
    /// ```
    pub fn receive_vec<T: Data>(
        &self,
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<(Vec<T>, Status)> {
        self.claim(from, tag)?.receive_vec()
    }

    /// Sends and receives at once, so that a ring of such calls cannot deadlock.
    #[doc(alias = "MPI_Sendrecv")]
    pub fn send_receive<S: Data, R: Data>(
        &self,
        data: &[S],
        to: impl Destination,
        buffer: &mut [R],
        from: impl Source,
        tag: Tag,
    ) -> Result<Status> {
        let (out, into) = (Span::of(data), Span::of_mut(buffer));
        let (to, from, tag) = (to.as_rank()?, from.as_rank()?, tag.as_tag()?);
        // SAFETY: both slices are borrowed for the whole call.
        Status::from_call(|status| unsafe {
            raw::MPI_Sendrecv(
                out.start,
                out.count,
                out.datatype,
                to,
                tag,
                into.start,
                into.count,
                into.datatype,
                from,
                tag,
                self.handle,
                status,
            )
        })
    }
}

/// # Nonblocking and persistent messages
///
/// See [`Request`] and [`Persistent`].
impl Comm {
    /// Starts a [`send`](Self::send).
    #[doc(alias = "MPI_Isend")]
    #[inline]
    pub fn start_send<B: SendBuffer>(
        &self,
        data: B,
        to: impl Destination,
        tag: Tag,
    ) -> Result<Request<B>> {
        // SAFETY: the request holds the buffer.
        let handle = unsafe { self.request_send(raw::MPI_Isend, data.span(), to, tag)? };
        Ok(Request::new(handle, data))
    }

    /// Starts a [`send_synchronous`](Self::send_synchronous).
    #[doc(alias = "MPI_Issend")]
    pub fn start_send_synchronous<B: SendBuffer>(
        &self,
        data: B,
        to: impl Destination,
        tag: Tag,
    ) -> Result<Request<B>> {
        // SAFETY: the request holds the buffer.
        let handle = unsafe { self.request_send(raw::MPI_Issend, data.span(), to, tag)? };
        Ok(Request::new(handle, data))
    }

    /// Starts a [`receive`](Self::receive).
    #[doc(alias = "MPI_Irecv")]
    #[inline]
    pub fn start_receive<B: ReceiveBuffer>(
        &self,
        mut buffer: B,
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<Request<B>> {
        // SAFETY: the request holds the buffer.
        let handle = unsafe { self.request_receive(raw::MPI_Irecv, buffer.span_mut(), from, tag)? };
        Ok(Request::new(handle, buffer).receiving())
    }

    /// Prepares a send that can be started again and again.
    #[doc(alias = "MPI_Send_init")]
    pub fn prepare_send<T: Data>(
        &self,
        data: Vec<T>,
        to: impl Destination,
        tag: Tag,
    ) -> Result<Persistent<T>> {
        // SAFETY: the persistent request holds the buffer.
        Persistent::new(data, |span| unsafe {
            self.request_send(raw::MPI_Send_init, span, to, tag)
        })
    }

    /// Prepares a receive that can be started again and again.
    #[doc(alias = "MPI_Recv_init")]
    pub fn prepare_receive<T: Data>(
        &self,
        buffer: Vec<T>,
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<Persistent<T>> {
        // SAFETY: the persistent request holds the buffer.
        Persistent::new(buffer, |span| unsafe {
            self.request_receive(raw::MPI_Recv_init, span, from, tag)
        })
    }

    /// The span must stay valid and unchanged while the request is active.
    #[inline]
    unsafe fn request_send(
        &self,
        call: StartSend,
        data: Span,
        to: impl Destination,
        tag: Tag,
    ) -> Result<MPI_Request> {
        let (to, tag) = (to.as_rank()?, tag.as_tag()?);
        // SAFETY: the caller vouches for the span.
        output(|new| unsafe {
            call(data.start, data.count, data.datatype, to, tag, self.handle, new)
        })
    }

    /// The span must stay valid and unused while the request is active.
    #[inline]
    unsafe fn request_receive(
        &self,
        call: StartReceive,
        into: Span,
        from: impl Source,
        tag: impl TagPattern,
    ) -> Result<MPI_Request> {
        let (from, tag) = (from.as_rank()?, tag.as_tag()?);
        // SAFETY: the caller vouches for the span.
        output(|new| unsafe {
            call(into.start, into.count, into.datatype, from, tag, self.handle, new)
        })
    }
}
