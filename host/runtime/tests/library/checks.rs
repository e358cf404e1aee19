//! Checks and seeds, through the library.

use crate::guests::{CREATE_FILE, MEET, SHARE_INPUT, SPIN, WAIT, await_file, job, program};
use wasmpi_runtime::{Cause, Code, Grant, Input, Search};

#[test]
fn one_program_serves_plain_seeded_and_checked_jobs() {
    let sharing = program(SHARE_INPUT);
    let job = || job(3, &sharing).input(Input::Bytes(b"abc\n".to_vec()));
    for outcome in
        [job().run(), job().seed(1).run(), job().stats().run(), job().check(Search::default())]
    {
        let outcome = outcome.unwrap();
        assert_eq!(
            (outcome.status, &outcome.stdout[..]),
            (0, &b"abc\nabc\nabc\n"[..]),
            "{outcome}"
        );
    }
}

#[test]
fn findings_come_as_data() {
    let program = program(&format!("(if (call $rank) (then {WAIT})) {MEET}"));
    let outcome = job(2, &program).check(Search::default()).unwrap();
    let codes: Vec<_> = outcome.findings.iter().map(|finding| finding.code).collect();
    assert_eq!((outcome.status, &codes[..]), (125, &[Code::Deadlock][..]));
    assert_eq!(outcome.deadlock.unwrap().cycle, [0, 1]);
}

#[test]
fn another_thread_stops_a_check() {
    let folder = tempfile::tempdir().unwrap();
    let job =
        job(2, &program(&format!("{CREATE_FILE} {SPIN}"))).grant(Grant::read_write(folder.path()));
    let stopper = job.stopper();
    let running = std::thread::spawn(|| job.check(Search::default()).unwrap());
    await_file(&folder);
    stopper.stop();
    assert_eq!(running.join().unwrap().cause, Cause::Stopped);
}
