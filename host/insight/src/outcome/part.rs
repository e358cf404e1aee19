//! What one machine knows of its ranks when a job is over.

use super::RankReport;
use crate::trace::Totals;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use wasmpi_engine::Standing;

/// The first three are in rank order.
#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    pub ranks: Vec<RankReport>,
    pub have_started: Vec<bool>,
    /// Empty but after a deadlock.
    pub standings: Vec<Standing>,
    pub totals: Vec<Totals>,
}

impl Part {
    /// Whether it is about just these ranks, and names none outside a job of that many.
    pub fn is_of(&self, own: Range<u32>, ranks: u32) -> bool {
        let is_in_job = |standing: &Standing| {
            let sources = standing.wanted.iter().filter_map(|wanted| wanted.from);
            let ends = standing.unmatched.iter().flat_map(|(sent, _)| [sent.from, sent.to]);
            sources.chain(ends).all(|rank| rank < ranks)
        };
        self.have_started.len() == own.len()
            && self.standings.len() <= own.len()
            && self.ranks.iter().map(|report| report.rank).eq(own)
            && self.standings.iter().all(is_in_job)
    }

    /// The parts of all machines, in order, as one.
    pub fn join(parts: Vec<Self>) -> Self {
        let (has_standings, mut whole) =
            (parts.iter().any(|part| !part.standings.is_empty()), Self::default());
        for part in parts {
            whole.ranks.extend(part.ranks);
            whole.have_started.extend(part.have_started);
            whole.standings.extend(part.standings);
            // A machine that was stopped just before the deadlock was found has none.
            whole
                .standings
                .resize(if has_standings { whole.ranks.len() } else { 0 }, Standing::default());
            whole.totals.extend(part.totals);
        }
        whole
    }
}
