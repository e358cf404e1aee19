//! The collectives that move data, in one round or in several, as messages or as a meeting.

use crate::harness::job::Job;
use crate::harness::random::{self, pick};
use crate::harness::rank::{WORLD, pattern};
use crate::harness::seeds::for_seeds;
use wasmpi_engine::Config;
use wasmpi_engine::mpi::{BYTE, ERR_BUFFER, ERR_COUNT, ERRORS_RETURN, INT, SUCCESS};

#[test]
fn every_block_reaches_its_place() {
    for_seeds(60, |random| {
        // Past 32 peers a rank needs a second round.
        let (ranks, bytes) =
            pick(random, &[(1, 3), (2, 0), (3, 5000), (6, 17), (11, 300), (35, 8)]);
        let mut job = Job::initialized(&random::config(random, ranks as u32));
        job.lends_memory = random.bool();
        let (root, count) = (random.usize(..ranks), bytes as i32);
        let block = |from: usize, place: usize| pattern(from * ranks + place, bytes);
        let blocks =
            |each: &dyn Fn(usize) -> Vec<u8>| (0..ranks).flat_map(each).collect::<Vec<_>>();
        for name in ["MPI_Bcast", "MPI_Gather", "MPI_Scatter", "MPI_Allgather", "MPI_Alltoall"] {
            let mut outputs = Vec::new();
            job.together(name, |rank| {
                let input = rank.place(&blocks(&|place| block(rank.id as usize, place)));
                let output = if name == "MPI_Bcast" { input } else { rank.zeros(ranks * bytes) };
                outputs.push(output);
                match name {
                    "MPI_Bcast" => vec![input, count, BYTE, root as i32, WORLD],
                    "MPI_Gather" | "MPI_Scatter" => {
                        vec![input, count, BYTE, output, count, BYTE, root as i32, WORLD]
                    }
                    _ => vec![input, count, BYTE, output, count, BYTE, WORLD],
                }
            });
            job.assert_quiet();
            for (id, (rank, output)) in job.ranks().zip(outputs).enumerate() {
                let expected = match name {
                    "MPI_Bcast" => block(root, 0),
                    "MPI_Scatter" => block(root, id),
                    "MPI_Alltoall" => blocks(&|from| block(from, id)),
                    "MPI_Gather" if id != root => vec![0; ranks * bytes],
                    _ => blocks(&|from| block(from, 0)),
                };
                assert!(rank.read(output, expected.len()) == expected, "{name} at rank {id}");
            }
        }
    });
}

#[test]
fn a_varied_block_must_lie_in_memory_whether_or_not_that_is_lent() {
    for lends_memory in [false, true] {
        let mut job = Job::initialized(&Config::new(1, 1));
        job.lends_memory = lends_memory;
        let rank = job.rank(0);
        rank.ok("MPI_Comm_set_errhandler", &[WORLD, ERRORS_RETURN]);
        let (input, output) = (rank.ints(&[7, 8, 9]), rank.zeros(4));
        let (one, zero) = (rank.ints(&[1]), rank.ints(&[0]));
        let (counts, displacements) = (rank.zeros(4), rank.zeros(4));
        let to_end = (job.machine.memory_bytes(0) as i32 - input) / 4 - 1;
        for (count, displacement, class) in [
            (-1, 0, ERR_COUNT),
            (1, to_end, ERR_BUFFER),
            (1, i32::MAX, ERR_BUFFER),
            (1, i32::MIN, ERR_BUFFER),
            (1, to_end - 1, SUCCESS),
            (1, -1, SUCCESS),
            (1, 1, SUCCESS),
        ] {
            rank.write(counts, &i32::to_le_bytes(count));
            rank.write(displacements, &displacement.to_le_bytes());
            let send = [input + 4, counts, displacements, INT];
            let arguments = [&send[..], &[output, one, zero, INT, WORLD]].concat();
            assert_eq!(rank.call("MPI_Alltoallv", &arguments), Some(class), "{displacement}");
        }
        assert_eq!(rank.int(output), 9);
    }
}
