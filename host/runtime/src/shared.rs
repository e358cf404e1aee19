//! What the threads of one job share.

use crate::grant::Grant;
use crate::limits::Limits;
use crate::memory::Memories;
use crate::outcome::Cause;
use crate::rank::Ending;
use crate::scheduler::Scheduler;
use crate::streams::{Output, Reader, plain};
use crossbeam_channel::Sender;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::time::Instant;

/// What the supervisor is told.
pub enum Event {
    Ended(u32, Box<Ending>),
    Stop(Cause),
    ThreadEnded,
    OutputWritten,
}

/// The part that the engine's hosts hold too.
pub struct Core {
    pub memories: Memories,
    pub started: Instant,
    pub limits: Limits,
    pub grants: Vec<Grant>,
    /// The grants, opened.
    pub folders: Vec<cap_std::fs::Dir>,
    pub environment: Vec<String>,
    pub output: Arc<Output>,
    pub events: Sender<Event>,
    pub open_files: AtomicIsize,
    pub has_refused: AtomicBool,
}

pub struct Shared {
    pub core: Arc<Core>,
    pub scheduler: Scheduler,
    pub input: Reader,
    pub placeholder: crate::wasi::Placeholder,
    _running: Running,
}

static RUNNING_JOBS: AtomicUsize = AtomicUsize::new(0);

struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING_JOBS.fetch_sub(1, Relaxed);
    }
}

impl Shared {
    pub fn new(core: Arc<Core>, scheduler: Scheduler, input: Reader) -> Self {
        RUNNING_JOBS.fetch_add(1, Relaxed);
        Self { core, scheduler, input, placeholder: Default::default(), _running: Running }
    }

    /// Whether this is the only job in the process.
    pub fn is_alone(&self) -> bool {
        RUNNING_JOBS.load(Relaxed) == 1
    }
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

    pub fn count_open_files(&self, change: isize) {
        if (self.open_files.fetch_add(change, Relaxed) + change).max(0) as usize
            > self.limits.open_files
        {
            let message =
                format!("more than {} open files (--max-open-files)", self.limits.open_files);
            self.tell(Event::Stop(Cause::Limit { message }));
        }
    }

    /// Tells the user of the first path that the sandbox kept from the program.
    pub fn note_refusal(&self, path: &str, writes: bool) {
        if !self.has_refused.swap(true, Relaxed) {
            let (verb, option) = if writes { ("write", "--dir") } else { ("read", "--read-dir") };
            let advice =
                if path.contains('/') { "with its folder" } else { ". (the current folder)" };
            let path = plain(path).replace('\n', " ");
            self.output.notice(format!("the program tried to {verb} \"{path:.200}\", which it was not granted; to allow that, pass {option} {advice}"));
        }
    }
}
