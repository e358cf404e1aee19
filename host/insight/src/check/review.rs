//! Sums up one schedule, once its job is over.

use super::Checker;
use super::wildcards::{Clock, Decision};
use crate::{Code, Deadlock, Finding, Label, Next};
use wasmpi_engine::{Shard, Standing};

/// What one schedule has shown. It goes to the [`crate::Explorer`].
pub struct Review {
    pub(crate) findings: Vec<Finding>,
    /// The wildcards, in the order in which they took their messages.
    pub(crate) decisions: Vec<Decided>,
    /// Whether the run is one that MPI allows, and came to an end by itself.
    pub(crate) counts: bool,
    pub(crate) was_cut_short: bool,
    pub(crate) has_unseen_wildcards: bool,
    /// Whether a deadlock may be due to nothing being buffered.
    pub(crate) waits_for_buffering: bool,

    pub(crate) work: u64,
}

/// A [`Decision`] that can leave its simulation's thread.
pub(crate) struct Decided {
    pub choice: crate::simulation::Choice,
    pub source: i32,
    pub tick: Option<u32>,
    pub alternatives: Vec<(i32, Clock)>,
    pub place: Option<crate::Frame>,
}

impl Checker {
    fn deadlock(&self, standings: &[Standing]) -> Finding {
        let deadlock = Deadlock::explain(standings);
        let waiting = self
            .ranks
            .iter()
            .filter_map(|rank| rank.activities.last())
            .map(|activity| &activity.call);
        let mut waiting: Vec<_> = waiting.collect();
        // Those that merely wait for the end come last.
        waiting.sort_by_key(|call| {
            (call.row() == "Finalize", deadlock.cycle.first() != Some(&call.rank))
        });
        let (mut labels, tells_apart) = (Vec::<Label>::new(), waiting.len() <= 8);
        for call in waiting {
            let label = self.report.label(
                call,
                format!(
                    "waited in {}",
                    if tells_apart { call.describe() } else { call.name().to_owned() }
                ),
            );
            match labels
                .iter_mut()
                .find(|other| (&other.place, &other.text) == (&label.place, &label.text))
            {
                Some(alike) => alike.ranks.insert(call.rank),
                None => labels.push(label),
            }
        }
        Finding {
            notes: deadlock.sentences(),
            ..Finding::new(Code::Deadlock, "no rank can go on".to_owned(), labels)
        }
    }

    fn decided(&self, decision: Decision) -> Option<Decided> {
        Some(Decided {
            choice: decision.choice,
            source: decision.taken?.0,
            tick: decision.tick,
            alternatives: decision.alternatives.into_iter().collect(),
            place: self.report.guests.locate(decision.call.rank, decision.call.site),
        })
    }

    pub fn review(&mut self, shard: &Shard, end: Option<Next>, work: u64) -> Review {
        let standings: Vec<_> =
            (0..self.ranks.len() as u32).map(|rank| shard.standing(rank)).collect();
        let mut waits_for_buffering = false;
        match end {
            Some(Next::Deadlocked) if !self.report.has(Code::CollectiveMismatch) => {
                self.report.add(self.deadlock(&standings));
                let mut blocked = Deadlock::blocked_sends(&standings);
                waits_for_buffering = self.is_strict
                    && (self.collectives.could_return_early()
                        || blocked.any(|(envelope, _)| self.messages.could_be_buffered(envelope)));
            }
            Some(Next::Finished) => {
                self.report_unfinished();
                if !self.report.has(Code::CollectiveMismatch) {
                    self.collectives.report_incomplete(&mut self.report);
                }
                self.messages.report_unreceived(&mut self.report);
                self.objects.report_leaks(&mut self.report);
            }
            _ => {}
        }
        standings
            .iter()
            .flat_map(|standing| &standing.unmatched)
            .for_each(|(envelope, _)| self.wildcards.left_over(envelope));
        let is_legal = !self.wildcards.is_impossible && !self.wildcards.has_unmet_plan();
        let was_cut_short = is_legal && matches!(end, None | Some(Next::GivenUp));
        let decisions = self.wildcards.take_decisions();
        Review {
            findings: std::mem::take(&mut self.report.findings),
            decisions: decisions
                .into_iter()
                .filter_map(|decision| self.decided(decision))
                .collect(),
            counts: is_legal && !was_cut_short,
            was_cut_short,
            has_unseen_wildcards: self.wildcards.is_partial(),
            waits_for_buffering,

            work,
        }
    }
}
