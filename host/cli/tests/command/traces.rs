//! `--trace` and `--stats`.

use crate::support::{Folder, built, in_repository, module};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

const MODES: [&str; 3] = ["--workers 4", "--workers 2", "--seed 1"];

fn events(folder: &Folder) -> Vec<Value> {
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    assert_eq!(trace["otherData"]["wasmpi_trace_version"], 1);
    let events = trace["traceEvents"].as_array().unwrap().clone();
    assert_well_formed(&events);
    events
}

/// The format wants these fields, and that the slices of one track nest.
fn assert_well_formed(events: &[Value]) {
    let nanoseconds = |event: &Value, field| (event[field].as_f64().unwrap() * 1e3).round() as i64;
    assert!(
        events.iter().all(|event| event["name"].is_string()
            && event["pid"].is_u64()
            && event["tid"].is_u64())
    );
    let slices = events.iter().filter(|event| event["ph"] != "M").map(|event| {
        assert_eq!(event["ph"], "X");
        (event["tid"].as_u64(), nanoseconds(event, "ts"), -nanoseconds(event, "dur"))
    });
    let (mut slices, mut open) = (Vec::from_iter(slices), Vec::new());
    slices.sort_unstable();
    for (track, start, shortness) in slices {
        open.retain(|&(other, end)| other == track && end > start);
        assert!(
            open.iter().all(|&(_, end)| start - shortness <= end),
            "a slice at {start} ns sticks out"
        );
        open.push((track, start - shortness));
    }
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
fn a_simulated_trace_tells_what_enters_and_leaves_the_queues() {
    let folder = Folder::new();
    folder.copy(&built(&in_repository("tests/programs/cancel_send.c")), "p.wasm");
    folder.wasmpi("run -n 2 --seed 1 --trace t.json p.wasm").exits(0);
    let events = events(&folder);
    let all = |name, field: fn(&Value) -> &Value| {
        let named =
            events.iter().filter(|event| event["name"] == name && event["cat"] != "collective");
        named.filter_map(|event| field(event).as_str()).collect::<BTreeSet<_>>()
    };
    let [arrived, cancelled, withdrawn] =
        ["arrive", "cancel", "withdraw"].map(|name| all(name, |event| &event["args"]["message"]));
    let [sent, matched] = ["send", "match"].map(|name| all(name, |event| &event["bind_id"]));
    assert!(!withdrawn.is_empty() && withdrawn.is_subset(&cancelled));
    assert_eq!((&arrived, &matched ^ &withdrawn), (&sent, sent.clone()));
}

#[test]
fn a_page_holds_the_same_trace_and_no_markup_of_the_guest_s() {
    let folder = Folder::new();
    let import = r#"(import "mpi" "MPI_Wtime" (func $now (result f64)))
        (func $f (@name "</script><!--") (drop (call $now)))"#;
    folder.write("p.wat", module(import, "(call $f)"));
    for file in ["t.json", "t.html"] {
        folder.wasmpi(&format!("run --seed 1 --trace {file} p.wat")).exits(0);
    }
    let page = folder.read("t.html");
    let json = page.rsplit_once(r#"id="trace">"#).unwrap().1.strip_suffix("</script>\n").unwrap();
    assert!(!json.contains('<') && folder.read("t.json").contains("</script><!--"));
    assert_eq!(serde_json::from_str::<Value>(json).unwrap()["traceEvents"], json!(events(&folder)));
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
