//! Turns the way that an instance stopped into what the user is told.

use super::Guest;
use crate::limits::{Limits, size};
use crate::outcome::{Fault, Frame, Position};
use wasmpi_engine::{Failure, Lifecycle};
use wasmtime::{Trap, WasmBacktrace};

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
            Failure::Limit(message) => Fault::Limit { message },
            Failure::Abort(code) => Fault::Abort { code },
        })
    }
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
        let frames = || error.downcast_ref::<WasmBacktrace>().map(frames_of).unwrap_or_default();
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

fn frames_of(backtrace: &WasmBacktrace) -> Vec<Frame> {
    let mut frames = Vec::new();
    for frame in backtrace.frames() {
        let name = |name: Option<&str>| {
            let mut demangled = String::new();
            let _ = wasmtime_environ::demangle_function_name_or_index(
                &mut demangled,
                name.or(frame.func_name()),
                frame.func_index() as usize,
            );
            if matches!(&demangled[..], "__main_argc_argv" | "__original_main") {
                "main".to_owned()
            } else {
                demangled
            }
        };
        // A function that was inlined has a symbol, but no frame.
        let symbols = frame.symbols().iter();
        frames.extend(symbols.map(|symbol| Frame {
            function: name(symbol.name()),
            file: symbol.file().map(str::to_owned),
            line: symbol.line(),
        }));
        if frame.symbols().is_empty() {
            frames.push(Frame { function: name(None), file: None, line: None });
        }
    }
    frames
}

/// Without the C library's start-up, and the MPI library's thin wrappers.
fn own_frames(mut frames: Vec<Frame>) -> Vec<Frame> {
    if let Some(main) = frames.iter().position(|frame| frame.function == "main") {
        frames.truncate(main + 1);
    }
    frames.retain(|frame| !frame.function.starts_with("PMPI_"));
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
    let mut message = match (error.downcast_ref::<Trap>(), address) {
        (Some(Trap::StackOverflow), _) => {
            return Fault::Limit {
                message: format!(
                    "stack overflow: the calls nest deeper than {}",
                    size(Limits::STACK_BYTES as u64)
                ),
            };
        }
        // The C stack lies first in memory, so running off it wraps around to the top.
        (_, Some(address @ 0xf000_0000..=0x1_1000_0000)) => {
            format!(
                "stack overflow, or a wild pointer: address {address:#x} is just below the stack; put large arrays on the heap"
            )
        }
        (_, Some(address)) => format!("address {address:#x} is outside the program's memory"),
        (Some(Trap::UnreachableCodeReached), _)
            if frames.iter().take(2).any(|frame| frame.function == "abort") =>
        {
            "it called abort()".to_owned()
        }
        (Some(trap), _) => trap.to_string().trim_start_matches("wasm trap: ").to_owned(),
        (None, _) => error.root_cause().to_string(),
    };
    if was_memory_refused {
        message += ", after its memory was exhausted (a rank has at most 4 GiB)";
    }
    Fault::Trap { message }
}
