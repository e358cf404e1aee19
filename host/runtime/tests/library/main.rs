//! Tests of the library, as one binary since each costs a slow link.

mod checks;
mod guests;
mod isolation;
mod jobs;
#[cfg(target_os = "linux")]
mod leaks;
mod stopping;
