//! The arguments that together describe buffers.
//!
//! They are checked when a body asks, because some matter only at a collective's root.

use super::Arg;
use crate::buffer::{Blocks, Buffer, Misfit};
use crate::datatype::{Basic, Datatype};
use crate::error::{Error, Result};
use crate::mpi;
use crate::state::Rank;
use std::cell::Cell;

impl Arg {
    /// `count` elements that lie `offset` bytes past where the argument points.
    #[inline(always)]
    pub fn elements(
        self,
        r: &Rank,
        offset: i128,
        count: u64,
        datatype: &Datatype,
    ) -> Result<Buffer> {
        let base = i128::from(self.address()) + offset;
        let lent = Buffer::array_within(r.id, base, count, datatype, 0..r.lent_bytes());
        match lent.filter(|_| self.address() > mpi::IN_PLACE as u32) {
            Some(buffer) => Ok(buffer),
            None => self.any_elements(r, offset, count, datatype),
        }
    }

    #[inline(never)]
    fn any_elements(
        self,
        r: &Rank,
        offset: i128,
        count: u64,
        datatype: &Datatype,
    ) -> Result<Buffer> {
        let base = i128::from(self.address()) + offset;
        match Buffer::within(r.id, base, count, datatype, 0..r.memory_bytes()) {
            Ok(buffer) if self.address() > mpi::IN_PLACE as u32 || buffer.bytes == 0 => Ok(buffer),
            Ok(buffer) if self.is(mpi::BOTTOM) && offset + i128::from(datatype.data.start) != 0 => {
                Ok(buffer)
            }
            other => Err(self.misfit(r, count, other.err())),
        }
    }

    #[cold]
    fn misfit(self, r: &Rank, count: u64, misfit: Option<Misfit>) -> Error {
        match misfit {
            Some(Misfit::TooLong) => self.invalid_pointer(
                mpi::ERR_COUNT,
                format_args!("{count} elements hold more bytes than the program's memory"),
            ),
            Some(Misfit::Outside(span)) => {
                let (start, end, size) = (span.start, span.end, r.memory_bytes());
                let why = format!(
                    "{count} elements reach from {start} to {end}, and the program has {size} bytes of memory"
                );
                self.invalid_pointer(mpi::ERR_BUFFER, why)
            }
            None if self.is(mpi::IN_PLACE) => {
                self.invalid_pointer(mpi::ERR_BUFFER, "MPI_IN_PLACE is not allowed here")
            }
            None => self.invalid_pointer(mpi::ERR_BUFFER, "the buffer is NULL"),
        }
    }
}

/// A pointer, a count and a datatype.
#[derive(Clone, Copy)]
pub struct Data {
    pub start: Arg,
    pub count: Arg,
    pub datatype: Arg,
}

impl Data {
    pub fn is_in_place(self) -> bool {
        self.start.is(mpi::IN_PLACE)
    }

    /// The same elements somewhere else.
    pub fn at(self, start: Arg) -> Self {
        Self { start, ..self }
    }

    #[inline(always)]
    pub fn count(self) -> Result<u64> {
        self.count.not_negative(mpi::ERR_COUNT)
    }

    #[inline(always)]
    pub fn buffer(self, r: &Rank) -> Result<Buffer> {
        match r.plain_array(self.start.address(), self.count.value, self.datatype.value as i32) {
            Some(buffer) => Ok(buffer),
            None => {
                // Taking it apart lets the compiler keep the usual case in registers.
                let Buffer { address, bytes, layout, .. } =
                    Self::any_buffer(r, self.start, self.count, self.datatype)?;
                Ok(Buffer { rank: r.id, address, bytes, layout })
            }
        }
    }

    #[inline(never)]
    fn any_buffer(r: &Rank, start: Arg, count: Arg, datatype: Arg) -> Result<Buffer> {
        let buffer = match (count.not_negative(mpi::ERR_COUNT)?, datatype.committed(r)) {
            (count, Ok(datatype)) => start.elements(r, 0, count, datatype),
            // Programs describe an empty message so.
            (0, _) if datatype.is(mpi::DATATYPE_NULL) => {
                Ok(Buffer { rank: r.id, ..Buffer::default() })
            }
            (_, Err(error)) => Err(error),
        }?;
        r.observe_operand(start.name, None, |_| (buffer.clone(), count.value, datatype.value));
        Ok(buffer)
    }

    /// One such buffer after another, for each of `peers`.
    #[inline(always)]
    pub fn blocks(self, r: &Rank, peers: u32) -> Result<Blocks> {
        let (address, datatype) = (self.start.address(), self.datatype.value as i32);
        match r.plain_blocks(address, self.count.value, datatype, peers) {
            Some(blocks) => Ok(blocks),
            None => self.any_blocks(r, peers),
        }
    }

    #[inline(never)]
    fn any_blocks(self, r: &Rank, peers: u32) -> Result<Blocks> {
        let blocks = self.check_blocks(r, peers)?;
        let part = |peer| (blocks.get(peer), self.count.value, self.datatype.value);
        r.observe_operand(self.start.name, Some(peers), part);
        Ok(blocks)
    }

    #[inline(always)]
    fn check_blocks(self, r: &Rank, peers: u32) -> Result<Blocks> {
        let (count, datatype) = (self.count()?, self.datatype.committed(r)?);
        // A rank without neighbours needs no buffer for them.
        let first = if peers == 0 { Buffer::default() } else { self.buffer(r)? };
        if first.bytes == 0 {
            return Ok(Blocks::same(first));
        }
        let stride = i128::from(count) * i128::from(datatype.extent());
        let block = |peer: u32| self.start.elements(r, stride * i128::from(peer), count, datatype);
        // The blocks between two that fit also fit, except among absolute addresses, which can wrap.
        if self.start.is(mpi::BOTTOM) || stride < 0 {
            return (0..peers).map(block).collect::<Result<_>>().map(Blocks::Listed);
        }
        block(peers - 1).map(|_| Blocks::Regular { first, stride: stride as u32 })
    }
}

