//! Sets of ranks, as people read them.

use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// Ranks in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Ranks(pub Vec<u32>);

impl Ranks {
    pub fn insert(&mut self, rank: u32) {
        if let Err(place) = self.0.binary_search(&rank) {
            self.0.insert(place, rank);
        }
    }
}

impl FromIterator<u32> for Ranks {
    fn from_iter<I: IntoIterator<Item = u32>>(ranks: I) -> Self {
        let mut ranks = Vec::from_iter(ranks);
        ranks.sort_unstable();
        ranks.dedup();
        Self(ranks)
    }
}

impl Display for Ranks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SHOWN_RUNS: usize = 12;
        let runs: Vec<_> = self.0.chunk_by(|a, b| a + 1 == *b).collect();
        let describe = |run: &&[u32]| {
            if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
        };
        let shown: Vec<_> = runs.iter().take(SHOWN_RUNS).map(describe).collect();
        write!(f, "{} {}", if self.0.len() == 1 { "rank" } else { "ranks" }, shown.join(", "))?;
        if runs.len() > SHOWN_RUNS { write!(f, ", ... ({} in all)", self.0.len()) } else { Ok(()) }
    }
}
