//! What can be learnt from seeing both ends of every message. Like the engine, this has no I/O,
//! clock, threads or unsafe code, so that any driver can use it.
//!
//! - [`Outcome`] tells how a job ended, and [`Deadlock`] why it was stuck.
//! - [`Simulation`] runs a job in simulated time, and can check it meanwhile.
//! - [`Explorer`] chooses the schedules for a check.
//! - [`Tracer`] records calls and messages.

#![forbid(unsafe_code)]

mod check;
mod deadlock;
mod explore;
mod finding;
mod outcome;
mod ranks;
mod simulation;
mod trace;

pub use check::{Hit, Review};
pub use deadlock::Deadlock;
pub use explore::{Exploration, Explorer};
pub use finding::{Code, Finding, Label, Severity};
pub use outcome::{Cause, Ending, Fate, Fault, Group, Outcome, Part, Position, RankReport};
pub use ranks::Ranks;
pub use simulation::{Model, Next, Schedule, Simulation};
pub use trace::{CallStats, PairStats, RankStats, Stats, Tracer};
pub use wasmpi_instrument::Frame;

/// What a driver can tell about its ranks. They run modules that `wasmpi-instrument` has rewritten.
pub trait Guests {
    /// The same for ranks that run the same module.
    fn program_of(&self, rank: u32) -> usize;

    /// The program's own code at a site, in text that is safe to show.
    fn locate(&self, rank: u32, site: u32) -> Option<Frame>;

    /// Gives whether the bytes lie in the rank's memory.
    fn read(&self, rank: u32, address: u32, into: &mut [u8]) -> bool;

    /// The bytes lie in the rank's memory. Only a check uses the shadow.
    fn read_shadow(&self, rank: u32, address: u32, into: &mut [u8]);

    fn write_shadow(&self, rank: u32, address: u32, bytes: &[u8]);

    /// Real time since the job's start. A simulation never asks.
    fn nanoseconds(&self) -> u64;
}
