//! How wasmpi's worker threads talk without locks on the message path.
//!
//! The modules use only `primitives`, so that the tests can build them again on top of `loom`.

mod doorbell;
mod lines;
mod primitives;
mod ring;
mod role;

pub use doorbell::Doorbell;
pub use lines::Lines;
pub use primitives::prepare;
pub use ring::{Consumer, Producer, Watcher, ring};
pub use role::{Claim, Role};
