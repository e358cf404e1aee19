//! The input's format. Each decision has its own bytes, so a fuzzer's mutation changes just one.

use fastrand::Rng;
use wasmpi_engine::MAX_ARGUMENTS;

/// Two bytes seed each decision.
#[derive(Clone, Copy)]
pub struct Record([u16; Self::SEEDS]);

/// The decisions that come before the arguments.
#[derive(Clone, Copy)]
pub enum Decision {
    Function,
    /// Who calls, and what happens around the call.
    Circumstances,
    /// The count and the datatype that the call's buffers mostly share.
    Shape,
}

impl Record {
    const DECISIONS: usize = 3;
    const SEEDS: usize = Self::DECISIONS + MAX_ARGUMENTS;
    pub const BYTES: usize = 2 * Self::SEEDS;

    pub fn all(input: &[u8]) -> impl Iterator<Item = Self> {
        input.as_chunks::<{ Self::BYTES }>().0.iter().map(|bytes| {
            Self(std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])))
        })
    }

    pub fn draw(random: &mut Rng) -> Self {
        Self(std::array::from_fn(|_| random.u16(..)))
    }

    fn random(&self, position: usize) -> Rng {
        Rng::with_seed((position as u64) << 16 | u64::from(self.0[position]))
    }

    pub fn decide(&self, decision: Decision) -> Rng {
        self.random(decision as usize)
    }

    pub fn argument(&self, index: usize) -> Rng {
        self.random(Self::DECISIONS + index)
    }
}
