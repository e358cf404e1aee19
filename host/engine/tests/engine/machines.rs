//! Jobs that span machines: what crosses the network, and how often.

use crate::harness::cluster::Crossings;
use crate::harness::job::Job;
use crate::harness::random::{self, pick};
use crate::harness::rank::{Outcome::*, Rank, WORLD, pattern, received};
use crate::harness::seeds::for_seeds;
use fastrand::Rng;
use wasmpi_engine::mpi::{BYTE, INFO_NULL, INT, MODE_NOCHECK, NO_OP, SUCCESS, SUM};
use wasmpi_engine::{Config, Placement, Tuning};

fn cluster(machines: u32, ranks_each: u32, shards_each: u32) -> Job {
    let ranks = machines * ranks_each;
    let placement = Placement::across(ranks, &vec![shards_each; machines as usize]);
    Job::initialized(&Config { placement, ..Config::new(ranks, 1) })
}

/// Has all ranks make a call while frames trickle, and gives what has crossed for it.
fn crossings(
    job: &Job,
    random: &mut Rng,
    name: &str,
    arguments: impl Fn(Rank) -> Vec<i32>,
) -> Crossings {
    job.cluster.crossings.take();
    job.delay_frames(true);
    job.ranks().for_each(|rank| rank.begin(name, &arguments(rank)));
    let shards = job.placement.shards();
    for _ in 0..4 * shards {
        let (from, to) = (random.u32(..shards), random.u32(..shards));
        job.allow(from, to, random::below(random, 3));
        job.drive_shard(to as usize);
    }
    job.delay_frames(false);
    job.assert_quiet();
    job.ranks().for_each(|rank| assert_eq!(rank.code(), Some(SUCCESS), "{name}"));
    job.cluster.crossings.take()
}

/// Each size is a power of two, and the number of machines a square from 16 on.
fn count_collectives(random: &mut Rng, machines: u32, ranks_each: u32, shards_each: u32) {
    let job = cluster(machines, ranks_each, shards_each);
    job.set_queue_capacity(pick(random, &[1, 64]));
    let (ranks, m) = ((machines * ranks_each) as i32, u64::from(machines));
    let own: Vec<_> = job.ranks().map(|rank| rank.ints(&[rank.id as i32 + 1])).collect();
    let all: Vec<_> = job.ranks().map(|rank| rank.zeros(4 * ranks as usize)).collect();
    let buffers = |rank: Rank| (own[rank.id as usize], all[rank.id as usize]);
    let results = || job.ranks().map(|rank| rank.int(buffers(rank).1));
    let mut count = |name, arguments: &dyn Fn((i32, i32)) -> Vec<i32>| {
        crossings(&job, random, name, |rank| arguments(buffers(rank)))
    };
    // Credit comes back in frames of its own, at most one for each message.
    let within = |frames: u64, messages: u64| {
        assert!(
            (messages..=2 * messages).contains(&frames),
            "{frames} frames for {messages} messages"
        )
    };

    let peers = if m <= 8 { m - 1 } else { 2 * (m.isqrt() - 1) };
    assert_eq!(count("MPI_Barrier", &|_| vec![WORLD]).frames, m * peers);
    assert_eq!(
        count("MPI_Allreduce", &|(own, all)| vec![own, all, 1, INT, SUM, WORLD]).frames,
        m * peers
    );
    assert!(results().all(|sum| sum == ranks * (ranks + 1) / 2));

    within(count("MPI_Reduce", &|(own, all)| vec![own, all, 1, INT, SUM, 0, WORLD]).frames, m - 1);
    within(
        count("MPI_Allgather", &|(own, all)| vec![own, 1, INT, all, 1, INT, WORLD]).frames,
        2 * (m - 1),
    );
    let expected: Vec<_> = (1..=ranks).flat_map(i32::to_le_bytes).collect();
    assert!(job.ranks().all(|rank| rank.read(buffers(rank).1, expected.len()) == expected));

    let root = ranks / 3;
    within(count("MPI_Bcast", &|(own, _)| vec![own, 1, INT, root, WORLD]).frames, m - 1);
    assert!(job.ranks().all(|rank| rank.int(buffers(rank).0) == root + 1));
}

#[test]
fn collectives_cross_the_network_by_the_machine_and_not_by_the_rank() {
    for_seeds(12, |random| {
        let (machines, ranks_each) = (pick(random, &[2, 4, 8, 16]), pick(random, &[4, 8, 16]));
        let shards_each = pick(random, &[1, 3, 4]);
        count_collectives(random, machines, ranks_each, shards_each);
    });
}

#[test]
fn so_they_do_on_64_machines_of_64_ranks() {
    for_seeds(1, |random| count_collectives(random, 64, 64, 2));
}

#[test]
fn a_round_of_an_exchange_travels_in_one_cell_to_each_machine() {
    for_seeds(1, |random| {
        let job = cluster(2, 16, 1);
        let arguments = |rank: Rank| vec![rank.zeros(32), 1, BYTE, rank.zeros(32), 1, BYTE, WORLD];
        let Crossings { frames, cells, .. } = crossings(&job, random, "MPI_Alltoall", arguments);
        assert_eq!((frames, cells), (32 * 16, 32));
    });
}

