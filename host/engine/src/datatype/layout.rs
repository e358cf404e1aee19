//! Where a datatype's bytes lie, in a form that is quick to walk and that shards can share.

use super::Order;
use smallvec::SmallVec;
use std::sync::Arc;

/// One element's bytes in transfer order. Elements follow each other `extent` apart.
///
/// The alignment keeps an `Arc`'s counts, which both ends of a message write, on a line of their own.
#[derive(Debug)]
#[repr(align(64))]
pub struct Layout {
    pieces: Vec<Piece>,
    pub size: u64,
    pub extent: i64,
    pub order: Order,
}

/// `count` copies of a part, `stride` apart. Never empty.
#[derive(Clone, Debug)]
pub struct Piece {
    offset: i64,
    count: u64,
    stride: i64,
    /// The bytes in one part.
    length: u64,
    /// How those bytes lie, unless they are contiguous.
    nested: Option<Arc<Layout>>,
    /// The bytes of the layout up to the end of this piece, for seeking.
    end: u64,
}

impl Piece {
    pub fn block(offset: i64, length: u64) -> Self {
        Self { offset, count: 1, stride: 0, length, nested: None, end: 0 }
    }

    /// Copies of a nonempty layout, with as little nesting as describes them.
    pub fn repeat(layout: &Arc<Layout>, offset: i64, count: u64, stride: i64) -> Self {
        let flat = match &layout.pieces[..] {
            [only] => only.clone().repeated(count, stride),
            _ => None,
        };
        let piece = flat.unwrap_or_else(|| Self {
            count,
            stride,
            nested: Some(layout.clone()),
            ..Self::block(0, layout.size)
        });
        Self { offset: piece.offset.wrapping_add(offset), ..piece }
    }

    fn repeated(self, count: u64, stride: i64) -> Option<Self> {
        if count == 1 {
            Some(self)
        } else if self.is_block() && stride == self.length as i64 {
            Some(Self { length: self.length * count, ..self })
        } else if self.count == 1 {
            Some(Self { count, stride, ..self })
        } else if self.stride.checked_mul(self.count as i64) == Some(stride) {
            Some(Self { count: self.count * count, ..self })
        } else {
            None
        }
    }

    fn order(&self) -> Order {
        let part = self.nested.as_ref().map_or(Order::block(self.length), |nested| nested.order);
        part.shifted(self.offset).repeated(self.count, self.stride)
    }

    fn is_block(&self) -> bool {
        self.count == 1 && self.nested.is_none()
    }

    /// Takes in a following block that touches this one or continues its stride.
    fn absorb(&mut self, next: &Self) -> bool {
        let gap = next.offset.wrapping_sub(self.offset);
        if !next.is_block() || self.nested.is_some() {
            return false;
        }
        if self.count == 1 && gap == self.length as i64 {
            self.length += next.length;
        } else if self.length != next.length {
            return false;
        } else if self.count > 1 && self.stride.checked_mul(self.count as i64) == Some(gap) {
            self.count += 1;
        } else {
            return false;
        }
        true
    }
}

impl Layout {
    pub fn new(pieces: impl IntoIterator<Item = Piece>, extent: i64) -> Arc<Self> {
        let mut merged: Vec<Piece> = Vec::new();
        for piece in pieces {
            if !merged.last_mut().is_some_and(|last| last.absorb(&piece)) {
                merged.push(piece);
                Self::find_stride(&mut merged);
            }
        }
        let mut size = 0;
        for piece in &mut merged {
            size += piece.count * piece.length;
            piece.end = size;
        }
        merged.shrink_to_fit();
        let order = merged.iter().map(Piece::order).reduce(Order::then).unwrap_or(Order::block(0));
        Arc::new(Self { pieces: merged, size, extent, order })
    }

    /// Turns three like blocks at equal distances into one strided piece.
    fn find_stride(pieces: &mut Vec<Piece>) {
        let [.., first, second, third] = &mut pieces[..] else { return };
        let stride = second.offset.wrapping_sub(first.offset);
        let alike =
            [&*first, second, third].iter().all(|p| p.is_block() && p.length == first.length);
        // A stride of half the address space is two absolute addresses on either side of the sign.
        if alike
            && third.offset.wrapping_sub(second.offset) == stride
            && stride.unsigned_abs() < 1 << 30
        {
            (first.count, first.stride) = (3, stride);
            pieces.truncate(pieces.len() - 2);
        }
    }

    /// The offset of the bytes, if those of `count` elements are contiguous.
    #[inline]
    pub fn contiguous(&self, count: u64) -> Option<i64> {
        match &self.pieces[..] {
            [only] if only.is_block() && (count == 1 || self.extent == self.size as i64) => {
                Some(only.offset)
            }
            _ => None,
        }
    }
}

/// `count` blocks of `length` bytes, `stride` apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub offset: i64,
    pub length: u64,
    pub count: u64,
    pub stride: i64,
}

/// A position in the endless sequence of a nonempty layout's elements.
pub struct Cursor<'a> {
    levels: SmallVec<Level<'a>, 4>,
    run: Run,
    /// The bytes of `run` that lie behind the position.
    used: u64,
}

