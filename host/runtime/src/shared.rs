//! What the threads of one job share.

use crate::clock::Clock;
use crate::cluster::{Frames, Hub, JobNote};
use crate::code::Image;
use crate::grant::Grants;
use crate::insight::Observation;
use crate::limits::Limits;
use crate::mappings::Mappings;
use crate::memory::Memories;
use crate::outcome::{Cause, Ending};
use crate::scheduler::Scheduler;
use crate::streams::{Output, Reader};
use crossbeam_channel::Sender;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64};

/// What the supervisor is told.
pub enum Event {
    Ended(u32, Box<Ending>),
    Stop(Cause),
    ThreadEnded,
    OutputWritten,
    /// From another machine.
    Note(u32, JobNote),
    /// This machine's answer to a census.
    Counted(Option<Frames>),
}

/// The part that the engine's hosts hold too.
pub struct Core {
    /// Of all ranks of the job. Those of other machines have no bytes.
    pub memories: Memories,
    /// Of no ranks, unless the job is checked.
    pub shadows: Memories,
    /// What the ranks run, each with the rank after its last.
    pub images: Vec<(u32, Image)>,
    pub hub: Option<Arc<Hub>>,
    pub observation: Observation,
    pub clock: Clock,
    pub limits: Limits,
    pub grants: Grants,
    pub environment: Vec<String>,
    pub output: Arc<Output>,
    pub events: Sender<Event>,
    pub open_files: AtomicIsize,
    /// Keeps a rank that outlives its job from MPI-IO's files.
    pub is_over: AtomicBool,
    /// What the ranks' tables take.
    pub table_bytes: AtomicU64,
    pub _mappings: Mappings,
}

pub struct Shared {
    pub core: Arc<Core>,
    pub scheduler: Scheduler,
    pub input: Arc<Reader>,
    pub placeholder: crate::wasi::Placeholder,
}

impl std::ops::Deref for Shared {
    type Target = Core;

    #[inline]
    fn deref(&self) -> &Core {
        &self.core
    }
}

impl Core {
    pub fn tell(&self, event: Event) {
        // The supervisor is gone only if the job is over.
        let _ = self.events.send(event);
    }

    /// Gives whether the job may have that many, and stops it if not.
    pub fn count_open_files(&self, change: isize) -> bool {
        let (open, limit) = (self.open_files.fetch_add(change, Relaxed), self.limits.open_files);
        let is_allowed = change <= 0 || (open + change).max(0) as usize <= limit;
        if !is_allowed {
            let message = format!("more than {limit} open files (--max-open-files)");
            self.tell(Event::Stop(Cause::Limit { message }));
        }
        is_allowed
    }
}
