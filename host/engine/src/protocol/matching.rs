//! The queue in which receives wait for messages, and messages for receives.
//!
//! A search usually ends among the first few entries, where a scan beats any index. Entries that a
//! search has to pass beyond those are filed in a hash index, once each. So the cost of a match
//! does not grow with depth, and a short queue pays for no hashing.

use crate::mpi;
use crate::objects::Context;
use foldhash::HashMap;
use slab::Slab;
use std::collections::hash_map::Entry;

const SCANNED: usize = 8;
const NONE: u32 = u32::MAX;
/// Which of source and tag are wildcards, as two bits.
const PATTERNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        self == message.masked(self.pattern())
    }
}

#[derive(Clone, Copy)]
struct Link {
    earlier: u32,
    later: u32,
}

struct Node<T> {
    key: Key,
    order: u64,
    link: Link,
    /// Its place among the entries filed under the same key, for each pattern in `filed`.
    same_key: [Link; PATTERNS],
    filed: u8,
    value: T,
}

pub struct Queue<T> {
    nodes: Slab<Node<T>>,
    last: u32,
    pushed: u64,
    /// For each kind of search, the first entry that it has not filed. All before it are.
    unfiled: [u32; PATTERNS],
    filed: [u32; PATTERNS],
    /// The last and the first entry of each key.
    index: HashMap<Key, Link>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        let (nodes, index) = (Slab::new(), HashMap::default());
        Self {
            nodes,
            last: NONE,
            pushed: 0,
            unfiled: [NONE; PATTERNS],
            filed: [0; PATTERNS],
            index,
        }
    }
}

impl<T> Queue<T> {
    #[inline]
    fn node(&mut self, slot: u32) -> &mut Node<T> {
        &mut self.nodes[slot as usize]
    }

