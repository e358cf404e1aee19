//! Turns the way that an instance stopped into what the user is told.

use super::Guest;
use crate::limits::{Limits, size};
use crate::outcome::{Fault, Frame, Position};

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
            Failure::Fatal(message) => Fault::MpiError { message },
            Failure::Limit(message) => Fault::Limit { message: with_option(message) },
            Failure::Abort(code) => Fault::Abort { code },
        })
    }
}

/// The engine knows nothing of the options that set its limits.
fn with_option(message: String) -> String {
    let options = [(" live ", " (--max-handles)"), ("scratch space", " (half of --max-resident)")];
    let option = options.into_iter().find(|(words, _)| message.contains(words));
    message + option.map_or("", |(_, option)| option)
}

pub enum Fate {
    Finished,
    Failed(Fault),
    Stopped(Position),
}

pub struct Ending {
    pub fate: Fate,
    pub backtrace: Vec<Frame>,
    /// Whether other ranks may be left waiting for this one.
    pub ends_job: bool,
    pub seconds: f64,
}

impl Ending {
    pub(super) fn new(
        guest: &Guest,
        result: wasmtime::Result<()>,
        lifecycle: Lifecycle,
        seconds: f64,
    ) -> Self {
        let error = result.err().unwrap_or_else(|| Halt::Exit(0).into());
        let frames = || {
            error
                .downcast_ref::<WasmBacktrace>()
                .map(|backtrace| frames_of(guest, backtrace))
                .unwrap_or_default()
        };
        let fate = match error.downcast_ref::<Halt>() {
            Some(Halt::Exit(0)) if lifecycle == Lifecycle::Initialized => {
                Fate::Failed(Fault::MissingFinalize)
            }
            Some(Halt::Exit(0)) => Fate::Finished,
            Some(&Halt::Exit(code)) => Fate::Failed(Fault::Exit { code }),
            Some(Halt::Failed(fault)) => Fate::Failed(fault.clone()),
            Some(Halt::Stopped(position)) => Fate::Stopped(position.clone()),
            None => Fate::Failed(trap_of(&error, &frames(), guest.was_memory_refused)),
        };
        let is_orderly = matches!(fate, Fate::Finished)
            || matches!(fate, Fate::Failed(Fault::Exit { .. }))
                && lifecycle == Lifecycle::Finalized;
        let backtrace = if is_orderly { Vec::new() } else { own_frames(frames()) };
        Self {
            ends_job: !is_orderly && !matches!(fate, Fate::Stopped(_)),
            fate,
            backtrace,
            seconds,
        }
    }
}

fn frames_of(guest: &Guest, backtrace: &WasmBacktrace) -> Vec<Frame> {
    let offsets = backtrace.frames().iter().filter_map(|frame| frame.module_offset());
    offsets.flat_map(|offset| guest.image.frames(offset as u32)).take(MAX_FRAMES).collect()
}

/// Without the C library's start-up, and the libraries' thin wrappers around imports.
fn own_frames(mut frames: Vec<Frame>) -> Vec<Frame> {
    if let Some(main) = frames.iter().position(|frame| frame.function == "main") {
        frames.truncate(main + 1);
    }
    let is_wrapper =
        |name: &str| name.starts_with("PMPI_") || name.starts_with("__wasi_") || name == "_Exit";
    frames.retain(|frame| !is_wrapper(&frame.function));
    // That is all that is left once `main` has returned.
    frames.pop_if(|frame| frame.function == "_start");
    frames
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
