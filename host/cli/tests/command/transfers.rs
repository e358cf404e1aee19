//! Nothing goes wrong in the host, whatever a rank passes to MPI or does meanwhile.

use crate::support::{BOTH_MODES, Ended, Folder};

fn in_both_modes(scenario: &str, check: impl Fn(Ended) -> Ended) {
    let folder = Folder::with("transfers.c");
    for mode in BOTH_MODES {
        check(folder.wasmpi(&format!("run -n 2 {mode} p.wasm {scenario}")));
    }
}

fn passes(scenario: &str) {
    in_both_modes(scenario, |ended| ended.exits(0).says_nothing());
}

#[test]
fn pointers_are_checked_over_the_whole_span() {
    passes("wild_pointers");
}

#[test]
fn stale_and_forged_handles_are_errors() {
    passes("wild_handles");
}

#[test]
fn callbacks_are_checked() {
    for callback in ["99999", "-5", "mistyped"] {
        in_both_modes(&format!("wild_callback {callback}"), |ended| {
            ended.exits(1).says("is not a function of the right type")
        });
    }
}

#[test]
fn a_callback_can_wait_in_mpi() {
    passes("reentrant_callback");
}

#[test]
fn memory_can_grow_during_a_transfer() {
    passes("growth");
}

#[test]
fn a_buffer_can_change_during_a_transfer() {
    passes("changing_buffer");
}

#[test]
fn a_rank_can_trap_or_exit_during_a_transfer() {
    in_both_modes("vanish trap", |ended| ended.exits(134).says("rank 0 trapped"));
    in_both_modes("vanish exit", |ended| ended.exits(3).says("rank 0 exited"));
}

#[test]
fn a_cancel_returns_while_the_receiver_computes() {
    in_both_modes("cancel_while_peer_computes", |ended| ended.exits(42));
}

#[test]
fn a_passive_target_epoch_ends_while_the_target_computes() {
    in_both_modes("lock_while_peer_computes", |ended| ended.exits(42));
}
