//! `--seed` and its simulated clock.

use crate::support::Folder;
use std::collections::HashSet;
use std::fs::File;

fn seconds(options: &str, scenario: &str) -> f64 {
    let ended =
        Folder::with("insight.c").wasmpi(&format!("run --seed 1 {options} p.wasm {scenario}"));
    ended.exits(0).stdout.trim().parse().unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 0.1, "{value} is not about {expected}");
}

#[test]
fn a_hundred_runs_with_one_seed_are_identical() {
    let folder = Folder::with("insight.c");
    folder.write("input", "a line\n");
    let run = |_| {
        let words = "run -n 5 --seed 7 --stats --report r.json --trace t.json p.wasm everything_that_varies";
        let input = File::open(folder.path("input")).unwrap();
        let ended = folder.command(words).with(|command| command.stdin(input)).run().exits(0);
        assert!(ended.stdout.contains(" a line\n"));
        [ended.stdout, ended.stderr, folder.read("r.json"), folder.read("t.json")]
    };
    assert_eq!((0..100).map(run).collect::<HashSet<_>>().len(), 1);
}

#[test]
fn different_seeds_give_every_order() {
    let folder = Folder::with("insight.c");
    let order =
        |seed| folder.wasmpi(&format!("run -n 4 --seed {seed} p.wasm any_order")).exits(0).stdout;
    assert_eq!((0..40).map(order).collect::<HashSet<_>>().len(), 6);
}

#[test]
fn messages_take_the_time_of_the_model() {
    assert_near(seconds("-n 2 --latency 1ms", "timed_transfer 8"), 1e-3);
    assert_near(seconds("-n 2 --bandwidth 1000000", "timed_transfer 10000"), 1e-2);
    assert_near(seconds("-n 2 --bandwidth 1000000", "timed_transfer 1000000"), 1.0);
    // A rendezvous is announced, asked for and sent.
    assert_near(seconds("-n 2 --latency 1ms --eager-limit 4", "timed_transfer 8"), 3e-3);
}

#[test]
fn work_scales_with_ranks_whatever_the_cores() {
    assert_near(seconds("-n 1", "timed_work") / seconds("-n 16", "timed_work"), 16.0);
}

#[test]
fn a_rank_that_spins_is_preempted_and_sleep_takes_no_real_time() {
    Folder::with("insight.c").wasmpi("run -n 3 --seed 1 p.wasm spins_on_window").exits(0);
}

#[test]
fn the_model_needs_a_seed() {
    Folder::with("insight.c")
        .wasmpi("run --latency 1ms p.wasm traced")
        .exits(2)
        .says("need --seed");
}
