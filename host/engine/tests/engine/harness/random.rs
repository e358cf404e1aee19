//! Random jobs.

use fastrand::Rng;
use wasmpi_engine::{Config, Placement, Tuning};

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[below(random, choices.len())]
}

/// The same on every target, which `Rng::usize` is not.
pub fn below(random: &mut Rng, end: usize) -> usize {
    random.u32(..end as u32) as usize
}

pub fn one_in(random: &mut Rng, cases: u32) -> bool {
    random.u32(..cases) == 0
}

/// Any placement, and thresholds so low that short messages take every protocol.
pub fn config(random: &mut Rng, ranks: u32) -> Config {
    let tuning = Tuning {
        eager_bytes: pick(random, &[0, 24, 256, Tuning::MAX_PAYLOAD_BYTES]),
        far_eager_bytes: pick(random, &[0, 0, 280, Tuning::MAX_FAR_PAYLOAD_BYTES]),
        piece_bytes: pick(random, &[50, 1000, Tuning::MAX_FAR_PAYLOAD_BYTES]),
        credit_bytes: pick(random, &[0, 600, 4096, 64 << 10]),
        shared_copy_bytes: pick(random, &[1, 100, 48 << 10]),
        meetings: !one_in(random, 3),
        posts_within: false,
    };
    let machines = if random.bool() { 1 } else { random.u32(2..=ranks + 1) };
    let shards: Vec<_> = (0..machines).map(|_| random.u32(1..=ranks.div_ceil(machines))).collect();
    Config { tuning, placement: Placement::across(ranks, &shards), ..Config::new(ranks, 1) }
}
