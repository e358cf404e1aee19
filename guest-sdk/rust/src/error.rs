//! What a failed call returns.

use crate::raw;
use std::fmt;

/// The result of an MPI call.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A failed call. Its text names the function, the argument and the reason.
#[derive(Clone)]
pub struct Error(Box<(i32, String)>);

macro_rules! kinds {
    ($($(#[$about:meta])* $kind:ident = $class:ident,)+) => {
        /// The classes of error that a program is likely to tell apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$about])* $kind,)+
            /// Any other class. See [`Error::code`].
            Other,
        }

        impl Error {
            /// The class of the error.
            pub fn kind(&self) -> ErrorKind {
                match self.code() {
                    $(raw::$class => ErrorKind::$kind,)+
                    _ => ErrorKind::Other,
                }
            }
        }
    };
}

kinds! {
    /// A buffer or a message has the wrong length.
    Count = MPI_ERR_COUNT,
    /// The message is longer than the buffer.
    Truncated = MPI_ERR_TRUNCATE,
    /// There is no such rank.
    Rank = MPI_ERR_RANK,
    /// There is no such root.
    Root = MPI_ERR_ROOT,
    /// The tag is out of range.
    Tag = MPI_ERR_TAG,
    /// The request does not allow this, as a collective allows no cancel.
    Request = MPI_ERR_REQUEST,
    /// The call does not allow this reduction.
    Op = MPI_ERR_OP,
    /// An argument of another kind is invalid.
    Argument = MPI_ERR_ARG,
    /// The access lies outside the window.
    OutsideWindow = MPI_ERR_RMA_RANGE,
    /// The file does not exist.
    NoSuchFile = MPI_ERR_NO_SUCH_FILE,
    /// The file exists already.
    FileExists = MPI_ERR_FILE_EXISTS,
    /// The file may not be used in this way.
    Access = MPI_ERR_ACCESS,
}

impl Error {
    #[cold]
    pub(crate) fn new(code: i32, message: String) -> Self {
        Self(Box::new((code, message)))
    }

    /// The host keeps only the latest error's details, so they are fetched at once.
    #[cold]
    fn from_host(code: i32) -> Self {
        let (mut text, mut length) = ([0_u8; raw::MPI_MAX_ERROR_STRING as usize], 0);
        // SAFETY: the text has the room that MPI asks for.
        unsafe { raw::MPI_Error_string(code, text.as_mut_ptr().cast(), &mut length) };
        Self::new(code, String::from_utf8_lossy(&text[..length as usize]).into_owned())
    }

    /// The error code, which is one of the `MPI_ERR_` constants in [`raw`].
    pub fn code(&self) -> i32 {
        self.0.0
    }

    /// Turns what a function in [`raw`] returned into a `Result`.
    #[inline]
    pub fn check(code: i32) -> Result {
        if code == raw::MPI_SUCCESS { Ok(()) } else { Err(Self::from_host(code)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// What a call writes through the pointer that it is given.
#[inline]
pub(crate) fn output<T: Default>(call: impl FnOnce(*mut T) -> i32) -> Result<T> {
    let mut value = T::default();
    Error::check(call(&raw mut value)).map(|()| value)
}

/// MPI sees only where a buffer starts. So this check is all that keeps it inside the slice.
#[inline]
pub(crate) fn require_length(what: &str, length: usize, needed: u64) -> Result {
    if length as u64 == needed {
        return Ok(());
    }
    let message = format!("{what} has {length} elements, where the call needs {needed}");
    Err(Error::new(raw::MPI_ERR_COUNT, message))
}

/// A number as MPI's `int`. Wrapping could turn it into one of MPI's wildcards.
#[inline]
pub(crate) fn narrow(what: &str, number: usize, code: i32) -> Result<i32> {
    i32::try_from(number).map_err(|_| Error::new(code, format!("{what} {number} is out of range")))
}
