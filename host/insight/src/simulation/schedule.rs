//! The simulated machine, and the choices that MPI leaves to it.

use std::collections::BTreeMap;
use std::time::Duration;

/// Each rank has a core and a network link of its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The mean time from rank to rank. Each message takes within a quarter of it.
    pub latency: Duration,
    /// What leaves one rank, in bytes per second.
    pub bandwidth: u64,
    /// The longest message that is sent without waiting for its receiver.
    pub eager_bytes: u32,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            latency: Duration::from_micros(1),
            bandwidth: 10_000_000_000,
            eager_bytes: Self::MAX_EAGER_BYTES,
        }
    }
}

/// Simulated time is in picoseconds, and stops after 213 days.
pub(crate) type Time = u64;

pub(crate) const NANOSECOND: Time = 1000;

pub(crate) fn time_of(duration: Duration) -> Time {
    (duration.as_nanos() * u128::from(NANOSECOND)).try_into().unwrap_or(Time::MAX)
}

impl Model {
    pub const MAX_EAGER_BYTES: u32 = wasmpi_engine::Tuning::MAX_PAYLOAD_BYTES;
    pub(crate) const INSTRUCTION: Time = NANOSECOND / 10;
    pub(crate) const CALL: Time = 50 * NANOSECOND;

    pub(crate) fn transfer(&self, bytes: u32) -> Time {
        (u128::from(bytes) * 1_000_000_000_000 / u128::from(self.bandwidth.max(1)))
            .try_into()
            .unwrap_or(Time::MAX)
    }
}

/// A rank, and how many receives and probes with `MPI_ANY_SOURCE` it has made before this one.
pub(crate) type Choice = (u32, u32);

/// Which ranks are slow to go on after a wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lag {
    #[default]
    None,
    HighRanks,
    LowRanks,
}

/// One of the legal ways to run a job.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub(crate) seed: u64,
    pub(crate) checks: bool,
    /// Whether each send waits for its receive, and each collective for all of its ranks.
    pub(crate) is_strict: bool,
    pub(crate) lag: Lag,
    /// The sources that wildcards are to take.
    pub(crate) plan: BTreeMap<Choice, i32>,
    /// Past this the run is given up, as a rank may be polling for something that never comes.
    pub(crate) max_work: Option<u64>,
}

impl Schedule {
    /// A plain run, without checks.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn checks(&self) -> bool {
        self.checks
    }
}
