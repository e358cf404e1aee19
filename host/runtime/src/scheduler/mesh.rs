//! A ring for each pair of stations that talk, and for each station a doorbell and a tray for what
//! comes from other machines.

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use wasmpi_engine::{Arrivals, Frame, Inbox, Tuning};
use wasmpi_sync::{Consumer, Doorbell, Producer, Upcoming, Watcher, ring};

/// Made by its first frame, since most pairs among many workers never exchange one.
struct Link {
    watcher: Watcher<Frame>,
    /// Until the receiving station picks it up.
    consumer: Mutex<Option<Consumer<Frame>>>,
}

#[derive(Default)]
struct Tray {
    is_filled: AtomicBool,
    arrivals: Mutex<Arrivals>,
}

pub struct Mesh {
    /// By receiver, then by sender.
    links: Box<[Box<[OnceLock<Link>]>]>,
    bells: Box<[CachePadded<Doorbell>]>,
    /// None in a job on one machine.
    trays: Box<[CachePadded<Tray>]>,
}

/// After this many frames without an answer, a sender is streaming.
const BURST: u32 = 2;
/// How far ahead a sender takes back the slots that it will write.
const SLOTS_AHEAD: u32 = 8;

/// What a station's two ends know about the way to one peer.
#[derive(Default)]
#[repr(align(64))]
struct Conversation {
    /// Where a reply will go, if it is like the frames that were last sent in a row.
    reply: Cell<Upcoming>,
    /// The frames and the bytes that were sent since the last frame came.
    run: Cell<(u32, u32)>,
}

pub struct Outgoing {
    conversations: Rc<[Conversation]>,
    mesh: Arc<Mesh>,
    station: u32,
    producers: Box<[CachePadded<Option<Producer<Frame>>>]>,
}

pub struct Incoming {
    conversations: Rc<[Conversation]>,
    mesh: Arc<Mesh>,
    station: u32,
    consumers: Box<[CachePadded<Option<Consumer<Frame>>>]>,
}

impl Mesh {
    pub fn new(stations: u32, spans_machines: bool) -> Self {
        let links =
            (0..stations).map(|_| (0..stations).map(|_| OnceLock::new()).collect()).collect();
        let trays =
            (0..stations).filter(|_| spans_machines).map(|_| CachePadded::default()).collect();
        Self { links, bells: (0..stations).map(|_| CachePadded::default()).collect(), trays }
    }

    pub fn ends(self: &Arc<Self>, station: u32) -> (Outgoing, Incoming) {
        let conversations: Rc<[_]> = self.bells.iter().map(|_| Conversation::default()).collect();
        let outgoing = Outgoing {
            conversations: conversations.clone(),
            mesh: self.clone(),
            station,
            producers: self.bells.iter().map(|_| None.into()).collect(),
        };
        (
            outgoing,
            Incoming {
                conversations,
                mesh: self.clone(),
                station,
                consumers: self.bells.iter().map(|_| None.into()).collect(),
            },
        )
    }

    #[inline]
    pub fn bell(&self, station: u32) -> &Doorbell {
        &self.bells[station as usize]
    }

    #[inline]
    pub fn has_frames(&self, station: u32) -> bool {
        self.links[station as usize]
            .iter()
            .filter_map(OnceLock::get)
            .any(|link| link.watcher.has_values())
            || self.has_arrivals(station)
    }

    #[inline]
    pub fn has_arrivals(&self, station: u32) -> bool {
        self.trays.get(station as usize).is_some_and(|tray| tray.is_filled.load(Relaxed))
    }

    /// Gives whether there is such a station.
    pub fn deliver(&self, station: u32, add: impl FnOnce(&mut Arrivals)) -> bool {
        let Some(tray) = self.trays.get(station as usize) else { return false };
        let mut arrivals = tray.arrivals.lock();
        add(&mut arrivals);
        tray.is_filled.store(true, Relaxed);
        drop(arrivals);
        self.bell(station).ring();
        true
    }

    pub fn take_arrivals(&self, station: u32, empty: &mut Arrivals) {
        if self.has_arrivals(station) {
            let tray = &self.trays[station as usize];
            let mut arrivals = tray.arrivals.lock();
            std::mem::swap(&mut *arrivals, empty);
            tray.is_filled.store(false, Relaxed);
        }
    }

    #[cold]
    fn connect(&self, from: u32, to: u32) -> Producer<Frame> {
        let (slots, payloads) = if self.bells.len() <= 8 { (512, 8) } else { (64, 2) };
        let (producer, consumer, watcher) = ring(slots, payloads * Tuning::MAX_PAYLOAD_BYTES);
        self.links[to as usize][from as usize]
            .get_or_init(|| Link { watcher, consumer: Mutex::new(Some(consumer)) });
        producer
    }
}

impl Outgoing {
    #[inline(always)]
    pub fn post(
        &mut self,
        to: u32,
        frame: Frame,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<(), Frame> {
        let producer =
            self.producers[to as usize].get_or_insert_with(|| self.mesh.connect(self.station, to));
        // The receiver was rung for the frames that fill the ring.
        producer.push(frame, length, fill)?;
        self.mesh.bell(to).ring();
        let Conversation { reply, run } = &self.conversations[to as usize];
        let (frames, bytes) = run.get();
        let (frames, bytes) = (SLOTS_AHEAD.min(frames + 1), bytes.saturating_add(length as u32));
        run.set((frames, bytes));
        reply.set(producer.upcoming(frames, bytes));
        // The receiver read these lines a lap ago, and they take time to get back.
        producer.upcoming(if frames > BURST { SLOTS_AHEAD } else { 0 }, length as u32).prefetch();
        Ok(())
    }
}

impl Inbox for Incoming {
    fn drain(&mut self, deliver: &mut dyn FnMut(Frame, &[u8]) -> bool) {
        for (sender, consumer) in self.consumers.iter_mut().enumerate() {
            if consumer.is_none() {
                let Some(link) = self.mesh.links[self.station as usize][sender].get() else {
                    continue;
                };
                **consumer = link.consumer.lock().take();
            }
            let (Some(consumer), conversation) = (&mut **consumer, &self.conversations[sender])
            else {
                continue;
            };
            consumer.drain(|frame, payload| {
                // A reply is likely, and its cache lines can travel while this frame is handled.
                if conversation.run.take().0 > 0 {
                    conversation.reply.get().prefetch();
                }
                deliver(frame, payload)
            });
        }
    }
}
