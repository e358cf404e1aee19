//! The bodies of MPI's functions, one module per section of the ABI table.

// The signatures are MPI's.
#![allow(clippy::too_many_arguments)]

pub mod abi;
pub mod attributes;
pub mod buffered;
pub mod cartesian;
pub mod collective;
pub mod comm;
pub mod comm_create;
pub mod completion;
pub mod datatype;
pub mod environment;
pub mod errors;
pub mod express;
mod factors;
pub mod file;
pub mod file_access;
pub mod graph;
pub mod group;
pub mod info;
pub mod names;
pub mod neighbor;
pub mod one_sided;
pub mod operation;
pub mod pack;
pub mod partitioned;
pub mod point_to_point;
pub mod probe;
pub mod reduction;
pub mod request;
pub mod session;
pub mod status;
pub mod tools;
pub mod type_create;
pub mod window;
pub mod window_sync;

/// What nearly every body needs.
mod prelude {
    pub use crate::arguments::{AnyObject, Arg, Committed, Data, Hints, Out, StatusOut, Varied};
    pub use crate::buffer::{Blocks, Buffer};
    pub use crate::datatype::Datatype;
    pub use crate::dispatch::Flow;
    pub(crate) use crate::error::ensure;
    pub use crate::error::{Error, Result};
    pub use crate::forms::Operation;
    pub use crate::mpi;
    pub use crate::objects::{Comm, Group, Handler, Info};
    pub use crate::state::Rank;
    pub use crate::task::Task;
    pub use std::rc::Rc;
    pub use wasmpi_abi::Handle;
}

pub fn unsupported() -> prelude::Result {
    let why =
        "unsupported: a job cannot start or connect processes, or define data representations";
    Err(prelude::Error::new(crate::mpi::ERR_UNSUPPORTED_OPERATION, why))
}
