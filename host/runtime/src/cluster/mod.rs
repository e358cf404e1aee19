//! One job across the processes that a cluster's launcher has started, one on each machine.
//!
//! The engines exchange frames directly. All else goes through the first machine: it alone decides
//! that the job is over, and writes the output, the trace and the outcome.

mod hub;
mod notes;
mod plan;
mod port;
mod pump;
mod relay;

pub use hub::{FIRST, Hub};
pub use notes::{Channel, Frames, JobNote, Note};
pub use plan::{Offer, Plan};
pub use port::Port;
pub use relay::ForwardedTrace;

use crate::Error;
use crate::shared::Shared;
use notes::Talk;
use pump::Pump;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wasmpi_transport::{Launcher, Native};

/// This process's place among those of a launcher. It serves one job, and owns the process: if the
/// network fails or another process dies, it says so on standard error and ends the process.
///
/// All processes must make the same calls in the same order: [`Cluster::join`], any number of
/// [`Cluster::agree`], one [`Job::run`](crate::Job::run), and [`Cluster::leave`]. After an error of
/// one of these, which all get alike, only the last is left to call.
pub struct Cluster {
    pub(crate) hub: Arc<Hub>,
    pump: Pump,
}

impl Cluster {
    /// Loads the MPI library that suits the launcher, or the one that is named. Call this before
    /// the process has other threads.
    pub fn join(launcher: Option<&Launcher>, library: Option<&Path>) -> Result<Self, Error> {
        wasmpi_sync::prepare();
        let native = Native::open(launcher, library).map_err(|error| Error::Invalid(error.0))?;
        let hub = Arc::new(Hub::new(native));
        let pump = Pump::start(hub.clone()).map_err(|error| Error::system("a thread", error))?;
        Ok(Self { hub, pump })
    }

    pub fn machines(&self) -> u32 {
        self.hub.machines
    }

    /// Only the first machine's outcome is complete, and only it should tell the user anything.
    pub fn is_first(&self) -> bool {
        self.hub.is_first()
    }

    /// Makes one process's failure everyone's.
    pub fn agree<T>(&self, own: Result<T, impl Display>) -> Result<T, Error> {
        self.hub.agree(own)
    }

    /// Waits until all processes have come, and gives the first one's status.
    pub fn leave(self, status: u8) -> u8 {
        let hub = &*self.hub;
        let say_last = |talk| {
            hub.lock().desk.peers[hub.machine as usize].has_left = true;
            hub.send_to_correspondents(&Note::Talk(talk));
        };
        let status = if hub.is_first() {
            hub.correspondents().for_each(|_| drop(hub.next_talk()));
            say_last(Talk::Exit(status));
            status
        } else {
            say_last(Talk::Leaving);
            if let (_, Talk::Exit(status)) = hub.next_talk() {
                status
            } else {
                hub.out_of_turn(FIRST)
            }
        };
        hub.poll_until(|| hub.lock().has_sent_all());
        self.pump.stop();
        let mut line = hub.lock();
        line.wire.carrier().finish();
        // A worker that was left behind must not call the library again.
        std::mem::forget(line);
        status
    }
}

impl Hub {
    /// From now on, frames and notes reach the job.
    pub(crate) fn attach(self: &Arc<Self>, job: &Arc<Shared>) -> Result<(), Error> {
        let desk = &mut self.lock().desk;
        if desk.events.replace(job.events.clone()).is_some() {
            return Err(Error::Invalid("a cluster runs only one job".to_owned()));
        }
        desk.job = Some(job.clone());
        if self.is_first() {
            relay::start(self.clone(), job.core.clone())
                .map_err(|error| Error::system("a thread", error))?;
        }
        Ok(())
    }

    /// From now on, no frame comes or goes.
    pub(crate) fn detach(&self) {
        self.lock().desk.job = None;
    }

    fn next_talk(&self) -> (u32, Talk) {
        /// Most answers come at once, and sooner than the pump looks.
        const EAGERNESS: Duration = Duration::from_millis(20);
        let asked = Instant::now();
        self.poll_until(|| !self.talk.is_empty() || asked.elapsed() > EAGERNESS);
        self.talk.recv().expect("the hub holds the sender")
    }

    pub(crate) fn out_of_turn(&self, machine: u32) -> ! {
        self.lock().give_up(format_args!("machine {machine} spoke out of turn"))
    }

    pub(crate) fn agree<T>(&self, own: Result<T, impl Display>) -> Result<T, Error> {
        let own = own.map_err(|error| format!("{error:#}"));
        self.decide(own.as_ref().map(drop).map_err(String::clone), |_: Vec<()>| Ok(()))?;
        own.map_err(Error::Invalid)
    }

    /// Gives every process what the first makes of all proposals, unless one of them has failed.
    pub(crate) fn decide<P, D>(
        &self,
        own: Result<P, String>,
        decide: impl FnOnce(Vec<P>) -> Result<D, String>,
    ) -> Result<D, Error>
    where
        P: Serialize + DeserializeOwned,
        D: Serialize + DeserializeOwned,
    {
        fn to_json(value: impl Serialize) -> serde_json::Value {
            serde_json::to_value(value).expect("all keys are strings")
        }
        let version = format!(
            "{} ({}.{})",
            env!("CARGO_PKG_VERSION"),
            wasmpi_engine::FORMAT_VERSION,
            notes::VERSION
        );
        let own = own.map(|own| to_json((&version, own)));
        let decision = if self.is_first() {
            let decision = self
                .gather(own)
                .and_then(|all| read_all(all, &version))
                .and_then(decide)
                .map(to_json);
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
    fn gather(
        &self,
        own: Result<serde_json::Value, String>,
    ) -> Result<Vec<serde_json::Value>, String> {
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

    /// When the first machine's clock shows that time, as near as a few round trips can tell.
    pub(crate) fn instant_of(&self, nanoseconds: u64) -> Instant {
        const READINGS: u32 = 8;
        for reading in (0..READINGS).filter(|_| !self.is_first()) {
            self.send(FIRST, &Note::Clock { asked: self.nanoseconds() });
            while self.lock().desk.clock_readings <= reading {
                self.poll();
                std::thread::yield_now();
            }
        }
        let ahead = self.lock().desk.clock.map_or(0, |(_, ahead)| ahead);
        let own = self.born + Duration::from_nanos(nanoseconds.saturating_sub_signed(ahead));
        own.min(Instant::now())
    }
}

fn read_all<P: DeserializeOwned>(
    all: Vec<serde_json::Value>,
    own_version: &str,
) -> Result<Vec<P>, String> {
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
