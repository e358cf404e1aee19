//! How one rank ended.

use super::{Fault, Position};
use crate::Frame;
use serde::{Deserialize, Serialize};
use wasmpi_engine::{Failure, Lifecycle};

#[derive(Clone, Serialize, Deserialize)]
pub enum Fate {
    Finished,
    Failed(Fault),
    Stopped(Position),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ending {
    pub fate: Fate,
    pub backtrace: Vec<Frame>,
    /// Whether other ranks may be left waiting for this one.
    pub ends_job: bool,
    pub seconds: f64,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Fatal(message) => Self::MpiError { message },
            Failure::Limit(message) => Self::Limit { message },
            Failure::Abort(code) => Self::Abort { code },
        }
    }
}

impl Fate {
    pub fn of_exit(code: i32, lifecycle: Lifecycle) -> Self {
        match code {
            0 if lifecycle == Lifecycle::Initialized => Self::Failed(Fault::MissingFinalize),
            0 => Self::Finished,
            code => Self::Failed(Fault::Exit { code }),
        }
    }
}

impl Ending {
    pub fn new(
        fate: Fate,
        lifecycle: Lifecycle,
        frames: impl FnOnce() -> Vec<Frame>,
        seconds: f64,
    ) -> Self {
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

/// Without the C library's start-up, and the libraries' thin wrappers around imports.
fn own_frames(mut frames: Vec<Frame>) -> Vec<Frame> {
    if let Some(main) = frames.iter().position(|frame| frame.function == "main") {
        frames.truncate(main + 1);
    }
    // Rust marks where its own start-up ends, and where its handling of a panic begins.
    let marker =
        |frames: &[Frame], name| frames.iter().position(|frame| frame.function.contains(name));
    frames.truncate(marker(&frames, "__rust_begin_short_backtrace").unwrap_or(usize::MAX));
    frames.drain(..marker(&frames, "__rust_end_short_backtrace").map_or(0, |end| end + 1));
    let is_wrapper =
        |name: &str| name.starts_with("PMPI_") || name.starts_with("__wasi_") || name == "_Exit";
    frames.retain(|frame| !is_wrapper(&frame.function));
    // That is all that is left once `main` has returned.
    frames.pop_if(|frame| frame.function == "_start");
    frames
}
