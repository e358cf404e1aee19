//! Feeds the generator of wild calls in the engine's tests.

#![no_main]

#[allow(dead_code, reason = "the scenario tests use the rest")]
#[path = "../../host/engine/tests/engine/harness/mod.rs"]
mod harness;
#[path = "../../host/engine/tests/engine/wild/mod.rs"]
mod wild;

libfuzzer_sys::fuzz_target!(|input: &[u8]| wild::run(input, &mut wild::Report::default()));
