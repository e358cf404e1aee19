//! Tests of the `wasmpi` command, as one binary since each costs a slow link.
//! They need the toolchain that `wasmpi setup` installs.

mod coverage;
mod endings;
mod grants;
mod launching;
mod limits;
mod loading;
mod programs;
mod report;
mod streams;
mod support;
mod transfers;
mod without_sdk;
