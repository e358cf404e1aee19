//! A ring for each pair of stations that talk, and for each station a door and a tray for what
//! comes from other machines.

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use wasmpi_engine::{Arrivals, Frame, Tuning};
use wasmpi_sync::{Consumer, Doorbell, Producer, Watcher, ring};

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

/// What the others see of a station.
#[derive(Default)]
pub struct Door {
    pub bell: CachePadded<Doorbell>,
    /// How many rings lead here.
    pub links_made: CachePadded<AtomicUsize>,
    /// How often a rank went on after a wait. Others look seldom, so it stays in the station's cache.
    turns: CachePadded<AtomicU64>,
}

impl Door {
    pub fn turns(&self) -> u64 {
        self.turns.load(Relaxed)
    }

    /// Only for whoever has claimed the station.
    #[inline(always)]
    pub fn count_turn(&self) {
        self.turns.store(self.turns.load(Relaxed) + 1, Relaxed);
    }
}

pub struct Mesh {
    /// By receiver, then by sender.
    links: Box<[Box<[OnceLock<Link>]>]>,
    doors: Box<[Arc<Door>]>,
    /// None in a job on one machine.
    trays: Box<[CachePadded<Tray>]>,
}

impl Mesh {
    pub fn new(stations: u32, spans_machines: bool) -> Self {
        let links =
            (0..stations).map(|_| (0..stations).map(|_| OnceLock::new()).collect()).collect();
        let trays =
            (0..stations).filter(|_| spans_machines).map(|_| CachePadded::default()).collect();
        Self { links, doors: (0..stations).map(|_| Arc::default()).collect(), trays }
    }

    pub fn stations(&self) -> u32 {
        self.doors.len() as u32
    }

    pub fn door(&self, station: u32) -> &Arc<Door> {
        &self.doors[station as usize]
    }

    #[inline]
    pub fn bell(&self, station: u32) -> &Doorbell {
        &self.doors[station as usize].bell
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
    pub fn connect(&self, from: u32, to: u32) -> Producer<Frame> {
        let (slots, payloads) = if self.stations() <= 8 { (512, 8) } else { (64, 2) };
        let (producer, consumer, watcher) = ring(slots, payloads * Tuning::MAX_PAYLOAD_BYTES);
        self.links[to as usize][from as usize]
            .get_or_init(|| Link { watcher, consumer: Mutex::new(Some(consumer)) });
        self.door(to).links_made.fetch_add(1, Release);
        producer
    }

    /// The receiving ends that were made for a station and not yet picked up, with their senders.
    pub fn pick_up(&self, station: u32) -> impl Iterator<Item = (usize, Consumer<Frame>)> {
        let links = self.links[station as usize].iter().enumerate();
        links.filter_map(|(sender, link)| Some((sender, link.get()?.consumer.lock().take()?)))
    }
}
