//! Every interleaving of small cases, on the same source built over `loom`'s primitives.

mod primitives {
    pub use loom::cell::UnsafeCell;
    pub use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
    pub use loom::sync::{Arc, Condvar, Mutex};

    pub fn back_off(_: u32) {
        loom::thread::yield_now();
    }

    pub fn prefetch(_: *const u8) {}

    pub use prefetch as prefetch_for_write;

    pub fn thread_token() -> usize {
        loom::thread_local!(static ANCHOR: Box<u8> = Box::new(0));
        ANCHOR.with(|anchor| std::ptr::from_ref(&**anchor).addr())
    }

    pub fn heavy_fence() {
        loom::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
    }

    pub use heavy_fence as light_fence;
}

#[path = "../src/doorbell.rs"]
mod doorbell;
#[path = "../src/lines.rs"]
mod lines;
#[path = "../src/ring.rs"]
mod ring;
#[path = "../src/role.rs"]
mod role;

use loom::thread;
use primitives::Arc;

fn model(check: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(check);
}

#[test]
fn a_ring_keeps_order_and_bytes_while_it_wraps_and_fills() {
    const LENGTHS: [usize; 4] = [60, 100, 0, 128];
    model(|| {
        let (mut producer, mut consumer, _) = ring::ring::<Box<usize>>(2, 256);
        let sender = thread::spawn(move || {
            for (index, length) in LENGTHS.into_iter().enumerate() {
                while !producer.push(|| Box::new(index), length, |bytes| bytes.fill(index as u8)) {
                    producer.prefetch_slot(1);
                    producer.upcoming_slots(1).prefetch_for_write();
                    producer.upcoming_bytes(64)[0].prefetch_for_write();
                    thread::yield_now();
                }
            }
        });
        let mut next = 0;
        while next < LENGTHS.len() {
            consumer.upcoming_slots(2).prefetch();
            consumer.drain(|index, bytes| {
                assert_eq!((*index, bytes), (next, &vec![next as u8; LENGTHS[next]][..]));
                next += 1;
                next != 2
            });
            thread::yield_now();
        }
        sender.join().unwrap();
    });
}

#[test]
fn a_value_that_is_looked_at_stays_until_it_is_accepted() {
    model(|| {
        let (mut producer, mut consumer, _) = ring::ring::<u8>(2, 128);
        let sender = thread::spawn(move || {
            for value in 0..3 {
                while !producer.push(|| value, 64, |bytes| bytes.fill(value)) {
                    thread::yield_now();
                }
            }
        });
        for expected in 0..3 {
            while !consumer.has_values() {
                thread::yield_now();
            }
            for accepts in [false, true] {
                let is_taken = consumer.take_if(|&value, bytes| {
                    assert_eq!((value, bytes), (expected, &[expected; 64][..]));
                    accepts
                });
                assert_eq!(is_taken, accepts);
            }
        }
        sender.join().unwrap();
    });
}

#[test]
fn an_empty_ring_has_room_for_any_length_wherever_it_stands() {
    model(|| {
        let (mut producer, mut consumer, _) = ring::ring::<()>(2, 4096);
        for length in (0..60).map(|turn| 2048 - turn * turn * 37 % 2048) {
            assert!(producer.push(|| (), length, |bytes| bytes.fill(1)), "{length} bytes");
            assert!(consumer.take_if(|_, bytes| bytes.len() == length));
        }
    });
}

#[test]
fn a_ring_drops_what_nobody_consumed() {
    model(|| {
        let (value, (mut producer, mut consumer, watcher)) = (Arc::new(()), ring::ring(4, 64));
        assert!(producer.push(|| value.clone(), 0, |_| {}));
        consumer.drain(|_, _| true);
        assert!(producer.push(|| value.clone(), 0, |_| {}));
        drop((producer, consumer, watcher));
        assert_eq!(Arc::strong_count(&value), 1);
    });
}

#[test]
fn a_sleeper_never_misses_a_value() {
    model(|| {
        let (mut producer, _consumer, watcher) = ring::ring(2, 64);
        let bell = Arc::new(doorbell::Doorbell::default());
        let ringer = bell.clone();
        let sender = thread::spawn(move || {
            assert!(producer.push(|| 7, 0, |_| {}));
            ringer.ring();
        });
        bell.sleep_unless(|| watcher.has_values(), None);
        sender.join().unwrap();
        assert!(watcher.has_values() && !bell.is_asleep());
    });
}

/// A helper takes over the consumer's end while its owner may come back at any moment.
#[test]
fn a_role_passes_a_ring_between_threads_without_loss_or_reordering() {
    model(|| {
        let (mut producer, consumer, _) = ring::ring(2, 64);
        let role = Arc::new(role::Role::new((consumer, Vec::new())));
        role.adopt();
        drop(role.claim());
        let drain = |mut claim: role::Claim<'_, (ring::Consumer<i32>, Vec<i32>)>| {
            let (consumer, seen) = &mut *claim;
            consumer.drain(|value, _| {
                seen.push(value);
                true
            });
        };
        let helped = role.clone();
        let helper = thread::spawn(move || {
            (1..=2).for_each(|value| assert!(producer.push(|| value, 0, |_| {})));
            helped.try_claim().map(drain);
        });
        drain(role.claim());
        helper.join().unwrap();
        drain(role.claim());
        assert_eq!(role.claim().1, [1, 2]);
    });
}

/// loom reports two claims that overlap, or whose accesses are not ordered.
#[test]
fn an_owner_and_visitors_exclude_each_other_as_the_bias_comes_and_goes() {
    fn count(claim: role::Claim<'_, primitives::UnsafeCell<u32>>) -> u32 {
        // SAFETY: loom checks that nobody else is in the cell.
        claim.with_mut(|count| unsafe { count.replace(*count + 1) })
    }
    model(|| {
        let role = Arc::new(role::Role::biased_after(0, primitives::UnsafeCell::new(0)));
        role.adopt();
        count(role.claim());
        let visited = role.clone();
        let visitor =
            thread::spawn(move || (0..2).filter_map(|_| visited.try_claim().map(count)).count());
        count(role.claim());
        count(role.claim());
        let visits = visitor.join().unwrap() as u32;
        assert_eq!(count(role.claim()), 3 + visits);
    });
}
