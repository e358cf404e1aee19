//! No job can end or hang the process that runs it.

use crate::guests::{
    CREATE_FILE, MEET, SLEEP, SPIN, await_file, job, program, program_with, text, within,
};
use wasmpi_runtime::{Cause, Grant, Job, Outcome, Position, Runtime};

/// Stops the job from another thread, once a rank has created its file.
fn stopped(job: Job) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let job = job.grant(Grant::read_write(folder.path()));
    let stopper = job.stopper();
    let running = std::thread::spawn(|| job.run().unwrap());
    await_file(&folder);
    stopper.stop();
    let outcome = running.join().unwrap();
    assert_eq!((outcome.status, &outcome.cause), (130, &Cause::Stopped), "{outcome}");
    outcome
}

#[test]
fn another_thread_stops_a_job_whatever_it_does() {
    for endless in [
        SPIN,
        SLEEP,
        &format!("(loop {MEET} (br 0))"),
        "(loop (drop (call $rank)) (br 0))",
        "(loop (drop (call $random_get (i32.const 0) (i32.const 65536))) (br 0))",
        "(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 65536)) (br 0))",
        "(return_call $again)",
    ] {
        let body =
            format!("(call $write (i32.const 1) (i32.const 1)) {MEET} {CREATE_FILE} {endless}");
        let program = program_with("(func $again (return_call $again))", &body);
        for workers in [1, 2] {
            assert_eq!(stopped(job(2, &program).workers(workers)).stdout.len(), 2);
        }
    }
}

#[test]
fn a_timeout_shows_where_a_rank_computed() {
    let program = program_with(&format!("(func $solve {SPIN})"), "(call $solve)");
    let outcome = job(1, &program).limits(within(1000)).run().unwrap();
    assert_eq!((outcome.status, &outcome.cause), (124, &Cause::Timeout));
    assert_eq!(outcome.positions[0].what, Position::Computing);
    assert_eq!(outcome.positions[0].backtrace[0].function, "solve");
}

#[test]
fn a_start_function_can_be_stopped() {
    let program = program_with(&format!("(func $first {SPIN}) (start $first)"), "");
    for workers in [1, 2] {
        let outcome = job(2, &program).workers(workers).limits(within(50)).run().unwrap();
        assert_eq!(outcome.cause, Cause::Timeout);
    }
}

#[test]
fn many_spinning_ranks_all_get_to_run() {
    let last = format!("(if (i32.eq (call $rank) (i32.const 11)) (then {CREATE_FILE})) {SPIN}");
    let outcome = stopped(job(12, &program(&last)).workers(1));
    assert!(outcome.positions.iter().all(|group| group.what == Position::Computing), "{outcome}");
}

#[test]
fn a_stop_counts_before_the_job_and_not_after() {
    let early = job(2, &program(SPIN));
    early.stopper().stop();
    assert_eq!(early.run().unwrap().cause, Cause::Stopped);

    let program = program(MEET);
    let late = job(2, &program);
    let stopper = late.stopper();
    assert_eq!(late.run().unwrap().cause, Cause::Finished);
    stopper.stop();
    assert_eq!(job(2, &program).run().unwrap().cause, Cause::Finished);
}

#[test]
fn an_uninterruptible_job_stops_when_it_calls_the_host() {
    let runtime = Runtime::builder().uninterruptible().build().unwrap();
    let module = text("", &format!("{CREATE_FILE} (loop {MEET} (br 0))"));
    stopped(job(3, &runtime.load_bytes("p", module.as_bytes()).unwrap()));
}

#[test]
fn a_rank_ends_only_its_job() {
    for (ending, status) in [
        ("(call $exit (i32.const 3))", 3),
        ("(drop (call $abort (global.get $world) (i32.const 4)))", 4),
        ("(drop (call $raise (i32.const 9))) (call $exit (i32.const 5))", 5),
        ("(drop (call $barrier (i32.const -1)))", 1),
        ("unreachable", 134),
        ("(i32.store (i32.const -4) (i32.const 0))", 134),
        ("(call $recurse)", 134),
    ] {
        for workers in [1, 2] {
            let outcome = job(2, &program(ending)).workers(workers).run().unwrap();
            assert_eq!(outcome.status, status, "{ending}: {outcome}");
        }
    }
}
