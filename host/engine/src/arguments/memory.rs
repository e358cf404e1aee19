//! Numbers, arrays, strings and statuses behind a guest's pointers.

use super::{Arg, Decode};
use crate::config::Limits;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::mpi;
use crate::request::Status;
use crate::state::Rank;
use smallvec::SmallVec;
use std::cell::Cell;
use std::iter::repeat_n;

const STATUS_BYTES: u32 = 32;
const STATUS_TAG_OFFSET: u32 = 4;
const STATUS_ERROR_OFFSET: u32 = 8;
const STATUS_COUNT_OFFSET: u32 = 12;
const STATUS_CANCELLED_OFFSET: u32 = 20;

impl<'a> Rank<'a> {
    /// An array of words, if all of it is at hand.
    #[inline(always)]
    pub fn lent_words(&self, address: u32, count: u32) -> Option<&'a [Cell<u32>]> {
        let words =
            self.memory.get(address as usize / 4..).filter(|_| address.is_multiple_of(4))?;
        words.get(..count as usize).filter(|_| count as usize <= Limits::ARRAY_LENGTH)
    }

    #[inline(always)]
    pub fn memory_bytes(&self) -> u64 {
        self.state.host.memory_bytes(self.id)
    }

    #[inline(always)]
    pub fn lent_bytes(&self) -> u64 {
        size_of_val(self.memory) as u64
    }

    #[inline(always)]
    pub fn holds_bytes(&self, address: u32, bytes: u64) -> bool {
        let end = u64::from(address).saturating_add(bytes);
        end <= self.lent_bytes() || end <= self.memory_bytes()
    }

    #[inline(always)]
    fn lent_word(&self, address: u32) -> Option<&Cell<u32>> {
        self.memory.get(address as usize / 4).filter(|_| address.is_multiple_of(4))
    }

    /// The range must have been checked.
    #[inline(always)]
    fn word(&self, address: u32) -> u32 {
        #[cold]
        fn from_host(host: &dyn Host, rank: u32, address: u32) -> u32 {
            let mut bytes = [0; 4];
            host.read(rank, address, &mut bytes);
            u32::from_le_bytes(bytes)
        }
        match self.lent_word(address) {
            Some(word) => u32::from_le(word.get()),
            None => from_host(&*self.state.host, self.id, address),
        }
    }

    /// The range must have been checked.
    #[inline(always)]
    pub fn set_word(&mut self, address: u32, value: u32) {
        match self.lent_word(address) {
            Some(word) => word.set(value.to_le()),
            None => self.write(address, &value.to_le_bytes()),
        }
    }

    /// The range must have been checked.
    #[inline(always)]
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        self.state.host.write(self.id, address, bytes);
    }
}

/// A checked pointer to numbers.
#[derive(Clone, Copy)]
pub struct Out {
    address: u32,
    wide: bool,
}

impl Decode for Out {
    #[inline(always)]
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        arg.numbers(r, 1)
    }
}

impl Out {
    /// An `int` in memory that was checked otherwise.
    #[inline(always)]
    pub fn int_at(address: u32) -> Self {
        Self { address, wide: false }
    }

    #[inline(always)]
    fn width(self) -> usize {
        if self.wide { 8 } else { 4 }
    }

    /// The index must be below the length that was checked.
    #[inline(always)]
    pub fn at(self, index: usize) -> Self {
        Self { address: self.address + (index * self.width()) as u32, ..self }
    }

    #[inline(always)]
    pub fn get(self, r: &Rank) -> i64 {
        let low = r.word(self.address);
        if self.wide {
            i64::from(r.word(self.address + 4)) << 32 | i64::from(low)
        } else {
            (low as i32).into()
        }
    }

    /// Stores the value's low bits, as suits handles and addresses.
    #[inline(always)]
    pub fn set(self, r: &mut Rank, value: impl Into<i64>) {
        let value = value.into();
        r.set_word(self.address, value as u32);
        if self.wide {
            r.set_word(self.address + 4, (value >> 32) as u32);
        }
    }

    /// Stores `MPI_UNDEFINED` if there is no value, or no room for it.
    pub fn set_or_undefined(self, r: &mut Rank, value: Option<impl TryInto<i64>>) {
        let value = value.and_then(|value| value.try_into().ok());
        let value = value.filter(|&value| self.wide || i32::try_from(value).is_ok());
        self.set(r, value.unwrap_or(mpi::UNDEFINED.into()));
    }

