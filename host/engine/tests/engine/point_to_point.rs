//! Sends, receives and probes.

use crate::harness::job::Job;
use crate::harness::rank::{Outcome::*, WORLD, near_and_far, pattern, received};
use wasmpi_engine::mpi::{self, ANY_SOURCE, ANY_TAG, BYTE, PROC_NULL, SUCCESS};
use wasmpi_engine::{Config, Tuning};

pub const EAGER: usize = Tuning::MAX_PAYLOAD_BYTES as usize;
pub const MODES: [&str; 4] = ["MPI_Isend", "MPI_Issend", "MPI_Irsend", "MPI_Ibsend"];
/// On both sides of what fits in a frame and of what is eager, and one whose copy is shared.
const LENGTHS: [usize; 7] = [0, 1, 22, 23, EAGER, EAGER + 1, 50 << 10];

pub fn usual(_: &mut Config) {}

#[test]
fn every_mode_and_length_arrives_whichever_side_comes_first() {
    near_and_far(usual, |job, [a, b]| {
        a.attach_any_buffer();
        for (mode, length) in MODES.iter().flat_map(|mode| LENGTHS.map(|length| (mode, length))) {
            let data = pattern(length, length);
            let early = b.irecv(length + 3, 0, 1);
            let sends = [1, 2].map(|tag| a.isend(mode, &data, 1, tag));
            job.settle();
            let late = b.irecv(length, 0, 2);
            assert_eq!(
                [early, late].map(|r| b.settled(r)),
                [1, 2].map(|tag| received(0, tag, &data))
            );
            assert_eq!(sends.map(|send| a.settled(send)), [Sent, Sent]);
        }
    });
}

#[test]
fn a_blocking_send_waits_for_its_receive_only_if_it_is_synchronous_or_long() {
    near_and_far(usual, |job, [a, b]| {
        a.attach_any_buffer();
        for (mode, length, waits) in [
            ("MPI_Send", EAGER, false),
            ("MPI_Send", EAGER + 1, true),
            ("MPI_Rsend", 5, false),
            ("MPI_Ssend", 0, true),
            ("MPI_Bsend", EAGER + 1, false),
        ] {
            let data = pattern(1, length);
            a.send(mode, &data, 1, 0);
            job.settle();
            assert_eq!(b.probe(0, 0, WORLD), Some([0, 0, length as i32]));
            job.settle();
            assert_eq!(a.code().is_none(), waits, "{mode} of {length}");
            assert_eq!(b.settled(b.irecv(length, 0, 0)), received(0, 0, &data));
            assert_eq!(a.code(), Some(SUCCESS));
        }
    });
}

#[test]
fn a_blocking_receive_or_probe_is_woken_only_by_its_message() {
    near_and_far(usual, |job, [a, b]| {
        let (into, status) = (b.room(4), b.status());
        assert_eq!(b.call("MPI_Probe", &[0, 7, WORLD, status]), None);
        a.send("MPI_Send", b"no", 1, 8);
        job.settle();
        assert_eq!(b.code(), None);
        a.send("MPI_Send", b"yes", 1, 7);
        job.settle();
        assert_eq!((b.code(), b.out("MPI_Get_count", &[status, BYTE])), (Some(SUCCESS), 3));

        assert_eq!(b.call("MPI_Recv", &[into.buffer, 4, BYTE, 0, 9, WORLD, status]), None);
        a.send("MPI_Send", b"last", 1, 9);
        job.settle();
        assert_eq!(b.outcome(into, status), received(0, 9, b"last"));
        assert_eq!(b.test(b.irecv(4, 0, ANY_TAG)), received(0, 8, b"no"));
        assert_eq!(b.test(b.irecv(4, 0, ANY_TAG)), received(0, 7, b"yes"));
    });
}

#[test]
fn a_rank_sends_to_itself_in_every_mode() {
    near_and_far(usual, |_, [a, _]| {
        a.attach_any_buffer();
        for (mode, length) in MODES.iter().flat_map(|mode| [(mode, 3), (mode, EAGER + 1)]) {
            let data = pattern(2, length);
            let send = a.isend(mode, &data, 0, 4);
            assert_eq!(a.test(a.irecv(length, 0, 4)), received(0, 4, &data));
            assert_eq!(a.test(send), Sent);
        }
    });
}

