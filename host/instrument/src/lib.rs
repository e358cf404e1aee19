//! One rewriting pass for every driver that needs more than a module tells by itself, one that
//! speeds up a plain job, and the way from a place in a module back to its source line.
//!
//! A pass only appends to the module's index spaces, so nothing is renumbered. The module must
//! have been validated: an index that it makes up would reach what the pass adds.

#![forbid(unsafe_code)]

mod access;
mod anchors;
mod body;
mod lines;
mod module;
mod survey;
mod text;
mod tuning;

pub use lines::{Frame, Lines};
pub use module::instrument;
pub use survey::{Rewritten, null_bytes};
pub use text::{one_line, plain};
pub use tuning::tune;

/// Changes whenever this crate does, and so perhaps what a pass makes of a module.
pub const FINGERPRINT: &str = env!("SOURCE_FINGERPRINT");

/// Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Keeps [`export::SITE`] current.
    Sites,
    /// Counts instructions against [`export::FUEL`].
    Counted,
    /// Holds each access against [`export::SHADOW`].
    Watched,
}

/// What the rewritten module exports. A site is an offset in the original module, or 0 for none.
pub mod export {
    /// An `i32` global: the latest call that the program's own code has made.
    pub const SITE: &str = "wasmpi:site";
    /// An `i64` global, which each instruction lowers by one. It starts at [`crate::INITIAL_FUEL`].
    pub const FUEL: &str = "wasmpi:fuel";
    /// A table for one function of no arguments, which is called while the fuel is negative.
    pub const TICK: &str = "wasmpi:tick";
    /// A memory as long as the program's. It is a hit to write a byte whose shadow is not zero, or
    /// to read one whose shadow has [`crate::UNREADABLE`].
    pub const SHADOW: &str = "wasmpi:shadow";
    /// An `i32` global: twice the site of the latest hit, plus one if it was a write.
    pub const HIT: &str = "wasmpi:hit";
    /// Two `i32` globals: the address of that hit, and what [`SITE`] was.
    pub const HIT_ADDRESS: &str = "wasmpi:hit-address";
    pub const HIT_CALLER: &str = "wasmpi:hit-caller";
}

/// More than a module's start function can use, which runs before a driver can fill the table.
pub const INITIAL_FUEL: i64 = 1 << 62;
pub const UNREADABLE: u8 = 0x80;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Malformed(#[from] wasmparser::BinaryReaderError),
    #[error("it must have exactly one memory, of its own")]
    Memories,
}
