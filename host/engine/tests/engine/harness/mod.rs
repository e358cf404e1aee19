//! A job of several ranks and shards on one thread, over the engine's public interface.

pub mod cluster;
mod files;
pub mod job;
pub mod machine;
pub mod random;
pub mod rank;
pub mod seeds;
