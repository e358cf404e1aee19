//! A queue from one producer to one consumer, of values that each come with some bytes.
//!
//! A value shares a cache line with the number that publishes it, so a short message crosses
//! between cores in one transfer. The bytes go in a second ring, where they can never be mistaken
//! for such a number.

use super::primitives::{Arc, AtomicU32, UnsafeCell, prefetch, prefetch_for_write};
use crossbeam_utils::CachePadded;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const LINE_BYTES: u32 = 64;
const PREFETCHED_SLOTS: u32 = 5;
const PREFETCHED_BYTES: u32 = 2048;
/// A producer that finds the ring full keeps reading the consumer's position, which makes each
/// write of that a miss.
const VALUES_PER_RELEASE: usize = 32;

#[repr(C, align(64))]
struct Slot<T> {
    /// One more than the position of the value that it holds.
    turn: AtomicU32,
    length: AtomicU32,
    value: UnsafeCell<MaybeUninit<T>>,
}

#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Line([u8; LINE_BYTES as usize]);

/// How far one end has come. Both counts wrap.
#[derive(Clone, Copy, Default)]
struct Position {
    slots: u32,
    bytes: u32,
}

struct Shared<T> {
    slots: Box<[Slot<T>]>,
    lines: *mut [Line],
    /// The consumer's position.
    consumed: CachePadded<[AtomicU32; 2]>,
}

// SAFETY: each value and each byte belongs to one end at a time, as `turn` and `consumed` say.
unsafe impl<T: Send> Send for Shared<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send> Sync for Shared<T> {}

pub struct Producer<T> {
    shared: Arc<Shared<T>>,
    position: Position,
    /// The consumer's position when the ring last seemed full.
    known_consumed: Position,
}

pub struct Consumer<T> {
    shared: Arc<Shared<T>>,
    position: Position,
}

/// Lets any thread see whether there is something to consume.
pub struct Watcher<T>(Arc<Shared<T>>);

/// Both sizes must be powers of two. One value's bytes may take up to half of `bytes`.
pub fn ring<T>(slots: u32, bytes: u32) -> (Producer<T>, Consumer<T>, Watcher<T>) {
    assert!(slots.is_power_of_two() && bytes.is_power_of_two() && bytes >= LINE_BYTES);
    let slot = |_| Slot {
        turn: AtomicU32::new(0),
        length: AtomicU32::new(0),
        value: UnsafeCell::new(MaybeUninit::uninit()),
    };
    // SAFETY: zeros are valid bytes. Pages that no message reaches stay untouched.
    let lines = Box::into_raw(unsafe {
        Box::<[Line]>::new_zeroed_slice((bytes / LINE_BYTES) as usize).assume_init()
    });
    let shared = Arc::new(Shared {
        slots: (0..slots).map(slot).collect(),
        lines,
        consumed: CachePadded::default(),
    });
    let position = Position::default();
    (
        Producer { shared: shared.clone(), position, known_consumed: position },
        Consumer { shared: shared.clone(), position },
        Watcher(shared),
    )
}

impl<T> Shared<T> {
    #[inline]
    fn slot(&self, position: u32) -> &Slot<T> {
        &self.slots[position as usize & (self.slots.len() - 1)]
    }

    /// The slot at the position, if its value is there.
    #[inline]
    fn published(&self, position: u32) -> Option<&Slot<T>> {
        Some(self.slot(position)).filter(|slot| slot.turn.load(Acquire) == position.wrapping_add(1))
    }

    /// Gives the producer back all before the position.
    #[inline(always)]
    fn release(&self, consumed: Position) {
        self.consumed[1].store(consumed.bytes, Release);
        self.consumed[0].store(consumed.slots, Release);
    }

    #[inline]
    fn capacity_bytes(&self) -> u32 {
        self.lines.len() as u32 * LINE_BYTES
    }

    /// Where the bytes of the value at a position lie, and the position after it.
    /// Bytes that would not fit before the end of the ring start at its beginning.
    #[inline]
    fn place(&self, at: Position, length: u32) -> (*mut [u8], Position) {
        if length == 0 {
            let after = Position { slots: at.slots.wrapping_add(1), ..at };
            return (std::ptr::slice_from_raw_parts_mut(self.lines.cast(), 0), after);
        }
        let (capacity, rounded) = (self.capacity_bytes(), length.next_multiple_of(LINE_BYTES));
        let room = capacity - (at.bytes & (capacity - 1));
        let start = at.bytes.wrapping_add(if rounded > room { room } else { 0 });
        let pointer = self.lines.cast::<u8>().wrapping_add((start & (capacity - 1)) as usize);
        let after =
            Position { slots: at.slots.wrapping_add(1), bytes: start.wrapping_add(rounded) };
        (std::ptr::slice_from_raw_parts_mut(pointer, length as usize), after)
    }
}

/// The cache lines that a producer will write next: some slots, and some bytes.
#[derive(Clone, Copy, Default)]
pub struct Upcoming([Lines; 2]);

#[derive(Clone, Copy, Default)]
struct Lines {
    address: usize,
    bytes: usize,
}

