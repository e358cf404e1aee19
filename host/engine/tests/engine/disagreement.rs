//! Ranks that pass arguments to one collective which do not fit together.

use crate::harness::job::Job;
use crate::harness::rank::{Outcome::Pending, WORLD};
use wasmpi_engine::{Config, mpi};

/// If ranks passed a new context on along the trees of their own groups, these groups would bring
/// it to rank 3 twice. Its two communicators would then count as two members of one collective.
#[test]
fn ranks_that_pass_different_groups_cannot_give_one_of_them_a_context_twice() {
    let job = Job::initialized(&Config::new(4, 1));
    let create = |id, members: [i32; 4]| {
        let rank = job.rank(id);
        let world = rank.out("MPI_Comm_group", &[WORLD]);
        let group = rank.out("MPI_Group_incl", &[world, 4, rank.ints(&members)]);
        let slot = rank.ints(&[0]);
        rank.begin("MPI_Comm_create_group", &[WORLD, group, 0, slot]);
        job.settle();
        (rank.code(), rank.int(slot))
    };
    let agreed = [0, 2, 3].map(|id| (job.rank(id), create(id, [0, 1, 2, 3]).1));
    assert_eq!(create(1, [0, 3, 1, 2]), (Some(mpi::ERR_GROUP), mpi::COMM_NULL));
    for (rank, comm) in agreed {
        let barrier = rank.room(0);
        rank.ok("MPI_Ibarrier", &[comm, barrier.slot]);
        assert_eq!(rank.settled(barrier), Pending);
    }
    create(2, [1, 0, 2, 3]);
    assert_eq!(create(3, [0, 1, 2, 3]), (None, mpi::COMM_NULL));
}

#[test]
fn a_topology_that_another_rank_does_not_join_is_an_error() {
    let job = Job::initialized(&Config::new(2, 1));
    let [a, b] = [0, 1].map(|id| job.rank(id));
    let (slot, one, none) = (a.ints(&[0]), a.ints(&[1]), mpi::UNWEIGHTED);
    for (name, arguments) in [
        ("MPI_Cart_create", vec![WORLD, 1, a.ints(&[2]), one, 0, slot]),
        ("MPI_Graph_create", vec![WORLD, 2, a.ints(&[1, 2]), a.ints(&[1, 0]), 0, slot]),
        (
            "MPI_Dist_graph_create_adjacent",
            vec![WORLD, 1, one, none, 1, one, none, mpi::INFO_NULL, 0, slot],
        ),
    ] {
        a.begin(name, &arguments);
        b.begin("MPI_Cart_create", &[WORLD, 0, 0, 0, 0, b.ints(&[0])]);
        job.assert_quiet();
        assert_eq!((a.code(), a.int(slot)), (Some(mpi::ERR_TOPOLOGY), mpi::COMM_NULL), "{name}");
    }
}
