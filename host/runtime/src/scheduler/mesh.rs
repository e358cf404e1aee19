//! A ring for each pair of stations that talk, and a doorbell for each station.

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use wasmpi_engine::{Frame, Inbox, Tuning};
use wasmpi_sync::{Consumer, Doorbell, Producer, Watcher, ring};

/// Made by its first frame, since most pairs among many workers never exchange one.
struct Link {
    watcher: Watcher<Frame>,
    /// Until the receiving station picks it up.
    consumer: Mutex<Option<Consumer<Frame>>>,
}

pub struct Mesh {
    /// By receiver, then by sender.
    links: Box<[Box<[OnceLock<Link>]>]>,
    bells: Box<[CachePadded<Doorbell>]>,
}

pub struct Outgoing {
    mesh: Arc<Mesh>,
    station: u32,
    producers: Box<[CachePadded<Option<Producer<Frame>>>]>,
}

pub struct Incoming {
    mesh: Arc<Mesh>,
    station: u32,
    consumers: Box<[CachePadded<Option<Consumer<Frame>>>]>,
}

impl Mesh {
    pub fn new(stations: u32) -> Self {
        let links =
            (0..stations).map(|_| (0..stations).map(|_| OnceLock::new()).collect()).collect();
        Self { links, bells: (0..stations).map(|_| CachePadded::default()).collect() }
    }

    pub fn ends(self: &Arc<Self>, station: u32) -> (Outgoing, Incoming) {
        let outgoing = Outgoing {
            mesh: self.clone(),
            station,
            producers: self.bells.iter().map(|_| None.into()).collect(),
        };
        (
            outgoing,
            Incoming {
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
    #[inline]
    pub fn post(
        &mut self,
        to: u32,
        frame: Frame,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<(), Frame> {
        let producer =
            self.producers[to as usize].get_or_insert_with(|| self.mesh.connect(self.station, to));
        let posted = producer.push(frame, length, fill);
        self.mesh.bell(to).ring();
        posted
    }
}

impl Inbox for Incoming {
    fn drain(&mut self, deliver: &mut dyn FnMut(Frame, &[u8])) {
        for (consumer, link) in
            self.consumers.iter_mut().zip(&self.mesh.links[self.station as usize])
        {
            if consumer.is_none() {
                **consumer = link.get().and_then(|link| link.consumer.lock().take());
            }
            if let Some(consumer) = &mut **consumer {
                consumer.drain(&mut *deliver);
            }
        }
    }
}
