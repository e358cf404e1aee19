//! `wasmpi check`.

use crate::support::{Ended, Folder, built, in_repository, module};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs::{self, File};
use wasmpi_runtime::Code;

fn check_in(folder: &Folder, words: &str) -> (Ended, Value) {
    let ended = folder.wasmpi(&format!("check --report r.json {words}"));
    (ended, serde_json::from_str(&folder.read("r.json")).unwrap())
}

fn check(ranks: u32, scenario: &str) -> (Ended, Value) {
    check_in(&Folder::with("insight.c"), &format!("-n {ranks} p.wasm {scenario}"))
}

fn codes(report: &Value) -> Vec<&str> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["code"].as_str().unwrap())
        .collect()
}

#[test]
fn each_classic_mistake_is_found_at_its_marked_lines_and_explained() {
    let manual = fs::read_to_string(in_repository("docs/findings.md")).unwrap();
    for name in Code::ALL.iter().map(|code| code.name()) {
        let (folder, path) = (Folder::new(), in_repository(&format!("examples/mistakes/{name}.c")));
        let source = fs::read_to_string(&path).unwrap();
        let ranks = source.split("check -n ").nth(1).unwrap().split(' ').next().unwrap();
        folder.copy(&built(&path), "p.wasm");
        let (ended, report) = check_in(&folder, &format!("-n {ranks} p.wasm"));
        assert_eq!(codes(&report), [name], "{}", ended.stderr);
        ended.exits(if name == "leak" { 0 } else { 125 }).says(&format!("[{name}]: "));

        let labels = report["findings"][0]["labels"].as_array().unwrap();
        let lines = labels.iter().map(|label| {
            source.lines().nth(label["place"]["line"].as_u64().unwrap() as usize - 1).unwrap()
        });
        let found: BTreeSet<_> = lines.filter(|line| !line.contains("MPI_Finalize")).collect();
        assert_eq!(
            found,
            source.lines().filter(|line| line.ends_with("/* ! */")).collect(),
            "{name}"
        );
        assert!(manual.contains(&format!("\n## `{name}`\n")), "docs/findings.md lacks {name}");
    }
}

#[test]
fn other_forms_of_those_mistakes_are_found() {
    for (ranks, scenario, code, words) in [
        (2, "send_across_broadcast", "buffering", "rank 0 waited in MPI_Bcast"),
        (2, "different_roots", "collective-mismatch", "the root of MPI_Bcast"),
        (2, "different_operations", "collective-mismatch", "passes MPI_MAX"),
        (2, "different_counts", "collective-mismatch", "rank 0 expects 2 × MPI_INT"),
        (2, "reordered_structure", "type-mismatch", "expects 1 × MPI_INT, 1 × MPI_DOUBLE"),
        (2, "into_column", "send-buffer-changed", "the buffer of MPI_Send_init is changed"),
        (2, "cleared_by_library", "receive-buffer-used", "the buffer of MPI_Ibcast is written"),
        (3, "shared_puts", "window-conflict", "conflict in the window of rank 0"),
        (3, "late_rival", "race", "called MPI_Abort with code 3"),
    ] {
        let (ended, report) = check(ranks, scenario);
        assert_eq!(codes(&report), [code], "{}", ended.stderr);
        ended.exits(125).says(words);
    }
}

#[test]
fn what_only_looks_like_a_mistake_is_left_alone() {
    for (ranks, scenario) in [(2, "beside_columns"), (2, "tested_then_read"), (3, "exclusive_puts")]
    {
        check(ranks, scenario).0.exits(0).says("found 0 errors and 0 warnings");
    }
}

