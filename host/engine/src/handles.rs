//! The objects of one kind that a rank holds, by handle.

use crate::budget::{Budget, Charge};
use crate::error::{Error, Result};
use std::rc::Rc;

const SERIAL_BITS: u32 = 27;
const SERIAL_MASK: i32 = (1 << SERIAL_BITS) - 1;

/// The high bits of a handle, so that one kind's handle is never valid as another's.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Keyval = 1,
    Comm,
    Datatype,
    Errhandler,
    File,
    Group,
    Info,
    Message,
    Op,
    Request,
    Session,
    Window,
}

impl Kind {
    /// About what an object holds outside its slot, unless it pays for that itself.
    fn held_bytes(self) -> u64 {
        match self {
            Self::Comm | Self::Session => 256,
            Self::Errhandler | Self::Keyval => 32,
            Self::File => 1024,
            _ => 0,
        }
    }
}

/// Handles count upwards and index the slots by their low bits. A freed handle therefore stays
/// invalid until 2²⁷ more were made, and a look-up is one comparison.
pub struct Table<T> {
    slots: Vec<Option<(i32, T)>>,
    live: usize,
    /// Below this many, one more neither passes the limit nor crowds the slots.
    roomy: usize,
    last: i32,
    kind: Kind,
    limit: usize,
    budget: Rc<Budget>,
    charge: Charge,
}

impl<T> Table<T> {
    pub fn new(kind: Kind, limit: usize, budget: &Rc<Budget>) -> Self {
        let (budget, charge) = (budget.clone(), Charge::default());
        // Half of the serial numbers stay free, for the engine's own objects and for staleness.
        let limit = limit.min(1 << (SERIAL_BITS - 2));
        Self { slots: Vec::new(), live: 0, roomy: 0, last: 0, kind, limit, budget, charge }
    }

    pub fn len(&self) -> usize {
        self.live
    }

    /// Adds an object that the guest asked for.
    pub fn insert(&mut self, value: T) -> Result<i32> {
        self.insert_with(|| value)
    }

    /// Builds the object in its slot, which saves moving it there.
    #[inline(always)]
    pub fn insert_with(&mut self, make: impl FnOnce() -> T) -> Result<i32> {
        if self.live >= self.roomy {
            self.check_room()?;
            self.grow_if_crowded();
        }
        Ok(self.fill(make))
    }

    #[cold]
    fn check_room(&self) -> Result {
        if self.live >= self.limit {
            let (limit, kind) = (self.limit, format!("{:?}", self.kind).to_lowercase());
            return Err(Error::limit(format!("more than {limit} live {kind} handles")));
        }
        self.budget.charge(self.bytes(self.slots.len())).map(drop)
    }

    /// Adds an object of the engine's own, of which each of the guest's needs a bounded number.
    #[inline]
    pub fn insert_own(&mut self, value: T) -> i32 {
        if self.live >= self.roomy {
            self.grow_if_crowded();
        }
        self.fill(|| value)
    }

    #[inline(always)]
    fn fill(&mut self, make: impl FnOnce() -> T) -> i32 {
        loop {
            self.last = (self.last + 1) & SERIAL_MASK;
            let handle = (self.kind as i32) << SERIAL_BITS | self.last;
            let index = self.index(handle);
            if let slot @ None = &mut self.slots[index] {
                slot.get_or_insert_with(|| (handle, make()));
                self.live += 1;
                return handle;
            }
        }
    }

    fn bytes(&self, slots: usize) -> u64 {
        slots as u64 * (size_of::<Option<(i32, T)>>() as u64 + self.kind.held_bytes())
    }

    #[cold]
    fn grow_if_crowded(&mut self) {
        if self.live < self.slots.len() / 4 * 3 {
            return;
        }
        let length = (self.slots.len() * 2).max(4);
        self.roomy = self.limit.min(length / 4 * 3);
        self.charge = self.budget.record(self.bytes(length));
        let old = std::mem::replace(&mut self.slots, (0..length).map(|_| None).collect());
        for entry in old.into_iter().flatten() {
            let index = self.index(entry.0);
            self.slots[index] = Some(entry);
        }
    }

    #[inline]
    fn index(&self, handle: i32) -> usize {
        handle as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline]
    pub fn get(&self, handle: i32) -> Option<&T> {
        match self.slots.get(self.index(handle))? {
            Some((stored, value)) if *stored == handle => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn get_mut(&mut self, handle: i32) -> Option<&mut T> {
        let index = self.index(handle);
        match self.slots.get_mut(index)? {
            Some((stored, value)) if *stored == handle => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn remove(&mut self, handle: i32) -> Option<T> {
        let index = self.index(handle);
        let (_, value) = self.slots.get_mut(index)?.take_if(|entry| entry.0 == handle)?;
        self.live -= 1;
        Some(value)
    }

    /// Drops a live object where it lies, which saves moving it out.
    #[inline(always)]
    pub fn discard(&mut self, handle: i32) {
        let index = self.index(handle);
        debug_assert!(self.get(handle).is_some());
        self.slots[index] = None;
        self.live -= 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &T)> {
        self.slots.iter().flatten().map(|(handle, value)| (*handle, value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_freed_handle_stays_invalid_while_its_slot_is_reused() {
        let mut table = Table::new(Kind::Group, 10, &Budget::new(1 << 20));
        let kept = table.insert_own("kept");
        let stale = table.insert_own("freed");
        table.remove(stale);
        for _ in 0..100_000 {
            let fresh = table.insert_own("fresh");
            assert_eq!((table.get(stale), table.get(kept)), (None, Some(&"kept")));
            table.remove(fresh);
        }
    }
}
