//! Checked ranges of guest memory, and the copies between them.

use crate::datatype::{Cursor, Datatype, Layout, pair};
use crate::host::{Host, Move, Place, Source, Target};
use crate::reduce::{Kernel, Line};
use std::ops::Range;
use std::sync::Arc;

/// Bytes in a rank's memory, all of which were found to lie inside it.
#[derive(Clone, Default)]
pub struct Buffer {
    pub rank: u32,
    pub address: u32,
    pub bytes: u32,
    /// `None` if the bytes are contiguous from `address`.
    pub layout: Option<Arc<Layout>>,
}

/// Why elements are no buffer.
pub enum Misfit {
    /// They hold more bytes than there is memory, as a type that overlaps itself can.
    TooLong,
    /// They reach over these addresses.
    Outside(Range<i128>),
}

impl Datatype {
    /// The length of `count` elements, if they are a plain array.
    #[inline(always)]
    pub fn dense_bytes(&self, count: i64) -> Option<u32> {
        u32::try_from(count).ok()?.checked_mul(self.dense_size?)
    }

    /// The offsets that the data of `count` elements reaches over. There must be some.
    #[inline]
    pub fn span(&self, count: u32) -> Range<i128> {
        let reach = i128::from(count - 1) * i128::from(self.extent());
        i128::from(self.data.start) + reach.min(0)..i128::from(self.data.end) + reach.max(0)
    }
}

impl Buffer {
    /// What [`Buffer::within`] gives for a nonempty plain array that fits, in a few instructions.
    #[inline(always)]
    pub fn array_within(
        rank: u32,
        base: i128,
        count: u64,
        datatype: &Datatype,
        bounds: Range<u64>,
    ) -> Option<Self> {
        let (address, bytes) = (u32::try_from(base).ok()?, datatype.dense_bytes(count as i64)?);
        let (start, end) = (u64::from(address), u64::from(address) + u64::from(bytes));
        let fits = bounds.start <= start && start < end && end <= bounds.end;
        if fits { Some(Self { rank, address, bytes, layout: None }) } else { None }
    }

    /// `count` elements at `base`, if their data lies within `bounds`. This is the one range check.
    #[inline]
    pub fn within(
        rank: u32,
        base: i128,
        count: u64,
        datatype: &Datatype,
        bounds: Range<u64>,
    ) -> Result<Self, Misfit> {
        let bytes = count.checked_mul(datatype.size()).and_then(|bytes| u32::try_from(bytes).ok());
        let bytes = bytes.ok_or(Misfit::TooLong)?;
        if bytes == 0 {
            return Ok(Self { rank, ..Self::default() });
        }
        let buffer = match datatype.layout.contiguous(count) {
            Some(offset) => {
                Self { rank, address: (base + i128::from(offset)) as u32, bytes, layout: None }
            }
            None => {
                Self { rank, address: base as u32, bytes, layout: Some(datatype.layout.clone()) }
            }
        };
        let span = datatype.span(count as u32);
        let span = base + span.start..base + span.end;
        let fits = i128::from(bounds.start) <= span.start && span.end <= i128::from(bounds.end);
        // This keeps the work on a buffer in proportion to the memory.
        let is_short = u64::from(bytes) <= bounds.end;
        if is_short && (fits || base == 0 && buffer.fits_as_absolute(&span, &bounds)) {
            Ok(buffer)
        } else {
            Err(if fits { Misfit::TooLong } else { Misfit::Outside(span) })
        }
    }

    /// Absolute addresses are unsigned, but those past 2 GiB are negative as an `MPI_Aint`.
    #[cold]
    fn fits_as_absolute(&self, span: &Range<i128>, bounds: &Range<u64>) -> bool {
        (i32::MIN.into()..0).contains(&span.start)
            && span.end <= u32::MAX.into()
            && self.all_blocks(|block| bounds.start <= block.start && block.end <= bounds.end)
    }

    /// Whether the addresses of every contiguous block pass a test.
    pub fn all_blocks(&self, mut test: impl FnMut(Range<u64>) -> bool) -> bool {
        let (mut cursor, mut left) = (self.cursor(0), u64::from(self.bytes));
        while left > 0 {
            let run = cursor.peek();
            let length = run.length.min(left);
            let count = run.count.min(left / length);
            let start =
                |index| i128::from(run.offset as u32) + i128::from(index) * i128::from(run.stride);
            let passes =
                |index| u64::try_from(start(index)).is_ok_and(|start| test(start..start + length));
            if !(0..count).all(passes) {
                return false;
            }
            cursor.advance(count * length);
            left -= count * length;
        }
        true
    }

