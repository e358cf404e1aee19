//! Windows, as their origins see them.

use super::{Comm, Group};
use crate::budget::Charge;
use crate::request::Tally;
use foldhash::HashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Window {
    /// A private communicator. Its handler and its hints are the window's.
    pub comm: Rc<Comm>,
    pub flavor: i32,
    /// What each member exposes.
    pub regions: Vec<Region>,
    pub access: RefCell<Access>,
    /// The origins named in `MPI_Win_post`, until their accesses have ended.
    pub exposure: RefCell<Option<Vec<i32>>>,
    /// The unfinished operations, by target.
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
