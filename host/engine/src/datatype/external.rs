//! The `external32` representation: big-endian, with sizes that the standard fixes.

use super::{Basic, Class, Datatype};
use std::ops::ControlFlow;

impl Datatype {
    pub fn external_size(&self) -> u64 {
        self.external_size
    }
}

/// Calls `convert` on each number of `count` elements, as far as `from` reaches.
fn each_number(
    datatype: &Datatype,
    count: u64,
    mut from: &[u8],
    size_in_from: fn(Basic) -> u32,
    mut convert: impl FnMut(Basic, &[u8]),
) {
    let _ = datatype.signature(count, &mut |basic, repeats| {
        let size = size_in_from(basic) as usize;
        let whole = (from.len() / size).min(repeats.try_into().unwrap_or(usize::MAX));
        let (taken, rest) = from.split_at(whole * size);
        let numbers = if basic.class == Class::Complex { 2 } else { 1 };
        taken.chunks_exact(size / numbers).for_each(|number| convert(basic, number));
        from = rest;
        if whole as u64 == repeats { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
}

/// A little-endian number at another size.
fn resized(basic: Basic, mut number: u128, from_size: usize) -> u128 {
    if basic.class == Class::Signed {
        let unused_bits = 128 - 8 * from_size;
        number = ((number << unused_bits) as i128 >> unused_bits) as u128;
    }
    number
}

pub fn encode(datatype: &Datatype, count: u64, packed: &[u8]) -> Vec<u8> {
    let mut external = Vec::with_capacity(packed.len());
    each_number(
        datatype,
        count,
        packed,
        |basic| basic.size,
        |basic, number| {
            let value = number.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte));
            let size = number.len() * basic.external_size() as usize / basic.size as usize;
            external
                .extend_from_slice(&resized(basic, value, number.len()).to_be_bytes()[16 - size..]);
        },
    );
    external
}

pub fn decode(datatype: &Datatype, count: u64, external: &[u8]) -> Vec<u8> {
    let mut packed = Vec::with_capacity(external.len());
    each_number(datatype, count, external, Basic::external_size, |basic, number| {
        let value = number.iter().fold(0, |value, &byte| value << 8 | u128::from(byte));
        let size = basic.scalar_size() as usize;
        packed.extend_from_slice(&resized(basic, value, number.len()).to_le_bytes()[..size]);
    });
    packed
}
