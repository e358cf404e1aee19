//! A guest's arguments, and the checked types that bodies take them as.

mod data;
mod memory;
mod objects;

pub use data::{Data, Varied};
pub use memory::{Out, StatusOut};
pub use objects::{AnyObject, Committed, Hints};

use crate::error::{Error, Result};
use crate::mpi;
use crate::state::Rank;
use std::fmt::Display;

/// One argument as it came. It fits in two registers.
#[derive(Clone, Copy)]
pub struct Arg {
    pub value: i64,
    pub about: &'static About,
}

/// What the ABI table says about an argument.
pub struct About {
    pub name: &'static str,
    /// Whether the value, or each one that it points to, has 8 bytes rather than 4.
    pub wide: bool,
    /// The kind of object, if it is a handle.
    pub kind: Option<wasmpi_abi::Handle>,
}

impl std::ops::Deref for Arg {
    type Target = About;

    #[inline(always)]
    fn deref(&self) -> &About {
        self.about
    }
}

pub trait Decode: Sized {
    fn decode(r: &Rank, arg: Arg) -> Result<Self>;
}

impl Arg {
    #[inline(always)]
    pub fn decode<T: Decode>(self, r: &Rank) -> Result<T> {
        T::decode(r, self)
    }

    #[inline(always)]
    pub fn is(self, constant: i32) -> bool {
        self.value == constant.into()
    }

    #[inline(always)]
    pub fn address(self) -> u32 {
        self.value as u32
    }

    /// Another value under this argument's name, such as an element of it.
    #[inline(always)]
    pub fn with(self, value: impl Into<i64>) -> Self {
        Self { value: value.into(), ..self }
    }

    #[cold]
    pub fn invalid(self, class: i32, why: impl Display) -> Error {
        Error::new(class, format!("{} = {}: {why}", self.name, self.value))
    }

    #[cold]
    pub fn invalid_pointer(self, class: i32, why: impl Display) -> Error {
        Error::new(class, format!("{} = {:#x}: {why}", self.name, self.address()))
    }

    #[inline(always)]
    pub fn require(self, holds: bool, class: i32, why: &str) -> Result<Self> {
        if holds { Ok(self) } else { Err(self.invalid(class, why)) }
    }

    #[inline(always)]
    pub fn not_negative(self, class: i32) -> Result<u64> {
        Ok(self.require(self.value >= 0, class, "it must not be negative")?.value as u64)
    }

    #[inline(always)]
    pub fn counted(self) -> Result<Self> {
        self.not_negative(mpi::ERR_COUNT).map(|_| self)
    }

    /// An index below `end`.
    pub fn below(self, end: usize, class: i32) -> Result<usize> {
        match usize::try_from(self.value) {
            Ok(index) if index < end => Ok(index),
            _ => Err(self.invalid(class, format_args!("it must be at least 0 and below {end}"))),
        }
    }

    #[inline(always)]
    pub fn tag(self) -> Result<i32> {
        self.not_negative(mpi::ERR_TAG).map(|tag| tag as i32)
    }

    /// A callback that may not be left out.
    pub fn function(self) -> Result<i32> {
        Ok(self.require(self.value != 0, mpi::ERR_ARG, "the function is NULL")?.value as i32)
    }
}

macro_rules! plain {
    ($($type:ty: |$arg:ident| $value:expr),+) => {$(
        impl Decode for $type {
            #[inline(always)]
            fn decode(_: &Rank, $arg: Arg) -> Result<Self> {
                $value
            }
        }
    )+};
}

plain!(
    Arg: |arg| Ok(arg),
    i32: |arg| Ok(arg.value as i32),
    i64: |arg| Ok(arg.value),
    bool: |arg| Ok(arg.value != 0),
    u64: |arg| arg.not_negative(mpi::ERR_ARG)
);
