//! Evaluates the binomial tree of `reduce.rs` in one place, from values that come in rank order.

use crate::reduce::Kernel;

/// The ranks that a value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first: u32,
    pub ranks: u32,
}

/// A stack of finished subtrees. Two siblings on top are combined at once, so it stays short.
#[derive(Default)]
pub struct Fold {
    spans: Vec<Span>,
    values: Vec<u8>,
    width: usize,
    /// A copy of the values, in which [`Fold::so_far`] works.
    spare: Vec<u8>,
}

impl Fold {
    /// Starts over with values of that many bytes.
    #[inline]
    pub fn reset(&mut self, width: usize) {
        self.spans.clear();
        self.width = width;
    }

    #[inline]
    pub fn push(&mut self, kernel: Kernel, span: Span, fill: impl FnOnce(&mut [u8])) {
        let start = self.spans.len() * self.width;
        if self.values.len() < start + self.width {
            self.values.resize(start + self.width, 0);
        }
        fill(&mut self.values[start..][..self.width]);
        self.spans.push(span);
        while let [.., lower, upper] = self.spans[..]
            && upper.ranks == lower.ranks
            && upper.first == lower.first ^ lower.ranks
        {
            self.combine_top(kernel);
        }
    }

    #[inline]
    fn combine_top(&mut self, kernel: Kernel) {
        let top = self.spans.len() - 1;
        let (lower, upper) = self.values[(top - 1) * self.width..].split_at_mut(self.width);
        kernel.apply(lower, &upper[..self.width]);
        self.spans[top - 1].ranks = self.spans[top - 1].ranks.wrapping_add(self.spans[top].ranks);
        self.spans.pop();
    }

    pub fn subtrees(&self) -> impl Iterator<Item = (Span, &[u8])> {
        self.spans.iter().copied().zip(self.values.chunks(self.width))
    }

    /// Adds a rank's value, and hands over its result in a scan. That is empty if it has none.
    pub fn scan(
        &mut self,
        (kernel, inclusive): (Kernel, bool),
        rank: u32,
        value: &[u8],
        mut store: impl FnMut(&[u8]),
    ) {
        if !inclusive {
            store(self.so_far(kernel));
        }
        self.push(kernel, Span { first: rank, ranks: 1 }, |into| into.copy_from_slice(value));
        if inclusive {
            store(self.so_far(kernel));
        }
    }

    /// What the result would be if no more ranks came.
    fn so_far(&mut self, kernel: Kernel) -> &[u8] {
        let (subtrees, width) = (self.spans.len(), self.width);
        let values = &self.values[..subtrees * width];
        if subtrees < 2 {
            return values;
        }
        let (earlier, last) = values.split_at(values.len() - width);
        self.spare.clear();
        self.spare.extend_from_slice(earlier);
        let mut upper = last;
        for lower in self.spare.chunks_mut(width).rev() {
            kernel.apply(lower, upper);
            upper = lower;
        }
        upper
    }

    /// The result, once all ranks are in. The tree's incomplete right edge is combined last.
    #[inline]
    pub fn finish(&mut self, kernel: Kernel) -> &[u8] {
        while self.spans.len() > 1 {
            self.combine_top(kernel);
        }
        &self.values[..self.width]
    }
}
