//! Info objects.

use crate::budget::{Budget, Charge};
use crate::error::Result;
use std::rc::Rc;

struct Entry {
    key: Vec<u8>,
    value: Vec<u8>,
    _charge: Charge,
}

/// Keys with their values, in the order in which the keys were first set.
#[derive(Default)]
pub struct Info {
    entries: Vec<Entry>,
}

impl Info {
    pub fn of(
        budget: &Rc<Budget>,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Result<Self> {
        let entry =
            |(key, value): (_, _)| Entry::new(budget, AsRef::as_ref(&key), AsRef::as_ref(&value));
        Ok(Self { entries: pairs.into_iter().map(entry).collect::<Result<_>>()? })
    }

    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> {
        self.entries.iter().map(|entry| (&entry.key[..], &entry.value[..]))
    }

    fn position(&self, key: &[u8]) -> Option<usize> {
        self.entries.iter().position(|entry| entry.key == key)
    }

    pub fn get(&self, key: &[u8]) -> Option<&[u8]> {
        self.position(key).map(|index| &self.entries[index].value[..])
    }

    pub fn set(&mut self, budget: &Rc<Budget>, key: &[u8], value: &[u8]) -> Result {
        let entry = Entry::new(budget, key, value)?;
        match self.position(key) {
            Some(index) => self.entries[index] = entry,
            None => self.entries.push(entry),
        }
        Ok(())
    }

    /// Whether the key was there.
    pub fn delete(&mut self, key: &[u8]) -> bool {
        self.position(key).map(|index| self.entries.remove(index)).is_some()
    }
}

impl Entry {
    fn new(budget: &Rc<Budget>, key: &[u8], value: &[u8]) -> Result<Self> {
        let charge = budget.charge((2 * size_of::<Self>() + key.len() + value.len()) as u64)?;
        Ok(Self { key: key.to_vec(), value: value.to_vec(), _charge: charge })
    }
}
