//! What jobs take from their process, measured in a process that does nothing else.

use crate::guests::{
    CREATE_FILE, MEET, SHARE_INPUT, SLEEP, SPIN, WAIT, await_file, job, program, within,
};
use std::fs;
use wasmpi_runtime::{Cause, Error, Grant, Limits};

/// Runs the calling test again in a process of its own. Gives whether this is that process.
fn is_alone() -> bool {
    const MARK: &str = "WASMPI_TEST_ALONE";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--exact", &test, "--nocapture"]).env(MARK, "").output().unwrap();
    let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
    print!("{text}");
    false
}

#[derive(Debug)]
struct Footprint {
    resident_bytes: usize,
    threads: usize,
    mappings: usize,
    descriptors: usize,
}

fn footprint() -> Footprint {
    // A thread that was joined is listed for a moment longer.
    std::thread::sleep(std::time::Duration::from_millis(200));
    Footprint {
        resident_bytes: memory_stats::memory_stats().unwrap().physical_mem,
        threads: fs::read_dir("/proc/self/task").unwrap().count(),
        mappings: fs::read_to_string("/proc/self/maps").unwrap().lines().count(),
        descriptors: fs::read_dir("/proc/self/fd").unwrap().count(),
    }
}

#[test]
fn two_thousand_jobs_leave_the_process_flat() {
    if !is_alone() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let ending_in = |ending: &str| {
        program(&format!("{CREATE_FILE} (call $touch (i32.const 1)) {SHARE_INPUT} {ending}"))
    };
    let passing = (ending_in(MEET), Cause::Finished);
    let failing = [
        (ending_in(&format!("(if (call $rank) (then {WAIT})) unreachable")), Cause::Failed),
        (ending_in(WAIT), Cause::Deadlock),
        (ending_in(&format!("(if (call $rank) (then {SLEEP})) {SPIN}")), Cause::Timeout),
    ];
    let run = |jobs: usize| {
        for index in 0..jobs {
            let (program, cause) = if index % 3 == 0 { &failing[index / 3 % 3] } else { &passing };
            let limits = if *cause == Cause::Timeout { within(5) } else { Limits::default() };
            let job = job(4, program).workers([2, 4][index % 2]).limits(limits);
            assert_eq!(job.grant(Grant::read_write(folder.path())).run().unwrap().cause, *cause);
        }
    };
    // Allocators and the system's cache of stacks fill up first.
    run(180);
    let before = footprint();
    run(2000);
    let after = footprint();
    println!("{before:?}\n{after:?}");
    assert_eq!((after.threads, after.descriptors), (before.threads, before.descriptors));
    assert!(after.mappings <= before.mappings + 32);
    assert!(after.resident_bytes <= before.resident_bytes + (4 << 20));
}

#[test]
fn jobs_together_hold_no_more_ranks_than_the_process_can() {
    if !is_alone() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let first = job(100, &program(&format!("{MEET} {CREATE_FILE} {SLEEP}")));
    let first = first.grant(Grant::read_write(folder.path()));
    let stopper = first.stopper();
    let running = std::thread::spawn(|| first.run().unwrap());
    await_file(&folder);
    let largest = || job(Limits::ranks(), &program(MEET)).run();
    assert!(matches!(largest(), Err(Error::Busy { .. })));
    stopper.stop();
    running.join().unwrap();
    assert_eq!(largest().unwrap().cause, Cause::Finished);
}
