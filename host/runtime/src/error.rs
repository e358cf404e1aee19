//! Why a job could not begin. How one ended is an [`Outcome`](crate::Outcome).

use wasmpi_instrument::plain;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is no program that can run.
    #[error("cannot load {}: {}", plain(name), plain(reason))]
    Load { name: String, reason: String },
    /// The job asks for something that cannot be had.
    #[error("{0}")]
    Invalid(String),
    /// The job would fit once others have ended.
    #[error("the jobs that are running leave no room for {ranks} more ranks")]
    Busy { ranks: u32 },
    #[error("the system refused {what}: {reason}")]
    System { what: &'static str, reason: String },
}

impl Error {
    pub(crate) fn system(what: &'static str, reason: impl std::fmt::Display) -> Self {
        Self::System { what, reason: format!("{reason:#}") }
    }
}
