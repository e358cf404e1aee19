//! Runs MPI programs as sandboxed WebAssembly ranks, inside your own process.
//!
//! ```
//! use wasmpi_runtime::{Job, Runtime};
//!
//! let runtime = Runtime::builder().build()?;
//! let program = runtime.load_bytes("empty", br#"(module (memory (export "memory") 1) (func (export "_start")))"#)?;
//! let outcome = Job::new().ranks(4, &program, ["an argument"]).run()?;
//! assert_eq!(outcome.status, 0);
//! # Ok::<(), wasmpi_runtime::Error>(())
//! ```
//!
//! A job gets no files, environment or input unless it is granted them, and its output is captured.

mod cache;
mod check;
mod clock;
mod cluster;
mod code;
mod copy;
mod error;

mod files;
mod grant;
mod insight;
mod job;
mod limits;
mod mappings;
mod memory;

mod program;
mod rank;
mod resident;
mod scheduler;
mod shared;
mod stacks;
mod streams;
mod supervisor;
mod wasi;

use wasmpi_insight as outcome;

pub use check::Search;
pub use cluster::Cluster;
pub use error::Error;
pub use grant::Grant;
pub use job::{Job, Stopper};
pub use limits::Limits;
pub use outcome::{Cause, Fault, Frame, Group, Outcome, Position, RankReport, Ranks};
pub use program::{Program, Runtime, RuntimeBuilder};
pub use streams::Input;
pub use wasmpi_insight::{
    CallStats, Code, Deadlock, Exploration, Finding, Label, Model, PairStats, RankStats, Severity,
    Stats,
};
pub use wasmpi_transport::Launcher;
