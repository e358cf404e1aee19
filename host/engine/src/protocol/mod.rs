//! How messages get from rank to rank, within a shard, between shards and between machines.

mod cancel;
mod ends;
mod far;
mod frame;
mod gate;
mod linger;
mod links;
mod matching;
mod query;
mod receive;
mod send;
mod shared_copy;

pub use ends::{Intake, Outlet};
pub use far::{FORMAT_VERSION, Far};
pub use frame::{Envelope, Frame, Inline, Kind, Purpose};
pub use gate::{Gate, GateSlot, Hand};
pub use linger::Vigil;
pub use links::Links;
pub use matching::Key;
pub use query::{Exposure, Question, Recipe, Update};
pub use receive::{Body, Mailbox, Message, too_short, truncated};
pub use send::Outgoing;

/// A message in host memory. A few numbers need no allocation.
pub type Bytes = smallvec::SmallVec<u8, 24>;
