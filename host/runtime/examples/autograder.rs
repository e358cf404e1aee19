//! Grades submissions that nobody has read.
//!
//! The assignment: pass a token around a ring, and print how many ranks it passed.
//!
//! ```sh
//! cargo run --release -p wasmpi-runtime --example autograder -- examples/ring.wat others/*.wasm
//! ```

use std::time::Duration;
use wasmpi_runtime::{Cause, Error, Job, Limits, Program, Runtime};

const RANK_COUNTS: [u32; 4] = [1, 2, 7, 64];

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.time = Some(Duration::from_secs(2));
    limits.memory_bytes = 64 << 20;
    limits.resident_bytes = 512 << 20;
    limits.output_bytes = Some(64 << 10);
    limits
}

/// What is wrong with the submission on this many ranks, if anything.
fn complaint(program: &Program, ranks: u32) -> Result<Option<String>, Error> {
    let outcome = Job::new().ranks(ranks, program, [ranks.to_string()]).limits(limits()).run()?;
    let expected = format!("the token passed {ranks} ranks\n");
    let messages: u64 = outcome.ranks.iter().map(|rank| rank.messages_received).sum();
    Ok(if outcome.cause != Cause::Finished {
        // This explains a trap, a deadlock or a limit, down to the line.
        Some(outcome.to_string())
    } else if outcome.stdout != expected.as_bytes() {
        Some(format!("printed {:?}, not {expected:?}\n", String::from_utf8_lossy(&outcome.stdout)))
    } else if messages < u64::from(ranks) {
        Some("printed the answer without passing the token\n".to_owned())
    } else {
        None
    })
}

fn grade(runtime: &Runtime, path: &str) -> Result<String, Error> {
    let program = match runtime.load(path) {
        Err(error @ Error::Load { .. }) => return Ok(format!("{path}: no points\n  {error}\n")),
        loaded => loaded?,
    };
    let (mut points, mut feedback) = (0, String::new());
    for ranks in RANK_COUNTS {
        match complaint(&program, ranks)? {
            Some(text) => feedback += &format!("  with -n {ranks}: {text}"),
            None => points += 1,
        }
    }
    Ok(format!("{path}: {points} of {} points\n{feedback}", RANK_COUNTS.len()))
}

fn main() -> Result<(), Error> {
    let runtime = Runtime::builder().build()?;
    for path in std::env::args().skip(1) {
        print!("{}", grade(&runtime, &path)?);
    }
    Ok(())
}
