//! `--trace` and `--stats`.

use crate::support::{Folder, in_repository};
use serde_json::{Value, json};
use std::collections::HashMap;

const MODES: [&str; 3] = ["--workers 4", "--workers 2", "--seed 1"];

fn events(folder: &Folder) -> Vec<Value> {
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    assert_eq!(trace["otherData"]["wasmpi_trace_version"], 1);
    trace["traceEvents"].as_array().unwrap().clone()
}

#[test]
fn a_trace_has_each_call_with_its_line_and_an_arrow_for_each_message() {
    let source = std::fs::read_to_string(in_repository("tests/sandbox/insight.c")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains("/* Traced */")).unwrap();
    for mode in MODES {
        let folder = Folder::with("insight.c");
        folder
            .wasmpi(&format!("run -n 4 {mode} --trace t.json p.wasm traced"))
            .exits(0)
            .says_nothing();
        let events = events(&folder);
        let named = |name| events.iter().filter(move |event| event["name"] == name);
        assert_eq!(named("thread_name").count(), 4);
        assert_eq!(
            named("MPI_Sendrecv_replace").filter(|call| call["args"]["line"] == line).count(),
            4
        );
        let sends: HashMap<_, _> = named("send").map(|send| (&send["bind_id"], send)).collect();
        for end in named("match") {
            let start = sends[&end["bind_id"]];
            assert!(
                start["ts"].as_f64() <= end["ts"].as_f64()
                    && start["args"]["bytes"] == end["args"]["bytes"]
            );
            assert_eq!(
                (&start["args"]["to"], start["cat"].as_str()),
                (&json!(end["tid"].as_u64().unwrap() - 1), end["cat"].as_str())
            );
        }
        // A tree goes up and down for the reduction, and again for MPI_Finalize.
        let arrows = |category| named("match").filter(|end| end["cat"] == category).count();
        assert_eq!((sends.len(), arrows("message"), arrows("collective")), (16, 4, 12));
    }
}

#[test]
fn the_trace_of_a_deadlock_is_whole_and_ends_in_the_waiting_calls() {
    for mode in MODES {
        let folder = Folder::with("insight.c");
        folder
            .wasmpi(&format!("run -n 3 {mode} --trace t.json p.wasm ring_of_receives"))
            .exits(125);
        assert_eq!(events(&folder).iter().filter(|event| event["name"] == "MPI_Recv").count(), 3);
    }
}

#[test]
fn a_trace_that_cannot_be_written_is_an_error() {
    let folder = Folder::with("insight.c");
    folder.wasmpi("run --trace no/t.json p.wasm traced").exits(2).says("cannot write no/t.json");
    folder.wasmpi("run --trace /dev/full p.wasm traced").exits(1).says("cannot write the trace");
}

#[test]
fn stats_count_calls_and_pairs() {
    for mode in MODES {
        let folder = Folder::with("insight.c");
        let words = format!("run -n 2 {mode} --stats --report r.json p.wasm timed_transfer 1000");
        folder
            .wasmpi(&words)
            .exits(0)
            .says("computing")
            .says("MPI_Recv at ")
            .says("who talks to whom");
        let stats = &serde_json::from_str::<Value>(&folder.read("r.json")).unwrap()["stats"];
        let calls = stats["calls"].as_array().unwrap();
        assert_eq!(calls.iter().find(|call| call["call"] == "MPI_Send").unwrap()["count"], 100);
        assert_eq!(
            stats["pairs"][0],
            json!({ "from": 0, "to": 1, "messages": 51, "bytes": 50_000 })
        );
    }
}
