//! The deep part of a queue: a list, and hash indices that are filled as searches need them.

use super::{Key, PATTERNS};
use foldhash::HashMap;
use slab::Slab;
use std::collections::hash_map::Entry;

const NONE: u32 = u32::MAX;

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

pub struct Index<T> {
    nodes: Slab<Node<T>>,
    last: u32,
    pushed: u64,
    /// For each kind of search, the first entry that it has not filed. All before it are.
    unfiled: [u32; PATTERNS],
    filed: [u32; PATTERNS],
    /// The last and the first entry of each key.
    index: HashMap<Key, Link>,
}

impl<T> Default for Index<T> {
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

impl<T> Index<T> {
    #[inline]
    fn node(&mut self, slot: u32) -> &mut Node<T> {
        &mut self.nodes[slot as usize]
    }

    pub fn get(&self, slot: u32) -> &T {
        &self.nodes[slot as usize].value
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.nodes.iter().map(|(_, node)| (node.key, &node.value))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn push(&mut self, key: Key, value: T) {
        let link = Link { earlier: self.last, later: NONE };
        let node =
            Node { key, order: self.pushed, link, same_key: [link; PATTERNS], filed: 0, value };
        let slot = self.nodes.insert(node) as u32;
        if link.earlier != NONE {
            self.node(link.earlier).link.later = slot;
        }
        self.unfiled = self.unfiled.map(|first| if first == NONE { slot } else { first });
        (self.last, self.pushed) = (slot, self.pushed + 1);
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

    /// Files the entries that a kind of search has not yet seen.
    #[inline]
    fn catch_up(&mut self, kind: usize, pattern: impl Fn(Key) -> usize) {
        while let Some(&Node { key, link, .. }) = self.nodes.get(self.unfiled[kind] as usize) {
            self.file(self.unfiled[kind], pattern(key));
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

    /// Among messages, the oldest that a receive accepts.
    pub fn message_for(&mut self, receive: Key) -> Option<u32> {
        let pattern = receive.pattern();
        self.catch_up(pattern, |_| pattern);
        self.first_filed(receive, pattern)
    }

    /// Among receives, the oldest that accepts a message.
    pub fn receive_for(&mut self, message: Key) -> Option<u32> {
        self.catch_up(0, Key::pattern);
        let filed = (0..PATTERNS).filter_map(|pattern| self.first_filed(message, pattern));
        filed.min_by_key(|&slot| self.nodes[slot as usize].order)
    }

    /// An entry with this very key. Programs cancel their oldest or their newest, so the search
    /// runs from both ends.
    pub fn find(&mut self, key: Key, wanted: impl Fn(&T) -> bool) -> Option<u32> {
        self.catch_up(0, Key::pattern);
        let Link { earlier: mut back, later: mut front } = *self.index.get(&key)?;
        while front != NONE {
            if let Some(slot) = [front, back].into_iter().find(|&slot| wanted(self.get(slot))) {
                return Some(slot);
            }
            front = self.node(front).same_key[key.pattern()].later;
            back = self.node(back).same_key[key.pattern()].earlier;
        }
        None
    }
}
