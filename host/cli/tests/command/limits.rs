//! Passing a limit is a failure that names it.

use crate::support::{BOTH_MODES, Ended, Folder, module};

fn play(options: &str, scenario: &str) -> Ended {
    Folder::with("resources.c").wasmpi(&format!("run {options} p.wasm {scenario}"))
}

fn run_module(options: &str, items: &str, body: &str) -> Ended {
    let folder = Folder::new();
    folder.write("p.wat", module(items, body));
    folder.wasmpi(&format!("run {options} p.wat"))
}

#[test]
fn memory_per_rank() {
    play("-n 2 --max-memory 32M", "touch 16 0").exits(0);
    play("--max-memory 32M", "touch 32 0")
        .exits(134)
        .says("rank 0 passed a limit")
        .says("may have 32 MiB (--max-memory)")
        .says("at touch (");
    play("--max-memory 1M", "touch 0 0").exits(134).says("(--max-memory)");
    play("", "exhaust").exits(134).says("after its memory was exhausted");
}

#[test]
fn resident_memory_counts_what_all_ranks_touch() {
    play("-n 4 --max-resident 64M", "reserve 1000").exits(0);
    for scenario in ["touch 8 1000000", "descend"] {
        play("-n 32 --max-resident 64M", scenario)
            .exits(134)
            .says("more than 64 MiB of resident memory (--max-resident)");
    }
}

#[test]
fn tables() {
    let too_long = "a table of more than 1048576 elements";
    run_module("", "(table 2000000 funcref)", "").exits(134).says(too_long);
    let grow = "(loop (drop (table.grow (ref.null func) (i32.const 100000))) (br 0))";
    run_module("", "(table 0 funcref)", grow).exits(134).says(too_long);
    run_module("", &"(table 1 funcref)".repeat(9), "").exits(134).says("more than 8 tables");
}

#[test]
fn ranks() {
    run_module("-n 1000000", "", "").exits(2).says("1000000 ranks pass the limit of");
}

#[test]
fn ten_thousand_ranks_have_room_for_callbacks_and_exceptions() {
    Folder::with("transfers.c").wasmpi("run -n 10000 p.wasm reentrant_callback").exits(0);
    let ended = Folder::with("exceptions.cpp").wasmpi("run -n 10000 p.wasm 1").exits(0);
    ended.prints(&"caught 1\n".repeat(10000));
}

#[test]
fn exceptions_that_were_caught_are_freed() {
    for mode in BOTH_MODES {
        let ended =
            Folder::with("exceptions.cpp").wasmpi(&format!("run -n 2 {mode} p.wasm 100000"));
        ended.exits(0).prints(&"caught 100000\n".repeat(2));
    }
}

#[test]
fn live_exceptions() {
    let chain = "(local $last exnref) (loop
        (local.set $last (block (result exnref)
            (try_table (catch_all_ref 0) (throw $link (local.get $last))) unreachable))
        (br 0))";
    run_module("", "(tag $link (param exnref))", chain).exits(134).says("1 MiB of live exceptions");
}

#[test]
fn handles_and_queued_messages() {
    play("--max-handles 100", "handles")
        .exits(134)
        .says("more than 100 live datatype handles (--max-handles)");
    play("-n 2 --max-handles 100", "queued_messages")
        .exits(134)
        .says("MPI_Isend: more than 100 live request handles (--max-handles)");
}

#[test]
fn what_mpi_holds_for_a_rank() {
    play("", "deep_datatype").exits(134).says("datatypes nest more than 2048 deep");
    play("--max-resident 128M", "large_datatypes")
        .exits(134)
        .says("64 MiB (half of --max-resident)");
    for mode in BOTH_MODES {
        play(&format!("-n 2 {mode}"), "nested_callbacks").exits(134).says("more than 64 deep");
    }
}

#[test]
fn work_per_call() {
    play("", "long_array").exits(134).says("passed a limit: MPI_Type_create_indexed_block");
    play("", "endless_call").exits(1).says("more bytes than the program's memory");
    play("--timeout 200ms", "endless_randomness").exits(124);
    Folder::with("files.c").wasmpi("run --dir . p.wasm long_path").exits(0);
}

#[test]
fn module_size() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("p.wasm")).unwrap().set_len(1 << 40).unwrap();
    folder.wasmpi("run p.wasm").exits(2).says("the limit of 256 MiB for a module");
}

#[test]
fn open_files() {
    let folder = Folder::with("files.c");
    let play = |scenario| {
        folder
            .wasmpi(&format!("run -n 2 --read-dir . --max-open-files 20 p.wasm {scenario} p.wasm"))
    };
    play("open_and_close").exits(0);
    for scenario in ["keep_opening", "keep_opening_with_mpi"] {
        play(scenario).exits(134).says("more than 20 open files (--max-open-files)");
    }
}

#[test]
fn output() {
    for scenario in ["endless_lines", "endless_line"] {
        let ended = Folder::with("streams.c")
            .wasmpi(&format!("run -n 3 --max-output 100K p.wasm {scenario}"))
            .exits(134)
            .says("more than 100 KiB of output (--max-output)");
        assert_eq!(ended.stdout.len(), 100 << 10);
    }
}
