//! Error classes, messages and handlers.

use crate::harness::job::Job;
use crate::harness::rank::{WORLD, near_and_far};
use crate::point_to_point::usual;
use wasmpi_engine::mpi::*;
use wasmpi_engine::{Config, Failure};

const HANDLER: i32 = 21;

#[test]
fn a_bad_argument_gives_its_class_and_a_message_that_names_it() {
    near_and_far(usual, |job, [a, _]| {
        let uncommitted = a.out("MPI_Type_contiguous", &[2, INT]);
        let freed = a.datatype("MPI_Type_contiguous", &[2, INT]);
        a.ok("MPI_Type_free", &[a.ints(&[freed])]);
        let buffer = a.ints(&[0]);
        let last = job.machine.memory_bytes(0) as i32 - 3;
        for (index, value, class, text) in [
            (0, last, ERR_BUFFER, &format!("buf = {last:#x}")[..]),
            (0, 0, ERR_BUFFER, "buf = 0x0"),
            (0, IN_PLACE, ERR_BUFFER, "MPI_IN_PLACE"),
            (0, -4, ERR_BUFFER, "buf = 0xfffffffc"),
            (1, -1, ERR_COUNT, "count = -1"),
            (1, i32::MAX, ERR_COUNT, "2147483647 elements"),
            (2, DATATYPE_NULL, ERR_TYPE, "datatype = MPI_DATATYPE_NULL"),
            (2, uncommitted, ERR_TYPE, "commit"),
            (2, freed, ERR_TYPE, &format!("datatype = {freed:#x}")),
            (2, WORLD, ERR_TYPE, "datatype = "),
            (3, 2, ERR_RANK, "dest = 2"),
            (3, ANY_SOURCE, ERR_RANK, "dest = -1"),
            (4, ANY_TAG, ERR_TAG, "tag = -2"),
            (5, COMM_NULL, ERR_COMM, "comm = MPI_COMM_NULL"),
            (5, uncommitted, ERR_COMM, &format!("comm = {uncommitted:#x}")),
        ] {
            let mut arguments = [buffer, 1, INT, 1, 0, WORLD];
            arguments[index] = value;
            assert_eq!(a.call("MPI_Send", &arguments), Some(class), "{text}");
            let message = a.error_string(class);
            assert!(message.contains("MPI_Send: ") && message.contains(text), "{message}");
        }
    });
}

#[test]
fn a_receive_with_a_bad_argument_is_not_posted() {
    near_and_far(usual, |_, [a, _]| {
        let (buffer, request) = (a.ints(&[0]), a.ints(&[0]));
        for (index, value, class) in [
            (3, 2, ERR_RANK),
            (3, -7, ERR_RANK),
            (4, -1, ERR_TAG),
            (6, 0, ERR_ARG),
            (6, -2, ERR_ARG),
        ] {
            let mut arguments = [buffer, 1, INT, 1, 0, WORLD, request];
            arguments[index] = value;
            assert_eq!(a.call("MPI_Irecv", &arguments), Some(class));
        }
        assert_eq!(a.call("MPI_Recv", &[buffer, 1, INT, 1, 0, WORLD, -8]), Some(ERR_ARG));
    });
}

#[test]
fn an_error_is_fatal_by_default() {
    let job = Job::new(&Config::new(1, 1), 64);
    let rank = job.rank(0);
    rank.ok("MPI_Init", &[0, 0]);
    rank.begin("MPI_Send", &[0, 0, INT, 5, 0, WORLD]);
    let Failure::Fatal(message) = rank.failure() else { panic!("a fatal error") };
    assert!(
        message.starts_with("MPI_Send: dest = 5") && message.ends_with("(MPI_ERR_RANK)"),
        "{message}"
    );
}

#[test]
fn a_requests_error_goes_to_the_handler_of_its_communicator() {
    near_and_far(usual, |job, [a, b]| {
        let comms = job.together_out("MPI_Comm_dup", |_| vec![WORLD]);
        b.ok(
            "MPI_Comm_set_errhandler",
            &[comms[1], b.out("MPI_Comm_create_errhandler", &[HANDLER])],
        );
        let receive = b.post("MPI_Irecv", b.room(1), 0, 0, comms[1]);
        a.ok("MPI_Send", &[a.place(b"long"), 4, BYTE, 1, 0, comms[0]]);
        job.settle();
        b.begin("MPI_Wait", &[receive.slot, 0]);
        let pointers = b.callback(HANDLER);
        assert_eq!([b.int(pointers[0]), b.int(pointers[1])], [comms[1], ERR_TRUNCATE]);
        let message = b.error_string(ERR_TRUNCATE);
        assert!(
            message.contains("rank 0 sent 4 bytes, and the receive buffer holds 1"),
            "{message}"
        );
        b.answer(0);
        assert_eq!(b.code(), Some(ERR_TRUNCATE));
    });
}

#[test]
fn one_failure_among_several_requests_is_reported_in_their_statuses() {
    near_and_far(usual, |job, [a, b]| {
        let requests = b.ints(&[4, 1, 4].map(|room| b.int(b.irecv(room, 0, 0).slot)));
        let statuses = b.ints(&[-1; 24]);
        (0..3).for_each(|_| _ = a.send("MPI_Send", b"four", 1, 0));
        job.settle();
        assert_eq!(b.call("MPI_Waitall", &[3, requests, statuses]), Some(ERR_IN_STATUS));
        assert_eq!(
            [0, 1, 2].map(|index| b.int(statuses + 32 * index + 8)),
            [SUCCESS, ERR_TRUNCATE, SUCCESS]
        );
    });
}
