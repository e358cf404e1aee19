//! The queue in which receives wait for messages, and messages for receives.
//!
//! A search usually ends among the first few entries, where a scan beats any index. When one has to
//! go further, the entries move into a hash index, once each. So the cost of a match does not grow
//! with depth, and a short queue pays for no hashing.

mod index;
mod recent;

use crate::mpi;
use crate::objects::Context;
use index::Index;
use recent::Recent;

const SCANNED: usize = 8;
/// Which of source and tag are wildcards, as two bits.
const PATTERNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Key {
    pub context: Context,
    pub source: i32,
    pub tag: i32,
}

impl Key {
    #[inline]
    fn pattern(self) -> usize {
        usize::from(self.source == mpi::ANY_SOURCE) | usize::from(self.tag == mpi::ANY_TAG) << 1
    }

    #[inline]
    fn masked(self, pattern: usize) -> Self {
        let source = if pattern & 1 == 0 { self.source } else { mpi::ANY_SOURCE };
        let tag = if pattern & 2 == 0 { self.tag } else { mpi::ANY_TAG };
        Self { source, tag, ..self }
    }

    /// Whether a receive with this key takes a message with that one.
    #[inline]
    pub fn accepts(self, message: Self) -> bool {
        self.context == message.context
            && (self.source == message.source || self.source == mpi::ANY_SOURCE)
            && (self.tag == message.tag || self.tag == mpi::ANY_TAG)
    }
}

pub struct Queue<T> {
    /// All younger than those in `deep`.
    recent: Recent<T>,
    deep: Option<Box<Index<T>>>,
}

/// Where an entry is, until the queue next changes.
#[derive(Clone, Copy)]
pub enum Place {
    Recent(usize),
    Deep(u32),
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { recent: Recent::default(), deep: None }
    }
}

impl<T> Queue<T> {
    pub fn len(&self) -> usize {
        self.recent.len() + self.deep.as_ref().map_or(0, |deep| deep.len())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.recent.len() == 0 && self.is_shallow()
    }

    #[inline(always)]
    fn is_shallow(&self) -> bool {
        self.deep.as_ref().is_none_or(|deep| deep.len() == 0)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        let deep = self.deep.iter().flat_map(|deep| deep.iter());
        deep.chain(self.recent.iter())
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, value: T) {
        self.recent.push(key, value);
    }

    pub fn get(&mut self, place: Place) -> &T {
        match place {
            Place::Recent(position) => {
                self.recent.get(position).expect("the place was just found").1
            }
            Place::Deep(slot) => self.deep.get_or_insert_default().get(slot),
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, place: Place) -> T {
        match place {
            Place::Recent(0) => self.recent.remove(0),
            _ => self.remove_within(place),
        }
    }

    #[inline(never)]
    fn remove_within(&mut self, place: Place) -> T {
        match place {
            Place::Recent(position) => self.recent.remove(position),
            Place::Deep(slot) => self.deep.get_or_insert_default().remove(slot),
        }
    }

    #[inline(always)]
    fn search(
        &mut self,
        matches: impl Fn(Key, &T) -> bool,
        look_up: impl Fn(&mut Index<T>) -> Option<u32>,
    ) -> Option<Place> {
        if self.is_shallow() {
            let (key, value) = self.recent.get(0)?;
            if matches(key, value) {
                return Some(Place::Recent(0));
            }
        }
        self.search_further(matches, look_up)
    }

    #[inline(never)]
    fn search_further(
        &mut self,
        matches: impl Fn(Key, &T) -> bool,
        look_up: impl Fn(&mut Index<T>) -> Option<u32>,
    ) -> Option<Place> {
        if let Some(slot) =
            self.deep.as_deref_mut().filter(|deep| deep.len() > 0).and_then(&look_up)
        {
            return Some(Place::Deep(slot));
        }
        let found = self.recent.iter().take(SCANNED).position(|(key, value)| matches(key, value));
        if found.is_some() || self.recent.len() <= SCANNED {
            return found.map(Place::Recent);
        }
        let deep = self.deep.get_or_insert_default();
        self.recent.drain().for_each(|(key, value)| deep.push(key, value));
        look_up(deep).map(Place::Deep)
    }

    /// In a queue of messages, the oldest that a receive accepts.
    #[inline(always)]
    pub fn message_for(&mut self, receive: Key) -> Option<Place> {
        self.search(
            move |message, _| receive.accepts(message),
            move |deep| deep.message_for(receive),
        )
    }

    /// Takes out what a search finds.
    #[inline(always)]
    fn take(
        &mut self,
        matches: impl Fn(Key, &T) -> bool,
        look_up: impl Fn(&mut Index<T>) -> Option<u32>,
    ) -> Option<T> {
        if self.is_shallow() {
            let (key, value) = self.recent.get(0)?;
            if matches(key, value) {
                return Some(self.recent.remove(0));
            }
        }
        self.search_further(matches, look_up).map(|place| self.remove_within(place))
    }

    /// From a queue of receives, takes the oldest that accepts a message.
    #[inline(always)]
    pub fn take_receive_for(&mut self, message: Key) -> Option<T> {
        self.take(move |receive, _| receive.accepts(message), move |deep| deep.receive_for(message))
    }

    /// Takes out the one wanted entry, which has this very key.
    #[inline(always)]
    pub fn withdraw(&mut self, key: Key, wanted: impl Fn(&T) -> bool + Copy) -> Option<T> {
        self.take(move |_, value| wanted(value), move |deep| deep.find(key, wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(random: &mut fastrand::Rng, wild: bool) -> Key {
        let key = Key {
            context: Context(random.u64(..2)),
            source: random.i32(0..4),
            tag: random.i32(0..12),
        };
        key.masked(if wild { random.usize(..8).saturating_sub(4) } else { 0 })
    }

    #[test]
    fn both_searches_agree_with_a_scan() {
        for seed in 0..40 {
            let (mut random, holds_receives) = (fastrand::Rng::with_seed(seed), seed % 2 == 0);
            let (mut queue, mut model) = (Queue::default(), Vec::new());
            for step in 0..2000 {
                if random.u32(..100) < if step % 500 < 250 { 70 } else { 20 } {
                    let key = key(&mut random, holds_receives);
                    queue.push(key, step);
                    model.push((key, step));
                    continue;
                }
                let asked = key(&mut random, !holds_receives);
                let (mut gone, expected) = if holds_receives {
                    (
                        queue.take_receive_for(asked),
                        model.iter().find(|(key, _)| key.accepts(asked)),
                    )
                } else {
                    let found = queue.message_for(asked).map(|place| queue.remove(place));
                    (found, model.iter().find(|(key, _)| asked.accepts(*key)))
                };
                assert_eq!(gone, expected.map(|&(_, value)| value), "seed {seed}, step {step}");
                if let (None, Some(&(key, chosen))) = (gone, random.choice(&model)) {
                    gone = queue.withdraw(key, |&value| value == chosen);
                    assert_eq!(gone, Some(chosen), "seed {seed}, step {step}");
                }
                model.retain(|&(_, value)| Some(value) != gone);
                assert_eq!(queue.len(), model.len(), "seed {seed}, step {step}");
            }
        }
    }
}
