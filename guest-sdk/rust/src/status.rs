//! What is known about a message or a finished operation.

use crate::error::output;
use crate::{Data, Rank, Result, Tag, raw};
use std::fmt;

/// Describes a message that was received or probed.
#[derive(Clone, Copy)]
pub struct Status(pub(crate) raw::MPI_Status);

impl Status {
    /// The status that a call writes.
    #[inline]
    pub(crate) fn from_call(call: impl FnOnce(*mut raw::MPI_Status) -> i32) -> Result<Self> {
        output(call).map(Self)
    }

    /// The sender, if there was a message. It can be passed straight to a send, to reply.
    pub fn source(&self) -> Option<Rank> {
        self.0.MPI_SOURCE.try_into().ok()
    }

    /// The tag, if there was a message.
    pub fn tag(&self) -> Option<Tag> {
        self.0.MPI_TAG.try_into().ok()
    }

    /// How many `T` the message holds, if that is a whole number.
    pub fn count<T: Data>(&self) -> Option<usize> {
        // SAFETY: both pointers are valid for the call.
        let count =
            output(|count| unsafe { raw::MPI_Get_count(&self.0, T::datatype().as_raw(), count) });
        count.ok()?.try_into().ok()
    }

    /// Whether a cancel withdrew the operation. If not, it took place in full.
    pub fn was_cancelled(&self) -> bool {
        // SAFETY: both pointers are valid for the call.
        output(|flag| unsafe { raw::MPI_Test_cancelled(&self.0, flag) }).is_ok_and(|flag| flag != 0)
    }

    pub(crate) fn whole_count<T: Data>(&self) -> Result<usize> {
        self.count::<T>().ok_or_else(|| {
            let (bytes, name) = (self.count::<u8>().unwrap_or(0), std::any::type_name::<T>());
            crate::Error::new(
                raw::MPI_ERR_COUNT,
                format!("{bytes} bytes are no whole number of {name}"),
            )
        })
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Status");
        fields.field("source", &self.source()).field("tag", &self.tag()).finish_non_exhaustive()
    }
}
