//! Datatypes: their bounds, their layout and the sequence of basic types in them.

mod basic;
mod builder;
pub mod external;
mod layout;
mod order;
mod pair;

pub use basic::{Basic, Class};
pub use builder::Builder;
pub use layout::{Cursor, Layout, Piece, Run};
use order::Order;
pub use pair::pair;

use crate::budget::Charge;
use crate::mpi;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::sync::Arc;

/// `MPI_LB` and `MPI_UB`, which MPI 3 removed. `mpi.h` gives them values that the ABI leaves unused.
pub const LOWER_MARKER: i32 = 0x204;
pub const UPPER_MARKER: i32 = 0x205;

pub struct Datatype {
    pub layout: Arc<Layout>,
    pub lower_bound: i64,
    /// The size, if elements are contiguous from where they start and follow without gaps.
    pub dense_size: Option<u32>,
    /// From the first byte of data to the last.
    pub data: Range<i64>,
    /// The one predefined type that all the data has, if there is one.
    pub uniform: Option<Basic>,
    pub committed: Cell<bool>,
    pub origin: Origin,
    /// Whether a bound was set outright, which holds for the types built from this one too.
    has_lower_mark: bool,
    has_upper_mark: bool,
    alignment: u32,
    depth: u32,
    /// The types that follow each other in this one, with how often. Empty in a basic type.
    parts: Vec<(u64, Rc<Datatype>)>,
    elements: u64,
    external_size: u64,
    _charge: Charge,
}

pub enum Origin {
    Predefined(i32),
    Derived(Recipe),
}

/// The arguments that made a type, as `MPI_Type_get_contents` gives them back.
#[derive(Default)]
pub struct Recipe {
    pub combiner: i32,
    pub integers: Vec<i64>,
    pub addresses: Vec<i64>,
    pub large_counts: Vec<i64>,
    pub datatypes: Vec<Rc<Datatype>>,
}

impl Datatype {
    /// The predefined types, indexed by their handle's distance from `MPI_DATATYPE_NULL`.
    pub fn all_predefined() -> Vec<Option<Rc<Self>>> {
        (mpi::DATATYPE_NULL..=mpi::COMPLEX32).map(Self::predefined).collect()
    }

    fn predefined(handle: i32) -> Option<Rc<Self>> {
        let (basic, mut builder) = (Basic::of(handle), Builder::default());
        match basic {
            Some(Basic { class: Class::Pair(value, index), .. }) => {
                let (value, index) = (Self::predefined(value)?, Self::predefined(index)?);
                builder.block(0, 1, &value).ok()?;
                builder.block(value.size().max(index.size()) as i64, 1, &index).ok()?;
                builder.pad();
            }
            Some(basic) => builder.scalar(basic),
            None if matches!(handle, LOWER_MARKER | UPPER_MARKER) => {
                builder = Builder::marker(handle)
            }
            None => return None,
        }
        let datatype = builder.finish(Origin::Predefined(handle), Charge::default()).ok()?;
        Some(Rc::new(Self { uniform: basic, committed: Cell::new(true), ..datatype }))
    }

    #[inline]
    pub fn size(&self) -> u64 {
        self.layout.size
    }

    #[inline]
    pub fn extent(&self) -> i64 {
        self.layout.extent
    }

    /// The basic elements in that many bytes, unless the bytes end inside one.
    pub fn elements_in(&self, bytes: u64) -> Option<u64> {
        if bytes == 0 || self.size() == 0 {
            return (bytes == 0).then_some(0);
        }
        let (mut elements, mut left) = (bytes / self.size() * self.elements, bytes % self.size());
        for (count, part) in &self.parts {
            if left == 0 {
                break;
            }
            let taken = left.min(count * part.size());
            elements += part.elements_in(taken)?;
            left -= taken;
        }
        (left == 0).then_some(elements)
    }

    /// The inverse of [`Datatype::elements_in`], unless it overflows.
    pub fn bytes_of(&self, elements: u64) -> Option<u64> {
        if elements == 0 || self.elements == 0 {
            return Some(0);
        }
        let mut bytes = (elements / self.elements).checked_mul(self.size())?;
        let mut left = elements % self.elements;
        for (count, part) in &self.parts {
            if left == 0 {
                break;
            }
            let taken = left.min(count * part.elements);
            bytes = bytes.checked_add(part.bytes_of(taken)?)?;
            left -= taken;
        }
        Some(bytes)
    }

    /// Visits the basic types of `count` elements in order, each with how often it repeats.
    pub fn signature(
        &self,
        count: u64,
        visit: &mut impl FnMut(Basic, u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self.uniform {
            Some(basic) if !matches!(basic.class, Class::Pair(..)) => {
                visit(basic, count * self.elements)
            }
            _ if self.parts.is_empty() => ControlFlow::Continue(()),
            _ => (0..count).try_for_each(|_| {
                self.parts.iter().try_for_each(|(repeats, part)| part.signature(*repeats, visit))
            }),
        }
    }
}
