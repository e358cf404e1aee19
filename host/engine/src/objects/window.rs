//! Windows, as their origins see them.

use super::{Comm, Group};
use crate::budget::Charge;
use crate::protocol::GateSlot;
use crate::request::Tally;
use foldhash::HashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

pub struct Window {
    /// A private communicator. Its handler and its hints are the window's.
    pub comm: Rc<Comm>,
    pub flavor: i32,
    /// What each member exposes.
    pub regions: Vec<Region>,
    /// For each member that was asked for its gate.
    pub gates: Vec<OnceCell<GateSlot>>,
    pub access: RefCell<Access>,
    /// An empty map, kept so that a passive epoch allocates nothing.
    pub no_targets: Cell<HashMap<u32, bool>>,
    /// The origins named in `MPI_Win_post`, until their accesses have ended.
    pub exposure: RefCell<Option<Vec<i32>>>,
    /// The operations that went to their targets and have not been waited for, by target.
    pub unfinished: RefCell<HashMap<u32, Rc<Tally>>>,
    /// Where the guest can read the window's attributes, once it has asked for one.
    pub attributes_address: Cell<Option<u32>>,
    pub _charge: Charge,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub base: u32,
    pub bytes: u32,
    pub unit: u32,
}

impl Region {
    /// The address at a displacement, and those of the whole region.
    #[inline(always)]
    pub fn locate(self, displacement: u32) -> (i128, Range<u64>) {
        let (start, offset) =
            (u64::from(self.base), u64::from(displacement) * u64::from(self.unit));
        ((start + offset).into(), start..start + u64::from(self.bytes))
    }
}

/// The access epoch that a rank is in.
pub enum Access {
    None,
    /// After a fence, which opens an epoch only if an operation follows.
    Fence {
        used: bool,
    },
    Started(Group),
    /// The locked targets, each with whether it was really asked for its lock.
    Locked(HashMap<u32, bool>),
    LockedAll {
        asked: bool,
    },
}