#[test]
fn a_short_message_does_not_overtake_a_long_one() {
    near_and_far(usual, |job, [a, b]| {
        let messages = [pattern(0, EAGER + 1), pattern(1, 1), pattern(2, 0), pattern(3, EAGER + 1)];
        let sends = messages.each_ref().map(|data| a.isend("MPI_Isend", data, 1, 5));
        job.settle();
        let patterns = [(ANY_SOURCE, 5), (0, ANY_TAG), (0, 5), (ANY_SOURCE, ANY_TAG)];
        for ((source, tag), data) in patterns.into_iter().zip(&messages) {
            assert_eq!(b.settled(b.irecv(EAGER + 1, source, tag)), received(0, 5, data));
        }
        assert_eq!(sends.map(|send| a.settled(send)), [Sent, Sent, Sent, Sent]);
    });
}

#[test]
fn the_oldest_receive_that_accepts_a_message_gets_it_however_deep_it_lies() {
    near_and_far(usual, |_, [a, b]| {
        let others: Vec<_> = (0..100).map(|tag| b.irecv(1, 1, tag)).collect();
        let patterns = [(0, 5), (ANY_SOURCE, ANY_TAG), (0, 5), (0, ANY_TAG), (ANY_SOURCE, 5)];
        let receives = patterns.map(|(source, tag)| b.irecv(1, source, tag));
        for (number, receive) in (0..).zip(receives) {
            assert_eq!(b.settled(receive), Pending);
            a.send("MPI_Send", &[number], 1, 5);
            assert_eq!(b.settled(receive), received(0, 5, &[number]));
        }
        for receive in others {
            b.cancel(receive);
            assert_eq!(b.test(receive), Cancelled);
        }
    });
}

#[test]
fn communicators_keep_their_messages_apart_and_count_their_own_ranks() {
    near_and_far(usual, |job, [a, b]| {
        let reversed = job.together_out("MPI_Comm_split", |rank| vec![WORLD, 0, -(rank.id as i32)]);
        let in_world = b.irecv(1, ANY_SOURCE, ANY_TAG);
        assert_eq!(a.test(a.post("MPI_Isend", a.holding(b"r"), 0, 0, reversed[0])), Sent);
        assert_eq!(b.settled(in_world), Pending);
        assert_eq!(b.test(b.post("MPI_Irecv", b.room(1), 1, 0, reversed[1])), received(1, 0, b"r"));
        a.send("MPI_Send", b"w", 1, 0);
        assert_eq!(b.settled(in_world), received(0, 0, b"w"));
    });
}

#[test]
fn a_truncated_receive_fails_alone_and_stays_in_its_buffer() {
    near_and_far(usual, |job, [a, b]| {
        for (length, room) in
            [(1, 0), (40, 39), (EAGER + 1, 5), (50 << 10, 0), (50 << 10, 49 << 10)]
        {
            let data = pattern(3, length);
            let early = b.irecv(room, 0, 0);
            let sends = [0, 0].map(|tag| a.isend("MPI_Isend", &data, 1, tag));
            job.settle();
            for receive in [early, b.irecv(room, 0, 0)] {
                assert_eq!(b.settled(receive), Failed(mpi::ERR_TRUNCATE));
                assert_eq!(b.read(receive.buffer, room), data[..room]);
                assert!(b.is_untouched_from(receive, room));
            }
            assert_eq!(sends.map(|send| a.settled(send)), [Sent, Sent]);
        }
    });
}

#[test]
fn the_null_process_takes_everything_and_gives_nothing() {
    near_and_far(usual, |_, [a, _]| {
        for mode in MODES {
            assert_eq!(a.test(a.isend(mode, b"lost", PROC_NULL, 0)), Sent);
        }
        assert_eq!(a.send("MPI_Ssend", b"lost", PROC_NULL, 0), Some(SUCCESS));
        assert_eq!(a.test(a.irecv(4, PROC_NULL, 3)), received(PROC_NULL, ANY_TAG, b""));
        assert_eq!(a.probe(PROC_NULL, 3, WORLD), Some([PROC_NULL, ANY_TAG, 0]));
        let message = a.ints(&[0]);
        a.ok("MPI_Mprobe", &[PROC_NULL, 3, WORLD, message, 0]);
        assert_eq!(a.int(message), mpi::MESSAGE_NO_PROC);
        a.ok("MPI_Mrecv", &[0, 0, BYTE, message, 0]);
        assert_eq!(a.int(message), mpi::MESSAGE_NULL);
    });
}

