//! Who a message is from or for, and its tag.

use crate::error::narrow;
use crate::{Result, raw};

/// A position in a communicator, from 0.
pub type Rank = usize;

/// A label on a message, up to 2³¹ − 1.
pub type Tag = u32;

/// Matches every source or every tag.
#[derive(Clone, Copy, Debug)]
pub struct Any;

pub(crate) mod sealed {
    pub trait AsRank {
        fn as_rank(&self) -> crate::Result<i32>;
    }

    pub trait AsTag {
        fn as_tag(&self) -> crate::Result<i32>;
    }
}
pub(crate) use sealed::{AsRank, AsTag};

/// A [`Rank`], or an `Option` of one. A send to `None` does nothing, as at the edge of a grid.
pub trait Destination: AsRank {}

/// Like a [`Destination`], or [`Any`]. A receive from `None` leaves its buffer as it is.
pub trait Source: AsRank {}

/// A [`Tag`], or [`Any`].
pub trait TagPattern: AsTag {}

impl Destination for Rank {}
impl Destination for Option<Rank> {}
impl Source for Rank {}
impl Source for Option<Rank> {}
impl Source for Any {}
impl TagPattern for Tag {}
impl TagPattern for Any {}

impl AsRank for Rank {
    #[inline]
    fn as_rank(&self) -> Result<i32> {
        narrow("rank", *self, raw::MPI_ERR_RANK)
    }
}

impl AsRank for Option<Rank> {
    #[inline]
    fn as_rank(&self) -> Result<i32> {
        self.map_or(Ok(raw::MPI_PROC_NULL), |rank| rank.as_rank())
    }
}

impl AsRank for Any {
    #[inline]
    fn as_rank(&self) -> Result<i32> {
        Ok(raw::MPI_ANY_SOURCE)
    }
}

impl AsTag for Tag {
    #[inline]
    fn as_tag(&self) -> Result<i32> {
        narrow("tag", *self as usize, raw::MPI_ERR_TAG)
    }
}

impl AsTag for Any {
    #[inline]
    fn as_tag(&self) -> Result<i32> {
        Ok(raw::MPI_ANY_TAG)
    }
}

pub(crate) fn raw_ranks(ranks: &[Rank]) -> Result<Vec<i32>> {
    ranks.iter().map(AsRank::as_rank).collect()
}

#[inline]
pub(crate) fn raw_root(root: Rank) -> Result<i32> {
    narrow("root", root, raw::MPI_ERR_ROOT)
}
