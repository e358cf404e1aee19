//! Jobs that run at once do not see each other.

use crate::guests::{
    CREATE_FILE, MEET, SHARE_INPUT, SLEEP, SPIN, await_file, job, limits, program, program_with,
    within,
};
use std::thread::scope;
use wasmpi_runtime::{Cause, Grant, Input, Job, Limits};

/// Does something while a job runs that has created its file.
fn beside(other: Job, act: impl FnOnce()) {
    let folder = tempfile::tempdir().unwrap();
    let other = other.grant(Grant::read_write(folder.path()));
    let stopper = other.stopper();
    let running = std::thread::spawn(|| other.run().unwrap());
    await_file(&folder);
    act();
    stopper.stop();
    assert_eq!(running.join().unwrap().cause, Cause::Stopped);
}

fn resident(mebibytes: u64) -> Limits {
    limits(|limits| limits.resident_bytes = mebibytes << 20)
}

#[test]
fn messages_and_output_stay_in_their_job() {
    let program = &program(SHARE_INPUT);
    let run_jobs = |name: String| {
        for _ in 0..25 {
            let outcome = job(4, program).input(Input::Bytes(name.clone().into())).run().unwrap();
            assert_eq!(outcome.stdout, name.repeat(4).as_bytes());
        }
    };
    scope(|scope| {
        (0..6).for_each(|index| _ = scope.spawn(move || run_jobs(format!("no{index}\n"))))
    });
}

#[test]
fn stopping_one_job_leaves_the_others_running() {
    let endless = program(&format!("{CREATE_FILE} (loop {MEET} (br 0))"));
    beside(job(3, &endless), || {
        let outcome = job(2, &program(SPIN)).limits(within(50)).run().unwrap();
        assert_eq!(outcome.cause, Cause::Timeout);
    });
}

#[test]
fn a_job_answers_for_its_own_memory_alone() {
    let modest = program(&format!("{CREATE_FILE} {SLEEP}"));
    beside(job(16, &modest).limits(resident(16)), || {
        let tables = "(table $table 0 funcref)";
        for greed in [
            "(call $touch (i32.const 8))",
            "(drop (table.grow $table (ref.func $rank) (i32.const 1000000)))",
        ] {
            let items = format!("{tables} (elem declare func $rank)");
            let greedy = program_with(&items, &format!("{greed} {SLEEP}"));
            let outcome = job(16, &greedy).limits(resident(100)).run().unwrap();
            assert!(outcome.to_string().contains("100 MiB of resident memory"), "{outcome}");
        }
    });
}

#[test]
fn a_job_cannot_use_up_the_descriptors_of_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let program = program(&format!("(loop {CREATE_FILE} (br 0))"));
    let outcome = job(2, &program).grant(Grant::read_write(folder.path())).run().unwrap();
    assert!(outcome.to_string().contains("open files"), "{outcome}");
}
