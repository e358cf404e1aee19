//! A station's ends of its rings, which move cache lines ahead of the frames that will need them.

use super::mesh::{Door, Mesh};
use crossbeam_utils::CachePadded;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::fence;
use wasmpi_engine::{Frame, Inbox};
use wasmpi_sync::{Consumer, Lines, Producer};

/// After this many frames without an answer, a sender is streaming.
const BURST: u32 = 2;
/// How far ahead a sender takes back the slots that it will write.
const SLOTS_AHEAD: u32 = 8;
/// An intercept looks this often in a row, and then with pauses, for a few microseconds in all.
/// Each look takes the cache line from its writer, who then needs twice the time.
const QUICK_LOOKS: u32 = 24;
const LOOKS: u32 = 200;

/// What a station's two ends know about the way to one peer.
#[derive(Default)]
#[repr(align(64))]
struct Conversation {
    /// How many were sent since the last frame came, up to [`SLOTS_AHEAD`].
    frames: Cell<u32>,
    /// Where a reply will go, if it is like those.
    reply_slots: Cell<Lines>,
    reply_bytes: Cell<[Lines; 2]>,
}

struct Way {
    producer: Producer<Frame>,
    door: Arc<Door>,
    conversation: Rc<Conversation>,
}

pub struct Outgoing {
    /// By receiver.
    ways: Box<[CachePadded<Option<Way>>]>,
    conversations: Rc<[Rc<Conversation>]>,
    mesh: Arc<Mesh>,
    station: u32,
}

struct Source {
    consumer: Consumer<Frame>,
    conversation: Rc<Conversation>,
}

#[repr(align(128))]
pub struct Incoming {
    /// Only those that have sent anything.
    sources: Vec<CachePadded<Source>>,
    /// The source that an intercept looks at first. They take turns, so that none starves.
    next: usize,
    door: Arc<Door>,
    conversations: Rc<[Rc<Conversation>]>,
    mesh: Arc<Mesh>,
    station: u32,
}

pub fn ends(mesh: &Arc<Mesh>, station: u32) -> (Outgoing, Incoming) {
    let conversations: Rc<[_]> = (0..mesh.stations()).map(|_| Rc::default()).collect();
    let ways = (0..mesh.stations()).map(|_| None.into()).collect();
    let (door, sources) = (mesh.door(station).clone(), Vec::new());
    (
        Outgoing { ways, conversations: conversations.clone(), mesh: mesh.clone(), station },
        Incoming { sources, next: 0, door, conversations, mesh: mesh.clone(), station },
    )
}

impl Conversation {
    #[inline(always)]
    fn note_sent(&self, producer: &Producer<Frame>, length: u32) {
        let frames = self.frames.get();
        // The receiver read these lines a lap ago, and they take time to get back.
        if frames >= BURST {
            producer.prefetch_slot(SLOTS_AHEAD - 1);
        }
        if frames < SLOTS_AHEAD {
            self.frames.set(frames + 1);
        }
        if frames == BURST {
            producer.upcoming_slots(SLOTS_AHEAD - 1).prefetch_for_write();
        }
        self.reply_slots.set(producer.upcoming_slots(self.frames.get()));
        if length > 0 {
            let [next, later] = producer.upcoming_bytes(length);
            next.prefetch_for_write();
            self.reply_bytes.set([next, if frames > 0 { later } else { Lines::default() }]);
        }
    }

    /// A reply is likely, and its cache lines can travel while this frame is handled.
    #[inline(always)]
    fn note_received(&self, consumer: &Consumer<Frame>) {
        let frames = self.frames.take();
        // Neighbours that swap several messages send as many as they get.
        if (2..SLOTS_AHEAD).contains(&frames) {
            consumer.upcoming_slots(frames).prefetch();
        }
        if frames > 0 {
            self.reply_slots.get().prefetch_for_write();
            let [first, second] = self.reply_bytes.take();
            first.prefetch_for_write();
            second.prefetch_for_write();
        }
    }
}

impl Outgoing {
    /// Gives whether there was room.
    #[inline(always)]
    pub fn post(
        &mut self,
        to: u32,
        build: impl FnOnce() -> Frame,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> bool {
        let way = match &mut *self.ways[to as usize] {
            Some(way) => way,
            None => self.connect(to),
        };
        // The receiver was rung for the frames that fill the ring.
        let has_room = way.producer.push(build, length, fill);
        if has_room {
            way.conversation.note_sent(&way.producer, length as u32);
            way.door.bell.ring();
        }
        has_room
    }

    #[cold]
    fn connect(&mut self, to: u32) -> &mut Way {
        self.ways[to as usize].insert(Way {
            producer: self.mesh.connect(self.station, to),
            door: self.mesh.door(to).clone(),
            conversation: self.conversations[to as usize].clone(),
        })
    }
}

impl Incoming {
    #[inline(always)]
    fn find_new_sources(&mut self) {
        if self.door.links_made.load(Acquire) > self.sources.len() {
            self.pick_up();
        }
    }

    #[cold]
    fn pick_up(&mut self) {
        self.sources.extend(self.mesh.pick_up(self.station).map(|(sender, consumer)| {
            CachePadded::new(Source { consumer, conversation: self.conversations[sender].clone() })
        }));
    }
}

impl Inbox for Incoming {
    #[inline(always)]
    fn drain(&mut self, mut deliver: impl FnMut(Frame, &[u8]) -> bool) {
        self.find_new_sources();
        for source in self.sources.iter_mut().filter(|source| source.consumer.has_values()) {
            source.conversation.note_received(&source.consumer);
            source.consumer.drain(
                #[inline(always)]
                |frame, payload| deliver(frame, payload),
            );
        }
    }

    #[inline(always)]
    fn intercept(&mut self, accept: impl FnOnce(&Frame, &[u8]) -> bool) -> bool {
        self.find_new_sources();
        // Where peers send at the same time, theirs are written by the time that this one's are.
        if self.sources.iter().any(|source| source.conversation.frames.get() > 0) {
            fence(SeqCst);
        }
        for look in 0..LOOKS {
            let index = if self.next < self.sources.len() { self.next } else { 0 };
            let Some(source) = self.sources.get_mut(index) else { break };
            self.next = index + 1;
            if source.consumer.has_values() {
                source.conversation.note_received(&source.consumer);
                self.door.count_turn();
                return source.consumer.take_if(accept);
            }
            if look > QUICK_LOOKS && self.next == self.sources.len() {
                std::hint::spin_loop();
            }
        }
        false
    }
}