/// A pointer, with a count and a displacement for each peer.
#[derive(Clone, Copy)]
pub struct Varied {
    pub start: Arg,
    pub counts: Arg,
    pub displacements: Arg,
    pub datatypes: Arg,
    /// Whether each peer has its own datatype, in which case displacements count bytes.
    pub typed_each: bool,
}

impl Varied {
    #[inline(always)]
    pub fn blocks(self, r: &Rank, peers: u32) -> Result<Blocks> {
        r.state.budget.charge(u64::from(peers) * size_of::<Buffer>() as u64)?;
        self.plain_blocks(r, peers).map_or_else(|| self.any_blocks(r, peers), Ok)
    }

    /// The usual case: arrays of `int` at hand, which describe plain arrays at hand.
    fn plain_blocks(self, r: &Rank, peers: u32) -> Option<Blocks> {
        let ints = |array: Arg| {
            r.lent_words(array.address(), peers).filter(|_| !array.wide && array.address() != 0)
        };
        let (counts, displacements) = (ints(self.counts)?, ints(self.displacements)?);
        let has_usual_start = !self.typed_each && self.start.address() > mpi::IN_PLACE as u32;
        let element = r.plain_array(self.start.address(), 1, self.datatypes.value as i32);
        let element = element.filter(|_| has_usual_start)?;
        let mut all_fit = true;
        let block = |(count, displacement): (&Cell<u32>, &Cell<u32>)| {
            let [bytes, offset] = [count, displacement].map(|number| {
                i64::from(u32::from_le(number.get()) as i32) * i64::from(element.bytes)
            });
            let start = offset.saturating_add(element.address.into());
            all_fit &=
                bytes >= 0 && offset >= 0 && start.saturating_add(bytes) <= r.lent_bytes() as i64;
            Buffer { rank: r.id, address: start as u32, bytes: bytes as u32, layout: None }
        };
        let blocks = counts.iter().zip(displacements).map(block).collect();
        all_fit.then_some(Blocks::Listed(blocks))
    }

    #[inline(never)]
    fn any_blocks(self, r: &Rank, peers: u32) -> Result<Blocks> {
        let numbers = |array: Arg| array.numbers(r, peers.into());
        let (counts, displacements) = (numbers(self.counts)?, numbers(self.displacements)?);
        let handles = self.typed_each.then(|| numbers(self.datatypes)).transpose()?;
        let count_of = |peer: usize| counts.at(peer).get(r);
        let handle_of = |peer| handles.map_or(self.datatypes.value, |all| all.at(peer).get(r));
        // Each number is read once, so it cannot change between check and use.
        let block = |peer: usize| {
            let count = self.counts.with(count_of(peer)).not_negative(mpi::ERR_COUNT)?;
            if self.typed_each && count == 0 {
                return Ok(Buffer { rank: r.id, ..Buffer::default() });
            }
            let datatype = self.datatypes.with(handle_of(peer)).committed(r)?;
            let unit = if self.typed_each { 1 } else { datatype.extent() };
            let offset = i128::from(displacements.at(peer).get(r)) * i128::from(unit);
            self.start.elements(r, offset, count, datatype)
        };
        // Collecting into a `Result` would hide the length, and cost a second allocation.
        let mut outcome = Ok(());
        let checked = |peer| match outcome {
            Ok(()) => block(peer).map_err(|error| outcome = Err(error)).unwrap_or_default(),
            Err(_) => Buffer::default(),
        };
        let blocks = Blocks::Listed((0..peers as usize).map(checked).collect());
        outcome?;
        r.observe_operand(self.start.name, Some(peers), |peer| {
            (blocks.get(peer), count_of(peer as usize), handle_of(peer as usize))
        });
        Ok(blocks)
    }
}

impl Rank<'_> {
    /// Nearly every buffer is a plain array in the memory at hand, and needs no fuller check.
    #[inline(always)]
    pub fn plain_array(&self, address: u32, count: i64, datatype: i32) -> Option<Buffer> {
        let size = match Basic::dense_size(datatype) {
            Some(size) => size,
            None => {
                self.datatype(datatype).filter(|datatype| datatype.committed.get())?.dense_size?
            }
        };
        let bytes = u64::from(u32::try_from(count).ok()?) * u64::from(size);
        // A memory has at most 2³² bytes, so those after such an address can be counted.
        let is_array = address > mpi::IN_PLACE as u32 || bytes == 0 && !self.memory.is_empty();
        let fits = is_array && u64::from(address) + bytes <= self.lent_bytes();
        fits.then_some(Buffer { rank: self.id, address, bytes: bytes as u32, layout: None })
    }

    /// One such array after another for each of `peers`, if they hold anything.
    #[inline(always)]
    pub fn plain_blocks(
        &self,
        address: u32,
        count: i64,
        datatype: i32,
        peers: u32,
    ) -> Option<Blocks> {
        let whole = self.plain_array(address, count.checked_mul(peers.into())?, datatype)?.bytes;
        let bytes = whole.checked_div(peers).filter(|&bytes| bytes > 0)?;
        let first = Buffer { rank: self.id, address, bytes, layout: None };
        Some(Blocks::Regular { stride: bytes, first })
    }

    /// A buffer's bytes in host memory, if the budget has room for them and for a copy.
    pub fn snapshot(&mut self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.state.budget.charge(2 * u64::from(buffer.bytes))?;
        Ok(buffer.to_vec(self.host()))
    }
}
