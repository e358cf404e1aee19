//! How wasmpi's worker threads talk without locks on the message path.
//!
//! The modules use only `primitives`, so that the tests can build them again on top of `loom`.

mod doorbell;
mod primitives;
mod ring;
mod role;

pub use doorbell::Doorbell;
pub use primitives::prepare;
pub use ring::{Consumer, Producer, Upcoming, Watcher, prefetch_bytes, ring};
pub use role::{Claim, Role};
