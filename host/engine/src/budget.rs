//! Counts the host memory whose size guests decide.

use crate::error::{Error, Result};
use std::cell::Cell;
use std::rc::Rc;

pub struct Budget {
    used_bytes: Cell<u64>,
    limit_bytes: u64,
}

/// A share of the budget, given back when dropped.
#[derive(Default)]
pub struct Charge {
    budget: Option<Rc<Budget>>,
    bytes: u64,
}

impl Budget {
    pub fn new(limit_bytes: u64) -> Rc<Self> {
        Rc::new(Self { used_bytes: Cell::new(0), limit_bytes })
    }

    pub fn used_bytes(&self) -> u64 {
        self.used_bytes.get()
    }

    /// Call this before allocating.
    pub fn charge(self: &Rc<Self>, bytes: u64) -> Result<Charge> {
        if self.used_bytes().saturating_add(bytes) > self.limit_bytes {
            return Err(Error::limit(format!(
                "MPI's objects and scratch space would pass their limit of {} MiB",
                self.limit_bytes >> 20
            )));
        }
        Ok(self.record(bytes))
    }

    /// For an allocation that cannot be refused. The next one that can be pays for it.
    pub fn record(self: &Rc<Self>, bytes: u64) -> Charge {
        self.used_bytes.set(self.used_bytes() + bytes);
        Charge { budget: Some(self.clone()), bytes }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        if let Some(budget) = &self.budget {
            budget.used_bytes.set(budget.used_bytes() - self.bytes);
        }
    }
}
