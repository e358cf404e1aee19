//! What `--report` writes.

use crate::support::Folder;
use serde_json::{Value, json};

fn report_of(folder: &Folder, words: &str, status: i32) -> Value {
    folder.wasmpi(&format!("run --report out/report.json {words}")).exits(status);
    let report: Value = serde_json::from_str(&folder.read("out/report.json")).unwrap();
    assert_eq!((&report["version"], &report["status"]), (&json!(1), &json!(status)));
    report
}

fn with_room(source: &str) -> Folder {
    let folder = Folder::with(source);
    folder.write("out/other/file", "the user's");
    folder
}

#[test]
fn it_has_time_memory_and_traffic_for_each_rank() {
    let report = report_of(&with_room("endings.c"), "-n 3 p.wasm traffic", 0);
    assert_eq!(report["cause"], json!({"kind": "finished"}));
    let column = |key: &str| -> Vec<_> {
        report["ranks"].as_array().unwrap().iter().map(|rank| rank[key].as_f64().unwrap()).collect()
    };
    assert_eq!(column("rank"), [0.0, 1.0, 2.0]);
    assert_eq!(column("status"), [0.0; 3]);
    assert_eq!(column("bytes_sent"), [1000.0, 0.0, 0.0]);
    assert_eq!(column("bytes_received"), [0.0, 1000.0, 0.0]);
    assert!(column("messages_sent")[0] >= 1.0 && column("messages_received")[1] >= 1.0);
    assert!(column("memory_bytes").iter().all(|&bytes| bytes > f64::from(8 << 20)));
    let total = report["seconds"].as_f64().unwrap();
    assert!(column("seconds").iter().all(|&seconds| 0.0 < seconds && seconds <= total));
}

#[test]
fn it_has_the_cause_of_a_failure() {
    let folder = with_room("endings.c");
    let trap = report_of(&folder, "-n 2 p.wasm wild_pointer", 134);
    let fault = &trap["faults"][0];
    assert_eq!((&fault["kind"], &fault["ranks"]), (&json!("trap"), &json!([1])));
    assert_eq!(fault["backtrace"][0]["function"], "store_at");
    assert_eq!(trap["ranks"][0]["status"], Value::Null);

    let deadlock = report_of(&folder, "-n 3 p.wasm deadlock", 125);
    assert_eq!(deadlock["cause"]["kind"], "deadlock");
    assert_eq!(deadlock["positions"][2]["call"], "MPI_Barrier(comm=MPI_COMM_WORLD)");

    let timeout = report_of(&folder, "--timeout 50ms p.wasm never_end", 124);
    assert_eq!(timeout["cause"]["kind"], "timeout");
}

#[test]
fn a_guest_cannot_replace_it() {
    let folder = with_room("files.c");
    for attempts in [
        "write=report.json",
        "unlink=report.json write=report.json",
        "unlink=report.json symlink=other/file=report.json",
        "unlink=report.json link=other/file=report.json",
    ] {
        report_of(&folder, &format!("--dir out::. p.wasm attempt {attempts}"), 0);
        assert_eq!(folder.read("out/other/file"), "the user's");
    }
}

#[test]
fn a_guest_cannot_send_it_to_another_folder() {
    let folder = with_room("files.c");
    folder.write("out/reports/file", "");
    let attempts = "rename=reports=moved symlink=other=reports";
    folder
        .wasmpi(&format!("run --dir out::. --report out/reports/file p.wasm attempt {attempts}"))
        .exits(2)
        .says("the program replaced its folder");
    assert_eq!(folder.read("out/other/file"), "the user's");
}

#[test]
fn a_mistyped_path_costs_no_run() {
    let ended = Folder::with("endings.c").wasmpi("run --report missing/r.json p.wasm barrier");
    ended.exits(2).says("cannot write missing/r.json").prints("");
}
