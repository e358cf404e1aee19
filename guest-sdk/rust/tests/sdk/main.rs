//! Every test runs on four ranks.

mod collectives;
mod communicators;
mod files;
mod messages;
mod reductions;
mod requests;
mod windows;

use mpi::{Comm, ErrorKind, Rank};

/// The ranks before and after this one, in a ring.
fn neighbors(comm: &Comm) -> (Rank, Rank) {
    ((comm.rank() + comm.size() - 1) % comm.size(), (comm.rank() + 1) % comm.size())
}

#[track_caller]
fn refusal<T>(result: mpi::Result<T>) -> ErrorKind {
    result.err().expect("the call should fail").kind()
}

/// More elements than a send buffers, so that the receiver reads the sender's memory.
const LONG: usize = 50_000;
