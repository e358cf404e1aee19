//! Walks two layouts side by side, and hands over the moves between them in batches.

use super::{Cursor, Run};
use crate::host::Move;

struct Batch<'a> {
    moves: [Move; 16],
    filled: usize,
    /// The bytes that no move covers yet.
    left: u64,
    flush: &'a mut dyn FnMut(&[Move]),
}

impl Batch<'_> {
    #[inline(always)]
    fn push(&mut self, step: Move) {
        self.moves[self.filled] = step;
        self.filled += 1;
        self.left -= u64::from(step.count) * u64::from(step.length);
        if self.filled == self.moves.len() || self.left == 0 {
            (self.flush)(&self.moves[..std::mem::take(&mut self.filled)]);
        }
    }

    /// Takes whole blocks for as long as they come, and gives how many, and how many bytes.
    #[inline(always)]
    fn push_blocks(&mut self, blocks: impl Iterator<Item = (i64, i64, u64)>) -> (usize, u64) {
        let (mut count, before) = (0, self.left);
        for (from, to, length) in blocks {
            if length > self.left {
                break;
            }
            self.push(Move::block(from as u32, to as u32, length as u32));
            count += 1;
        }
        (count, before - self.left)
    }

    /// Irregular types are long lists of short blocks, which are quicker to take in one loop.
    #[inline(always)]
    fn push_listed(&mut self, from: &mut Cursor<'_>, to: &mut Cursor<'_>) {
        let mut packed =
            |listed: &mut Cursor<'_>, other: &mut Cursor<'_>, mut next: i64, packs: bool| {
                let (count, bytes) = self.push_blocks(listed.blocks().map(|(offset, length)| {
                    let place = next;
                    next = next.wrapping_add(length as i64);
                    if packs { (offset, place, length) } else { (place, offset, length) }
                }));
                listed.pass_blocks(count);
                other.advance(bytes);
            };
        match (from.endless(), to.endless()) {
            (_, Some(start)) => packed(from, to, start, true),
            (Some(start), _) => packed(to, from, start, false),
            _ => {
                let alike = from.blocks().zip(to.blocks()).take_while(|(from, to)| from.1 == to.1);
                let (count, _) =
                    self.push_blocks(alike.map(|((from, length), (to, _))| (from, to, length)));
                from.pass_blocks(count);
                to.pass_blocks(count);
            }
        }
    }
}

pub fn pair(mut from: Cursor<'_>, mut to: Cursor<'_>, bytes: u64, flush: &mut dyn FnMut(&[Move])) {
    let mut batch = Batch { moves: Default::default(), filled: 0, left: bytes, flush };
    while batch.left > 0 {
        let (source, target) = (from.peek(), to.peek());
        let length = source.length.min(target.length).min(batch.left);
        let stride = |run: &Run| if run.length == length { run.stride } else { length as i64 };
        let reach = |run: &Run| if run.length == length { run.count * length } else { run.length };
        let bytes = reach(&source).min(reach(&target)).min(batch.left);
        let count = if bytes < 2 * length { 1 } else { bytes / length };
        batch.push(Move {
            from: source.offset as u32,
            to: target.offset as u32,
            length: length as u32,
            count: count as u32,
            from_stride: stride(&source),
            to_stride: stride(&target),
        });
        from.advance(count * length);
        to.advance(count * length);
        batch.push_listed(&mut from, &mut to);
    }
}
