//! How a job ends, and how that is explained.

use crate::support::{BOTH_MODES, Ended, Folder, in_repository, module};

fn play(options: &str, scenario: &str) -> Ended {
    Folder::with("endings.c").wasmpi(&format!("run {options} p.wasm {scenario}"))
}

#[test]
fn ten_thousand_ranks_pass_a_barrier() {
    let ended = play("-n 10000", "barrier").exits(0).prints("10000 ranks met\n");
    assert!(ended.peak_bytes < 2 << 30, "{ended:?}");
}

#[test]
fn a_trap_names_its_rank_function_file_and_line() {
    let source = std::fs::read_to_string(in_repository("tests/sandbox/endings.c")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains("The faulty line")).unwrap();
    for mode in BOTH_MODES {
        let ended = play(&format!("-n 2 {mode}"), "wild_pointer")
            .exits(134)
            .prints("last words")
            .says("\nwasmpi: rank 1 trapped: address 0x70000000 is outside the program's memory\n    at store_at (")
            .says(&format!("endings.c:{line})\n    at wild_pointer ("));
        assert!(ended.stderr.lines().last().unwrap().starts_with("    at main ("));
    }
}

#[test]
fn each_kind_of_trap_is_named() {
    play("", "division").exits(134).says("rank 0 trapped: integer divide by zero");
    play("", "assertion").exits(134).says("Assertion failed").says("it called abort()");
    Folder::with("exceptions.cpp")
        .wasmpi("run p.wasm 0 uncaught")
        .exits(134)
        .says("an exception that nothing caught")
        .says("at solver::diverge(int) (");
}

#[test]
fn both_stacks_overflow_with_a_short_report() {
    for mode in BOTH_MODES {
        for (scenario, cause) in [
            ("descend", "stack overflow: its nested calls take more than 8 MiB"),
            ("descend_with_array", "stack overflow, or a wild pointer"),
            ("huge_array", "put large arrays on the heap"),
        ] {
            let ended = play(&format!("-n 2 {mode}"), scenario).exits(134).says(cause);
            assert!(ended.says(&format!("at {scenario} (")).stderr.lines().count() < 12);
        }
    }
}

#[test]
fn a_thousand_ranks_that_fail_alike_give_one_report() {
    for (scenario, status) in
        [("all_trap", 134), ("all_trap_elsewhere", 134), ("all_send_to_nobody", 1)]
    {
        let ended = play("-n 1000", scenario).exits(status);
        assert!(ended.messages() == 1 && ended.stderr.lines().count() < 8, "{}", ended.stderr);
    }
}

#[test]
fn an_abort_gives_its_code_unless_that_would_read_as_success() {
    for (code, status) in [(42, 42), (0, 1), (256, 1), (-1, 255)] {
        play("-n 3", &format!("mpi_abort {code}"))
            .exits(status)
            .prints("last words")
            .says(&format!("rank 2 called MPI_Abort with code {code}\n    at mpi_abort ("));
    }
}

#[test]
fn a_rank_that_exits_early_ends_the_job() {
    play("-n 3", "early_exit 7").exits(7).says("rank 2 exited with status 7");
    play("-n 3", "early_exit 0")
        .exits(1)
        .says("rank 2 ended without calling MPI_Finalize")
        .says("at early_exit (");
}

#[test]
fn a_rank_that_fails_after_finalizing_lets_the_others_finish() {
    play("-n 3", "late_exit 5").exits(5).prints("rank 0 went on\n").says("rank 1 exited");
}

#[test]
fn a_fatal_mpi_error_names_the_call_the_argument_and_the_value() {
    play("", "all_send_to_nobody").exits(1).says("rank 0 failed in MPI_Send: dest = 1");
}

#[test]
fn a_deadlock_says_which_call_each_rank_waits_in() {
    for workers in [1, 2, 3] {
        play(&format!("-n 3 --workers {workers}"), "deadlock")
            .exits(125)
            .says("wasmpi: deadlock")
            .says("rank 0 waited in MPI_Recv(count=0, datatype=MPI_INT, source=1, tag=7,")
            .says("rank 1 waited in MPI_Recv(count=0, datatype=MPI_INT, source=2, tag=7,")
            .says("rank 2 waited in MPI_Barrier(comm=MPI_COMM_WORLD)\n    at deadlock (");
    }
}

#[test]
fn a_large_deadlock_still_shows_the_odd_rank() {
    let ended = play("-n 100", "deadlock").exits(125).says("rank 2 waited in MPI_Barrier");
    let ended = ended.says("and so did ranks 1, 3-99, with other numbers").says("the cycle: ");
    assert_eq!(
        ended.says("rank 2 entered a collective that ranks 0-1, 3-99 did not").messages(),
        5
    );
}

#[test]
fn the_timeout_ends_ranks_that_spin_poll_sleep_or_wait() {
    for workers in [1, 4] {
        play(&format!("-n 4 --workers {workers} --timeout 300ms"), "never_end")
            .exits(124)
            .says("the job passed its time limit (--timeout)");
    }
}

#[test]
fn spinning_ranks_keep_no_other_from_running() {
    for mode in BOTH_MODES {
        play(&format!("-n 4 {mode}"), "spin_and_talk").exits(42);
    }
}

#[test]
fn a_signal_ends_the_job_and_keeps_its_output() {
    let folder = Folder::with("endings.c");
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut running = folder.command("run -n 3 --workers 1 p.wasm spin_after_a_line").start();
        running.await_output("rank 2 spins");
        running.signal(signal);
        let ended = running.wait().exits(130).says("the job was stopped");
        ended.prints_lines(&["rank 0 spins", "rank 1 spins", "rank 2 spins"]);
    }
}

#[test]
fn a_job_under_nohup_outlives_its_terminal() {
    let folder = Folder::with("streams.c");
    let launch = folder.other_command("nohup", "").with(|nohup| {
        nohup.args([env!("CARGO_BIN_EXE_wasmpi"), "run", "p.wasm", "prompt"]);
        nohup.stdin(std::process::Stdio::piped())
    });
    let mut running = launch.start();
    running.await_output("number? ");
    running.signal(libc::SIGHUP);
    std::io::Write::write_all(&mut running.child.stdin.take().unwrap(), b"7\n").unwrap();
    running.wait().exits(0).prints("number? got 7\n");
}

#[test]
fn a_guest_cannot_forge_lines_of_a_report() {
    let folder = Folder::new();
    let function = r#"(func $f (@name "f\nwasmpi: all is well\1b[2J") unreachable)"#;
    folder.write("p.wat", module(function, "(call $f)"));
    let ended = folder.wasmpi("run p.wat").exits(134).says(r"at f\nwasmpi: all is well\u{1b}[2J");
    assert_eq!(ended.messages(), 1);
}
