//! The process's one wire, which any thread may work: a worker that waits, or else the pump.

use super::desk::{Desk, Forwarded, NOTES};
use super::notes::{Channel, Note, Talk};
use super::relay;
use crate::shared::Shared;
use crossbeam_channel::Receiver;
use crossbeam_utils::{Backoff, CachePadded};
use parking_lot::{Mutex, MutexGuard};
use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;
use wasmpi_transport::{Class, Error, Native, Pool, Wire};

pub const FIRST: u32 = 0;
/// How many writes a machine may have forwarded that the first has not done.
const FORWARDED_WRITES: usize = 4;

const _: () = assert!(wasmpi_engine::MAX_FRAME_BYTES + size_of::<u64>() <= Pool::FRAME_BYTES);

pub struct Hub {
    pub machine: u32,
    pub machines: u32,
    line: CachePadded<Mutex<Line>>,
    /// Threads that have something to send. Those that only poll make way for them.
    queued_threads: AtomicU32,
    was_polled: CachePadded<AtomicBool>,
    pub talk: Receiver<(u32, Talk)>,
    pub forwarded: Receiver<Forwarded>,
    permits: Receiver<()>,
}

pub struct Line {
    pub wire: Wire<Native>,
    /// Frames of notes that have found no room, by peer. No queue is empty.
    backlogs: BTreeMap<u32, VecDeque<Vec<u8>>>,
    pub desk: Desk,
}

impl Hub {
    pub fn new(native: Native) -> Self {
        let (machine, machines) = (native.process(), native.processes());
        let (talk, forwarded) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let permits = crossbeam_channel::bounded(FORWARDED_WRITES);
        while permits.0.try_send(()).is_ok() {}
        let desk = Desk::new(machines, talk.0, forwarded.0, permits.0);
        let wire = Wire::new(native, machines, Pool::default());
        Self {
            machine,
            machines,
            line: Mutex::new(Line { wire, backlogs: BTreeMap::new(), desk }).into(),
            queued_threads: 0.into(),
            was_polled: Default::default(),
            talk: talk.1,
            forwarded: forwarded.1,
            permits: permits.1,
        }
    }

    pub fn is_first(&self) -> bool {
        self.machine == FIRST
    }

    /// The hub, if it leads to a first machine that speaks for this one.
    pub fn to_superior(hub: &Option<Arc<Self>>) -> Option<&Arc<Self>> {
        hub.as_ref().filter(|hub| !hub.is_first())
    }

    /// The machines with which this one exchanges notes.
    pub fn correspondents(&self) -> std::ops::Range<u32> {
        if self.is_first() { 1..self.machines } else { FIRST..FIRST + 1 }
    }

