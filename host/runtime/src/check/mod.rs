//! Runs a job under one schedule after another.

mod copies;

use crate::insight::Observation;
use crate::shared::Event;
use crate::supervisor::{self, Run};
use crate::{Cause, Error, Job, Outcome};
use copies::Copies;
use std::time::Instant;
use wasmpi_insight::{Explorer, Schedule};

/// How far a check goes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// The most schedules to run. The default is up to 200, and fewer for a long program.
    pub schedules: Option<u32>,
    /// The schedule, from 1, that gives output and changes files. If it is set, it is the last.
    pub shown: Option<u32>,
}

struct Checking {
    /// Each run changes it.
    job: Job,
    shown: Shown,
    copies: Copies,
}

/// What only the shown schedule gets of the job as it was described.
struct Shown {
    observation: Observation,
    inherits_output: bool,
    grants: Vec<crate::Grant>,
}

impl Checking {
    /// `None` if the run tried to write where it had no copy.
    fn run(&mut self, schedule: Schedule, is_shown: bool) -> Result<Option<Run>, Error> {
        let (job, Shown { observation, inherits_output, grants }) = (&mut self.job, &self.shown);
        let hidden = Observation { model: observation.model, ..Observation::default() };
        job.observation = Observation {
            schedule: Some(schedule),
            ..if is_shown { observation.clone() } else { hidden }
        };
        (job.inherits_output, job.discards_output) = (is_shown && *inherits_output, !is_shown);
        job.grants = if is_shown { grants.clone() } else { self.copies.grants(grants) };
        job.input.rewind();
        // Of what the previous run has left in the channel, only a request to stop still holds.
        let left: Vec<_> = job.events.1.try_iter().collect();
        left.into_iter()
            .filter(|event| matches!(event, Event::Stop(Cause::Stopped)))
            .for_each(|_| job.stopper().stop());
        let run = supervisor::run(job)?;
        Ok((is_shown || !run.has_written || self.copies.discard()).then_some(run))
    }
}

pub fn check(mut job: Job, search: Search) -> Result<Outcome, Error> {
    if search.schedules == Some(0) || search.shown == Some(0) {
        return Err(Error::Invalid("schedules count from 1".to_owned()));
    }
    let seed = job.observation.schedule.as_ref().map_or(0, Schedule::seed);
    let mut explorer = Explorer::new(seed, search.shown.or(search.schedules));
    job.input.keep();
    let (observation, grants) = (job.observation.clone(), std::mem::take(&mut job.grants));
    let has_hidden_runs = search.shown.or(search.schedules) != Some(1);
    let copies = Copies::new(if has_hidden_runs { &grants } else { &[] });
    let shown = Shown { observation, inherits_output: job.inherits_output, grants };
    let (mut checking, mut kept, mut interruption) =
        (Checking { job, shown, copies }, None::<Outcome>, None);
    while let Some(schedule) = explorer.next_schedule() {
        let number = explorer.schedules();
        let (is_shown, started) = (number == search.shown.unwrap_or(1), Instant::now());
        let Some(Run { outcome, review: Some(review), .. }) = checking.run(schedule, is_shown)?
        else {
            explorer.skip();
            continue;
        };
        let is_out_of_time = checking.job.limits.time.is_some_and(|time| started.elapsed() >= time);
        let spent = if number == 1 { Default::default() } else { started.elapsed() };
        checking.job.limits.time = checking.job.limits.time.map(|time| time.saturating_sub(spent));
        explorer.record(review, &outcome);
        interruption = Some(outcome.cause.clone())
            .filter(|cause| matches!(cause, Cause::Stopped | Cause::Host { .. }));

        if is_shown || kept.is_none() {
            kept = Some(outcome);
        }
        if interruption.is_some() || is_out_of_time {
            break;
        }
    }
    let mut outcome =
        kept.ok_or_else(|| Error::Invalid("no schedule could be run to its end".to_owned()))?;
    explorer.conclude(&mut outcome);
    if let Some(cause) = interruption {
        (outcome.status, outcome.cause) = (cause.status(None), cause);
    }
    Ok(outcome)
}
