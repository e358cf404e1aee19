//! One job across the processes that a cluster's launcher has started, one on each machine.
//!
//! The engines exchange frames directly. All else goes through the first machine: it alone decides
//! that the job is over, and writes the output, the trace and the outcome.

mod agreement;
mod desk;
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
use notes::Talk;
use pump::Pump;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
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
