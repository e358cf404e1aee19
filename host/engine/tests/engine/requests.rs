//! Waiting and testing, and freed, persistent and generalized requests.

use crate::harness::rank::{Outcome::*, Rank, Request, WORLD, near_and_far, pattern, received};
use crate::point_to_point::{EAGER, usual};
use wasmpi_engine::mpi::{self, REQUEST_NULL, SUCCESS, UNDEFINED};

const QUERY: i32 = 11;
const FREE: i32 = 12;
const CANCEL: i32 = 13;
const STATE: i32 = 77;

/// An array of a null request and of one-byte receives for the tags 1 and 2.
fn three_requests(rank: Rank) -> i32 {
    let [first, second] = [1, 2].map(|tag| rank.int(rank.irecv(1, 0, tag).slot));
    rank.ints(&[REQUEST_NULL, first, second])
}

#[test]
fn waiting_for_all_takes_all_and_testing_for_all_takes_none_before() {
    near_and_far(usual, |job, [a, b]| {
        let (requests, flag, statuses) = (three_requests(b), b.ints(&[9]), b.zeros(96));
        a.send("MPI_Send", b"2", 1, 2);
        job.settle();
        let before = b.read(requests, 12);
        b.ok("MPI_Testall", &[3, requests, flag, statuses]);
        assert_eq!((b.int(flag), b.read(requests, 12)), (0, before));
        assert_eq!(b.call("MPI_Waitall", &[3, requests, statuses]), None);
        a.send("MPI_Send", b"1", 1, 1);
        job.settle();
        assert_eq!([0, 1, 2].map(|index| b.int(statuses + 32 * index + 4)), [mpi::ANY_TAG, 1, 2]);
        assert_eq!([0, 1, 2].map(|index| b.int(requests + 4 * index)), [REQUEST_NULL; 3]);
    });
}

#[test]
fn waiting_for_any_or_some_takes_what_is_complete() {
    near_and_far(usual, |job, [a, b]| {
        let (requests, count, index) = (three_requests(b), b.ints(&[9]), b.ints(&[9; 3]));
        b.ok("MPI_Testsome", &[3, requests, count, index, 0]);
        b.ok("MPI_Testany", &[3, requests, index, index + 4, 0]);
        assert_eq!([count, index, index + 4].map(|at| b.int(at)), [0, UNDEFINED, 0]);

        assert_eq!(b.call("MPI_Waitany", &[3, requests, index, 0]), None);
        a.send("MPI_Send", b"2", 1, 2);
        job.settle();
        assert_eq!((b.code(), b.int(index)), (Some(SUCCESS), 2));

        assert_eq!(b.call("MPI_Waitsome", &[3, requests, count, index, 0]), None);
        a.send("MPI_Send", b"1", 1, 1);
        job.settle();
        assert_eq!((b.code(), b.int(count), b.int(index)), (Some(SUCCESS), 1, 1));

        b.ok("MPI_Waitsome", &[3, requests, count, index, 0]);
        b.ok("MPI_Waitany", &[3, requests, index, 0]);
        assert_eq!((b.int(count), b.int(index)), (UNDEFINED, UNDEFINED));
    });
}

#[test]
fn getting_a_status_leaves_the_request() {
    near_and_far(usual, |job, [a, b]| {
        let (receive, flag, status) = (b.irecv(2, 0, 3), b.ints(&[0]), b.status());
        a.send("MPI_Send", b"hi", 1, 3);
        job.settle();
        b.ok("MPI_Request_get_status", &[b.int(receive.slot), flag, status]);
        assert_eq!((b.int(flag), b.outcome(receive, status)), (1, received(0, 3, b"hi")));
        assert_eq!(b.test(receive), received(0, 3, b"hi"));
    });
}

#[test]
fn freed_requests_still_carry_their_message() {
    near_and_far(usual, |job, [a, b]| {
        let data = pattern(0, EAGER + 1);
        let receive = b.irecv(data.len(), 0, 0);
        let stale = b.ints(&[b.int(receive.slot)]);
        b.ok("MPI_Request_free", &[receive.slot]);
        assert_eq!(b.call("MPI_Wait", &[stale, 0]), Some(mpi::ERR_REQUEST));
        a.ok("MPI_Request_free", &[a.isend("MPI_Isend", &data, 1, 0).slot]);
        job.settle();
        assert_eq!(b.read(receive.buffer, data.len()), data);
    });
}

