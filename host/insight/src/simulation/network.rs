//! The queue of what is due when, and the frames on their way.

use super::schedule::{Model, NANOSECOND, Time, time_of};
use crate::Tracer;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use wasmpi_engine::{Envelope, Files, Frame, Host, Inbox, Move, Payload, Purpose, Source, Target};

pub enum Due {
    Run,
    Frame(Frame, Vec<u8>),
    /// A request that was held can complete.
    Release(i32),
}

/// What is due, for which rank, and the mark of the rank that caused it.
type Entry = (Due, u32, u32);

#[derive(Clone, Copy, Default)]
struct Link {
    free: Time,
    latest_arrival: Time,
}

pub struct Network {
    pub model: Model,
    pub random: fastrand::Rng,
    pub now: Time,
    /// The rank whose call or frame the engine is handling.
    pub acting: u32,
    /// When the rendezvous that has just matched will be over.
    transfer_end: Time,
    /// What the acting rank's one-sided call has cost it.
    pub owed: Time,
    /// A rank takes on the highest mark of all that have had an effect on it.
    pub marks: Vec<u32>,
    links: Vec<Link>,
    queue: BTreeMap<(Time, u64), Entry>,
    queued: u64,
    pub arrived: Option<(Frame, Vec<u8>)>,
    /// The message that the latest cancel went after.
    pub cancelled: Option<Envelope>,
    tracer: Option<Rc<Tracer>>,
}

impl Network {
    pub fn new(ranks: u32, model: Model, seed: u64, tracer: Option<Rc<Tracer>>) -> Self {
        Self {
            model,
            random: fastrand::Rng::with_seed(seed),
            now: 0,
            acting: 0,
            transfer_end: 0,
            owed: 0,
            marks: vec![0; ranks as usize],
            links: vec![Link::default(); ranks as usize],
            queue: BTreeMap::new(),
            queued: 0,
            arrived: None,
            cancelled: None,
            tracer,
        }
    }

    pub fn trace(&self, time: Time, record: impl FnOnce(&Tracer, u64)) {
        self.tracer.as_ref().inspect(|tracer| record(tracer, time / NANOSECOND));
    }

    pub fn act(&mut self, rank: u32, time: Time) {
        (self.acting, self.now, self.transfer_end) = (rank, self.now.max(time), 0);
    }

    pub fn add(&mut self, time: Time, rank: u32, due: Due) {
        let mark = if matches!(due, Due::Run) { 0 } else { self.marks[self.acting as usize] };
        self.queued += 1;
        self.queue.insert((time.max(self.now), self.queued), (due, rank, mark));
    }

    pub fn earliest(&self) -> Option<Time> {
        self.queue.first_key_value().map(|(&(time, _), _)| time)
    }

    /// Moves on to the next thing that is due.
    pub fn advance(&mut self) -> Option<Due> {
        let ((time, _), (due, rank, mark)) = self.queue.pop_first()?;
        self.act(rank, time);
        self.marks[rank as usize] = self.marks[rank as usize].max(mark);
        Some(due)
    }

    pub fn latency(&mut self) -> Time {
        let quarter = time_of(self.model.latency) / 4;
        (3 * quarter).saturating_add(self.random.u64(0..=2 * quarter))
    }

    /// When bytes that a rank has ready at `start` have left it.
    pub fn departure(&mut self, from: u32, start: Time, bytes: u32) -> Time {
        let link = &mut self.links[from as usize];
        link.free = link.free.max(start).saturating_add(self.model.transfer(bytes));
        link.free
    }

    /// Holds a receive until its sender has heard of the match and the bytes have come.
    pub fn transfer(&mut self, from: u32, to: u32, bytes: u32, request: i32) {
        let [asked, last_byte] = [(); 2].map(|()| if from == to { 0 } else { self.latency() });
        self.transfer_end = self.departure(from, self.now.saturating_add(asked), bytes);
        self.add(self.transfer_end.saturating_add(last_byte), to, Due::Release(request));
    }

    fn post(&mut self, frame: Frame, bytes: Vec<u8>) {
        let (from, to) = (self.acting, frame.destination().expect("a simulation has no meetings"));
        let mut arrival = self.now;
        if self.transfer_end > 0 && matches!(frame.purpose(), Purpose::Finished) {
            arrival = std::mem::take(&mut self.transfer_end);
        } else if from != to {
            let left = if bytes.is_empty() {
                self.now
            } else {
                self.departure(from, self.now, bytes.len() as u32)
            };
            let latency = self.latency();
            // A rank's frames stay in order.
            let link = &mut self.links[from as usize];
            link.latest_arrival = link.latest_arrival.max(left.saturating_add(latency));
            arrival = link.latest_arrival;
        }
        match frame.purpose() {
            Purpose::Message(envelope) => {
                self.trace(arrival, |tracer, time| tracer.arrived(time, envelope))
            }
            Purpose::Cancel(envelope) => self.cancelled = Some(*envelope),
            Purpose::Finished | Purpose::Other => {}
        }
        self.add(arrival, to, Due::Frame(frame, bytes));
    }
}

/// A driver's host, with the network and the clock taken over.
pub struct Port {
    pub network: Rc<RefCell<Network>>,
    pub host: Box<dyn Host>,
}

impl Host for Port {
    fn memory_bytes(&self, rank: u32) -> u64 {
        self.host.memory_bytes(rank)
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        self.host.read(rank, address, into);
    }

    fn write(&mut self, rank: u32, address: u32, bytes: &[u8]) {
        self.host.write(rank, address, bytes);
    }

    fn copy(&mut self, from: Source<'_>, to: Target<'_>, moves: &[Move]) {
        self.host.copy(from, to, moves);
    }

    fn post(&mut self, _: u32, build: impl FnOnce() -> Frame, payload: Payload<'_>) -> bool {
        let mut bytes = vec![0; payload.length()];
        payload.read(&*self.host, &mut bytes);
        self.network.borrow_mut().post(build(), bytes);
        true
    }

    fn seconds(&mut self, _: u32) -> f64 {
        (self.network.borrow().now / NANOSECOND) as f64 / 1e9
    }

    fn files(&mut self) -> &mut dyn Files {
        self.host.files()
    }
}

pub struct Arrivals(pub Rc<RefCell<Network>>);

impl Inbox for Arrivals {
    fn drain(&mut self, mut deliver: impl FnMut(Frame, &[u8]) -> bool) {
        let arrived = self.0.borrow_mut().arrived.take();
        if let Some((frame, bytes)) = arrived {
            deliver(frame, &bytes);
        }
    }
}
