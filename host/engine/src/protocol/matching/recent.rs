//! The young part of a queue.
//!
//! A `VecDeque` would do, but its `push_back` is never inlined, and copying the entry that the
//! caller has just built stalls the processor for longer than the rest of a receive takes.

use super::Key;

pub struct Recent<T> {
    /// Those before `first` are gone.
    entries: Vec<(Key, Option<T>)>,
    first: usize,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), first: 0 }
    }
}

impl<T> Recent<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len() - self.first
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, value: T) {
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        self.entries.push((key, Some(value)));
    }

    #[cold]
    fn make_room(&mut self) {
        self.entries.drain(..std::mem::take(&mut self.first));
        self.entries.reserve(self.entries.len().max(1));
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Option<(Key, &T)> {
        let (key, value) = self.entries.get(self.first + position)?;
        Some((*key, value.as_ref()?))
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        (0..).map_while(|position| self.get(position))
    }

    /// Takes time in proportion to the position.
    #[inline(always)]
    pub fn remove(&mut self, position: usize) -> T {
        if position > 0 {
            self.entries[self.first..][..=position].rotate_right(1);
        }
        let value = self.entries[self.first].1.take();
        self.first += 1;
        if self.first == self.entries.len() {
            self.entries.clear();
            self.first = 0;
        }
        value.expect("the place was just found")
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (Key, T)> {
        self.first = 0;
        self.entries.drain(..).filter_map(|(key, value)| Some((key, value?)))
    }
}