#[test]
fn an_empty_message_needs_no_buffer() {
    near_and_far(usual, |job, [a, b]| {
        let status = b.status();
        a.ok("MPI_Send", &[0, 0, mpi::INT, 1, 6, WORLD]);
        job.settle();
        b.ok("MPI_Recv", &[0, 0, mpi::DOUBLE, ANY_SOURCE, ANY_TAG, WORLD, status]);
        assert_eq!(b.outcome(b.room(0), status), received(0, 6, b""));
    });
}

#[test]
fn a_matched_probe_takes_its_message_out_of_the_queue() {
    near_and_far(usual, |job, [a, b]| {
        let first = a.isend("MPI_Issend", b"first", 1, 0);
        a.send("MPI_Send", b"second", 1, 0);
        job.settle();
        let (message, into) = (b.ints(&[0]), b.room(6));
        b.ok("MPI_Mprobe", &[0, 0, WORLD, message, 0]);
        assert_eq!(b.test(b.irecv(6, 0, 0)), received(0, 0, b"second"));
        b.ok("MPI_Imrecv", &[into.buffer, 6, BYTE, message, into.slot]);
        assert_eq!((b.settled(into), a.settled(first)), (received(0, 0, b"first"), Sent));
    });
}

#[test]
fn a_ring_of_long_exchanges_does_not_deadlock() {
    const LENGTH: usize = EAGER + 1;
    for shards in 1..=3 {
        let job = Job::initialized(&Config::new(3, shards));
        let (length, peers) = (LENGTH as i32, |id| [(id as i32 + 1) % 3, (id as i32 + 2) % 3]);
        let own: Vec<_> = job.ranks().map(|r| r.place(&pattern(r.id as usize, LENGTH))).collect();
        let other: Vec<_> = job.ranks().map(|rank| rank.zeros(LENGTH)).collect();
        job.together("MPI_Sendrecv", |rank| {
            let ([next, last], from, into) =
                (peers(rank.id), own[rank.id as usize], other[rank.id as usize]);
            vec![from, length, BYTE, next, 0, into, length, BYTE, last, 0, WORLD, 0]
        });
        job.together("MPI_Sendrecv_replace", |rank| {
            let [next, last] = peers(rank.id);
            vec![other[rank.id as usize], length, BYTE, next, 0, last, 0, WORLD, 0]
        });
        for (rank, buffer) in job.ranks().zip(other) {
            assert_eq!(rank.read(buffer, LENGTH), pattern((rank.id as usize + 1) % 3, LENGTH));
        }
        job.assert_quiet();
    }
}

#[test]
fn a_buffered_send_is_a_copy_that_takes_room_until_it_is_received() {
    near_and_far(usual, |job, [a, b]| {
        let (data, size) = (pattern(4, EAGER + 1), EAGER as i32 + 1 + mpi::BSEND_OVERHEAD);
        assert_eq!(a.send("MPI_Bsend", b"", 1, 0), Some(mpi::ERR_BUFFER));
        let (pool, detached) = (a.zeros(size as usize), a.ints(&[0, 0]));
        a.ok("MPI_Buffer_attach", &[pool, size]);
        let send = a.isend("MPI_Ibsend", &data, 1, 0);
        assert_eq!(a.test(send), Sent);
        a.write(send.buffer, b"changed");
        assert_eq!(a.send("MPI_Bsend", b"", 1, 0), Some(mpi::ERR_BUFFER));
        a.begin("MPI_Buffer_detach", &[detached, detached + 4]);
        job.settle();
        assert_eq!(a.code(), None);
        assert_eq!(b.settled(b.irecv(data.len(), 0, 0)), received(0, 0, &data));
        assert_eq!((a.code(), a.int(detached), a.int(detached + 4)), (Some(SUCCESS), pool, size));
    });
}
