//! A shard's only rank takes the frames that have come within its own call. No shard is driven here
//! until a test says so.

use crate::harness::job::Job;
use crate::harness::rank::{Outcome, Outcome::*, Rank, WORLD, on_pair, pattern, received};
use crate::point_to_point::EAGER;
use wasmpi_engine::Config;
use wasmpi_engine::mpi::{self, ANY_SOURCE, ANY_TAG, BYTE, INT, SUCCESS};

fn apart(scenario: impl Fn(&Job, [Rank; 2])) {
    on_pair(&Config::new(2, 2), scenario);
}

/// A blocking receive that must not wait.
fn receive(rank: Rank, room: usize, source: i32, tag: i32) -> Outcome {
    let (into, status) = (rank.room(room), rank.status());
    match rank.call("MPI_Recv", &[into.buffer, room as i32, BYTE, source, tag, WORLD, status]) {
        Some(SUCCESS) => rank.outcome(into, status),
        Some(code) => Failed(code),
        None => Pending,
    }
}

#[test]
fn a_receive_takes_a_message_of_any_length_that_has_come() {
    apart(|job, [a, b]| {
        for length in [0, 1, 16, 17, EAGER] {
            let data = pattern(length, length);
            a.send("MPI_Send", &data, 1, 5);
            assert_eq!(receive(b, length, ANY_SOURCE, ANY_TAG), received(0, 5, &data));
        }
        let traffic = job.shard_of(1).traffic(1);
        assert_eq!((traffic.messages_received, traffic.bytes_received), (5, 34 + EAGER as u64));
        a.send("MPI_Send", b"long", 1, 5);
        assert_eq!(receive(b, 3, 0, 5), Failed(mpi::ERR_TRUNCATE));
    });
}

#[test]
fn a_receive_passes_neither_an_older_message_nor_an_older_receive() {
    apart(|job, [a, b]| {
        a.send("MPI_Send", b"one", 1, 1);
        job.settle();
        a.send("MPI_Send", b"two", 1, 1);
        assert_eq!(
            [0; 2].map(|_| receive(b, 3, 0, 1)),
            [b"one", b"two"].map(|it| received(0, 1, it))
        );

        let older = b.irecv(5, ANY_SOURCE, 1);
        [b"three", b"four!"].iter().for_each(|data| _ = a.send("MPI_Send", *data, 1, 1));
        assert_eq!(receive(b, 5, 0, 1), received(0, 1, b"four!"));
        assert_eq!(b.test(older), received(0, 1, b"three"));

        [2, 3].iter().for_each(|&tag| _ = a.send("MPI_Send", &[tag as u8], 1, tag));
        assert_eq!(
            [3, 2].map(|tag| receive(b, 1, 0, tag)),
            [3, 2].map(|tag| received(0, tag, &[tag as u8]))
        );
    });
}

#[test]
fn messages_that_are_received_at_once_give_their_credit_back() {
    let mut config = Config::new(2, 2);
    config.tuning.credit_bytes = 4 << 10;
    on_pair(&config, |_, [a, b]| {
        for turn in 0..200 {
            assert_eq!(a.send("MPI_Send", &[turn; 100], 1, 0), Some(SUCCESS));
            assert_eq!(receive(b, 100, 0, 0), received(0, 0, &[turn; 100]));
        }
    });
}

#[test]
fn a_test_for_some_reports_all_that_have_come() {
    apart(|_, [a, b]| {
        let handles = [0, 1, 2].map(|tag| b.int(b.irecv(1, 0, tag).slot));
        let (requests, count, indices) = (b.ints(&handles), b.ints(&[0]), b.ints(&[0; 3]));
        let test = || {
            b.ok("MPI_Testsome", &[3, requests, count, indices, 0]);
            b.int(count)
        };
        assert_eq!(test(), 0);
        (0..3).for_each(|tag| _ = a.send("MPI_Send", b"x", 1, tag));
        assert_eq!(test(), 3);
    });
}

#[test]
fn a_wait_for_all_reports_a_message_that_comes_meanwhile_and_is_too_long() {
    apart(|_, [a, b]| {
        let handles = [0, 1].map(|tag| b.int(b.irecv(1, 0, tag).slot));
        a.send("MPI_Send", b"x", 1, 0);
        a.send("MPI_Send", b"xy", 1, 1);
        let statuses = b.zeros(64);
        assert_eq!(
            b.call("MPI_Waitall", &[2, b.ints(&handles), statuses]),
            Some(mpi::ERR_IN_STATUS)
        );
        assert_eq!([8, 40].map(|offset| b.int(statuses + offset)), [SUCCESS, mpi::ERR_TRUNCATE]);
    });
}

/// The last rank finds all others' frames, and each earlier one only some.
#[test]
fn a_collective_is_the_same_whoever_comes_last() {
    for (ranks, shards) in [(2, 2), (3, 2), (5, 5), (8, 8), (9, 9)] {
        for last in 0..ranks {
            let job = Job::initialized(&Config::new(ranks, shards));
            let in_turn = || (1..=ranks).map(|turn| job.rank((last + turn) % ranks));
            let (size, mut sums, mut exchanged) = (ranks as i32, Vec::new(), Vec::new());
            // Two numbers are the most that fit in the frame.
            for count in [1, 3, 100, 2] {
                for rank in in_turn() {
                    let terms: Vec<_> = (1..=count).map(|factor| factor << rank.id).collect();
                    let sum = rank.zeros(4 * terms.len());
                    rank.begin(
                        "MPI_Allreduce",
                        &[rank.ints(&terms), sum, count, INT, mpi::SUM, WORLD],
                    );
                    sums.push((rank, sum));
                }
                job.assert_quiet();
                for (rank, sum) in sums.drain(..) {
                    let found = (0..count).map(|index| rank.int(sum + 4 * index));
                    assert!(found.eq((1..=count).map(|factor| factor * ((1 << ranks) - 1))));
                }
            }
            for rank in in_turn() {
                let own: Vec<_> = (0..size).map(|peer| 100 * rank.id as i32 + peer).collect();
                let into = rank.zeros(4 * ranks as usize);
                rank.begin("MPI_Alltoall", &[rank.ints(&own), 1, INT, into, 1, INT, WORLD]);
                exchanged.push((rank, into));
            }
            job.assert_quiet();
            for (rank, into) in exchanged {
                let found = (0..size).map(|peer| rank.int(into + 4 * peer));
                assert!(found.eq((0..size).map(|peer| 100 * peer + rank.id as i32)));
            }
        }
    }
}

#[test]
fn a_broadcast_that_has_come_is_still_checked_for_its_length() {
    apart(|_, [a, b]| {
        for (sent, code) in [(3, mpi::ERR_COUNT), (4, SUCCESS), (5, mpi::ERR_TRUNCATE)] {
            a.ok("MPI_Bcast", &[a.zeros(8), sent, BYTE, 0, WORLD]);
            assert_eq!(b.call("MPI_Bcast", &[b.zeros(8), 4, BYTE, 0, WORLD]), Some(code));
        }
    });
}
