//! Starting and ending MPI, and questions about its surroundings.

use super::prelude::*;
use crate::collective::{Topic, barrier};
use crate::error::Cause;
use crate::process::Lifecycle;
use crate::request::{Owner, Undo};

/// A rank that reads the clock this often may be waiting for time to pass.
const CLOCK_READS_PER_YIELD: u32 = 64;

pub fn init(r: &mut Rank, _: Arg, _: Arg) -> Result {
    ensure!(r.lifecycle == Lifecycle::Uninitialized, ERR_OTHER, "MPI was already initialized");
    r.lifecycle = Lifecycle::Initialized;
    Ok(())
}

pub fn init_thread(r: &mut Rank, argc: Arg, argv: Arg, required: i32, provided: Out) -> Result {
    init(r, argc, argv)?;
    r.rare.thread_level = thread_level(required);
    query_thread(r, provided)
}

pub fn thread_level(required: i32) -> i32 {
    [mpi::THREAD_SERIALIZED, mpi::THREAD_FUNNELED]
        .into_iter()
        .find(|&level| level <= required)
        .unwrap_or(mpi::THREAD_SINGLE)
}

pub fn finalize(r: &mut Rank) -> Result<Flow> {
    ensure!(r.lifecycle != Lifecycle::Uninitialized, ERR_OTHER, "called before MPI_Init");
    ensure!(r.lifecycle != Lifecycle::Finalized, ERR_OTHER, "MPI was already finalized");
    r.later(async |task| {
        for handle in [mpi::COMM_SELF, mpi::COMM_WORLD] {
            super::attributes::delete_all(&task, handle).await?;
        }
        let everyone = task.with(|r| {
            crate::forms::start(r, barrier(r.world.clone(), Topic::Finalize), Owner::Engine)
        })?;
        task.completed(everyone).await;
        finish_freed_requests(&task).await;
        task.with(|r| r.lifecycle = Lifecycle::Finalized);
        Ok(())
    })
}

/// Once all ranks have come to `MPI_Finalize`, whatever will match has matched. So the transfers
/// under way are waited for, and the sends that nobody receives are withdrawn.
async fn finish_freed_requests(task: &Task) {
    let freed: Vec<i32> = task.with(|r| {
        let is_moving = |request: &crate::request::Request| {
            request.generalized().is_none() && !matches!(request.undo, Undo::Posted(_))
        };
        r.requests
            .iter()
            .filter(|(_, request)| request.owner == Owner::Freed && is_moving(request))
            .map(|(handle, _)| handle)
            .collect()
    });
    for handle in freed {
        let is_gone = |r: &mut Rank| {
            if r.requests.get(handle).is_some() {
                r.request(handle).waiter = r.state.current;
                r.state.cancel(r.id, handle);
            }
            r.requests.get(handle).is_none().then_some(())
        };
        task.until(is_gone).await;
    }
}

pub fn abort(_: &mut Rank, _: Arg, code: i32) -> Result {
    Err(Error::with_cause(Cause::Abort(code), String::new()))
}

pub fn initialized(r: &mut Rank, flag: Out) -> Result {
    flag.set(r, r.lifecycle != Lifecycle::Uninitialized);
    Ok(())
}

pub fn finalized(r: &mut Rank, flag: Out) -> Result {
    flag.set(r, r.lifecycle == Lifecycle::Finalized);
    Ok(())
}

pub fn query_thread(r: &mut Rank, provided: Out) -> Result {
    provided.set(r, r.rare.thread_level);
    Ok(())
}

pub fn is_thread_main(r: &mut Rank, flag: Out) -> Result {
    flag.set(r, true);
    Ok(())
}

pub fn comm_get_parent(r: &mut Rank, parent: Out) -> Result {
    parent.set(r, mpi::COMM_NULL);
    Ok(())
}

pub fn get_version(r: &mut Rank, version: Out, subversion: Out) -> Result {
    version.set(r, mpi::VERSION);
    subversion.set(r, mpi::SUBVERSION);
    Ok(())
}

pub fn get_library_version(r: &mut Rank, version: Arg, length: Out) -> Result {
    let text = concat!("wasmpi ", env!("CARGO_PKG_VERSION"));
    version.set_text(r, text.as_bytes(), mpi::MAX_LIBRARY_VERSION_STRING, length)
}

pub fn get_processor_name(r: &mut Rank, name: Arg, length: Out) -> Result {
    let text = r.state.config.processor_name.clone();
    name.set_text(r, text.as_bytes(), mpi::MAX_PROCESSOR_NAME, length)
}

/// A sandboxed rank is told of no hardware.
pub fn get_hw_resource_info(r: &mut Rank, info: Out) -> Result {
    super::info::hand_out(r, Info::default(), info)
}

pub fn wtime(r: &mut Rank) -> Result<Flow> {
    let seconds = r.state.host.seconds(r.id).to_bits() as i64;
    r.rare.clock_reads = (r.rare.clock_reads + 1) % CLOCK_READS_PER_YIELD;
    Ok(if r.rare.clock_reads == 0 { Flow::Polled(seconds) } else { Flow::Return(seconds) })
}

pub fn wtick(_: &mut Rank) -> Result<f64> {
    Ok(1e-9)
}

/// Handles are already integers.
pub fn identity(_: &mut Rank, handle: Arg) -> Result<i32> {
    Ok(handle.value as i32)
}

pub fn alloc_mem(r: &mut Rank, size: Arg, _: Hints, base: Out) -> Result<Flow> {
    let (bytes, charge) = (size.not_negative(mpi::ERR_ARG)?, r.state.budget.charge(64)?);
    r.later(async move |task| {
        let address = task.allocate(bytes).await?;
        task.with(|r| {
            r.rare.allocations.insert(address, charge);
            base.set(r, address);
        });
        Ok(())
    })
}

pub fn free_mem(r: &mut Rank, base: Arg) -> Result<Flow> {
    match r.rare.allocations.remove(&base.address()) {
        None if base.address() == 0 => Ok(Flow::DONE),
        None => {
            Err(base.invalid_pointer(mpi::ERR_BASE, "it is not live memory from MPI_Alloc_mem"))
        }
        Some(_) => r.later(async move |task| {
            task.free(base.address()).await;
            Ok(())
        }),
    }
}