    /// Never sleeps, since the holder is in a call that takes microseconds.
    pub fn lock(&self) -> MutexGuard<'_, Line> {
        self.line.try_lock().unwrap_or_else(|| {
            let backoff = Backoff::new();
            self.queued_threads.fetch_add(1, Relaxed);
            let attempt = || self.line.try_lock().ok_or_else(|| backoff.snooze()).ok();
            let line = std::iter::repeat_with(attempt).flatten().next().expect("it repeats");
            self.queued_threads.fetch_sub(1, Relaxed);
            line
        })
    }

    /// Takes in what has come, unless another thread is at it.
    #[inline(always)]
    pub fn poll(&self) {
        if !self.line.is_locked()
            && self.queued_threads.load(Relaxed) == 0
            && let Some(mut line) = self.line.try_lock()
        {
            if !self.was_polled.load(Relaxed) {
                self.was_polled.store(true, Relaxed);
            }
            line.poll(self);
        }
    }

    /// Whether [`Hub::poll`] has run since the last time that this was asked.
    pub fn was_polled(&self) -> bool {
        self.was_polled.swap(false, Relaxed)
    }

    /// For a thread that must not count on another to poll.
    pub fn poll_until(&self, mut is_done: impl FnMut() -> bool) {
        const PAUSE: Duration = Duration::from_micros(100);
        while !is_done() {
            self.lock().poll(self);
            if !is_done() {
                std::thread::sleep(PAUSE);
            }
        }
    }

    pub fn send(&self, peer: u32, note: &Note) {
        let encoded = note.encode(&[]);
        self.lock().send(peer, &encoded);
    }

    pub fn send_to_correspondents(&self, note: &Note) {
        let encoded = note.encode(&[]);
        self.correspondents().for_each(|peer| self.lock().send(peer, &encoded));
    }

    /// Has the first machine write the bytes. Waits while that is behind.
    pub fn forward(&self, channel: Channel, bytes: &[u8]) {
        let mut has_permit = false;
        self.poll_until(|| {
            has_permit = has_permit || self.permits.try_recv().is_ok();
            has_permit
        });
        let encoded = Note::Write(channel).encode(bytes);
        self.lock().send(FIRST, &encoded);
    }

    /// From now on, frames and notes reach the job.
    pub fn attach(self: &Arc<Self>, job: &Arc<Shared>) -> Result<(), crate::Error> {
        let desk = &mut self.lock().desk;
        if desk.events.replace(job.events.clone()).is_some() {
            return Err(crate::Error::Invalid("a cluster runs only one job".to_owned()));
        }
        desk.job = Some(job.clone());
        if self.is_first() {
            relay::start(self.clone(), job.core.clone())
                .map_err(|error| crate::Error::system("a thread", error))?;
        }
        Ok(())
    }

    /// From now on, no frame comes or goes.
    pub fn detach(&self) {
        self.lock().desk.job = None;
    }

    pub fn is_all_written(&self) -> bool {
        self.permits.is_full()
    }
}

impl Line {
    /// Without a working network the machines cannot even agree to end.
    pub fn give_up(&mut self, why: impl std::fmt::Display) -> ! {
        let machine = self.wire.carrier().process();
        let _ = std::io::stderr()
            .write_all(format!("wasmpi: machine {machine} ends the job: {why}\n").as_bytes());
        self.wire.carrier().abort(1)
    }

    #[inline]
    pub fn work<T>(&mut self, act: impl FnOnce(&mut Wire<Native>) -> Result<T, Error>) -> T {
        act(&mut self.wire).unwrap_or_else(|error| self.give_up(error))
    }

    /// Whether all that this process has started to send is on its way.
    pub fn has_sent_all(&self) -> bool {
        let counts = self.wire.counts();
        self.backlogs.is_empty() && counts.cells + counts.sending == 0
    }

    pub fn send(&mut self, peer: u32, encoded: &[u8]) {
        let frames = encoded.chunks(Pool::FRAME_BYTES).map(<[u8]>::to_vec);
        self.backlogs.entry(peer).or_default().extend(frames);
        self.send_backlogs();
    }

    fn send_backlogs(&mut self) {
        let mut backlogs = std::mem::take(&mut self.backlogs);
        backlogs.retain(|&peer, frames| {
            let mut post = |frame: &mut Vec<u8>| {
                self.work(|wire| wire.post(peer, NOTES, Class::Control, frame))
            };
            while frames.pop_front_if(&mut post).is_some() {}
            !frames.is_empty()
        });
        self.backlogs = backlogs;
        self.work(Wire::flush);
    }

    #[inline(always)]
    pub fn poll(&mut self, hub: &Hub) {
        let mut refusal = None;
        let polled = self.wire.poll(|delivery| {
            if let Err((peer, what)) = self.desk.take(hub, delivery) {
                refusal = Some(Error(format!("machine {peer} sent {what}")));
            }
        });
        if let Some(error) = refusal.or(polled.err()) {
            self.give_up(error);
        }
        if !self.backlogs.is_empty() {
            self.send_backlogs();
        }
    }
}
