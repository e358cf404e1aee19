//! Decisions that all processes take together, before and after a job.

use super::notes::{self, Note, Talk};
use super::{FIRST, Hub};
use crate::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::fmt::Display;
use std::time::{Duration, Instant};

fn version() -> String {
    format!("{} ({}.{})", env!("CARGO_PKG_VERSION"), wasmpi_engine::FORMAT_VERSION, notes::VERSION)
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("all keys are strings")
}

impl Hub {
    pub(super) fn next_talk(&self) -> (u32, Talk) {
        /// Most answers come at once, and sooner than the pump looks.
        const EAGERNESS: Duration = Duration::from_millis(20);
        let asked = Instant::now();
        self.poll_until(|| !self.talk.is_empty() || asked.elapsed() > EAGERNESS);
        self.talk.recv().expect("the hub holds the sender")
    }

    pub fn out_of_turn(&self, machine: u32) -> ! {
        self.lock().give_up(format_args!("machine {machine} spoke out of turn"))
    }

    pub fn agree<T>(&self, own: Result<T, impl Display>) -> Result<T, Error> {
        let own = own.map_err(|error| format!("{error:#}"));
        self.decide(own.as_ref().map(drop).map_err(String::clone), |_: Vec<()>| Ok(()))?;
        own.map_err(Error::Invalid)
    }

    /// Gives every process what the first makes of all proposals, unless one of them has failed.
    pub fn decide<P, D>(
        &self,
        own: Result<P, String>,
        decide: impl FnOnce(Vec<P>) -> Result<D, String>,
    ) -> Result<D, Error>
    where
        P: Serialize + DeserializeOwned,
        D: Serialize + DeserializeOwned,
    {
        let own = own.map(|own| to_json((version(), own)));
        let decision = if self.is_first() {
            let decision = self.gather(own).and_then(read_all).and_then(decide).map(to_json);
            self.send_to_correspondents(&Note::Talk(Talk::Decision(decision.clone())));
            decision
        } else {
            self.send(FIRST, &Note::Talk(Talk::Proposal(own)));
            if let (_, Talk::Decision(decision)) = self.next_talk() {
                decision
            } else {
                self.out_of_turn(FIRST)
            }
        };
        Ok(serde_json::from_value(decision.map_err(Error::Invalid)?)
            .unwrap_or_else(|_| self.out_of_turn(FIRST)))
    }

    /// An error names its machine, unless all have the same.
    fn gather(&self, own: Result<Value, String>) -> Result<Vec<Value>, String> {
        let mut all = vec![None; self.machines as usize];
        all[FIRST as usize] = Some(own);
        for _ in self.correspondents() {
            match self.next_talk() {
                (machine, Talk::Proposal(proposal)) if all[machine as usize].is_none() => {
                    all[machine as usize] = Some(proposal);
                }
                (machine, _) => self.out_of_turn(machine),
            }
        }
        let is_unanimous = all.iter().all(|proposal| *proposal == all[0]);
        let named = |(machine, proposal): (usize, Result<_, String>)| {
            proposal.map_err(|error| {
                if is_unanimous { error } else { format!("on machine {machine}: {error}") }
            })
        };
        all.into_iter().flatten().enumerate().map(named).collect()
    }
}

fn read_all<P: DeserializeOwned>(all: Vec<Value>) -> Result<Vec<P>, String> {
    let own_version = version();
    let read = |(machine, proposal)| {
        let unreadable =
            |error| format!("machine {machine} sent a note that cannot be read: {error}");
        let (version, proposal): (String, _) =
            serde_json::from_value(proposal).map_err(unreadable)?;
        if version != own_version {
            return Err(format!(
                "the processes disagree: machine {machine} runs wasmpi {version}, and machine 0 {own_version}"
            ));
        }
        serde_json::from_value(proposal).map_err(unreadable)
    };
    all.into_iter().enumerate().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_version_is_named_whatever_it_proposes() {
        let own = to_json((version(), 7));
        assert_eq!(read_all::<u32>(vec![own.clone(), own.clone()]), Ok(vec![7, 7]));
        let refusal =
            read_all::<u32>(vec![own, to_json(("9.0.0 (5.5)", "unheard of"))]).unwrap_err();
        assert!(
            refusal.starts_with("the processes disagree: machine 1 runs wasmpi 9.0.0"),
            "{refusal}"
        );
    }
}
