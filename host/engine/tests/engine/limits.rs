//! Few calls that ask for much work or memory, which a fuzzer is unlikely to come by.
//!
//! Where a test is about work, it is sized to take a moment if that is linear, and minutes if not.

use crate::harness::job::Job;
use crate::harness::rank::{Rank, WORLD, near_and_far};
use crate::point_to_point::usual;
use std::assert_matches;
use wasmpi_engine::mpi::*;
use wasmpi_engine::{Config, Failure, Limits, Step};

fn alone(test: impl FnOnce(&Job, Rank)) {
    let job = Job::initialized(&Config::new(1, 1));
    test(&job, job.rank(0));
}

/// A struct of two types in turn, all at offset 0.
fn alternating(rank: Rank, types: [i32; 2], fields: usize) -> i32 {
    let (lengths, types) = (rank.ints(&vec![1; fields]), rank.ints(&types.repeat(fields / 2)));
    rank.datatype(
        "MPI_Type_create_struct",
        &[fields as i32, lengths, rank.zeros(4 * fields), types],
    )
}

#[test]
fn a_type_that_overlaps_itself_holds_no_more_than_the_memory_does() {
    near_and_far(usual, |job, [a, _]| {
        job.machine.meter.allow(100_000);
        let buffer = a.zeros(8);
        let same_byte = a.datatype("MPI_Type_vector", &[i32::MAX, 1, 0, BYTE]);
        assert_eq!(a.call("MPI_Send", &[buffer, 1, same_byte, 0, 0, WORLD]), Some(ERR_COUNT));

        // The second address makes the type look like one of absolute addresses on both sides of 2 GiB.
        let (lengths, places) = (a.ints(&[1, 1]), a.ints(&[buffer, i32::MIN]));
        let absolute =
            a.datatype("MPI_Type_create_struct", &[2, lengths, places, a.ints(&[same_byte, BYTE])]);
        assert_eq!(a.call("MPI_Send", &[BOTTOM, 1, absolute, 0, 0, WORLD]), Some(ERR_BUFFER));

        let window = a.out("MPI_Win_create_dynamic", &[INFO_NULL, COMM_SELF]);
        a.ok("MPI_Win_set_errhandler", &[window, ERRORS_RETURN]);
        a.ok("MPI_Win_attach", &[window, buffer, 8]);
        a.ok("MPI_Win_lock_all", &[0, window]);
        assert_eq!(
            a.call("MPI_Put", &[buffer, 1, BYTE, 0, buffer, 1, same_byte, window]),
            Some(ERR_COUNT)
        );
    });
}

#[test]
fn counting_elements_passes_over_whole_parts() {
    const FIELDS: usize = 100_000;
    alone(|job, rank| {
        let wide = [[BYTE, CHAR], [CHAR, BYTE]].map(|types| alternating(rank, types, FIELDS));
        let (wider, status, count) =
            (alternating(rank, wide, FIELDS), rank.status(), rank.zeros(8));
        let elements = (FIELDS as i64).pow(2) - 1;
        let set = wasmpi_abi::function_index("MPI_Status_set_elements_x").expect("a function");
        job.start(0, set, &[status.into(), wider.into(), elements]);
        assert_eq!(rank.code(), Some(SUCCESS));
        rank.ok("MPI_Get_elements_x", &[status, wider, count]);
        assert_eq!(rank.read(count, 8), elements.to_le_bytes());
    });
}

#[test]
fn a_type_of_the_greatest_depth_costs_no_more_per_element() {
    const COUNT: i32 = 200_000;
    alone(|_, rank| {
        let mut deep = rank.datatype(
            "MPI_Type_create_struct",
            &[2, rank.ints(&[1, 1]), rank.ints(&[0, 1]), rank.ints(&[BYTE, CHAR])],
        );
        for _ in 1..Limits::DATATYPE_DEPTH {
            deep = rank.datatype("MPI_Type_contiguous", &[1, deep]);
        }
        let data = b"ab".repeat(COUNT as usize);
        let (name, packed) = (rank.place(b"external32\0"), rank.zeros(data.len()));
        rank.ok(
            "MPI_Pack_external",
            &[name, rank.place(&data), COUNT, deep, packed, 2 * COUNT, rank.ints(&[0])],
        );
        assert!(rank.read(packed, data.len()) == data);

        rank.begin("MPI_Type_contiguous", &[1, deep, rank.ints(&[0])]);
        assert_matches!(rank.failure(), Failure::Limit(text) if text.contains("nest"));
    });
}

