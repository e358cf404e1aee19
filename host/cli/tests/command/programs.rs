//! Runs each self-checking program. One passes when it prints "ok" and exits with 0.

use crate::support::{Folder, built, in_repository, sources_in};
use std::path::Path;

/// `flood.c` sends 3 GB, which flow control must keep out of the host's memory.
const FLOOD_PEAK_BYTES: u64 = 256 << 20;

fn ranks_of(source: &Path) -> u32 {
    let text = std::fs::read_to_string(source).unwrap();
    let ranks =
        text.strip_prefix("/* ranks: ").and_then(|rest| rest.split('.').next()?.parse().ok());
    ranks.unwrap_or_else(|| panic!("{} must start with `/* ranks: N.`", source.display()))
}

fn all_pass(folder: &str, options: &str) {
    let sources = sources_in(&in_repository(folder));
    assert!(!sources.is_empty());
    let mut failures = Vec::new();
    for source in sources {
        let folder = Folder::new();
        folder.copy(&built(&source), "program.wasm");
        let words = format!("run -n {} {options} --dir . program.wasm", ranks_of(&source));
        let ended = folder.wasmpi(&words);
        let is_too_large = source.ends_with("flood.c") && ended.peak_bytes >= FLOOD_PEAK_BYTES;
        if ended.status != Some(0) || !ended.stdout.lines().any(|line| line == "ok") || is_too_large
        {
            failures.push(format!("{}: {ended:#?}", source.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn mpi_programs_pass() {
    all_pass("tests/programs", "");
}

#[test]
fn mpi_programs_pass_on_one_worker() {
    all_pass("tests/programs", "--workers 1");
}

#[test]
fn mpi_programs_pass_in_a_simulation() {
    all_pass("tests/programs", "--seed 1");
}

#[test]
fn a_check_finds_only_the_mistakes_that_programs_make_on_purpose() {
    let mut found = Vec::new();
    // Each of its gigabytes would be sent once for each schedule.
    for source in sources_in(&in_repository("tests/programs"))
        .iter()
        .filter(|path| !path.ends_with("flood.c"))
    {
        let folder = Folder::new();
        folder.copy(&built(source), "program.wasm");
        let ended = folder.wasmpi(&format!("check -n {} --dir . program.wasm", ranks_of(source)));
        assert!(ended.stdout.lines().any(|line| line == "ok"), "{}: {ended:#?}", source.display());
        let codes =
            ended.stderr.lines().filter_map(|line| line.strip_prefix("error[")?.split(']').next());
        found.extend(codes.map(|code| format!("{} {code}", source.file_name().unwrap().display())));
    }
    found.dedup();
    assert_eq!(
        found,
        [
            "collectives.c collective-mismatch",
            "datatypes.c type-mismatch",
            "one_sided.c send-buffer-changed",
            "one_sided.c buffer-overlap"
        ]
    );
}

#[test]
fn c_library_programs_pass() {
    all_pass("guest-sdk/c/tests/programs", "");
}

#[test]
fn c_library_programs_pass_in_a_simulation() {
    all_pass("guest-sdk/c/tests/programs", "--seed 1");
}

#[test]
fn c_library_programs_pass_on_one_worker() {
    all_pass("guest-sdk/c/tests/programs", "--workers 1");
}
