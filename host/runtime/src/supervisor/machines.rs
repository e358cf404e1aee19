//! The supervisor's part in a job that spans machines.
//!
//! The others pass on to the first all that ends a rank or the job. It judges as on one machine,
//! has them halt, and takes their accounts.

use super::{READER_GRACE, Supervisor, TICK};
use crate::Error;
use crate::cluster::{FIRST, Frames, Hub, JobNote, Note};
use crate::outcome::{Cause, Outcome, Part};
use crate::shared::Event;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wasmpi_engine::Placement;

/// How often the first machine asks the others whether they are at rest, while it is.
const CENSUS_PERIOD: Duration = Duration::from_millis(100);

/// What the first machine knows of the others.
#[derive(Default)]
pub struct Others {
    census: Option<Census>,
    /// When the last census ended, and its total if all were at rest with no frame under way.
    last_census: Option<(Instant, Option<Frames>)>,
    is_deadlocked: bool,
    pub accounts: BTreeMap<u32, Part>,
    has_ended: Vec<bool>,
}

struct Census {
    missing: usize,
    total: Option<Frames>,
}

impl Supervisor {
    pub(super) fn superior(&self) -> Option<&Arc<Hub>> {
        Hub::to_superior(&self.shared.hub)
    }

    pub(super) fn pass_on(&self, note: impl FnOnce() -> JobNote) {
        self.superior().inspect(|hub| hub.send(FIRST, &Note::Job(note())));
    }

    /// `None` unless no rank here can go on, and nothing here is under way.
    fn count_frames(&self, hub: &Hub) -> Option<Frames> {
        let count = || {
            let line = hub.lock();
            let counts = line.wire.counts();
            (counts.sending + counts.receiving == 0).then_some(line.desk.frames)
        };
        self.shared.scheduler.at_rest(count).flatten()
    }

    pub(super) fn hear(&mut self, machine: u32, note: JobNote) {
        let Some(hub) = self.shared.hub.clone() else { return };
        let ranks = self.shared.memories.ranks();
        let its_ranks = Placement::share(ranks, hub.machines, machine);
        self.others.has_ended.resize(ranks as usize, false);
        match (hub.is_first(), note) {
            (true, JobNote::Ended(rank, ending))
                if its_ranks.contains(&rank)
                    && !std::mem::replace(&mut self.others.has_ended[rank as usize], true) =>
            {
                self.take_in(Event::Ended(rank, ending));
            }
            (true, JobNote::Stop(cause)) if !matches!(cause, Cause::Finished | Cause::Deadlock) => {
                self.take_in(Event::Stop(cause))
            }
            (true, JobNote::Notice(text)) => self.shared.output.notice(text),
            (true, JobNote::Counted(frames)) => self.others.count(frames),
            (true, JobNote::Account(part)) if part.is_of(its_ranks, ranks) => {
                _ = self.others.accounts.insert(machine, *part)
            }
            // Behind the endings of the ranks that it has found ended.
            (false, JobNote::Count) => self.shared.tell(Event::Counted(self.count_frames(&hub))),
            (false, JobNote::Halt(cause)) => self.cause = Some(cause),
            _ => hub.out_of_turn(machine),
        }
    }

    /// Two censuses in a row that find all at rest, and the same frames sent as received, prove it:
    /// between them there was a moment with no rank running and no frame under way.
    pub(super) fn is_deadlocked_everywhere(&mut self, hub: &Hub) -> bool {
        let is_due = self
            .others
            .last_census
            .is_none_or(|(ended, total)| total.is_some() || ended.elapsed() > CENSUS_PERIOD);
        if self.others.census.is_none()
            && is_due
            && let Some(own) = self.count_frames(hub)
        {
            self.others.census =
                Some(Census { missing: hub.machines as usize, total: Some(Frames::default()) });
            hub.send_to_correspondents(&Note::Job(JobNote::Count));
            self.others.count(Some(own));
        }
        self.others.is_deadlocked
    }

    /// Has the other machines stop, and waits for all that they have to say.
    pub(super) fn halt_others(&mut self) {
        let Some(hub) = self.shared.hub.clone().filter(|hub| hub.is_first()) else { return };
        hub.send_to_correspondents(&Note::Job(JobNote::Halt(
            self.cause.clone().unwrap_or(Cause::Finished),
        )));
        let mut gives_up = None;
        while self.others.accounts.len() < hub.correspondents().len() {
            // Their output waits for our reader.
            if self.is_in_a_hurry()
                && Instant::now() >= *gives_up.get_or_insert(Instant::now() + READER_GRACE)
                && self.shared.output.is_blocked()
            {
                self.cause.get_or_insert(Cause::Timeout);
                self.shared.output.close(true);
            }
            hub.poll();
            self.listen(Instant::now() + TICK / 10);
        }
    }

    /// Gives the other machines' outcomes the status and the cause of the first one's.
    pub(super) fn share_verdict(&self, mut outcome: Outcome) -> Result<Outcome, Error> {
        if let Some(hub) = &self.shared.hub {
            // After this the others may leave, and withdraw the receives that these sends need.
            hub.poll_until(|| hub.lock().has_sent_all());
            let own = (outcome.status, outcome.cause);
            (outcome.status, outcome.cause) = hub.decide(Ok(()), |_| Ok(own))?;
        }
        Ok(outcome)
    }

    /// Sends the first machine all that is left to say.
    pub(super) fn give_account(&mut self, hub: &Hub, part: Part) {
        hub.poll_until(|| hub.is_all_written() && hub.lock().has_sent_all());
        self.catch_up();
        self.pass_on(|| JobNote::Account(Box::new(part)));
    }
}

impl Others {
    fn count(&mut self, frames: Option<Frames>) {
        let Some(census) = &mut self.census else { return };
        census.missing -= 1;
        census.total = census.total.zip(frames).map(|(total, own)| Frames {
            sent: total.sent.wrapping_add(own.sent),
            received: total.received.wrapping_add(own.received),
        });
        if let Some(Census { total, .. }) = self.census.take_if(|census| census.missing == 0) {
            let total = total.filter(|total| total.sent == total.received);
            self.is_deadlocked |=
                total.is_some() && self.last_census.is_some_and(|(_, before)| before == total);
            self.last_census = Some((Instant::now(), total));
        }
    }
}
