//! Chooses the schedules of a check, and turns what they show into findings.
//!
//! The first buffers what it can, and the second nothing. Each further one gives one wildcard
//! another message that it could have taken, and repeats the decisions that lead up to that. A
//! matching that has been run is not run again, and orders that match alike count as one.

use crate::check::{Decided, Review};
use crate::simulation::{Choice, Lag};
use crate::{Cause, Code, Fault, Finding, Label, Outcome, Schedule};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Display, Formatter};

const DEFAULT_SCHEDULES: u32 = 200;
/// By default no schedule past the second starts after this many instructions, or their worth in calls.
const DEFAULT_WORK: u64 = 20_000_000_000;
/// A schedule is given up when it takes this many times the work of the first, and this much more.
const PATIENCE: (u64, u64) = (10, 1_000_000_000);
/// Decisions that are copied into plans, which bounds the search for a plan that is new.
const MAX_PLANNING: usize = 20_000_000;

type Matching = BTreeMap<Choice, i32>;

/// How much a check has tried.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    pub schedules: u32,
    /// The different ways in which wildcards took their messages. 0 in a program without any.
    pub matchings: u32,
    /// Schedules that were given up, and so show nothing.
    pub cut_short: u32,
    /// Whether no schedule was left to try.
    pub is_complete: bool,
}

/// A schedule that was run, with the alternatives in it that are yet to be tried.
struct Branch {
    schedule: Schedule,
    decisions: Vec<Decided>,
    /// The next decision, and the next of its alternatives.
    cursor: (usize, usize),
}

pub struct Explorer {
    max_schedules: Option<u32>,
    /// Those that do not come from a wildcard.
    basic: VecDeque<Schedule>,
    current: Schedule,
    /// Without and with strictness.
    branches: [VecDeque<Branch>; 2],
    known: [Vec<Matching>; 2],
    tried: Vec<(bool, Matching)>,
    first: Option<(Matching, u64)>,
    work: u64,
    planning: usize,
    has_gaps: bool,
    /// Whether the first schedule failed, so that others have nothing to add.
    has_failed: bool,
    findings: Vec<Finding>,
    exploration: Exploration,
}

impl Branch {
    fn next_plan(&mut self) -> Option<Matching> {
        while self.decisions.get(self.cursor.0)?.alternatives.len() == self.cursor.1 {
            self.cursor = (self.cursor.0 + 1, 0);
        }
        let (index, changed) = (self.cursor.0, &self.decisions[self.cursor.0]);
        let (source, clock) = &changed.alternatives[self.cursor.1];
        self.cursor.1 += 1;
        let leads_up = |&(other, decided): &(usize, &Decided)| match decided.choice {
            (rank, number) if rank == changed.choice.0 => number < changed.choice.1,
            (rank, _) => {
                other < index || decided.tick.is_some_and(|tick| Some(&tick) <= clock.get(&rank))
            }
        };
        let kept = self
            .decisions
            .iter()
            .enumerate()
            .filter(leads_up)
            .map(|(_, decided)| (decided.choice, decided.source));
        Some(kept.chain([(changed.choice, *source)]).collect())
    }
}

impl Explorer {
    /// Without a limit on the schedules, a long program gets fewer.
    pub fn new(seed: u64, max_schedules: Option<u32>) -> Self {
        let first = Schedule { checks: true, ..Schedule::seeded(seed) };
        let like = |number: u64, is_strict, lag| Schedule {
            seed: seed.wrapping_add(number),
            is_strict,
            lag,
            ..first.clone()
        };
        Self {
            max_schedules,
            basic: [
                first.clone(),
                like(0, true, Lag::None),
                like(1, false, Lag::HighRanks),
                like(2, false, Lag::LowRanks),
            ]
            .into(),
            current: first,
            branches: Default::default(),
            known: Default::default(),
            tried: Vec::new(),
            first: None,
            work: 0,
            planning: 0,
            has_gaps: false,
            has_failed: false,
            findings: Vec::new(),
            exploration: Exploration::default(),
        }
    }

    /// Takes turns among the branches, so that a search that is cut short has looked widely.
    fn next_branch(&mut self, is_strict: bool) -> Option<Schedule> {
        let branches = &mut self.branches[usize::from(is_strict)];
        while let Some(mut branch) = branches.pop_front_if(|_| self.planning < MAX_PLANNING) {
            let Some(plan) = branch.next_plan() else { continue };
            let follows = |matching: &Matching| {
                plan.iter().all(|(choice, source)| matching.get(choice) == Some(source))
            };
            let was_tried =
                |(strict, tried): &(bool, Matching)| *strict == is_strict && *tried == plan;
            let is_new = !self.known[usize::from(is_strict)].iter().any(follows)
                && !self.tried.iter().any(was_tried);
            self.planning += branch.decisions.len();
            let schedule =
                is_new.then(|| Schedule { plan: plan.clone(), ..branch.schedule.clone() });
            if is_new {
                branches.push_back(branch)
            } else {
                branches.push_front(branch)
            }
            if is_new {
                self.tried.push((is_strict, plan));
                return schedule;
            }
        }
        self.has_gaps |= !branches.is_empty();
        None
    }

