//! Puts a datatype together from blocks of others. Every constructor is written in these terms.

use super::layout::{Layout, Piece};
use super::{Basic, Datatype, LOWER_MARKER, Origin, UPPER_MARKER};
use crate::budget::Charge;
use crate::config::Limits;
use crate::error::{Error, Result, ensure};
use crate::mpi;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// Sizes and bounds stay below this, so that a few of them add up without overflow.
const MAX_BYTES: i128 = 1 << 60;

#[derive(Default)]
pub struct Builder {
    pieces: Vec<Piece>,
    parts: Vec<(u64, Rc<Datatype>)>,
    size: u64,
    elements: u64,
    external_size: u64,
    data: Option<Range<i64>>,
    bounds: Option<Range<i64>>,
    /// Bounds that were set outright, which overrule the others.
    lower_mark: Option<i64>,
    upper_mark: Option<i64>,
    alignment: u32,
    depth: u32,
    scalar: Option<Basic>,
}

fn bounded(value: i128) -> Result<i64> {
    ensure!(value.abs() < MAX_BYTES, ERR_ARG, "the datatype would span more than 2^60 bytes");
    Ok(value as i64)
}

fn widen(hull: &mut Option<Range<i64>>, start: i128, end: i128) -> Result {
    let (start, end) = (bounded(start)?, bounded(end)?);
    *hull = Some(hull.as_ref().map_or(start..end, |old| old.start.min(start)..old.end.max(end)));
    Ok(())
}

impl Builder {
    /// The host memory that one block can take.
    pub const BLOCK_BYTES: u64 = 128;

    /// `count` times `unit` bytes, if a datatype can span that.
    pub fn scale(count: i64, unit: i64) -> Result<i64> {
        bounded(i128::from(count) * i128::from(unit))
    }

    pub(super) fn scalar(&mut self, basic: Basic) {
        self.pieces.push(Piece::block(0, basic.size.into()));
        (self.size, self.elements) = (basic.size.into(), 1);
        self.external_size = basic.external_size().into();
        self.data = Some(0..basic.size.into());
        self.bounds = self.data.clone();
        (self.alignment, self.scalar) = (basic.scalar_size(), Some(basic));
    }

    pub(super) fn marker(handle: i32) -> Self {
        let mark = |marker| (handle == marker).then_some(0);
        Self { lower_mark: mark(LOWER_MARKER), upper_mark: mark(UPPER_MARKER), ..Self::default() }
    }

    /// Adds `length` consecutive elements at a byte displacement.
    pub fn block(&mut self, displacement: i64, length: i64, old: &Rc<Datatype>) -> Result {
        self.blocks(displacement, 1, 0, length, old)
    }

    /// Adds `count` such blocks, `stride` bytes apart.
    pub fn blocks(
        &mut self,
        displacement: i64,
        count: i64,
        stride: i64,
        length: i64,
        old: &Rc<Datatype>,
    ) -> Result {
        ensure!(length >= 0, ERR_ARG, "the block length {length} is negative");
        self.depth = self.depth.max(old.depth + 1);
        if count == 0 || length == 0 {
            return Ok(());
        }
        let reaches = [Self::scale(count - 1, stride)?, Self::scale(length - 1, old.extent())?];
        let reach = |pick: fn(i64, i64) -> i64| {
            i128::from(displacement) + i128::from(pick(reaches[0], 0) + pick(reaches[1], 0))
        };
        let (low, high) = (reach(i64::min), reach(i64::max));
        let (start, end) =
            (i128::from(old.lower_bound), i128::from(old.lower_bound + old.extent()));
        if old.has_lower_mark {
            self.lower_mark = self.lower_mark.into_iter().chain([bounded(low + start)?]).min();
        }
        if old.has_upper_mark {
            self.upper_mark = self.upper_mark.max(Some(bounded(high + end)?));
        }
        if old.size() > 0 || old.has_lower_mark || old.has_upper_mark {
            widen(&mut self.bounds, low + start, high + end)?;
        }
        if old.size() == 0 {
            return Ok(());
        }
        widen(&mut self.data, low + i128::from(old.data.start), high + i128::from(old.data.end))?;

        let repeats = Self::scale(count, length)?;
        let bytes = Self::scale(repeats, old.size() as i64)?;
        self.size = bounded(i128::from(self.size) + i128::from(bytes))? as u64;
        self.elements += repeats as u64 * old.elements;
        self.external_size += repeats as u64 * old.external_size;
        self.alignment = self.alignment.max(old.alignment);
        // A type that only repeats another is left out, so that walking parts costs nothing for depth.
        let (repeats, part) = match &old.parts[..] {
            [(each, only)] => (repeats as u64 * each, only),
            _ => (repeats as u64, old),
        };
        match self.parts.last_mut() {
            Some((earlier, last)) if Rc::ptr_eq(last, part) => *earlier += repeats,
            _ => self.parts.push((repeats, part.clone())),
        }
        let block = Piece::repeat(&old.layout, displacement, length as u64, old.extent());
        self.pieces.push(match count {
            1 => block,
            _ => Piece::repeat(&Layout::new([block], 0), 0, count as u64, stride),
        });
        Ok(())
    }

    pub fn resize(&mut self, lower_bound: i64, extent: i64) -> Result {
        self.lower_mark = Some(bounded(lower_bound.into())?);
        self.upper_mark = Some(bounded(i128::from(lower_bound) + i128::from(extent))?);
        Ok(())
    }

    /// Rounds the extent up as a C compiler does for a struct.
    pub fn pad(&mut self) {
        if let Some(bounds) = &mut self.bounds {
            let start = self.lower_mark.unwrap_or(bounds.start);
            bounds.end += (start - bounds.end).rem_euclid(self.alignment.max(1).into());
        }
    }

    pub fn finish(self, origin: Origin, charge: Charge) -> Result<Datatype> {
        let recipe_depth = match &origin {
            Origin::Derived(recipe) => recipe.datatypes.iter().map(|old| old.depth + 1).max(),
            Origin::Predefined(_) => None,
        };
        let depth = self.depth.max(recipe_depth.unwrap_or(0));
        if depth > Limits::DATATYPE_DEPTH {
            return Err(Error::limit(format!(
                "datatypes nest more than {} deep",
                Limits::DATATYPE_DEPTH
            )));
        }
        let first = self.parts.first().map_or(self.scalar, |(_, part)| part.uniform);
        let is_uniform = self.parts.iter().all(|(_, part)| part.uniform == first);
        let natural = self.bounds.unwrap_or(0..0);
        let bounds =
            self.lower_mark.unwrap_or(natural.start)..self.upper_mark.unwrap_or(natural.end);
        let layout = Layout::new(self.pieces, bounds.end - bounds.start);
        Ok(Datatype {
            dense_size: u32::try_from(self.size).ok().filter(|_| layout.contiguous(2) == Some(0)),
            layout,
            lower_bound: bounds.start,
            data: self.data.unwrap_or(0..0),
            uniform: first.filter(|_| is_uniform),
            committed: Cell::new(false),
            origin,
            has_lower_mark: self.lower_mark.is_some(),
            has_upper_mark: self.upper_mark.is_some(),
            alignment: self.alignment,
            depth,
            parts: self.parts,
            elements: self.elements,
            external_size: self.external_size,
            _charge: charge,
        })
    }
}

impl Origin {
    /// For a type that is only a step towards another.
    pub fn intermediate() -> Self {
        Self::Derived(super::Recipe { combiner: mpi::COMBINER_RESIZED, ..Default::default() })
    }
}
