//! A queue from one producer to one consumer, of values that each come with some bytes.
//!
//! A value shares a cache line with the number that publishes it, so a short message crosses
//! between cores in one transfer. The bytes go in a second ring, where they can never be mistaken
//! for such a number.

use super::lines::{LINE_BYTES, Lines};
use super::primitives::{Arc, AtomicU32, UnsafeCell, prefetch, prefetch_for_write};
use crossbeam_utils::CachePadded;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const PREFETCHED_SLOTS: u32 = 5;
/// A core that reads some bytes fetches up to this many more, and so would take from the producer
/// the lines that it is about to write.
const MAX_GAP_BYTES: u32 = 1024;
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
        // SAFETY: there is a slot, so the masked position is below their number.
        unsafe { self.slots.get_unchecked(position as usize & (self.slots.len() - 1)) }
    }

    #[inline(always)]
    fn slots_from(&self, first: Position, count: u32) -> Lines {
        let first = std::ptr::from_ref(self.slot(first.slots)).cast();
        Lines::of(std::ptr::slice_from_raw_parts(first, count as usize * size_of::<Slot<T>>()))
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
        // With at most half of the ring, a value fits an empty one wherever that starts.
        let taken = (rounded + MAX_GAP_BYTES.min(4 * rounded)).min(capacity / 2);
        let after = Position { slots: at.slots.wrapping_add(1), bytes: start.wrapping_add(taken) };
        (std::ptr::slice_from_raw_parts_mut(pointer, length as usize), after)
    }
}

impl<T> Producer<T> {
    /// Where that many of the next values will go.
    #[inline(always)]
    pub fn upcoming_slots(&self, count: u32) -> Lines {
        self.shared.slots_from(self.position, count)
    }

    /// Starts to take the slot of a later value from the consumer's core.
    #[inline(always)]
    pub fn prefetch_slot(&self, skipped: u32) {
        let slot = self.shared.slot(self.position.slots.wrapping_add(skipped));
        prefetch_for_write(std::ptr::from_ref(slot).cast());
    }

    /// Where the bytes of the next two values will go, if each has that many.
    #[inline(always)]
    pub fn upcoming_bytes(&self, length: u32) -> [Lines; 2] {
        let (first, after) = self.shared.place(self.position, length);
        [Lines::of(first), Lines::of(self.shared.place(after, length).0)]
    }

    /// Queues a value with `length` bytes that `fill` writes, and gives whether there was room.
    /// Only then is the value built, which can thus happen in its slot.
    #[inline(always)]
    pub fn push(
        &mut self,
        build: impl FnOnce() -> T,
        length: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> bool {
        let shared = &*self.shared;
        assert!(length <= shared.capacity_bytes() as usize / 2);
        let (bytes, after) = shared.place(self.position, length as u32);
        let fits = |consumed: Position| {
            after.slots.wrapping_sub(consumed.slots) as usize <= shared.slots.len()
                && (length == 0
                    || after.bytes.wrapping_sub(consumed.bytes) <= shared.capacity_bytes())
        };
        if !fits(self.known_consumed) {
            self.known_consumed = Position {
                slots: shared.consumed[0].load(Acquire),
                bytes: shared.consumed[1].load(Acquire),
            };
            if !fits(self.known_consumed) {
                return false;
            }
        }
        if length > 0 {
            // SAFETY: `place` keeps the bytes inside the ring, and the consumer has passed them.
            fill(unsafe { &mut *bytes });
        }
        let slot = shared.slot(self.position.slots);
        // SAFETY: the consumer has taken the slot's last value, and waits for `turn`.
        slot.value.with_mut(|place| unsafe { place.write(MaybeUninit::new(build())) });
        slot.length.store(length as u32, Relaxed);
        slot.turn.store(after.slots, Release);
        self.position = after;
        true
    }
}

impl<T> Consumer<T> {
    /// Where that many of the next values will come.
    #[inline(always)]
    pub fn upcoming_slots(&self, count: u32) -> Lines {
        self.shared.slots_from(self.position, count)
    }

    #[inline(always)]
    pub fn has_values(&self) -> bool {
        self.shared.published(self.position.slots).is_some()
    }

    /// Shows the next value, if there is one, and gives whether `accept` wanted it. It is then
    /// gone without being dropped.
    #[inline(always)]
    pub fn take_if(&mut self, accept: impl FnOnce(&T, &[u8]) -> bool) -> bool {
        let shared = &*self.shared;
        let Some(slot) = shared.published(self.position.slots) else { return false };
        let (bytes, after) = shared.place(self.position, slot.length.load(Relaxed));
        // SAFETY: the value and its bytes were published, and stay until `consumed` passes.
        let is_taken =
            slot.value.with_mut(|place| unsafe { accept((*place).assume_init_ref(), &*bytes) });
        if is_taken {
            self.position = after;
            shared.release(after);
        }
        is_taken
    }

    /// Hands over what has come, up to one ring's worth, for as long as `take` gives `true`.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(T, &[u8]) -> bool) {
        let shared = &*self.shared;
        let mut taken = 0;
        while let Some(slot) = shared.published(self.position.slots) {
            let (bytes, after) = shared.place(self.position, slot.length.load(Relaxed));
            // SAFETY: the value was published, and moving on below means that it is read only once.
            let value = slot.value.with_mut(|place| unsafe { place.read().assume_init() });
            self.position = after;
            let ask = |skipped| {
                prefetch(std::ptr::from_ref(shared.slot(after.slots.wrapping_add(skipped))).cast())
            };
            match taken {
                0 | 1 => {}
                // Three values in a row suggest more, whose lines can travel side by side.
                2 => (0..PREFETCHED_SLOTS).for_each(ask),
                _ => ask(PREFETCHED_SLOTS - 1),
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