    pub fn cursor(&self, skipped: u32) -> Cursor<'_> {
        match &self.layout {
            Some(layout) => Cursor::new(layout, self.address.into(), skipped.into()),
            None => Cursor::contiguous(i64::from(self.address) + i64::from(skipped)),
        }
    }

    /// Fills `into` with the buffer's bytes from `offset` on.
    #[inline]
    pub fn read(&self, host: &mut dyn Host, offset: u32, into: &mut [u8]) {
        assert!(offset as u64 + into.len() as u64 <= self.bytes.into());
        if self.layout.is_none() {
            return host.read(self.rank, self.address.wrapping_add(offset), into);
        }
        self.gather(host, offset, into);
    }

    #[inline(never)]
    fn gather(&self, host: &mut dyn Host, offset: u32, into: &mut [u8]) {
        pair(self.cursor(offset), Cursor::contiguous(0), into.len() as u64, &mut |moves| {
            host.copy(Source::Guest(self.rank), Target::Bytes(into), moves);
        });
    }

    pub fn to_vec(&self, host: &mut dyn Host) -> Vec<u8> {
        let mut bytes = vec![0; self.bytes as usize];
        self.read(host, 0, &mut bytes);
        bytes
    }

    /// Stores as many of the bytes as fit, from `offset` on.
    #[inline(always)]
    pub fn write(&self, host: &mut dyn Host, offset: u32, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min((self.bytes - offset) as usize)];
        if self.layout.is_none() {
            return host.write(self.rank, self.address.wrapping_add(offset), bytes);
        }
        self.scatter(host, offset, bytes);
    }

    #[inline(never)]
    fn scatter(&self, host: &mut dyn Host, offset: u32, bytes: &[u8]) {
        pair(Cursor::contiguous(0), self.cursor(offset), bytes.len() as u64, &mut |moves| {
            host.copy(Source::Bytes(bytes), Target::Guest(self.rank), moves);
        });
    }

    /// Copies as many bytes as both buffers have, from layout to layout.
    #[inline(always)]
    pub fn copy_to(&self, host: &mut dyn Host, to: &Self) {
        self.copy_range(host, to, 0..self.bytes.min(to.bytes));
    }

    #[inline(always)]
    pub fn copy_range(&self, host: &mut dyn Host, to: &Self, range: Range<u32>) {
        assert!(range.end <= self.bytes.min(to.bytes));
        let length = range.end - range.start;
        if self.layout.is_some() || to.layout.is_some() {
            self.rearrange(host, to, range);
        } else if length > 0 {
            let (source, target) = (Source::Guest(self.rank), Target::Guest(to.rank));
            let (from, to) = (self.address + range.start, to.address + range.start);
            host.copy(source, target, &[Move::block(from, to, length)]);
        }
    }

    /// Combines a range with the same of `upper`, for as many whole lines as it can without copies
    /// between, and gives their length. The result replaces the range, or goes to `into`.
    #[inline(always)]
    pub fn combine_lines(
        &self,
        host: &mut dyn Host,
        (kernel, upper): (Kernel, &Self),
        range: Range<u32>,
        into: Option<&mut [u8]>,
    ) -> u32 {
        assert!(range.end <= self.bytes.min(upper.bytes));
        let length = (range.len() - range.len() % size_of::<Line>()) as u32;
        let is_plain = length > 0 && self.layout.is_none() && upper.layout.is_none();
        let Some(kernel) = kernel.on_lines.filter(|_| is_plain) else { return 0 };
        let operands = [self, upper]
            .map(|each| Place { rank: each.rank, address: each.address + range.start });
        let into = match into {
            Some(bytes) => (Target::Bytes(bytes), 0),
            None => (Target::Guest(self.rank), operands[0].address),
        };
        if host.combine(kernel, operands, into, length) { length } else { 0 }
    }

    #[inline(never)]
    fn rearrange(&self, host: &mut dyn Host, to: &Self, Range { start, end }: Range<u32>) {
        pair(self.cursor(start), to.cursor(start), (end - start).into(), &mut |moves| {
            host.copy(Source::Guest(self.rank), Target::Guest(to.rank), moves);
        });
    }
}

/// One buffer for each peer of a collective.
#[derive(Clone)]
pub enum Blocks {
    /// Like buffers, `stride` bytes apart. With a stride of 0, all peers get the same.
    Regular {
        first: Buffer,
        stride: u32,
    },
    Listed(Arc<[Buffer]>),
}

impl Default for Blocks {
    fn default() -> Self {
        Self::same(Buffer::default())
    }
}

impl Blocks {
    pub fn same(first: Buffer) -> Self {
        Self::Regular { first, stride: 0 }
    }

    pub fn host_bytes(&self) -> u64 {
        if let Self::Listed(buffers) = self { size_of_val(&**buffers) as u64 } else { 0 }
    }

    pub fn total_bytes(&self, peers: u32) -> u64 {
        match self {
            Self::Regular { first, .. } => u64::from(first.bytes) * u64::from(peers),
            Self::Listed(buffers) => buffers.iter().map(|buffer| u64::from(buffer.bytes)).sum(),
        }
    }

    /// The peer must be one of those for which the blocks were checked.
    #[inline(always)]
    pub fn get(&self, peer: u32) -> Buffer {
        match self {
            Self::Regular { first, stride } => Buffer {
                address: first.address.wrapping_add(stride.wrapping_mul(peer)),
                ..first.clone()
            },
            Self::Listed(buffers) => buffers[peer as usize].clone(),
        }
    }
}
