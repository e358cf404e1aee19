//! A message is delivered or withdrawn, once.

use crate::harness::rank::{Outcome::*, WORLD, near_and_far, on_pair, pattern, received};
use crate::point_to_point::{EAGER, MODES, usual};
use wasmpi_engine::Config;
use wasmpi_engine::mpi::{self, ANY_SOURCE, ANY_TAG};

fn sends() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    MODES.into_iter().flat_map(|mode| [0, 30, EAGER + 1].map(|length| (mode, pattern(0, length))))
}

#[test]
fn a_cancelled_receive_leaves_the_message_to_the_next() {
    near_and_far(usual, |_, [a, b]| {
        let [first, second] = [b.irecv(2, ANY_SOURCE, 0), b.irecv(2, 0, 0)];
        b.cancel(first);
        b.cancel(first);
        a.send("MPI_Send", b"hi", 1, 0);
        assert_eq!((b.settled(first), b.settled(second)), (Cancelled, received(0, 0, b"hi")));
        assert!(b.is_untouched_from(first, 0));
    });
}

#[test]
fn a_send_that_waits_at_its_receiver_or_at_itself_is_withdrawn() {
    near_and_far(usual, |job, [a, b]| {
        a.attach_any_buffer();
        for ((mode, data), receiver) in sends().flat_map(|send| [(send.clone(), a), (send, b)]) {
            let send = a.isend(mode, &data, receiver.id as i32, 0);
            assert_eq!(receiver.probe(0, 0, WORLD), Some([0, 0, data.len() as i32]));
            a.cancel(send);
            a.cancel(send);
            assert_eq!(a.settled(send), Cancelled, "{mode}");
            job.assert_quiet();
        }
    });
}

#[test]
fn a_send_that_is_on_its_way_or_found_no_room_is_withdrawn() {
    for capacity in [0, 1, 64] {
        on_pair(&Config::new(2, 2), |job, [a, _]| {
            a.attach_any_buffer();
            for (mode, data) in sends() {
                job.set_queue_capacity(capacity);
                job.delay_frames(true);
                let send = a.isend(mode, &data, 1, 0);
                a.cancel(send);
                assert_eq!(a.call("MPI_Wait", &[send.slot, 0]), None);
                job.set_queue_capacity(1);
                job.delay_frames(false);
                job.assert_quiet();
            }
        });
    }
}

#[test]
fn a_cancel_withdraws_its_own_message_among_many_alike() {
    near_and_far(usual, |_, [a, b]| {
        let sends: Vec<_> = (0..60).map(|number| a.isend("MPI_Isend", &[number], 1, 0)).collect();
        let withdrawn = [31, 0, 59, 30, 12];
        withdrawn.iter().for_each(|&number| a.cancel(sends[usize::from(number)]));
        for (number, send) in (0..).zip(sends) {
            if withdrawn.contains(&number) {
                assert_eq!(a.settled(send), Cancelled);
            } else {
                assert_eq!(
                    (a.settled(send), b.test(b.irecv(1, 0, 0))),
                    (Sent, received(0, 0, &[number]))
                );
            }
        }
    });
}

#[test]
fn a_cancel_after_the_match_changes_nothing_and_spares_later_messages() {
    near_and_far(usual, |job, [a, b]| {
        a.attach_any_buffer();
        for (mode, data) in sends() {
            let (receive, send) = (b.irecv(data.len(), 0, 0), a.isend(mode, &data, 1, 0));
            a.send("MPI_Send", b"later", 1, 0);
            job.settle();
            a.cancel(send);
            b.cancel(receive);
            assert_eq!((a.settled(send), b.settled(receive)), (Sent, received(0, 0, &data)));
            assert_eq!(b.test(b.irecv(5, 0, 0)), received(0, 0, b"later"));
        }
    });
}

#[test]
fn a_cancel_that_races_with_a_receive_has_one_winner() {
    on_pair(&Config::new(2, 2), |job, [a, b]| {
        a.attach_any_buffer();
        // The receive comes after neither frame, after the message, or after the cancel too.
        for ((mode, data), frames) in
            sends().flat_map(|send| (0..3).map(move |n| (send.clone(), n)))
        {
            job.delay_frames(true);
            let send = a.isend(mode, &data, 1, 0);
            a.cancel(send);
            job.machine.queues[0][1].borrow_mut().allowance = frames;
            job.drive_shard(1);
            let receive = b.irecv(data.len(), 0, 0);
            job.delay_frames(false);
            job.settle();
            b.cancel(receive);
            let expected =
                if frames < 2 { (Sent, received(0, 0, &data)) } else { (Cancelled, Cancelled) };
            assert_eq!((a.test(send), b.test(receive)), expected, "{mode} after {frames} frames");
            job.assert_quiet();
        }
    });
}

#[test]
fn a_message_that_a_probe_has_matched_is_not_withdrawn() {
    near_and_far(usual, |job, [a, b]| {
        let (send, message, into) = (a.isend("MPI_Issend", b"kept", 1, 0), b.ints(&[0]), b.room(4));
        job.settle();
        b.ok("MPI_Mprobe", &[ANY_SOURCE, ANY_TAG, WORLD, message, 0]);
        a.cancel(send);
        job.settle();
        b.ok("MPI_Imrecv", &[into.buffer, 4, mpi::BYTE, message, into.slot]);
        assert_eq!((a.settled(send), b.settled(into)), (Sent, received(0, 0, b"kept")));
    });
}

#[test]
fn a_withdrawn_message_gives_its_credit_back() {
    near_and_far(
        |config| config.tuning.credit_bytes = 4096,
        |_, [a, b]| {
            for _ in 0..100 {
                let send = a.isend("MPI_Isend", &[0; 500], 1, 0);
                a.cancel(send);
                assert_eq!(a.settled(send), Cancelled);
            }
            assert_eq!(a.send("MPI_Send", &[1; 500], 1, 0), Some(mpi::SUCCESS));
            assert_eq!(b.settled(b.irecv(500, 0, 0)), received(0, 0, &[1; 500]));
        },
    );
}

#[test]
fn a_collective_cannot_be_cancelled() {
    near_and_far(usual, |_, [a, b]| {
        let [first, second] = [a.room(0), b.room(0)];
        a.ok("MPI_Ibarrier", &[WORLD, first.slot]);
        assert_eq!(a.call("MPI_Cancel", &[first.slot]), Some(mpi::ERR_REQUEST));
        b.ok("MPI_Ibarrier", &[WORLD, second.slot]);
        assert_eq!((a.settled(first), b.settled(second)), (Sent, Sent));
    });
}
