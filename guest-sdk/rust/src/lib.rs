//! Safe MPI for Rust programs that run under wasmpi.
//!
//! ```
//! use mpi::Op;
//!
//! mpi::run(|world| {
//!     let (rank, size) = (world.rank(), world.size());
//!     let (right, left) = ((rank + 1) % size, (rank + size - 1) % size);
//!
//!     let mut neighbor = [0];
//!     world.send_receive(&[rank], right, &mut neighbor, left, 0)?;
//!     assert_eq!(neighbor, [left]);
//!
//!     assert_eq!(world.all_reduce_value(1, Op::SUM)?, size);
//!     Ok(())
//! });
//! ```
//!
//! | For | See |
//! |---|---|
//! | Messages, probes and collectives | [`Comm`] |
//! | Your own structs | [`Data`](trait@Data) |
//! | Nonblocking calls | [`Request`], [`scope`], [`wait_all`], [`wait_any`], [`Persistent`] |
//! | Reductions, with closures too | [`Op`] |
//! | Groups and topologies | [`Group`], [`Cartesian`], [`Topology`] |
//! | One-sided access and files | [`Window`], [`File`] |
//! | The rest of MPI | [`raw`] |

#[cfg(not(all(target_arch = "wasm32", target_os = "wasi", target_env = "p1")))]
compile_error!("a wasmpi program is WebAssembly: build it with `--target wasm32-wasip1`");

mod cartesian;
mod collective;
mod comm;
mod data;
mod envelope;
mod environment;
mod error;
mod exports;
mod file;
mod group;
mod op;
mod point_to_point;
mod probe;
#[rustfmt::skip]
pub mod raw;
mod reduction;
mod request;
mod status;
mod topology;
mod varying;
mod window;

pub use cartesian::{Cartesian, balanced_dimensions};
pub use comm::Comm;
pub use data::{Data, Datatype, Integer, Number};
pub use envelope::{Any, Destination, Rank, Source, Tag, TagPattern};
pub use environment::{abort, run, time};
pub use error::{Error, ErrorKind, Result};
pub use file::{Access, File};
pub use group::Group;
pub use op::Op;
pub use probe::Message;
pub use request::{
    AnyRequest, Buffers, Lent, LentMut, Persistent, ReceiveBuffer, Request, Requests, Scope,
    SendBuffer, scope, wait_all, wait_any, wait_next,
};
pub use status::Status;
pub use topology::Topology;
#[cfg(feature = "derive")]
pub use wasmpi_guest_derive::Data;
pub use window::{Epoch, Lock, Locked, Window};
