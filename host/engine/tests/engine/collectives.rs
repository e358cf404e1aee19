//! The collectives that move data, in one round or in several, as messages or as a meeting.

use crate::harness::job::Job;
use crate::harness::random::{self, pick};
use crate::harness::rank::{WORLD, pattern};
use crate::harness::seeds::for_seeds;
use wasmpi_engine::mpi::BYTE;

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
