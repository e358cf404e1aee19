//! Building a job, and reading its outcome.

use crate::guests::{MEET, RUNTIME, SHARE_INPUT, WAIT, job, limits, program, program_with, text};
use std::assert_matches;
use wasmpi_runtime::{Cause, Error, Fault, Grant, Input, Job, Position, Runtime};

#[test]
fn input_is_given_and_output_is_captured() {
    let program = program(&format!("{SHARE_INPUT} (call $write (i32.const 2) (i32.const 2))"));
    let outcome = job(3, &program).input(Input::Bytes(b"\x1bc\xff\n".into())).run().unwrap();
    assert_eq!((outcome.status, &outcome.cause), (0, &Cause::Finished));
    assert_eq!(outcome.stdout, b"\x1bc\xff\n".repeat(3));
    assert_eq!(outcome.stderr, b"\x1bc".repeat(3));
    assert_eq!(outcome.to_string(), "");
}

#[test]
fn each_program_of_a_job_has_its_arguments() {
    let program = program(
        "(drop (call $args_get (i32.const 256) (global.get $buffer))) (call $write (i32.const 1) (i32.const 4))",
    );
    let job = Job::new().ranks(1, &program, ["a"]).ranks(1, &program.clone().named("q"), ["b"]);
    let output = String::from_utf8(job.tag_output().run().unwrap().stdout).unwrap();
    assert!(output.contains("[0] p\0a\0\n") && output.contains("[1] q\0b\0\n"), "{output:?}");
}

#[test]
fn a_program_starts_afresh_in_each_job() {
    let count =
        "(i32.store (global.get $buffer) (i32.add (i32.load (global.get $buffer)) (i32.const 49)))
        (call $write (i32.const 1) (i32.const 1))";
    let program = program(count);
    for (ranks, workers) in [(1, 1), (4, 1), (2, 2), (1, 1), (5, 2)] {
        let outcome = job(ranks, &program).workers(workers).run().unwrap();
        assert_eq!(outcome.stdout, b"1".repeat(ranks as usize));
    }
}

#[test]
fn a_cache_serves_another_runtime() {
    let cache = tempfile::tempdir().unwrap();
    let run = || {
        let runtime = Runtime::builder().cache(cache.path()).build().unwrap();
        let program = runtime.load_bytes("p", text("", MEET).as_bytes()).unwrap();
        assert_eq!(job(2, &program).run().unwrap().status, 0);
        let entries = cache.path().join("code").read_dir().unwrap().flatten();
        entries.map(|entry| entry.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let written = run();
    assert_eq!((written.len(), run()), (1, written));
}

#[test]
fn files_need_a_grant_and_a_refusal_leaves_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "text").unwrap();
    let program = program("(call $write (i32.const 1) (call $read (call $open (i32.const 0))))");
    let granted = job(1, &program).grant(Grant::read_only(folder.path())).run().unwrap();
    assert_eq!((&granted.stdout[..], granted.notices.len()), (&b"text"[..], 0));
    let refused = job(2, &program).run().unwrap();
    assert_eq!((refused.stdout.len(), refused.stderr.len(), refused.notices.len()), (0, 0, 1));
}

#[test]
fn a_fault_has_its_ranks_kind_and_backtrace() {
    let program = program_with(
        "(func $give_up (drop (call $abort (global.get $world) (i32.const 9))))",
        &format!("(if (i32.eq (call $rank) (i32.const 2)) (then (call $give_up))) {MEET}"),
    );
    let outcome = job(3, &program).run().unwrap();
    assert_eq!((outcome.status, &outcome.cause), (9, &Cause::Failed));
    let [fault] = &outcome.faults[..] else { panic!("{outcome}") };
    assert_eq!((&fault.ranks.0[..], &fault.what), (&[2][..], &Fault::Abort { code: 9 }));
    assert_eq!(fault.backtrace[0].function, "give_up");
}

#[test]
fn a_deadlock_has_the_position_of_each_rank() {
    let outcome = job(4, &program(WAIT)).run().unwrap();
    assert_eq!((outcome.status, &outcome.cause), (125, &Cause::Deadlock));
    let [group] = &outcome.positions[..] else { panic!("{outcome}") };
    assert_eq!(group.ranks.0, [0, 1, 2, 3]);
    assert_matches!(&group.what, Position::Waiting { call } if call.starts_with("MPI_Probe("));
}

#[test]
fn captured_output_is_bounded() {
    let program = program("(loop (call $write (i32.const 1) (i32.const 60000)) (br 0))");
    let run = |limit| job(2, &program).limits(limits(|limits| limits.output_bytes = limit)).run();
    for (limit, kept) in [(Some(1000), 1000), (None, 256 << 20)] {
        let outcome = run(limit).unwrap();
        assert_eq!((outcome.status, outcome.stdout.len()), (134, kept));
    }
}

#[test]
fn a_job_that_cannot_begin_is_an_error() {
    let program = program("");
    assert!(matches!(RUNTIME.load_bytes("p", b"\x7fELF"), Err(Error::Load { .. })));
    for job in [
        Job::new(),
        job(0, &program),
        job(u32::MAX, &program).ranks(u32::MAX, &program, ["more"]),
        job(1, &program).workers(0),
        job(1, &program).grant(Grant::read_only("no such folder")),
    ] {
        assert_matches!(job.run(), Err(Error::Invalid(_)));
    }
}