    pub fn set_all(self, r: &mut Rank, values: impl IntoIterator<Item = impl Into<i64>>) {
        let mut bytes = SmallVec::<u8, 256>::new();
        for value in values {
            bytes.extend_from_slice_copy(&value.into().to_le_bytes()[..self.width()]);
        }
        if !bytes.is_empty() {
            r.write(self.address, &bytes);
        }
    }
}

impl Arg {
    /// Checks that the argument points to that many bytes.
    #[inline(always)]
    pub fn bytes(self, r: &Rank, bytes: u64, class: i32) -> Result<u32> {
        match self.address() {
            _ if bytes == 0 => Ok(0),
            0 => Err(self.invalid_pointer(class, "the pointer is NULL")),
            address if r.holds_bytes(address, bytes) => Ok(address),
            _ => Err(self.invalid_pointer(
                class,
                format_args!("{bytes} bytes from there lie outside the program's memory"),
            )),
        }
    }

    /// Checks that the argument points to that many numbers.
    #[inline(always)]
    pub fn numbers(self, r: &Rank, length: u64) -> Result<Out> {
        let address =
            self.bytes(r, length.saturating_mul(if self.wide { 8 } else { 4 }), mpi::ERR_ARG)?;
        if length > Limits::ARRAY_LENGTH as u64 {
            return Err(Error::limit(format!(
                "{} has more than {} elements",
                self.name,
                Limits::ARRAY_LENGTH
            )));
        }
        Ok(Out { address, wide: self.wide })
    }

    /// Copies an array out of the guest, so that it cannot change between check and use.
    pub fn array(self, r: &Rank, length: u64) -> Result<Vec<i64>> {
        let start = self.numbers(r, length)?;
        r.state.budget.charge(16 * length)?;
        let mut bytes: SmallVec<u8, 256> = repeat_n(0, length as usize * start.width()).collect();
        r.state.host.read(r.id, start.address, &mut bytes);
        Ok(match self.wide {
            true => bytes.as_chunks().0.iter().map(|&number| i64::from_le_bytes(number)).collect(),
            false => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&number| i32::from_le_bytes(number).into())
                .collect(),
        })
    }

    /// Copies an array out of the guest, and checks each element under the argument's name.
    pub fn array_of<T>(
        self,
        r: &Rank,
        length: u64,
        check: impl Fn(Arg) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.array(r, length)?.into_iter().map(|value| check(self.with(value))).collect()
    }

    /// Copies an array of handles out of the guest.
    #[inline(always)]
    pub fn handles(self, r: &Rank, length: u64) -> Result<(Out, SmallVec<i32, 16>)> {
        let start = self.numbers(r, length)?;
        let mut handles = SmallVec::from_iter(repeat_n(0_i32, length as usize));
        r.state.host.read(r.id, start.address, bytemuck::cast_slice_mut(&mut handles));
        handles.iter_mut().for_each(|handle| *handle = i32::from_le(*handle));
        Ok((start, handles))
    }

    pub fn set_array(
        self,
        r: &mut Rank,
        values: impl ExactSizeIterator<Item = impl Into<i64>>,
    ) -> Result {
        self.numbers(r, values.len() as u64)?.set_all(r, values);
        Ok(())
    }

    /// A C string, or its first `limit` bytes.
    pub fn string_start(self, r: &Rank, limit: i32) -> Result<Vec<u8>> {
        let address = self.bytes(r, 1, mpi::ERR_ARG)?;
        let mut bytes = vec![0; (limit as u64).min(r.memory_bytes() - u64::from(address)) as usize];
        r.state.host.read(r.id, address, &mut bytes);
        match bytes.iter().position(|&byte| byte == 0) {
            Some(end) => bytes.truncate(end),
            None if bytes.len() < limit as usize => {
                return Err(self.invalid_pointer(mpi::ERR_ARG, "the string has no end"));
            }
            None => {}
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// A C string that fits in `room` bytes with its terminator. A longer one is an error.
    pub fn string(self, r: &Rank, room: i32, class: i32) -> Result<Vec<u8>> {
        let bytes = self.string_start(r, room)?;
        if bytes.len() == room as usize {
            return Err(self.invalid_pointer(
                class,
                format_args!("the string is longer than {} bytes", room - 1),
            ));
        }
        Ok(bytes)
    }

    /// Stores as much of the text as fits in `room` bytes with a terminator, and gives that length.
    pub fn set_string(self, r: &mut Rank, text: &[u8], room: i32) -> Result<i32> {
        let Some(limit) = usize::try_from(room).ok().and_then(|room| room.checked_sub(1)) else {
            return Ok(0);
        };
        let text = &text[..text.len().min(limit)];
        let address = self.bytes(r, text.len() as u64 + 1, mpi::ERR_ARG)?;
        r.write(address, &[text, &[0]].concat());
        Ok(text.len() as i32)
    }

    /// Like [`Arg::set_string`], for a call that reports the length.
    pub fn set_text(self, r: &mut Rank, text: &[u8], room: i32, length: Out) -> Result {
        self.set_string(r, text, room).map(|stored| length.set(r, stored))
    }

    pub fn statuses(self, r: &Rank, length: usize) -> Result<StatusOut> {
        match self.address() {
            0 => Ok(StatusOut::IGNORE),
            _ => {
                self.bytes(r, length as u64 * u64::from(STATUS_BYTES), mpi::ERR_ARG).map(StatusOut)
            }
        }
    }

    /// A status that may not be `MPI_STATUS_IGNORE`.
    #[inline(always)]
    pub fn status(self, r: &Rank) -> Result<StatusOut> {
        self.bytes(r, STATUS_BYTES.into(), mpi::ERR_ARG).map(StatusOut)
    }
}

/// A checked pointer to statuses, or `MPI_STATUS_IGNORE`.
#[derive(Clone, Copy)]
pub struct StatusOut(u32);

impl Decode for StatusOut {
    #[inline(always)]
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        if arg.value == 0 { Ok(Self::IGNORE) } else { arg.status(r) }
    }
}