#[test]
fn a_type_that_branches_at_every_level_is_walked_and_dropped() {
    alone(|job, rank| {
        let (mut deep, mut before) = (CHAR, 0);
        for level in 0..Limits::DATATYPE_DEPTH as i32 {
            let (lengths, places) = (rank.ints(&[1, 1]), rank.ints(&[0, 2 * level + 2]));
            let part = deep;
            deep = rank.datatype(
                "MPI_Type_create_struct",
                &[2, lengths, places, rank.ints(&[part, BYTE])],
            );
            before = job.shard_of(0).host_bytes();
            if level > 0 {
                rank.ok("MPI_Type_free", &[rank.ints(&[part])]);
            }
        }
        let size = Limits::DATATYPE_DEPTH as i32 + 1;
        let (name, data, packed) = (
            rank.place(b"external32\0"),
            rank.place(&b"x-".repeat(size as usize)),
            rank.zeros(size as usize),
        );
        rank.ok("MPI_Pack_external", &[name, data, 1, deep, packed, size, rank.ints(&[0])]);
        assert_eq!(rank.read(packed, size as usize), b"x".repeat(size as usize));
        let status = rank.status();
        rank.ok("MPI_Status_set_elements", &[status, deep, 1]);
        assert_eq!(rank.out("MPI_Get_elements", &[status, deep]), 1);
        rank.ok("MPI_Type_free", &[rank.ints(&[deep])]);
        assert!(job.shard_of(0).host_bytes() < before / 100);
    });
}

#[test]
fn many_attributes_are_set_copied_and_deleted() {
    alone(|job, rank| {
        let (comm, key) = (rank.out("MPI_Comm_dup", &[WORLD]), rank.ints(&[0]));
        for value in 0..100_000 {
            rank.ok("MPI_Comm_create_keyval", &[COMM_DUP_FN, COMM_NULL_DELETE_FN, key, 0]);
            rank.ok("MPI_Comm_set_attr", &[comm, rank.int(key), value]);
        }
        let (before, value) = (job.shard_of(0).host_bytes(), rank.ints(&[0]));
        let copy = rank.out("MPI_Comm_dup", &[comm]);
        assert_eq!(
            (rank.out("MPI_Comm_get_attr", &[copy, rank.int(key), value]), rank.int(value)),
            (1, 99_999)
        );
        rank.ok("MPI_Comm_free", &[rank.ints(&[copy])]);
        assert_eq!(job.shard_of(0).host_bytes(), before);
    });
}

fn grid_of_ones(rank: Rank, dimensions: usize, is_periodic: bool) -> i32 {
    let (sizes, periods) =
        (rank.ints(&vec![1; dimensions]), rank.ints(&vec![is_periodic.into(); dimensions]));
    rank.out("MPI_Cart_create", &[WORLD, dimensions as i32, sizes, periods, 0])
}

#[test]
fn a_grid_of_many_dimensions_finds_its_neighbors() {
    alone(|_, rank| {
        let grid = grid_of_ones(rank, 200_000, false);
        rank.ok("MPI_Neighbor_allgather", &[0, 0, BYTE, 0, 0, BYTE, grid]);
    });
}

#[test]
fn neighbors_together_bring_no_more_than_the_memory_holds() {
    const BYTES: i32 = 10_000;
    alone(|_, rank| {
        let (grid, buffer) = (grid_of_ones(rank, 100, true), rank.zeros(2 * BYTES as usize));
        let block = rank.datatype("MPI_Type_contiguous", &[BYTES, BYTE]);
        let same_block = rank.datatype("MPI_Type_create_resized", &[block, 0, 0]);
        let arguments = [buffer, 1, block, buffer + BYTES, 1, same_block, grid];
        assert_eq!(rank.call("MPI_Neighbor_allgather", &arguments), Some(ERR_COUNT));
    });
}

