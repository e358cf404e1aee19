//! Looking at a message before receiving it.

use crate::data::{Span, zeroed};
use crate::error::output;
use crate::{Comm, Data, Result, Source, Status, TagPattern, raw};

/// # Probes
impl Comm {
    /// Waits for a message, and leaves it for a receive.
    #[doc(alias = "MPI_Probe")]
    pub fn probe(&self, from: impl Source, tag: impl TagPattern) -> Result<Status> {
        let (from, tag) = (from.as_rank()?, tag.as_tag()?);
        // SAFETY: the call only writes the status.
        Status::from_call(|status| unsafe { raw::MPI_Probe(from, tag, self.handle, status) })
    }

    /// Like [`probe`](Self::probe), but gives `None` in place of waiting.
    #[doc(alias = "MPI_Iprobe")]
    pub fn try_probe(&self, from: impl Source, tag: impl TagPattern) -> Result<Option<Status>> {
        let (from, tag, mut found) = (from.as_rank()?, tag.as_tag()?, 0);
        // SAFETY: the call only writes the flag and the status.
        let status = Status::from_call(|status| unsafe {
            raw::MPI_Iprobe(from, tag, self.handle, &mut found, status)
        })?;
        Ok((found != 0).then_some(status))
    }

    /// Waits for a message, and keeps it from any other receive.
    #[doc(alias = "MPI_Mprobe")]
    pub fn claim(&self, from: impl Source, tag: impl TagPattern) -> Result<Message> {
        let (from, tag, mut status) = (from.as_rank()?, tag.as_tag()?, Default::default());
        // SAFETY: the call only writes the handle and the status.
        let handle =
            output(|new| unsafe { raw::MPI_Mprobe(from, tag, self.handle, new, &mut status) })?;
        Ok(Message { handle, status: Status(status) })
    }

    /// Like [`claim`](Self::claim), but gives `None` in place of waiting.
    #[doc(alias = "MPI_Improbe")]
    pub fn try_claim(&self, from: impl Source, tag: impl TagPattern) -> Result<Option<Message>> {
        let (from, tag) = (from.as_rank()?, tag.as_tag()?);
        let (mut found, mut status) = Default::default();
        // SAFETY: the call only writes the flag, the handle and the status.
        let handle = output(|new| unsafe {
            raw::MPI_Improbe(from, tag, self.handle, &mut found, new, &mut status)
        })?;
        Ok((found != 0).then(|| Message { handle, status: Status(status) }))
    }
}

/// A message that has been claimed and not yet received. Dropping it discards it.
#[derive(Debug)]
#[must_use]
pub struct Message {
    handle: raw::MPI_Message,
    status: Status,
}

impl Message {
    /// Its source, tag and length.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Receives it into a buffer that is long enough.
    pub fn receive<T: Data>(mut self, buffer: &mut [T]) -> Result<Status> {
        self.take(buffer)
    }

    /// Receives it into a new vector.
    pub fn receive_vec<T: Data>(self) -> Result<(Vec<T>, Status)> {
        let mut buffer = vec![zeroed(); self.status.whole_count::<T>()?];
        self.receive(&mut buffer).map(|status| (buffer, status))
    }

    fn take<T: Data>(&mut self, buffer: &mut [T]) -> Result<Status> {
        let Span { start, count, datatype } = Span::of_mut(buffer);
        // SAFETY: the slice is borrowed for the whole call, and any bytes are valid in it.
        Status::from_call(|status| unsafe {
            raw::MPI_Mrecv(start, count, datatype, &mut self.handle, status)
        })
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        if self.handle != raw::MPI_MESSAGE_NULL {
            // Truncating it to nothing lets its sender go on.
            let _ = self.take::<u8>(&mut []);
        }
    }
}
