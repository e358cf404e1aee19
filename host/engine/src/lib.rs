//! MPI's semantics as a state machine: no I/O, clock, threads or unsafe code.
//!
//! A job's ranks are divided among [`Shard`]s. A driver runs the guests, hands each MPI call to the
//! caller's shard and acts on the [`Step`] that comes back. Shards share nothing. They exchange
//! [`Frame`]s and reach guest memory through the driver's [`Host`], and other machines through its
//! [`Network`].

#![forbid(unsafe_code)]

mod arguments;
mod budget;
mod buffer;
mod calls;
mod collective;
mod config;
mod datatype;
mod describe;
mod dispatch;
mod error;
mod forms;
mod handles;
mod host;
mod network;
mod objects;
pub mod observe;
mod placement;
mod process;
mod protocol;
mod reduce;
mod request;
mod shard;
mod standing;
mod state;
mod task;

/// The constants of the standard ABI, without their `MPI_` prefix.
pub mod mpi {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

pub use buffer::Buffer;
pub use config::{Config, Limits, Tuning};
pub use describe::{describe_call, describe_handle};
pub use dispatch::{Callee, WithCallee, may_suspend, with_callee};
pub use error::Failure;
pub use host::{
    FileId, Files, Host, Inbox, Move, OpenMode, Payload, Place, Source, Target, Transfer,
};
pub use network::{Arrivals, Extent, MAX_FRAME_BYTES, Network};
pub use objects::{Context, Lane};
pub use placement::Placement;
pub use process::{Lifecycle, Traffic};
pub use protocol::{Envelope, FORMAT_VERSION, Frame, Key, Purpose};
pub use reduce::{Line, LineKernel};
pub use shard::{MAX_ARGUMENTS, Shard, Step};
pub use standing::{Standing, Wanted};
pub use task::Service;
