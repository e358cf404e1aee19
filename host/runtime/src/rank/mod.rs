//! A rank: one wasmtime instance, from its start to its end.

mod calls;
mod crew;
mod ending;
mod limiter;
mod linking;
mod observed;
mod services;
mod suspend;

pub use crew::Crew;
pub use ending::Halt;
pub use linking::link;
pub use observed::catch_up;
pub use suspend::run_now;

use crate::code::Image;
use crate::scheduler::Station;
use crate::shared::Shared;
use std::sync::Arc;
use wasmtime::{AsContextMut, Caller, Instance, Memory};

/// How ranks wait.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Each has a thread, and waits inside a plain host call.
    Threads,
    /// Each is a fiber, and gives up its thread.
    Fibers,
}

/// The data of a rank's store.
pub struct Guest {
    pub rank: u32,
    pub shared: Arc<Shared>,
    pub arguments: Arc<[String]>,
    pub files: crate::wasi::Files,
    pub clock_reads: u32,
    mode: Mode,
    station: Arc<Station>,
    image: Image,
    probe: Option<observed::Probe>,
    /// Kept only in a rank that is observed.
    is_in_call: bool,
    shadow: Option<Memory>,
    memory: Option<Memory>,
    /// Whether the memory may have grown since its length was published.
    is_memory_stale: bool,
    lent: calls::Lent,
    was_memory_refused: bool,
    instance: Option<Instance>,
    pages: services::Pages,
    polls: u32,
}

impl Guest {
    fn new(
        rank: u32,
        shared: Arc<Shared>,
        arguments: Arc<[String]>,
        image: Image,
        mode: Mode,
    ) -> Self {
        let (files, pages) = Default::default();
        Self {
            station: shared.scheduler.station_of(rank).clone(),
            lent: calls::Lent::default(),
            rank,
            shared,
            arguments,
            files,
            clock_reads: 0,
            mode,
            image,
            probe: None,
            is_in_call: false,
            shadow: None,
            memory: None,
            is_memory_stale: true,
            was_memory_refused: false,
            instance: None,
            pages,
            polls: 0,
        }
    }
}

/// Tells the other workers where the rank's memory lies and how long it is.
#[cold]
fn publish_memory(mut store: impl AsContextMut<Data = Guest>, memory: Memory) {
    let mut store = store.as_context_mut();
    let place = |memory: Memory| (memory.data_ptr(&store), memory.data_size(&store));
    let ((base, bytes), shadow) = (place(memory), store.data().shadow.map(place));
    let guest = store.data_mut();
    (guest.memory, guest.is_memory_stale) = (Some(memory), false);
    guest.lent = calls::Lent { address: base.expose_provenance(), bytes };
    // SAFETY: the engine's settings keep a memory in place, and `Crew` keeps every store until the
    // last worker has ended.
    unsafe {
        guest.shared.memories.publish(guest.rank, base, bytes as u64);
        shadow
            .inspect(|&(base, bytes)| guest.shared.shadows.publish(guest.rank, base, bytes as u64));
    }
}

/// The rank's memory, published at its current length.
#[inline]
pub fn memory_of(caller: &mut Caller<'_, Guest>) -> wasmtime::Result<Memory> {
    match caller.data().memory {
        Some(memory) if !caller.data().is_memory_stale => Ok(memory),
        known => {
            // A module's start function calls the host before instantiation has returned.
            let memory = known.or_else(|| caller.get_export("memory")?.into_memory());
            let memory = memory.ok_or_else(|| {
                wasmtime::format_err!("a host function was the module's start function")
            })?;
            publish_memory(caller, memory);
            Ok(memory)
        }
    }
}
