//! Locks and accumulates, which an origin does by itself once it has asked a target for anything.

use crate::harness::job::Job;
use crate::harness::rank::{Rank, WORLD};
use wasmpi_engine::Config;
use wasmpi_engine::mpi::{
    INFO_NULL, INT, LOCK_EXCLUSIVE, LOCK_SHARED, MODE_NOCHECK, REPLACE, SUCCESS, SUM,
};

/// Each rank on its own shard, with the address of its one number and its window onto that.
fn exposed(ranks: u32) -> (Job, Vec<i32>, Vec<i32>) {
    let job = Job::initialized(&Config::new(ranks, ranks));
    let numbers: Vec<_> = job.ranks().map(|rank| rank.ints(&[0])).collect();
    let windows = job.together_out("MPI_Win_create", |rank| {
        vec![numbers[rank.id as usize], 4, 4, INFO_NULL, WORLD]
    });
    (job, numbers, windows)
}

#[test]
fn an_origin_that_locks_by_itself_cannot_overtake_one_that_waits() {
    let (job, _, windows) = exposed(4);
    let lock =
        |rank: Rank, kind| rank.call("MPI_Win_lock", &[kind, 0, 0, windows[rank.id as usize]]);
    let unlock = |rank: Rank| rank.call("MPI_Win_unlock", &[0, windows[rank.id as usize]]);
    let [a, b, c] = [1, 2, 3].map(|id| job.rank(id));
    for rank in [a, b, c] {
        assert_eq!(lock(rank, LOCK_SHARED), None);
        job.settle();
        assert_eq!(unlock(rank), Some(SUCCESS));
    }
    assert_eq!((lock(a, LOCK_SHARED), lock(b, LOCK_EXCLUSIVE)), (Some(SUCCESS), None));
    job.settle();
    assert_eq!((lock(c, LOCK_SHARED), unlock(a)), (None, None));
    job.settle();
    assert_eq!([a, b, c].map(Rank::code), [Some(SUCCESS), Some(SUCCESS), None]);
    unlock(b);
    job.settle();
    assert_eq!((c.code(), unlock(c)), (Some(SUCCESS), Some(SUCCESS)));
    job.assert_quiet();
}

#[test]
fn accumulates_keep_their_order_whoever_carries_them_out() {
    let (job, numbers, windows) = exposed(2);
    let (target, origin, window) = (job.rank(0), job.rank(1), windows[1]);
    let accumulate = |value, op| {
        origin.ok("MPI_Accumulate", &[origin.ints(&[value]), 1, INT, 0, 0, 1, INT, op, window]);
    };
    origin.ok("MPI_Win_lock_all", &[MODE_NOCHECK, window]);
    accumulate(5, REPLACE);
    // The target has now shown its gate, but has yet to see the first operation.
    job.allow(1, 0, 1);
    job.settle();
    accumulate(2, SUM);
    job.delay_frames(false);
    assert_eq!(origin.call("MPI_Win_flush", &[0, window]), None);
    job.settle();
    assert_eq!(target.int(numbers[0]), 7);

    accumulate(3, SUM);
    assert_eq!(target.int(numbers[0]), 10);
    origin.ok("MPI_Win_unlock_all", &[window]);
    job.assert_quiet();
}