#[test]
fn every_matching_is_explored_and_none_that_mpi_forbids() {
    for (ranks, scenario, matchings) in [
        (4, "any_order", 6),
        (5, "any_order", 24),
        (4, "any_order_posted", 6),
        (4, "any_order_probed", 6),
        (5, "one_order", 1),
        (3, "order_by_synchronous_send", 1),
    ] {
        let (ended, report) = check(ranks, scenario);
        let (ended, explored) = (ended.exits(0), &report["exploration"]);
        assert_eq!(
            (&explored["matchings"], &explored["is_complete"]),
            (&json!(matchings), &json!(true)),
            "{scenario}: {explored}"
        );
        // Each is run with and without buffering, beside the four basic schedules.
        assert!(
            explored["schedules"].as_u64().unwrap() <= 2 * matchings + 6,
            "{scenario}: {}",
            ended.stderr
        );
    }
}

#[test]
fn an_exploration_that_is_cut_short_says_so() {
    let (ended, report) =
        check_in(&Folder::with("insight.c"), "--schedules 9 -n 8 p.wasm any_order");
    ended.exits(0).says("in 9 schedules").says("there may be more");
    assert_eq!(report["exploration"]["is_complete"], false);
}

#[test]
fn exploring_repeats_neither_output_nor_writes() {
    let folder = Folder::with("insight.c");
    folder.write("data/log", "old\n");
    folder.write("input", "new\n");
    let input = File::open(folder.path("input")).unwrap();
    let launch = folder.command("check -n 4 --dir data::. p.wasm appends_input");
    let ended =
        launch.with(|command| command.stdin(input)).run().exits(0).says("with all 6 matchings");
    assert_eq!((ended.stdout.lines().count(), &folder.read("data/log")[..]), (1, "old\nnew\n"));
}

#[test]
fn a_finding_s_command_shows_its_schedule() {
    let folder = Folder::with("insight.c");
    let (_, report) = check_in(&folder, "-n 3 p.wasm late_rival");
    let command = report["findings"][0]["reproduce"].as_str().unwrap();
    let again = folder.wasmpi(command.strip_prefix("wasmpi ").unwrap()).exits(125);
    again
        .says("wasmpi: rank 0 called MPI_Abort with code 3\n")
        .says(&format!("again: {command}\n"));
}

#[test]
fn only_sources_that_the_user_points_to_are_quoted() {
    let folder = Folder::new();
    let source = fs::read_to_string(in_repository("examples/mistakes/deadlock.c")).unwrap();
    folder.write("mes sources/é.c", format!("\u{feff}{}", source.replace('\n', "\r\n")));
    folder.copy(&built(&folder.path("mes sources/é.c")), "p.wasm");
    let quotes = |words: &[&str]| {
        let ended = folder.command("check -n 2").with(|command| command.args(words)).run();
        ended.exits(125).says("mes sources/é.c:13").stderr.contains("13 |     MPI_Recv(&value")
    };
    assert!(quotes(&["mes sources/é.c"]) && quotes(&["--sources", "mes sources", "p.wasm"]));
    assert!(!quotes(&["p.wasm"]));
}

#[test]
fn a_module_cannot_reach_what_the_rewriting_adds() {
    let folder = Folder::new();
    for body in [
        "(global.set 0 (i32.const 1))",
        "(i32.store 1 (i32.const 0) (i32.const 1))",
        "(drop (table.size 0))",
    ] {
        folder.write("p.wat", module("", body));
        folder.wasmpi("check p.wat").exits(2).says("not valid WebAssembly");
    }
    folder.write("p.wat", module("(memory 1)", ""));
    for command in ["run", "check"] {
        folder.wasmpi(&format!("{command} p.wat")).exits(2).says("exactly one memory");
    }
}

#[test]
fn a_program_that_fails_by_itself_keeps_its_status_and_its_lines() {
    let folder = Folder::with("endings.c");
    let plain = folder.wasmpi("run -n 2 p.wasm wild_pointer").exits(134);
    folder.wasmpi("check -n 2 p.wasm wild_pointer").exits(134).says(&plain.stderr);
    folder.wasmpi("check -n 4 --timeout 300ms p.wasm never_end").exits(124);
    folder
        .wasmpi("check -n 3 p.wasm early_exit 0")
        .exits(125)
        .says("ends without calling MPI_Finalize");
}