#[test]
fn a_persistent_request_sends_what_its_buffer_holds_at_each_start() {
    near_and_far(usual, |_, [a, b]| {
        a.attach_any_buffer();
        for mode in ["MPI_Send_init", "MPI_Ssend_init", "MPI_Rsend_init", "MPI_Bsend_init"] {
            let send = a.isend(mode, &[0; 30], 1, 0);
            let receive = b.post("MPI_Recv_init", b.room(30), 0, 0, WORLD);
            assert_eq!((a.settled(send), b.probe(0, 0, WORLD)), (Sent, None));
            for round in 0..3 {
                a.write(send.buffer, &pattern(round, 30));
                b.ok("MPI_Startall", &[1, receive.slot]);
                a.ok("MPI_Start", &[send.slot]);
                assert_eq!(a.call("MPI_Start", &[send.slot]), Some(mpi::ERR_REQUEST));
                assert_eq!(b.settled(receive), received(0, 0, &pattern(round, 30)));
                assert_eq!(a.settled(send), Sent);
            }
            a.ok("MPI_Request_free", &[send.slot]);
            b.ok("MPI_Request_free", &[receive.slot]);
        }
    });
}

#[test]
fn a_cancel_ends_one_start_of_a_persistent_request() {
    near_and_far(usual, |job, [a, b]| {
        let send = a.isend("MPI_Send_init", b"again", 1, 0);
        let receive = b.post("MPI_Recv_init", b.room(5), 0, 0, WORLD);
        for (rank, request) in [(a, send), (b, receive)] {
            rank.ok("MPI_Start", &[request.slot]);
            rank.cancel(request);
            assert_eq!(rank.settled(request), Cancelled);
        }
        a.ok("MPI_Start", &[send.slot]);
        assert_eq!(a.settled(send), Sent);
        // The request is inactive, so its message is beyond its reach.
        a.cancel(send);
        job.settle();
        b.ok("MPI_Start", &[receive.slot]);
        assert_eq!(b.settled(receive), received(0, 0, b"again"));
        a.ok("MPI_Request_free", &[send.slot]);
        b.ok("MPI_Request_free", &[receive.slot]);
    });
}

fn generalized(rank: Rank) -> (Request, i32) {
    let request = rank.room(0);
    rank.ok("MPI_Grequest_start", &[QUERY, FREE, CANCEL, STATE, request.slot]);
    (request, rank.int(request.slot))
}

#[test]
fn a_generalized_request_is_queried_and_then_freed() {
    near_and_far(usual, |_, [a, _]| {
        let ((request, handle), status) = (generalized(a), a.status());
        assert_eq!(a.test(request), Pending);
        for is_complete in [0, 1] {
            a.begin("MPI_Cancel", &[request.slot]);
            assert_eq!(a.callback(CANCEL), [STATE, is_complete]);
            let expected = [SUCCESS, mpi::ERR_REQUEST][is_complete as usize];
            assert_eq!(a.call("MPI_Grequest_complete", &[handle]), Some(expected));
            a.answer(SUCCESS);
        }
        a.begin("MPI_Wait", &[request.slot, status]);
        let [STATE, filled] = a.callback(QUERY)[..] else { panic!("the state and a status") };
        a.ok("MPI_Status_set_elements", &[filled, mpi::INT, 5]);
        a.answer(SUCCESS);
        assert_eq!(a.callback(FREE), [STATE]);
        a.answer(SUCCESS);
        assert_eq!((a.code(), a.int(request.slot)), (Some(SUCCESS), REQUEST_NULL));
        assert_eq!(a.out("MPI_Get_count", &[status, mpi::INT]), 5);
    });
}

#[test]
fn a_freed_generalized_request_frees_its_state_when_it_completes() {
    near_and_far(usual, |_, [a, _]| {
        let (request, handle) = generalized(a);
        a.ok("MPI_Request_free", &[request.slot]);
        a.begin("MPI_Grequest_complete", &[handle]);
        assert_eq!(a.callback(FREE), [STATE]);
        a.answer(mpi::ERR_IO);
        assert_eq!(a.code(), Some(mpi::ERR_IO));
    });
}

#[test]
fn a_callback_may_complete_the_request_that_its_caller_waits_for() {
    near_and_far(usual, |_, [a, _]| {
        let (request, handle) = generalized(a);
        a.ok("MPI_Grequest_complete", &[handle]);
        a.begin("MPI_Wait", &[request.slot, 0]);
        a.callback(QUERY);
        a.ok("MPI_Wait", &[request.slot, 0]);
        a.answer(SUCCESS);
        assert_eq!(a.callback(FREE), [STATE]);
        a.answer(SUCCESS);
        assert_eq!(a.code(), Some(SUCCESS));
    });
}