impl StatusOut {
    pub const IGNORE: Self = Self(0);
    pub const BYTES: u64 = STATUS_BYTES as u64;

    /// A status in memory that was checked otherwise.
    #[inline(always)]
    pub fn at_address(address: u32) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub fn is_ignored(self) -> bool {
        self.0 == 0
    }

    /// The index must be below the length that was checked.
    #[inline(always)]
    pub fn at(self, index: usize) -> Self {
        if self.is_ignored() { self } else { Self(self.0 + index as u32 * STATUS_BYTES) }
    }

    /// Sets all but the error field, which MPI leaves alone in most calls.
    #[inline(always)]
    pub fn set(self, r: &mut Rank, status: Status) {
        if self.is_ignored() {
            return;
        }
        let words = || {
            [
                (0, status.source as u32),
                (STATUS_TAG_OFFSET, status.tag as u32),
                (STATUS_COUNT_OFFSET, status.bytes as u32),
                (STATUS_COUNT_OFFSET + 4, (status.bytes >> 32) as u32),
                (STATUS_CANCELLED_OFFSET, status.cancelled.into()),
            ]
        };
        match r.lent_words(self.0, STATUS_BYTES / 4) {
            Some(cells) => {
                for (offset, word) in words() {
                    cells[offset as usize / 4].set(word.to_le());
                }
            }
            None => self.set_through_host(r.apart(), words()),
        }
    }

    #[inline(never)]
    fn set_through_host(self, mut r: Rank, words: [(u32, u32); 5]) {
        words.into_iter().for_each(|(offset, word)| r.set_word(self.0 + offset, word));
    }

    /// The status of a null or inactive request.
    #[inline(always)]
    pub fn set_empty(self, r: &mut Rank) {
        self.set(r, Status::EMPTY);
        self.set_error(r, mpi::SUCCESS);
    }

    #[inline(always)]
    pub fn set_error(self, r: &mut Rank, code: i32) {
        if !self.is_ignored() {
            self.error().set(r, code);
        }
    }

    pub fn source(self) -> Out {
        Out::int_at(self.0)
    }

    pub fn tag(self) -> Out {
        Out::int_at(self.0 + STATUS_TAG_OFFSET)
    }

    #[inline(always)]
    pub fn error(self) -> Out {
        Out::int_at(self.0 + STATUS_ERROR_OFFSET)
    }

    pub fn count(self) -> Out {
        Out { address: self.0 + STATUS_COUNT_OFFSET, wide: true }
    }

    #[inline(always)]
    pub fn cancelled(self) -> Out {
        Out::int_at(self.0 + STATUS_CANCELLED_OFFSET)
    }

    pub fn get(self, r: &Rank) -> Status {
        Status {
            source: self.source().get(r) as i32,
            tag: self.tag().get(r) as i32,
            bytes: self.count().get(r) as u64,
            cancelled: self.cancelled().get(r) != 0,
        }
    }
}