    pub fn get(&self, slot: u32) -> &T {
        &self.nodes[slot as usize].value
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> Vec<(Key, &T)> {
        let mut nodes: Vec<_> = self.nodes.iter().map(|(_, node)| node).collect();
        nodes.sort_unstable_by_key(|node| node.order);
        nodes.into_iter().map(|node| (node.key, &node.value)).collect()
    }

    #[inline]
    pub fn push(&mut self, key: Key, value: T) -> u32 {
        let link = Link { earlier: self.last, later: NONE };
        let node =
            Node { key, order: self.pushed, link, same_key: [link; PATTERNS], filed: 0, value };
        let slot = self.nodes.insert(node) as u32;
        if link.earlier != NONE {
            self.node(link.earlier).link.later = slot;
        }
        self.unfiled = self.unfiled.map(|first| if first == NONE { slot } else { first });
        (self.last, self.pushed) = (slot, self.pushed + 1);
        slot
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) -> T {
        if self.node(slot).filed != 0 {
            self.unfile(slot);
        }
        let Node { link, value, .. } = self.nodes.remove(slot as usize);
        if link.earlier != NONE {
            self.node(link.earlier).link.later = link.later;
        }
        match link.later {
            NONE => self.last = link.earlier,
            later => self.node(later).link.earlier = link.earlier,
        }
        self.unfiled = self.unfiled.map(|first| if first == slot { link.later } else { first });
        value
    }

    fn file(&mut self, slot: u32, pattern: usize) {
        let key = self.node(slot).key.masked(pattern);
        let ends = self.index.entry(key).or_insert(Link { earlier: NONE, later: slot });
        let earlier = std::mem::replace(&mut ends.earlier, slot);
        if earlier != NONE {
            self.node(earlier).same_key[pattern].later = slot;
        }
        let node = self.node(slot);
        node.same_key[pattern] = Link { earlier, later: NONE };
        node.filed |= 1 << pattern;
        self.filed[pattern] += 1;
    }

    fn unfile(&mut self, slot: u32) {
        let Node { key, filed, same_key, .. } = *self.node(slot);
        for pattern in (0..PATTERNS).filter(|pattern| filed & 1 << pattern != 0) {
            let Link { earlier, later } = same_key[pattern];
            self.filed[pattern] -= 1;
            if earlier != NONE {
                self.node(earlier).same_key[pattern].later = later;
            }
            if later != NONE {
                self.node(later).same_key[pattern].earlier = earlier;
            }
            match (self.index.entry(key.masked(pattern)), earlier, later) {
                (Entry::Occupied(ends), NONE, NONE) => _ = ends.remove(),
                (Entry::Occupied(mut ends), NONE, _) => ends.get_mut().later = later,
                (Entry::Occupied(mut ends), _, NONE) => ends.get_mut().earlier = earlier,
                _ => {}
            }
        }
    }

    /// Searches the entries that a kind of search has not filed. Unless a match comes within
    /// `scanned` of them, those before it are filed.
    #[inline]
    fn search(
        &mut self,
        kind: usize,
        scanned: usize,
        pattern: impl Fn(Key) -> usize,
        matches: impl Fn(Key) -> bool,
    ) -> Option<u32> {
        let mut slot = self.unfiled[kind];
        for _ in 0..scanned {
            let node = self.nodes.get(slot as usize)?;
            if matches(node.key) {
                return Some(slot);
            }
            slot = node.link.later;
        }
        loop {
            let slot = self.unfiled[kind];
            let &Node { key, link, .. } = self.nodes.get(slot as usize)?;
            if matches(key) {
                return Some(slot);
            }
            self.file(slot, pattern(key));
            self.unfiled[kind] = link.later;
        }
    }

    #[inline]
    fn first_filed(&self, key: Key, pattern: usize) -> Option<u32> {
        if self.filed[pattern] == 0 {
            None
        } else {
            self.index.get(&key.masked(pattern)).map(|ends| ends.later)
        }
    }

    /// In a queue of messages, the oldest that a receive accepts.
    #[inline]
    pub fn message_for(&mut self, receive: Key) -> Option<u32> {
        let pattern = receive.pattern();
        self.first_filed(receive, pattern).or_else(|| {
            self.search(pattern, SCANNED, |_| pattern, |message| receive.accepts(message))
        })
    }

    /// In a queue of receives, the oldest that accepts a message.
    #[inline]
    pub fn receive_for(&mut self, message: Key) -> Option<u32> {
        let mut oldest = None;
        if !self.index.is_empty() {
            let filed = (0..PATTERNS).filter_map(|pattern| self.first_filed(message, pattern));
            oldest = filed.min_by_key(|&slot| self.nodes[slot as usize].order);
        }
        oldest.or_else(|| self.search(0, SCANNED, Key::pattern, |receive| receive.accepts(message)))
    }

    /// In a queue of messages, one with this very key. Programs cancel their oldest or their
    /// newest, so the search runs from both ends.
    pub fn message_where(&mut self, key: Key, wanted: impl Fn(&T) -> bool) -> Option<u32> {
        self.search(0, 0, |_| 0, |_| false);
        let Link { earlier: mut back, later: mut front } = *self.index.get(&key)?;
        while front != NONE {
            if let Some(slot) = [front, back].into_iter().find(|&slot| wanted(self.get(slot))) {
                return Some(slot);
            }
            (front, back) =
                (self.node(front).same_key[0].later, self.node(back).same_key[0].earlier);
        }
        None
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
                    model.push((key, queue.push(key, step)));
                    continue;
                }
                let asked = key(&mut random, !holds_receives);
                let (found, expected) = if holds_receives {
                    (queue.receive_for(asked), model.iter().find(|(key, _)| key.accepts(asked)))
                } else {
                    (queue.message_for(asked), model.iter().find(|(key, _)| asked.accepts(*key)))
                };
                assert_eq!(found, expected.map(|&(_, slot)| slot), "seed {seed}, step {step}");
                if let Some(gone) = found.or(random.choice(&model).map(|&(_, slot)| slot)) {
                    queue.remove(gone);
                    model.retain(|&(_, slot)| slot != gone);
                }
            }
            model.into_iter().for_each(|(_, slot)| _ = queue.remove(slot));
            assert!(queue.index.is_empty() && queue.filed == [0; PATTERNS], "seed {seed}");
        }
    }
}
