//! Tests of the `wasmpi` command, as one binary since each costs a slow link.
//! They need the toolchain that `wasmpi setup` installs.

mod checks;
mod coverage;
mod deadlocks;
mod endings;
mod grants;
mod launching;
mod limits;
mod loading;
mod programs;
mod report;
mod seeds;
mod streams;
mod support;
mod traces;
mod transfers;
mod wild_checks;
mod without_sdk;
