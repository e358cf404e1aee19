//! A guest's mistake, and the reasons for which a call ends the job.

use crate::objects::Handler;
use std::rc::Rc;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// Boxed, so that the path without an error stays in registers.
#[derive(Clone)]
pub struct Error(pub Box<Details>);

#[derive(Clone)]
pub struct Details {
    pub cause: Cause,
    pub message: String,
    /// Where the error goes, if not to the object that the call names.
    pub handler: Option<Rc<Handler>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// An MPI error code, which goes to an error handler.
    Code(i32),
    /// No handler can turn this or the following into a return value.
    Fatal,
    Limit,
    Abort(i32),
    /// A program's handler has had the error, and left this code to return in its place.
    Replaced(i32),
}

/// Why a call ends the job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// An MPI error reached a fatal handler.
    Fatal(String),
    /// The rank passed a limit, which the text names.
    Limit(String),
    /// `MPI_Abort`, with its code.
    Abort(i32),
}

impl Error {
    #[cold]
    pub fn with_cause(cause: Cause, message: String) -> Self {
        Self(Box::new(Details { cause, message, handler: None }))
    }

    #[cold]
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self::with_cause(Cause::Code(code), message.into())
    }

    #[cold]
    pub fn limit(message: String) -> Self {
        Self::with_cause(Cause::Limit, message)
    }

    pub fn handled_by(mut self, handler: &Rc<Handler>) -> Self {
        self.0.handler = Some(handler.clone());
        self
    }

    /// As the error of a call that completed several requests.
    pub fn in_status(mut self, index: u32) -> Self {
        self.0.cause = Cause::Code(crate::mpi::ERR_IN_STATUS);
        self.0.message = format!("request {index}: {}", self.0.message);
        self
    }

    /// The MPI error code, unless the error ends the job whatever the handler.
    pub fn code(&self) -> Option<i32> {
        match self.0.cause {
            Cause::Code(code) => Some(code),
            Cause::Fatal | Cause::Limit | Cause::Abort(_) | Cause::Replaced(_) => None,
        }
    }
}

/// Returns an error of the class with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $class:ident, $($message:tt)+) => {
        if !$holds {
            return Err($crate::error::Error::new($crate::mpi::$class, format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
