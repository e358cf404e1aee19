//! Cache lines that will soon be needed, and that can start on their way.

use super::primitives::{prefetch, prefetch_for_write};

pub const LINE_BYTES: u32 = 64;
const PREFETCHED_BYTES: usize = 4096;

#[derive(Clone, Copy, Default)]
pub struct Lines {
    address: usize,
    bytes: usize,
}

impl Lines {
    /// Those of the first of the bytes, which need not be valid.
    #[inline(always)]
    pub fn of(bytes: *const [u8]) -> Self {
        let before = bytes.addr() % LINE_BYTES as usize;
        Self { address: bytes.addr() - before, bytes: before + bytes.len().min(PREFETCHED_BYTES) }
    }

    #[inline(always)]
    fn each(self, act: impl Fn(*const u8)) {
        const LINE: usize = LINE_BYTES as usize;
        let (mut address, end) = (self.address, self.address + self.bytes);
        let act = |address| act(std::ptr::without_provenance(address));
        while address + 3 * LINE < end {
            [0, 1, 2, 3].into_iter().for_each(|line| act(address + line * LINE));
            address += 4 * LINE;
        }
        while address < end {
            act(address);
            address += LINE;
        }
    }

    /// Starts to take the lines from the consumer's core, which is half of a value's way there.
    #[inline(always)]
    pub fn prefetch_for_write(self) {
        self.each(prefetch_for_write);
    }

    /// Starts to fetch the lines, ahead of reading them.
    #[inline(always)]
    pub fn prefetch(self) {
        self.each(prefetch);
    }
}
