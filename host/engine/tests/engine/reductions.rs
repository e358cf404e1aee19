//! A floating-point reduction gives the same bits however its ranks are spread and whoever adds.

use crate::harness::job::Job;
use crate::harness::random::{self, pick};
use crate::harness::rank::WORLD;
use crate::harness::seeds::for_seeds;
use fastrand::Rng;
use wasmpi_engine::mpi::{DOUBLE, IN_PLACE, SUM};

/// The sum in the order of a binomial tree.
fn tree_sum(values: &[f64]) -> f64 {
    if let [only] = values {
        return *only;
    }
    let (lower, upper) = values.split_at(values.len().next_power_of_two() / 2);
    tree_sum(lower) + tree_sum(upper)
}

/// Numbers of such different sizes that any other order of adding shows.
fn vector(random: &mut Rng, length: usize) -> Vec<f64> {
    (0..length).map(|_| (random.f64() - 0.5) * f64::from(1 << random.u32(..20))).collect()
}

#[test]
fn sums_follow_one_tree_on_any_shards_with_or_without_meetings() {
    for_seeds(500, |random| {
        let ranks = random.u32(1..=19);
        let job = Job::initialized(&random::config(random, ranks));
        job.set_queue_capacity(pick(random, &[1, 64]));
        // The world, every other or third rank, and the same in a random order.
        let (colors, is_scattered) = (pick(random, &[1, 1, 2, 3]), random.bool());
        let keys: Vec<_> =
            (0..ranks).map(|_| if is_scattered { random.i32(0..99) } else { 0 }).collect();
        let comms = job.together_out("MPI_Comm_split", |rank| {
            vec![WORLD, (rank.id % colors) as i32, keys[rank.id as usize]]
        });
        let team_of = |id: usize| {
            let mut team: Vec<_> =
                (id % colors as usize..ranks as usize).step_by(colors as usize).collect();
            team.sort_by_key(|&member| keys[member]);
            team
        };

        let name = pick(
            random,
            &["MPI_Allreduce", "MPI_Reduce", "MPI_Reduce_scatter_block", "MPI_Scan", "MPI_Exscan"],
        );
        let (scatters, is_in_place) = (name.contains("scatter"), random::one_in(random, 4));
        // On both sides of the length at which meetings change their method, and of their chunks.
        // The longest is halved between machines.
        let count = if scatters {
            pick(random, &[1, 30, 200])
        } else if name == "MPI_Allreduce" && random.bool() {
            4101
        } else {
            pick(random, &[1, 5, 256, 384, 385, 1023, 1100])
        };
        let length = if scatters { count * ranks as usize } else { count };
        let inputs: Vec<_> = (0..ranks).map(|_| vector(random, length)).collect();
        let mut outputs = Vec::new();
        job.together(name, |rank| {
            let (id, team) = (rank.id as usize, team_of(rank.id as usize));
            let gets_result = name != "MPI_Reduce" || team.last() == Some(&id);
            let input = rank.place(bytemuck::cast_slice(&inputs[id]));
            let (send, receive) = if is_in_place && gets_result {
                (IN_PLACE, input)
            } else {
                (input, rank.zeros(8 * count))
            };
            let is_defined = name != "MPI_Exscan" || team[0] != id;
            outputs.push((gets_result && is_defined).then_some(receive));
            let root = (name == "MPI_Reduce").then_some(team.len() as i32 - 1);
            [send, receive, count as i32, DOUBLE, SUM]
                .into_iter()
                .chain(root)
                .chain([comms[id]])
                .collect()
        });
        job.assert_quiet();

        for (rank, output) in
            job.ranks().zip(outputs).filter_map(|(rank, output)| Some((rank, output?)))
        {
            let mut team = team_of(rank.id as usize);
            let before = team.iter().take_while(|&&member| member != rank.id as usize).count();
            let place = if scatters { before } else { 0 };
            match name {
                "MPI_Scan" => team.truncate(before + 1),
                "MPI_Exscan" => team.truncate(before),
                _ => {}
            }
            let sum = |index: usize| {
                tree_sum(&team.iter().map(|&member| inputs[member][index]).collect::<Vec<_>>())
            };
            let expected: Vec<_> = (place * count..(place + 1) * count).map(sum).collect();
            let is_same = rank.read(output, 8 * count) == bytemuck::cast_slice::<_, u8>(&expected);
            assert!(is_same, "{name} of {count} differs at rank {}", rank.id);
        }
    });
}