#[test]
fn a_long_contiguous_message_moves_in_place_and_any_other_in_pieces() {
    let (job, length) = (cluster(2, 1, 1), 3 * Tuning::MAX_FAR_PAYLOAD_BYTES as usize);
    let ([a, b], data) = ([0, 1].map(|id| job.rank(id)), pattern(1, length));
    let (send, receive) = (a.isend("MPI_Isend", &data, 1, 0), b.irecv(length, 0, 0));
    assert_eq!((a.settled(send), b.settled(receive)), (Sent, received(0, 0, &data)));
    let Crossings { frames, transfers, .. } = job.cluster.crossings.take();
    assert_eq!((frames, transfers), (2, 1));

    let (thirds, room) = (length as i32 / 3, b.zeros(2 * length));
    let gapped = b.datatype("MPI_Type_vector", &[3, thirds, 2 * thirds, BYTE]);
    let send = a.isend("MPI_Isend", &data, 1, 0);
    b.begin("MPI_Recv", &[room, 1, gapped, 0, 0, WORLD, 0]);
    assert_eq!((a.settled(send), b.code()), (Sent, Some(SUCCESS)));
    assert!(b.read(room + 4 * thirds, length / 3) == data[length / 3 * 2..]);
    let Crossings { frames, transfers, .. } = job.cluster.crossings.take();
    assert_eq!((frames, transfers), (1 + 2 * 3, 0));
    job.assert_quiet();
}

#[test]
fn with_its_pool_full_a_machine_still_receives_and_answers() {
    let job = cluster(3, 1, 1);
    job.set_queue_capacity(2);
    let [flooder, slow, other] = [0, 1, 2].map(|id| job.rank(id));
    job.allow(0, 1, 0);
    let flood: Vec<_> =
        (0..20).map(|number| flooder.isend("MPI_Isend", &pattern(number, 40_000), 1, 0)).collect();
    assert!(job.cluster.crossings.get().refusals > 0 && job.shard_of(0).has_backlog());
    // One peer's cells are not all cells.
    assert_eq!(flooder.send("MPI_Send", b"urgent", 2, 0), Some(SUCCESS));
    assert_eq!(other.settled(other.irecv(6, 0, 0)), received(0, 0, b"urgent"));
    // A reply has the reserve, so it follows the two cells on the cable and not the whole backlog.
    let withdrawn = slow.isend("MPI_Issend", b"never", 0, 0);
    slow.cancel(withdrawn);
    job.settle();
    job.allow(0, 1, 3);
    assert_eq!(slow.settled(withdrawn), Cancelled);

    job.delay_frames(false);
    for (number, send) in flood.into_iter().enumerate() {
        assert_eq!(
            slow.settled(slow.irecv(40_000, 0, 0)),
            received(0, 0, &pattern(number, 40_000))
        );
        assert_eq!(flooder.settled(send), Sent);
    }
    job.assert_quiet();
}

#[test]
fn one_sided_calls_on_strided_targets_take_effect_in_order() {
    for_seeds(60, |random| {
        // Past 1,024 blocks, a piece ends early.
        let (count, stride) = (pick(random, &[1, 7, 300, 1500]), pick(random, &[1, 2, -3]));
        let job = Job::initialized(&random::config(random, 2));
        job.set_queue_capacity(pick(random, &[1, 64]));
        let (origin, target, slots) = (job.rank(0), job.rank(1), 3 * count);
        let exposed = target.zeros(4 * slots as usize);
        let windows = job.together_out("MPI_Win_create", |rank| {
            if rank.id == 1 {
                vec![exposed, 4 * slots, 4, INFO_NULL, WORLD]
            } else {
                vec![0, 0, 4, INFO_NULL, WORLD]
            }
        });
        let (window, first) = (windows[0], if stride < 0 { slots - 1 } else { 0 });
        let strided = origin.datatype("MPI_Type_vector", &[count, 1, stride, INT]);
        let numbers: Vec<_> = (1..=count).collect();
        let (operand, [got, before, after]) =
            (origin.ints(&numbers), [(); 3].map(|()| origin.zeros(4 * count as usize)));
        let flush = || {
            origin.begin("MPI_Win_flush", &[1, window]);
            job.settle();
        };
        origin.ok("MPI_Win_lock_all", &[MODE_NOCHECK, window]);
        origin.ok("MPI_Put", &[operand, count, INT, 1, first, 1, strided, window]);
        flush();
        origin.ok("MPI_Get", &[got, count, INT, 1, first, 1, strided, window]);
        flush();
        origin.ok("MPI_Accumulate", &[operand, count, INT, 1, first, 1, strided, SUM, window]);
        for (result, op) in [(before, SUM), (after, NO_OP)] {
            origin.ok(
                "MPI_Get_accumulate",
                &[operand, count, INT, result, count, INT, 1, first, 1, strided, op, window],
            );
        }
        flush();
        origin.ok("MPI_Win_unlock_all", &[window]);
        job.assert_quiet();

        for (times, result) in [(1, got), (2, before), (3, after)] {
            assert!(
                numbers
                    .iter()
                    .all(|number| origin.int(result + 4 * (number - 1)) == times * number)
            );
        }
        let mut expected = vec![0; slots as usize];
        numbers
            .iter()
            .for_each(|number| expected[(first + stride * (number - 1)) as usize] = 3 * number);
        assert!(
            target.read(exposed, 4 * slots as usize) == bytemuck::cast_slice::<_, u8>(&expected)
        );
    });
}

#[test]
fn a_frame_that_no_engine_would_send_ends_the_job() {
    let job = cluster(2, 1, 1);
    job.cluster.tamperer.replace(Some(Box::new(|frame| frame.truncate(2))));
    job.rank(0).send("MPI_Send", b"lost", 1, 0);
    job.settle();
    assert_eq!(*job.cluster.rejections.borrow(), ["machine 0 sent a frame that cannot be read"]);
}
