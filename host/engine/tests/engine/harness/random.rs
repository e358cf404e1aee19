//! Random jobs.

use fastrand::Rng;
use wasmpi_engine::{Config, Tuning};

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
        credit_bytes: pick(random, &[0, 600, 4096, 64 << 10]),
        shared_copy_bytes: pick(random, &[1, 100, 48 << 10]),
        meetings: !one_in(random, 3),
        posts_within: false,
    };
    Config { tuning, ..Config::new(ranks, random.u32(1..=ranks)) }
}
