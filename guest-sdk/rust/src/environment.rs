//! Starting and ending MPI.

use crate::error::output;
use crate::{Comm, Rank, Result, raw, request};
use std::cell::Cell;
use std::io::Write;

/// The status of a Rust program that panics.
const PANIC_STATUS: i32 = 101;

thread_local! {
    static IS_STARTED: Cell<bool> = const { Cell::new(false) };
    /// How many calls of `run` have not returned.
    static RUNNING: Cell<usize> = const { Cell::new(0) };
}

unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> i32;
}

/// Runs `body` with the communicator of all ranks.
///
/// MPI starts with the first call, and is finalized when the program ends. So `main` can call this,
/// and so can every `#[test]`.
///
/// If `body` fails or panics, the rank says why and ends the whole job, with status 1 or 101.
///
/// ```
/// let ranks = mpi::run(|world| {
///     println!("rank {} is here", world.rank());
///     Ok(world.size())
/// });
/// assert!(ranks > 0);
/// ```
pub fn run<T>(body: impl FnOnce(&Comm) -> Result<T, Box<dyn std::error::Error>>) -> T {
    let world = world().expect("MPI has not been finalized");
    RUNNING.set(RUNNING.get() + 1);
    let outcome = body(&world).and_then(|value| Ok(request::finish_dropped().map(|()| value)?));
    RUNNING.set(RUNNING.get() - 1);
    outcome.unwrap_or_else(|error| {
        let causes = std::iter::successors(Some(&*error), |error| error.source());
        let text = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        fail(world.rank(), &format!("failed: {text}"), 1)
    })
}

fn world() -> Result<Comm> {
    let is_first = !IS_STARTED.replace(true);
    // SAFETY: the calls only write the flag. A program that started MPI itself also ends it.
    unsafe {
        if output(|flag| raw::MPI_Initialized(flag))? == 0 {
            raw::MPI_Init(std::ptr::null_mut(), std::ptr::null_mut());
            atexit(finalize);
        }
        raw::MPI_Comm_set_errhandler(raw::MPI_COMM_WORLD, raw::MPI_ERRORS_RETURN);
    }
    let world = Comm::adopt(raw::MPI_COMM_WORLD)?;
    if is_first {
        let rank = world.rank();
        std::panic::set_hook(Box::new(move |panic| fail(rank, &panic.to_string(), PANIC_STATUS)));
    }
    Ok(world)
}

/// A rank that exits from inside `run` must not wait for others, who may be waiting for it.
extern "C" fn finalize() {
    if RUNNING.get() == 0 {
        // SAFETY: the buffers of unfinished requests are leaked, so they stay valid.
        unsafe { raw::MPI_Finalize() };
    }
}

fn fail(rank: Rank, reason: &str, status: i32) -> ! {
    // Unlike `eprintln!`, this gets past the test harness, whose capture would be lost.
    let _ = std::io::stderr().write_all(format!("rank {rank} {reason}\n").as_bytes());
    abort(status)
}

/// Ends every rank, and makes `status` the exit status of the job.
pub fn abort(status: i32) -> ! {
    let _ = std::io::stdout().flush();
    // SAFETY: the call touches no memory.
    unsafe { raw::MPI_Abort(raw::MPI_COMM_WORLD, status) };
    std::process::abort()
}

/// Seconds since some moment in the past.
pub fn time() -> f64 {
    // SAFETY: the call touches no memory.
    unsafe { raw::MPI_Wtime() }
}
