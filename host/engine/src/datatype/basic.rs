//! The predefined datatypes, with the sizes that they have on wasm32.

use crate::mpi::*;

/// What a predefined type's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
    Complex,
    Logical,
    Byte,
    /// Text and packed data, on which no operation is defined.
    Opaque,
    /// A value and an index, of these two types.
    Pair(i32, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basic {
    pub handle: i32,
    pub class: Class,
    /// Without padding.
    pub size: u32,
}

/// By their handle's distance from `MPI_DATATYPE_NULL`.
static BASICS: [Option<Basic>; 256] = {
    let (mut all, mut index) = ([None; _], 0);
    while index < all.len() {
        all[index] = Basic::describe(DATATYPE_NULL + index as i32);
        index += 1;
    }
    all
};

impl Basic {
    #[inline(always)]
    pub fn of(handle: i32) -> Option<Self> {
        *BASICS.get(handle.wrapping_sub(DATATYPE_NULL) as u32 as usize)?
    }

    /// The size of a predefined type that is sure to have no padding.
    #[inline(always)]
    pub fn dense_size(handle: i32) -> Option<u32> {
        Self::of(handle)
            .filter(|basic| !matches!(basic.class, Class::Pair(..)))
            .map(|basic| basic.size)
    }

    const fn describe(handle: i32) -> Option<Self> {
        use Class::*;
        let (class, size) = match handle {
            CHAR | SIGNED_CHAR | INT8_T | INTEGER1 => (Signed, 1),
            SHORT | INT16_T | INTEGER2 => (Signed, 2),
            INT | LONG | AINT | INT32_T | INTEGER | INTEGER4 => (Signed, 4),
            LONG_LONG | COUNT | OFFSET | INT64_T | INTEGER8 => (Signed, 8),
            INTEGER16 => (Signed, 16),
            UNSIGNED_CHAR | UINT8_T => (Unsigned, 1),
            UNSIGNED_SHORT | UINT16_T => (Unsigned, 2),
            UNSIGNED | UNSIGNED_LONG | UINT32_T => (Unsigned, 4),
            UNSIGNED_LONG_LONG | UINT64_T => (Unsigned, 8),
            REAL2 => (Float, 2),
            FLOAT | REAL | REAL4 => (Float, 4),
            DOUBLE | DOUBLE_PRECISION | REAL8 => (Float, 8),
            LONG_DOUBLE | REAL16 => (Float, 16),
            COMPLEX4 => (Complex, 4),
            C_FLOAT_COMPLEX | CXX_FLOAT_COMPLEX | COMPLEX | COMPLEX8 => (Complex, 8),
            C_DOUBLE_COMPLEX | CXX_DOUBLE_COMPLEX | DOUBLE_COMPLEX | COMPLEX16 => (Complex, 16),
            C_LONG_DOUBLE_COMPLEX | CXX_LONG_DOUBLE_COMPLEX | COMPLEX32 => (Complex, 32),
            C_BOOL | CXX_BOOL | LOGICAL1 => (Logical, 1),
            LOGICAL2 => (Logical, 2),
            LOGICAL | LOGICAL4 => (Logical, 4),
            LOGICAL8 => (Logical, 8),
            LOGICAL16 => (Logical, 16),
            BYTE => (Byte, 1),
            PACKED | CHARACTER => (Opaque, 1),
            WCHAR => (Opaque, 4),
            FLOAT_INT => (Pair(FLOAT, INT), 8),
            DOUBLE_INT => (Pair(DOUBLE, INT), 12),
            LONG_INT => (Pair(LONG, INT), 8),
            TWO_INT => (Pair(INT, INT), 8),
            SHORT_INT => (Pair(SHORT, INT), 6),
            LONG_DOUBLE_INT => (Pair(LONG_DOUBLE, INT), 20),
            TWO_REAL => (Pair(REAL, REAL), 8),
            TWO_DOUBLE_PRECISION => (Pair(DOUBLE_PRECISION, DOUBLE_PRECISION), 16),
            TWO_INTEGER => (Pair(INTEGER, INTEGER), 8),
            _ => return None,
        };
        Some(Self { handle, class, size })
    }

    /// The size of one number, which is also the type's alignment. Not for pairs.
    pub fn scalar_size(self) -> u32 {
        if self.class == Class::Complex { self.size / 2 } else { self.size }
    }

    /// The size in the `external32` representation. Not for pairs.
    pub fn external_size(self) -> u32 {
        match self.handle {
            AINT => 8,
            WCHAR => 2,
            _ => self.size,
        }
    }
}