impl Lines {
    #[inline(always)]
    fn of(bytes: *mut [u8]) -> Self {
        let before = bytes.addr() % LINE_BYTES as usize;
        Self {
            address: bytes.addr() - before,
            bytes: before + bytes.len().min(PREFETCHED_BYTES as usize),
        }
    }

    #[inline(always)]
    fn each(self, act: impl Fn(*const u8)) {
        let mut offset = 0;
        while offset < self.bytes {
            act(std::ptr::without_provenance(self.address + offset));
            offset += LINE_BYTES as usize;
        }
    }
}

/// Starts to fetch the first of the bytes, which need not be valid.
#[inline(always)]
pub fn prefetch_bytes(bytes: *mut [u8]) {
    Lines::of(bytes).each(prefetch);
}

impl Upcoming {
    /// Starts to take the lines from the consumer's core, which is half of a value's way there.
    #[inline(always)]
    pub fn prefetch(self) {
        self.0.into_iter().for_each(|lines| lines.each(prefetch_for_write));
    }
}

impl<T> Producer<T> {
    /// Where the next values will go, if there are that many, with that many bytes together.
    #[inline(always)]
    pub fn upcoming(&self, values: u32, bytes: u32) -> Upcoming {
        let address = std::ptr::from_ref(self.shared.slot(self.position.slots)).addr();
        let slots = Lines { address, bytes: values as usize * size_of::<Slot<T>>() };
        Upcoming([
            slots,
            Lines::of(self.shared.place(self.position, bytes.min(PREFETCHED_BYTES)).0),
        ])
    }

    /// Queues a value with `length` bytes that `fill` writes, or gives it back if there is no room.
    #[inline(always)]
    pub fn push(&mut self, value: T, length: usize, fill: impl FnOnce(&mut [u8])) -> Result<(), T> {
        let shared = &*self.shared;
        assert!(length <= shared.capacity_bytes() as usize / 2);
        let (bytes, after) = shared.place(self.position, length as u32);
        let fits = |consumed: Position| {
            after.slots.wrapping_sub(consumed.slots) as usize <= shared.slots.len()
                && after.bytes.wrapping_sub(consumed.bytes) <= shared.capacity_bytes()
        };
        if !fits(self.known_consumed) {
            self.known_consumed = Position {
                slots: shared.consumed[0].load(Acquire),
                bytes: shared.consumed[1].load(Acquire),
            };
            if !fits(self.known_consumed) {
                return Err(value);
            }
        }
        if length > 0 {
            // SAFETY: `place` keeps the bytes inside the ring, and the consumer has passed them.
            fill(unsafe { &mut *bytes });
        }
        let slot = shared.slot(self.position.slots);
        // SAFETY: the consumer has taken the slot's last value, and waits for `turn`.
        slot.value.with_mut(|place| unsafe { place.write(MaybeUninit::new(value)) });
        slot.length.store(length as u32, Relaxed);
        slot.turn.store(after.slots, Release);
        self.position = after;
        Ok(())
    }
}

impl<T> Consumer<T> {
    /// Hands over what has come, up to one ring's worth, for as long as `take` gives `true`.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(T, &[u8]) -> bool) {
        let shared = &*self.shared;
        let mut taken = 0;
        while let Some(slot) = shared.published(self.position.slots) {
            let (bytes, after) = shared.place(self.position, slot.length.load(Relaxed));
            // The bytes travel while the value is looked at.
            prefetch_bytes(bytes);
            // SAFETY: the value was published, and moving on below means that it is read only once.
            let value = slot.value.with_mut(|place| unsafe { place.read().assume_init() });
            self.position = after;
            // Three values in a row suggest more, whose lines can travel side by side.
            let nearest = if taken == 2 { 0 } else { PREFETCHED_SLOTS - 1 };
            for skipped in (nearest..PREFETCHED_SLOTS).filter(|_| taken >= 2) {
                prefetch(std::ptr::from_ref(shared.slot(after.slots.wrapping_add(skipped))).cast());
            }
            // SAFETY: the producer wrote these bytes, and leaves them alone until `consumed` passes.
            let goes_on = take(value, unsafe { &*bytes });
            taken += 1;
            if !goes_on || taken == shared.slots.len() {
                break;
            }
            if !bytes.is_empty() || taken.is_multiple_of(VALUES_PER_RELEASE) {
                shared.release(after);
            }
        }
        if taken > 0 {
            shared.release(self.position);
        }
    }
}

impl<T> Watcher<T> {
    #[inline]
    pub fn has_values(&self) -> bool {
        self.0.published(self.0.consumed[0].load(Relaxed)).is_some()
    }
}

impl<T> Drop for Consumer<T> {
    fn drop(&mut self) {
        // A panic in `take` has left this behind the value that it was given.
        self.shared.consumed[0].store(self.position.slots, Release);
    }
}

impl<T> Drop for Shared<T> {
    fn drop(&mut self) {
        let mut position = self.consumed[0].load(Relaxed);
        while let Some(slot) = self.published(position) {
            // SAFETY: the value was published and not consumed.
            slot.value.with_mut(|place| unsafe { (*place).assume_init_drop() });
            position = position.wrapping_add(1);
        }
        // SAFETY: the pointer came from a box, and both ends are gone.
        drop(unsafe { Box::from_raw(self.lines) });
    }
}
