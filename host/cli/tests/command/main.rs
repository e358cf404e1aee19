//! Tests of the `wasmpi` command, as one binary since each costs a slow link.
//! They need the toolchain that `wasmpi setup` installs.

mod coverage;
mod programs;
mod support;
