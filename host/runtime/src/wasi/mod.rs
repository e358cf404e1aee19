//! WASI preview 1. `wasmtime-wasi` serves files and folders. What meets the scheduler is ours.

mod files;
mod paths;
mod process;
mod stdio;
mod time;

pub use files::{Files, Placeholder};

use crate::rank::{Guest, Mode, memory_of};
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::types::Errno;

const MODULE: &str = "wasi_snapshot_preview1";

/// What `wasmtime-wasi` may touch in one call: all that a guest has.
pub const HOST_CALL_BYTES: usize = 4 << 30;

type Answer<T = ()> = std::result::Result<T, Errno>;

/// The caller's own memory, during its call. No other rank's transfer reaches the same bytes
/// unless the guest asks for both, and then it gets mixed bytes.
struct View<'a>(&'a mut [u8]);

impl View<'_> {
    fn bytes(&mut self, address: u32, length: u64) -> Answer<&mut [u8]> {
        self.0
            .get_mut(address as usize..)
            .and_then(|rest| rest.get_mut(..length as usize))
            .ok_or(Errno::Fault)
    }

    fn read<const BYTES: usize>(&mut self, address: u32) -> Answer<[u8; BYTES]> {
        Ok(self.bytes(address, BYTES as u64)?.try_into().expect("the length is BYTES"))
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> Answer {
        self.bytes(address, bytes.len() as u64).map(|place| place.copy_from_slice(bytes))
    }
}

/// Runs a function that works on the caller's memory, and gives its error number.
fn with_view(
    caller: &mut Caller<'_, Guest>,
    act: impl FnOnce(&mut Guest, &mut View<'_>) -> Answer,
) -> Result<i32> {
    caller.data().check_stop()?;
    let (memory, guest) = memory_of(caller)?.data_and_store_mut(caller);
    Ok(act(guest, &mut View(memory)).err().unwrap_or(Errno::Success) as i32)
}

/// Defines an `async` function in the way that suits the mode.
macro_rules! suspending {
    ($linker:ident, $mode:ident, $function:ident($($argument:ident: $type:ty),*)) => {
        match $mode {
            Mode::Threads => $linker.func_wrap(MODULE, stringify!($function), |mut caller: Caller<'_, Guest>, $($argument: $type),*| {
                crate::rank::run_now($function(&mut caller, $($argument),*))
            }),
            Mode::Fibers => $linker.func_wrap_async(MODULE, stringify!($function), |mut caller: Caller<'_, Guest>, ($($argument,)*): ($($type,)*)| {
                Box::new(async move { $function(&mut caller, $($argument),*).await })
            }),
        }?
    };
}

pub fn link(linker: &mut Linker<Guest>, mode: Mode) -> Result<()> {
    use stdio::fd_read;
    use time::{clock_time_get, poll_oneoff, sched_yield};
    wasmtime_wasi::p1::add_to_linker_sync(linker, Guest::wasi)?;
    files::link(linker)?;
    paths::link(linker)?;
    process::link(linker)?;
    stdio::link(linker)?;
    suspending!(linker, mode, fd_read(fd: u32, vectors: u32, count: u32, read: u32));
    suspending!(linker, mode, clock_time_get(clock: u32, precision: u64, time: u32));
    suspending!(
        linker,
        mode,
        poll_oneoff(subscriptions: u32, events: u32, count: u32, happened: u32)
    );
    suspending!(linker, mode, sched_yield());
    linker.func_wrap(MODULE, "clock_res_get", time::clock_res_get).map(drop)
}
