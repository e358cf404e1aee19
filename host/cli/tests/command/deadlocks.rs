//! What a plain run says about a deadlock, beyond where each rank waits.

use crate::support::{Ended, Folder};

/// With a thread for each rank, as fibers, and in a simulation.
fn stuck(ranks: u32, scenario: &str) -> impl Iterator<Item = Ended> {
    let folder = Folder::with("insight.c");
    ["--workers 3", "--workers 1", "--seed 1"].into_iter().map(move |mode| {
        folder.wasmpi(&format!("run -n {ranks} {mode} p.wasm {scenario}")).exits(125)
    })
}

#[test]
fn the_cycle_is_named() {
    for ended in stuck(3, "ring_of_receives") {
        ended.says(
            "the cycle: rank 0 waits for rank 1, which waits for rank 2, which waits for rank 0\n",
        );
    }
    for ended in stuck(2, "large_sends") {
        ended.says("the cycle: rank 0 waits for rank 1, which waits for rank 0\n");
    }
}

#[test]
fn a_long_cycle_makes_a_short_report() {
    for ended in stuck(1000, "ring_of_receives") {
        assert!(ended.says("around 1000 ranks").stderr.lines().count() < 10);
    }
}

#[test]
fn a_message_that_almost_matches_is_pointed_out() {
    for (ranks, scenario, words) in [
        (2, "wrong_tag", "rank 1 waits for tag 7; rank 0 sent tag 8"),
        (3, "wrong_destination", "rank 1 waits for rank 0, which sent to rank 2 instead"),
        (3, "wrong_communicator", "rank 1 waits on one communicator; rank 0 sent on another"),
    ] {
        stuck(ranks, scenario).for_each(|ended| _ = ended.says(&format!("a near miss: {words}\n")));
    }
}

#[test]
fn a_collective_names_the_ranks_that_it_lacks() {
    for ended in stuck(5, "barrier_without_last") {
        let ended = ended.says("ranks 0-3 entered a collective that rank 4 did not");
        assert!(
            !ended
                .says("rank 0 waits for rank 4, which waits for rank 0")
                .stderr
                .contains("near miss")
        );
    }
}
