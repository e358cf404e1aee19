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
    /// A free slot holds the complement of its index, which no handle that leads there can equal.
    slots: Vec<(i32, Option<T>)>,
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
        self.make_room()?;
        Ok(self.insert_own(value))
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.live < self.roomy
    }

    #[inline(always)]
    pub fn make_room(&mut self) -> Result {
        if !self.has_room() {
            self.check_room()?;
            self.grow_if_crowded();
            self.roomy = self.limit.min(self.slots.len() / 4 * 3);
        }
        Ok(())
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
    pub fn insert_own(&mut self, value: T) -> i32 {
        self.grow_if_crowded();
        let (handle, place) = self.occupy();
        *place = Some(value);
        handle
    }

    /// A new handle, with whatever [`Table::retire`] left in its slot. There must be room, and the
    /// caller must see to it that the slot holds an object.
    #[inline(always)]
    pub fn occupy(&mut self) -> (i32, &mut Option<T>) {
        self.live += 1;
        let (handle, index) = loop {
            self.last = (self.last + 1) & SERIAL_MASK;
            let handle = (self.kind as i32) << SERIAL_BITS | self.last;
            if self.slots[self.index(handle)].0 < 0 {
                break (handle, self.index(handle));
            }
        };
        let slot = &mut self.slots[index];
        slot.0 = handle;
        (handle, &mut slot.1)
    }

    fn bytes(&self, slots: usize) -> u64 {
        slots as u64 * (size_of::<(i32, Option<T>)>() as u64 + self.kind.held_bytes())
    }

    /// Makes room for an object of the engine's own.
    pub fn grow_if_crowded(&mut self) {
        if self.live < self.slots.len() / 4 * 3 {
            return;
        }
        let length = (self.slots.len() * 2).max(4);
        // The guest's next object checks the budget, which the engine's own cannot do.
        self.roomy = 0;
        self.charge = self.budget.record(self.bytes(length));
        let old = std::mem::replace(
            &mut self.slots,
            (0..length as i32).map(|index| (!index, None)).collect(),
        );
        for slot in old.into_iter().filter(|slot| slot.0 >= 0) {
            let index = self.index(slot.0);
            self.slots[index] = slot;
        }
    }

    #[inline(always)]
    fn index(&self, handle: i32) -> usize {
        handle as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, handle: i32) -> Option<&T> {
        self.slots.get(self.index(handle)).filter(|slot| slot.0 == handle)?.1.as_ref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, handle: i32) -> Option<&mut T> {
        let index = self.index(handle);
        self.slots.get_mut(index).filter(|slot| slot.0 == handle)?.1.as_mut()
    }

    #[inline]
    pub fn remove(&mut self, handle: i32) -> Option<T> {
        self.retire(handle)?.take()
    }

    /// Like [`Table::remove`], with the dropping out of line.
    #[inline(never)]
    pub fn discard(&mut self, handle: i32) {
        self.remove(handle);
    }

    /// Ends a handle and leaves its object in the slot, where using it again saves building one.
    #[inline(always)]
    pub fn retire(&mut self, handle: i32) -> Option<&mut Option<T>> {
        let index = self.index(handle);
        let slot = self.slots.get_mut(index).filter(|slot| slot.0 == handle)?;
        slot.0 = !(index as i32);
        self.live -= 1;
        Some(&mut slot.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &T)> {
        self.slots
            .iter()
            .filter(|slot| slot.0 >= 0)
            .filter_map(|(handle, value)| Some((*handle, value.as_ref()?)))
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