struct Level<'a> {
    pieces: &'a [Piece],
    next: usize,
    base: i64,
    stride: i64,
    repeats_left: u64,
}

/// More bytes than any buffer or file has.
const ENDLESS: u64 = 1 << 62;

impl<'a> Cursor<'a> {
    pub fn contiguous(offset: i64) -> Self {
        let run = Run { offset, length: ENDLESS, count: 1, stride: 0 };
        Self { levels: SmallVec::new(), run, used: 0 }
    }

    /// Starts `skipped` bytes into the elements that begin at `base`.
    pub fn new(layout: &'a Layout, base: i64, skipped: u64) -> Self {
        let mut cursor = Self::contiguous(base);
        let elements = ENDLESS / layout.size + 1;
        if let [only] = &layout.pieces[..]
            && only.nested.is_none()
            && let Some(all) = only.clone().repeated(elements, layout.extent)
        {
            cursor.start_run(&all, base, skipped);
        } else {
            cursor.descend(layout, base, elements, layout.extent, skipped);
        }
        cursor
    }

    fn start_run(&mut self, piece: &Piece, base: i64, skipped: u64) {
        let Piece { offset, length, count, stride, .. } = *piece;
        self.run = Run { offset: base.wrapping_add(offset), length, count, stride };
        self.used = skipped;
    }

    fn descend(
        &mut self,
        mut layout: &'a Layout,
        mut base: i64,
        mut count: u64,
        mut stride: i64,
        mut skipped: u64,
    ) {
        loop {
            let (mut repeat, mut index) = (0, 0);
            if skipped > 0 {
                (repeat, skipped) = (skipped / layout.size, skipped % layout.size);
                index = layout.pieces.partition_point(|piece| piece.end <= skipped);
            }
            let piece = &layout.pieces[index];
            skipped -= piece.end - piece.count * piece.length;
            base = base.wrapping_add(stride.wrapping_mul(repeat as i64));
            let repeats_left = count - repeat - 1;
            self.levels.push(Level {
                pieces: &layout.pieces,
                next: index + 1,
                base,
                stride,
                repeats_left,
            });
            let Some(nested) = &piece.nested else { return self.start_run(piece, base, skipped) };
            (layout, count, stride) = (nested, piece.count, piece.stride);
            base = base.wrapping_add(piece.offset);
        }
    }

    #[inline]
    fn next_run(&mut self) {
        loop {
            let level = self.levels.last_mut().expect("the outermost level is endless");
            if let Some(piece) = level.pieces.get(level.next) {
                level.next += 1;
                let base = level.base;
                let Some(nested) = &piece.nested else { return self.start_run(piece, base, 0) };
                return self.descend(
                    nested,
                    base.wrapping_add(piece.offset),
                    piece.count,
                    piece.stride,
                    0,
                );
            } else if level.repeats_left > 0 {
                level.repeats_left -= 1;
                level.base = level.base.wrapping_add(level.stride);
                level.next = 0;
            } else {
                self.levels.pop();
            }
        }
    }

    /// The blocks that come next.
    #[inline(always)]
    pub fn peek(&mut self) -> Run {
        if self.used == self.run.length * self.run.count {
            self.next_run();
        }
        let Run { offset, length, count, stride } = self.run;
        if self.used == 0 {
            return self.run;
        }
        let (passed, within) =
            if count == 1 { (0, self.used) } else { (self.used / length, self.used % length) };
        let offset =
            offset.wrapping_add(stride.wrapping_mul(passed as i64)).wrapping_add(within as i64);
        Run {
            offset,
            length: length - within,
            count: if within == 0 { count - passed } else { 1 },
            stride,
        }
    }

    /// If the position is between two pieces, the plain blocks that follow at its level, each as an
    /// offset and a length. [`Cursor::pass_blocks`] moves past them.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (i64, u64)> + use<'a> {
        let level = self.levels.last().filter(|_| self.used == self.run.length * self.run.count);
        let (pieces, base) =
            level.map_or((&[][..], 0), |level| (&level.pieces[level.next..], level.base));
        let blocks = pieces.iter().take_while(|piece| piece.is_block());
        blocks.map(move |piece| (base.wrapping_add(piece.offset), piece.length))
    }

    #[inline(always)]
    pub fn pass_blocks(&mut self, count: usize) {
        self.levels.last_mut().into_iter().for_each(|level| level.next += count);
    }

    /// The offset of the position, if the bytes from there on are contiguous without end.
    #[inline(always)]
    pub fn endless(&self) -> Option<i64> {
        (self.run.length == ENDLESS).then_some(self.run.offset.wrapping_add(self.used as i64))
    }

    /// Passes bytes of the run that [`Cursor::peek`] gave.
    #[inline]
    pub fn advance(&mut self, bytes: u64) {
        self.used += bytes;
    }

    /// Passes and returns the next contiguous bytes, at most `limit` of them.
    pub fn block(&mut self, limit: u64) -> (i64, u64) {
        let run = self.peek();
        let length = run.length.min(limit);
        self.advance(length);
        (run.offset, length)
    }
}