    /// The next schedule to run and then [`Explorer::record`]. There is none after an error.
    pub fn next_schedule(&mut self) -> Option<Schedule> {
        if self.has_failed || self.findings.iter().any(Finding::is_error) {
            return None;
        }
        let next = self
            .basic
            .pop_front()
            .or_else(|| self.next_branch(false))
            .or_else(|| self.next_branch(true));
        self.exploration.is_complete = next.is_none() && !self.has_gaps;
        let done = self.exploration.schedules;
        let has_room = self
            .max_schedules
            .map_or(done < 2 || done < DEFAULT_SCHEDULES && self.work < DEFAULT_WORK, |most| {
                done < most
            });
        let max_work = self
            .first
            .as_ref()
            .map(|(_, work)| work.saturating_mul(PATIENCE.0).saturating_add(PATIENCE.1));
        self.current = Schedule { max_work, ..next.filter(|_| has_room)? };
        self.exploration.schedules += 1;
        Some(self.current.clone())
    }

    /// How many it has given out.
    pub fn schedules(&self) -> u32 {
        self.exploration.schedules
    }

    /// Notes that the current schedule shows nothing.
    pub fn skip(&mut self) {
        self.exploration.cut_short += 1;
        self.has_gaps = true;
    }

    pub fn record(&mut self, mut review: Review, outcome: &Outcome) {
        self.work = self.work.saturating_add(review.work);
        self.has_gaps |= review.has_unseen_wildcards;
        let matching: Matching =
            review.decisions.iter().map(|decided| (decided.choice, decided.source)).collect();
        if self.first.is_none() {
            self.first = Some((matching.clone(), review.work));
            self.has_failed = outcome.status != 0;
        } else if review.was_cut_short
            || outcome.faults.iter().any(|fault| matches!(fault.what, Fault::Limit { .. }))
        {
            return self.skip();
        } else if !review.counts {
            return;
        } else {
            self.compare_with_first(&mut review, outcome);
        }
        for finding in review.findings {
            Finding { schedule: self.exploration.schedules, ..finding }.add_to(&mut self.findings);
        }
        let is_known = |known: &Vec<Matching>| known.contains(&matching);
        self.exploration.matchings +=
            u32::from(!matching.is_empty() && !self.known.iter().any(is_known));
        let kind = usize::from(self.current.is_strict);
        if !is_known(&self.known[kind]) {
            self.known[kind].push(matching);
            self.branches[kind].push_back(Branch {
                schedule: self.current.clone(),
                decisions: review.decisions,
                cursor: (0, 0),
            });
        }
    }

    /// The first schedule went well, so whatever went wrong is down to how this one differs.
    fn compare_with_first(&self, review: &mut Review, outcome: &Outcome) {
        let Some((first, _)) = &self.first else { return };
        let differs = |decided: &Decided| {
            let before = first.get(&decided.choice).filter(|&&before| before != decided.source)?;
            let text = format!(
                "takes the message of rank {} here, where at first it took rank {before}'s",
                decided.source
            );
            Some(Label::new(decided.choice.0, decided.place.clone(), text))
        };
        let wildcard = review.decisions.iter().find_map(differs);
        if let Some(fault) =
            outcome.faults.first().filter(|_| !review.findings.iter().any(Finding::is_error))
        {
            let message = "the program fails under another schedule".to_owned();
            let place = fault.backtrace.iter().find(|frame| frame.line.is_some()).cloned();
            let label = Label::new(fault.ranks.0[0], place, fault.what.to_string());
            review.findings.push(Finding::new(Code::Race, message, vec![label]));
        }
        for finding in review.findings.iter_mut().filter(|finding| finding.is_error()) {
            if finding.code == Code::Deadlock {
                let (code, cause) = match &wildcard {
                    Some(_) => (Code::Race, "if a wildcard takes another message"),
                    None if review.waits_for_buffering => {
                        (Code::Buffering, "unless MPI buffers its messages")
                    }
                    None => (Code::Race, "under another schedule"),
                };
                finding.recode(code);
                finding.message = format!("the program deadlocks {cause}");
            }
            if let Some(label) = wildcard.clone() {
                finding.ranks.insert(label.ranks.0[0]);
                finding.labels.insert(finding.labels.len().min(1), label);
            }
            if self.current.is_strict && finding.code != Code::Buffering {
                finding.notes.push("in this schedule, sends wait for their receives, and collectives for all ranks".to_owned());
            }
        }
    }

    /// Adds what all schedules have shown to the outcome of the one that the user saw.
    pub fn conclude(mut self, outcome: &mut Outcome) {
        self.findings.sort_by_key(|finding| !finding.is_error());
        if self.findings.iter().any(Finding::is_error) {
            outcome.status = Cause::Findings.status(None);
            if outcome.cause == Cause::Finished {
                outcome.cause = Cause::Findings;
            }
        }
        (outcome.findings, outcome.exploration) = (self.findings, Some(self.exploration));
    }
}

impl Display for Exploration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{} schedule{}", self.schedules, plural(self.schedules))?;
        match (self.matchings, self.is_complete) {
            (0, _) => {}
            (1, true) => write!(f, ", with the only matching of the wildcards")?,
            (count, true) => write!(f, ", with all {count} matchings of the wildcards")?,
            (count, false) => write!(
                f,
                ", with {count} matching{} of the wildcards; there may be more",
                plural(count)
            )?,
        }
        if self.cut_short > 0 {
            write!(f, "; {} had to be given up", self.cut_short)
        } else {
            Ok(())
        }
    }
}
