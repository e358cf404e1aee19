//! Where a job's time went, and who talked to whom.

use super::Tracer;
use crate::Frame;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

const SHOWN_ROWS: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Stats {
    pub is_simulated: bool,
    pub ranks: Vec<RankStats>,
    /// Those that took longest first.
    pub calls: Vec<CallStats>,
    /// Those with the most bytes first.
    pub pairs: Vec<PairStats>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RankStats {
    pub rank: u32,
    pub computing_seconds: f64,
    /// Inside MPI calls.
    pub waiting_seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CallStats {
    pub call: &'static str,
    pub place: Option<Frame>,
    pub count: u64,
    /// Summed over the ranks.
    pub seconds: f64,
}

/// With the messages inside collectives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairStats {
    pub from: u32,
    pub to: u32,
    pub messages: u64,
    pub bytes: u64,
}

/// What one tracer has counted.
#[derive(Serialize, Deserialize)]
pub struct Totals {
    /// A function and a place, with the nanoseconds and the number of the calls.
    sites: Vec<(usize, Option<Frame>, u64, u64)>,
    pairs: Vec<PairStats>,
    /// Each rank's nanoseconds in calls.
    in_calls: Vec<(u32, u64)>,
}

impl Tracer {
    pub fn totals(&self) -> Totals {
        let record = self.record.borrow();
        let sites = record.sites.iter().map(|(&(_, function, _), site)| {
            (function, site.place.clone(), site.nanoseconds, site.calls)
        });
        let pair = |(&(from, to), &(messages, bytes))| PairStats { from, to, messages, bytes };
        Totals {
            sites: sites.collect(),
            pairs: record.pairs.iter().map(pair).collect(),
            in_calls: record
                .in_calls
                .iter()
                .map(|(&rank, &nanoseconds)| (rank, nanoseconds))
                .collect(),
        }
    }
}

impl Stats {
    /// Sums up a job's tracers, given how long each rank lived.
    pub fn new(
        tracers: Vec<Totals>,
        seconds: impl Iterator<Item = f64>,
        is_simulated: bool,
    ) -> Self {
        let (mut calls, mut pairs, mut in_calls) =
            (BTreeMap::<_, (u64, u64)>::new(), Vec::new(), BTreeMap::new());
        for totals in tracers {
            for (function, place, nanoseconds, count) in totals.sites {
                let total = calls.entry((function, place)).or_default();
                *total = (total.0.saturating_add(nanoseconds), total.1.saturating_add(count));
            }
            pairs.extend(totals.pairs);
            in_calls.extend(totals.in_calls);
        }
        let mut calls = Vec::from_iter(calls);
        calls.sort_by_key(|&(_, total)| Reverse(total));
        pairs.sort_unstable_by_key(|pair| {
            (Reverse((pair.bytes, pair.messages)), pair.from, pair.to)
        });
        let call = |((function, place), (nanoseconds, count)): ((usize, _), (u64, _))| {
            let call = &wasmpi_abi::functions().get(function)?.name;
            Some(CallStats { call, place, count, seconds: nanoseconds as f64 / 1e9 })
        };
        let rank = |(rank, seconds): (u32, f64)| {
            let waiting_seconds =
                in_calls.get(&rank).map_or(0.0, |&nanoseconds| nanoseconds as f64 / 1e9);
            RankStats {
                rank,
                computing_seconds: (seconds - waiting_seconds).max(0.0),
                waiting_seconds,
            }
        };
        Self {
            is_simulated,
            ranks: (0..).zip(seconds).map(rank).collect(),
            calls: calls.into_iter().filter_map(call).collect(),
            pairs,
        }
    }
}

fn time(seconds: f64) -> String {
    format!("{:.1?}", Duration::try_from_secs_f64(seconds).unwrap_or_default())
}

fn write_rest(f: &mut Formatter<'_>, rows: usize, what: &str) -> fmt::Result {
    if rows > SHOWN_ROWS {
        writeln!(f, "  and {} more {what}, which --report lists", rows - SHOWN_ROWS)
    } else {
        Ok(())
    }
}

impl Display for Stats {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "wasmpi: where the {}time went",
            if self.is_simulated { "simulated " } else { "" }
        )?;
        writeln!(f, "  {:>8} {:>11} {:>11}", "rank", "computing", "waiting")?;
        let mut row = |name: &dyn Display, computing: f64, waiting: f64| {
            let share = 100.0 * waiting / (computing + waiting).max(f64::MIN_POSITIVE);
            writeln!(f, "  {name:>8} {:>11} {:>11} {share:>4.0}%", time(computing), time(waiting))
        };
        let mut shown: Vec<_> = self.ranks.iter().collect();
        if shown.len() > SHOWN_ROWS {
            // An imbalance shows at both ends.
            shown.sort_by(|a, b| b.computing_seconds.total_cmp(&a.computing_seconds));
            shown.drain(SHOWN_ROWS / 2..shown.len() - SHOWN_ROWS / 2);
        }
        shown
            .iter()
            .try_for_each(|rank| row(&rank.rank, rank.computing_seconds, rank.waiting_seconds))?;
        let mean = |of: fn(&RankStats) -> f64| {
            self.ranks.iter().map(of).sum::<f64>() / self.ranks.len() as f64
        };
        row(&"mean", mean(|rank| rank.computing_seconds), mean(|rank| rank.waiting_seconds))?;
        write_rest(f, self.ranks.len(), "ranks")?;

        writeln!(
            f,
            "wasmpi: the busiest calls, over all ranks\n  {:>11} {:>10}  call",
            "time", "count"
        )?;
        for CallStats { call, place, count, seconds } in self.calls.iter().take(SHOWN_ROWS) {
            write!(f, "  {:>11} {count:>10}  {call}", time(*seconds))?;
            match place {
                Some(Frame { file: Some(file), line: Some(line), .. }) => {
                    writeln!(f, " at {file}:{line}")?
                }
                Some(Frame { function, .. }) => writeln!(f, " in {function}")?,
                None => writeln!(f)?,
            }
        }
        write_rest(f, self.calls.len(), "places")?;

        writeln!(
            f,
            "wasmpi: who talks to whom\n  {:>8} {:>8} {:>12} {:>16}",
            "from", "to", "messages", "bytes"
        )?;
        for PairStats { from, to, messages, bytes } in self.pairs.iter().take(SHOWN_ROWS) {
            writeln!(f, "  {from:>8} {to:>8} {messages:>12} {bytes:>16}")?;
        }
        write_rest(f, self.pairs.len(), "pairs")
    }
}
