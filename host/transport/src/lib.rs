//! Carries bytes between the processes of a job. It knows nothing of ranks or of matching.
//!
//! A [`Wire`] packs frames into a bounded pool of cells, and a [`Carrier`] moves those. The real
//! carrier is the system's MPI library, and the engine's simulator has another.

#[cfg(unix)]
mod ancestors;
mod carrier;
#[cfg(unix)]
mod launcher;
#[cfg(unix)]
mod native;
mod wire;

#[cfg(unix)]
pub use ancestors::launcher_terminals;
pub use carrier::{Carrier, Direction, Event, Transfer};
#[cfg(unix)]
pub use launcher::Launcher;
#[cfg(unix)]
pub use native::{Native, Span};
pub use wire::{Class, Counts, Delivery, Pool, Wire};

/// Why bytes cannot be carried. Each is a whole sentence for the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);
