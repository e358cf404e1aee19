//! Whether a layout's blocks come in the order of their offsets, as a file's view needs.

/// Sums up a sequence of blocks. The offsets mean something only while they ascend.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    first_start: i64,
    last_start: i64,
    last_end: i64,
    /// No block starts before the previous one does.
    pub ascends: bool,
    /// No block starts before the previous one ends.
    pub is_disjoint: bool,
}

impl Order {
    pub(super) fn block(length: u64) -> Self {
        Self {
            first_start: 0,
            last_start: 0,
            last_end: length as i64,
            ascends: true,
            is_disjoint: true,
        }
    }

    pub(super) fn shifted(self, distance: i64) -> Self {
        let [first_start, last_start, last_end] =
            [self.first_start, self.last_start, self.last_end].map(|at| at.wrapping_add(distance));
        Self { first_start, last_start, last_end, ..self }
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self {
            first_start: self.first_start,
            ascends: self.ascends && next.ascends && self.last_start <= next.first_start,
            is_disjoint: self.is_disjoint && next.is_disjoint && self.last_end <= next.first_start,
            ..next
        }
    }

    /// All neighbouring copies lie alike, so the first two speak for them.
    pub(super) fn repeated(self, count: u64, stride: i64) -> Self {
        if count == 1 {
            return self;
        }
        let Self { last_start, last_end, .. } = self.shifted(stride.wrapping_mul(count as i64 - 1));
        Self { last_start, last_end, ..self.then(self.shifted(stride)) }
    }
}
