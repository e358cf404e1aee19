//! Turns the way that an instance stopped into what the user is told.

use super::Guest;
use crate::limits::{Limits, size};
use crate::outcome::{Ending, Fate, Fault, Frame, Position};

use wasmpi_engine::{Failure, Lifecycle};
use wasmtime::{ThrownException, Trap, WasmBacktrace};

/// wasmtime bounds the calls in a backtrace, but not the functions inlined into each.
const MAX_FRAMES: usize = 64;

/// Unwinds a guest from inside a host call.
#[derive(Debug, thiserror::Error)]
#[error("the rank was halted")]
pub enum Halt {
    Exit(i32),
    Failed(Fault),
    Stopped(Position),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(match failure {
            Failure::Limit(message) => Fault::Limit { message: with_option(message) },
            other => other.into(),
        })
    }
}

/// The engine knows nothing of the options that set its limits.
fn with_option(message: String) -> String {
    let options = [(" live ", " (--max-handles)"), ("scratch space", " (half of --max-resident)")];
    let option = options.into_iter().find(|(words, _)| message.contains(words));
    message + option.map_or("", |(_, option)| option)
}

pub(super) fn ending(
    guest: &Guest,
    result: wasmtime::Result<()>,
    lifecycle: Lifecycle,
    seconds: f64,
) -> Ending {
    let error = result.err().unwrap_or_else(|| Halt::Exit(0).into());
    let frames = || error.downcast_ref().map_or_default(|backtrace| frames_of(guest, backtrace));
    let fate = match error.downcast_ref::<Halt>() {
        Some(&Halt::Exit(code)) => Fate::of_exit(code, lifecycle),
        Some(Halt::Failed(fault)) => Fate::Failed(fault.clone()),
        Some(Halt::Stopped(position)) => Fate::Stopped(position.clone()),
        None => Fate::Failed(trap_of(&error, &frames(), guest.was_memory_refused)),
    };
    Ending::new(fate, lifecycle, frames, seconds)
}

fn frames_of(guest: &Guest, backtrace: &WasmBacktrace) -> Vec<Frame> {
    let offsets = backtrace.frames().iter().filter_map(|frame| frame.module_offset());
    offsets.flat_map(|offset| guest.image.frames(offset as u32)).take(MAX_FRAMES).collect()
}

fn trap_of(error: &wasmtime::Error, frames: &[Frame], was_memory_refused: bool) -> Fault {
    // wasmtime tells the address only in words.
    let address = |text: String| {
        u64::from_str_radix(
            text.strip_prefix("memory fault at wasm address 0x")?.split(' ').next()?,
            16,
        )
        .ok()
    };
    let address = error.chain().find_map(|cause| address(cause.to_string()));
    let (cause, passed) = (error.root_cause().to_string(), |message| Fault::Limit { message });
    let mut message = match (error.downcast_ref::<Trap>(), address) {
        (Some(Trap::StackOverflow), _) => {
            let limit = size(Limits::STACK_BYTES as u64);
            return passed(format!("stack overflow: its nested calls take more than {limit}"));
        }
        _ if cause.starts_with("GC heap out of memory") => {
            return passed(format!(
                "more than {} of live exceptions",
                size(Limits::EXCEPTION_BYTES)
            ));
        }
        _ if cause.contains("table count too high") => {
            return passed(format!("more than {} tables", Limits::TABLES));
        }
        _ if error.is::<ThrownException>() => {
            "it threw an exception that nothing caught".to_owned()
        }
        // The C stack lies first in memory, so running off it wraps around to the top.
        (_, Some(address @ 0xc000_0000..=0x1_1000_0000)) => {
            format!(
                "stack overflow, or a wild pointer: address {address:#x} is below the stack; put large arrays on the heap, or link with -Wl,-z,stack-size=BYTES"
            )
        }
        (_, Some(address)) => format!("address {address:#x} is outside the program's memory"),
        (Some(Trap::UnreachableCodeReached), _)
            if frames.iter().take(2).any(|frame| frame.function == "abort") =>
        {
            "it called abort()".to_owned()
        }
        (Some(trap), _) => trap.to_string().trim_start_matches("wasm trap: ").to_owned(),
        (None, _) => cause,
    };
    if was_memory_refused {
        message += ", after its memory was exhausted (a rank has at most 4 GiB)";
    }
    Fault::Trap { message }
}
