//! Communicators.

use super::{Errhandler, Group, Handler, Info, Topology};
use crate::arguments::Arg;
use crate::collective::Site;
use crate::error::Result;
use crate::mpi;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// Keeps one communicator's messages apart from all others'. It holds the rank that made it and
/// that rank's count of those it made, so it is unique without any agreement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Context(pub u64);

/// Keeps the kinds of traffic on one communicator apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    PointToPoint,
    Collective,
    Partitioned,
    /// Within a group that is making a communicator.
    Forming,
    /// Between the leaders of two groups.
    Bridge,
}

impl Context {
    const LANE_BITS: u32 = 3;
    const MAKER_SHIFT: u32 = 42;
    pub const WORLD: Self = Self::new(0, 0);
    /// Each rank talks only to itself here, so all can use one.
    pub const SELF: Self = Self::new(0, 1);
    /// For making a communicator from a group, without a parent.
    pub const PARENTLESS: Self = Self::new(0, 2);
    pub const FIRST_SERIAL: u64 = 3;

    pub const fn new(maker: u32, serial: u64) -> Self {
        Self((maker as u64) << Self::MAKER_SHIFT | serial << Self::LANE_BITS)
    }

    #[inline]
    pub fn lane(self, lane: Lane) -> Self {
        Self(self.0 | lane as u64)
    }

    /// One of 256 partitioned lanes. The number goes in the serial's highest bits.
    pub fn partitioned(self, number: u8) -> Self {
        Self(self.lane(Lane::Partitioned).0 ^ u64::from(number) << (Self::MAKER_SHIFT - u8::BITS))
    }

    #[inline]
    pub fn is_in(self, lane: Lane) -> bool {
        self.0 % (1 << Self::LANE_BITS) == lane as u64
    }
}

pub struct Comm {
    pub context: Context,
    pub group: Group,
    /// The group that rank arguments count in: the other one, in an intercommunicator.
    pub peers: Group,
    pub is_inter: bool,
    pub rank: u32,
    pub handler: Rc<Handler>,
    pub topology: Option<Rc<Topology>>,
    pub hints: RefCell<Info>,
    /// Collectives are told apart by their order, which is the same in every member.
    pub collectives: Cell<u64>,
    pub site: OnceCell<Rc<Site>>,
}

impl Comm {
    pub fn new(
        context: Context,
        group: Group,
        rank: u32,
        remote: Option<Group>,
        errhandler: Errhandler,
    ) -> Self {
        Self {
            context,
            is_inter: remote.is_some(),
            peers: remote.unwrap_or_else(|| group.clone()),
            group,
            rank,
            handler: Handler::new(mpi::COMM_NULL, errhandler),
            topology: None,
            hints: RefCell::default(),
            collectives: Cell::new(0),
            site: OnceCell::new(),
        }
    }

    /// Takes the next place in the order of collectives.
    #[inline(always)]
    pub fn next_collective(&self) -> u64 {
        self.collectives.replace(self.collectives.get() + 1)
    }

    pub fn handle(&self) -> i32 {
        self.handler.object.get()
    }

    pub fn size(&self) -> u32 {
        self.group.size()
    }

    pub fn remote(&self) -> Option<Group> {
        self.is_inter.then(|| self.peers.clone())
    }

    /// Checks a rank argument, and fails with the given error class.
    #[inline]
    pub fn peer(&self, rank: Arg, class: i32) -> Result<u32> {
        match u32::try_from(rank.value) {
            Ok(peer) if peer < self.peers.size() => Ok(peer),
            _ => {
                Err(rank
                    .invalid(class, format_args!("the ranks are 0 to {}", self.peers.size() - 1)))
            }
        }
    }

    /// Like [`Comm::peer`], with `None` for `MPI_PROC_NULL`.
    #[inline]
    pub fn peer_or_null(&self, rank: Arg) -> Result<Option<u32>> {
        if rank.is(mpi::PROC_NULL) { Ok(None) } else { self.peer(rank, mpi::ERR_RANK).map(Some) }
    }

    pub fn require_intra(&self) -> Result {
        crate::error::ensure!(!self.is_inter, ERR_COMM, "an intercommunicator is not allowed here");
        Ok(())
    }

    pub fn require_inter(&self) -> Result {
        crate::error::ensure!(
            self.is_inter,
            ERR_COMM,
            "the communicator is not an intercommunicator"
        );
        Ok(())
    }
}