#[test]
fn whatever_a_rank_piles_up_counts_against_the_limit_on_host_memory() {
    const LIMIT_BYTES: u64 = 512 << 10;
    // The first bytes of memory hold a name, and the results go after it.
    const NAME: i32 = 16;
    const OUT: i32 = 48;
    let piles: &[(&str, &[i32])] = &[
        ("MPI_Irecv", &[OUT, 1, INT, 1, 0, WORLD, OUT]),
        ("MPI_Isend", &[OUT, 1, INT, 1, 0, WORLD, OUT]),
        ("MPI_Ibsend", &[OUT, 1, INT, 1, 0, WORLD, OUT]),
        ("MPI_Send_init", &[OUT, 1, INT, 1, 0, WORLD, OUT]),
        ("MPI_Psend_init", &[OUT, 1, 1, INT, 1, 0, WORLD, INFO_NULL, OUT]),
        ("MPI_Ibarrier", &[WORLD, OUT]),
        ("MPI_Ibcast", &[OUT, 1, INT, 1, WORLD, OUT]),
        ("MPI_Iscan", &[NAME, OUT, 1, INT, SUM, WORLD, OUT]),
        ("MPI_Ialltoall", &[NAME, 1, INT, OUT, 1, INT, WORLD, OUT]),
        ("MPI_Allreduce_init", &[NAME, OUT, 1, INT, SUM, WORLD, INFO_NULL, OUT]),
        ("MPI_Comm_idup", &[WORLD, OUT, OUT + 4]),
        ("MPI_Comm_dup", &[COMM_SELF, OUT]),
        ("MPI_Comm_group", &[WORLD, OUT]),
        ("MPI_Comm_create_errhandler", &[2, OUT]),
        ("MPI_Comm_create_keyval", &[0, 0, OUT, 0]),
        ("MPI_Grequest_start", &[2, 2, 2, 0, OUT]),
        ("MPI_Type_vector", &[2, 1, 2, INT, OUT]),
        ("MPI_Info_dup", &[INFO_ENV, OUT]),
        ("MPI_Op_create", &[2, 0, OUT]),
        ("MPI_Session_init", &[INFO_NULL, ERRORS_RETURN, OUT]),
        ("MPI_Win_create_dynamic", &[INFO_NULL, COMM_SELF, OUT]),
        ("MPI_File_open", &[COMM_SELF, NAME, MODE_CREATE | MODE_RDWR, INFO_NULL, OUT]),
        ("MPI_Add_error_class", &[OUT]),
    ];
    let mut config = Config::new(2, 1);
    (config.limits.host_bytes, config.tuning.credit_bytes) = (LIMIT_BYTES, 4096);
    let excesses = piles.iter().filter_map(|&(name, arguments)| {
        let job = Job::initialized(&config);
        let rank = job.rank(0);
        rank.write(NAME, b"name");
        rank.attach_any_buffer();
        let heap = allocation_counter::measure(|| {
            while *job.step(0) == Step::Return(0) {
                rank.begin(name, arguments);
            }
        });
        assert_matches!(rank.failure(), Failure::Limit(_), "{name}");
        // A table that doubles holds its old and its new slots for a moment.
        (heap.bytes_max > 2 * LIMIT_BYTES).then_some((name, heap.bytes_max))
    });
    assert_eq!(excesses.collect::<Vec<_>>(), []);
}

#[test]
fn passing_the_limit_on_handles_or_on_nested_callbacks_ends_the_job() {
    let mut config = Config::new(1, 1);
    config.limits.handles = 10;
    let job = Job::initialized(&config);
    let rank = job.rank(0);
    (0..10).for_each(|_| _ = rank.irecv(0, 0, 0));
    rank.begin("MPI_Irecv", &[0, 0, BYTE, 0, 0, WORLD, rank.ints(&[0])]);
    assert_eq!(
        rank.failure(),
        Failure::Limit("MPI_Irecv: more than 10 live request handles".into())
    );

    alone(|_, rank| {
        rank.ok("MPI_Comm_set_errhandler", &[WORLD, rank.out("MPI_Comm_create_errhandler", &[5])]);
        for _ in 0..Limits::CALLBACK_DEPTH {
            rank.begin("MPI_Comm_call_errhandler", &[WORLD, ERR_OTHER]);
            rank.callback(5);
        }
        rank.begin("MPI_Comm_call_errhandler", &[WORLD, ERR_OTHER]);
        assert_matches!(rank.failure(), Failure::Limit(text) if text.contains("callbacks nest"));
    });
}
