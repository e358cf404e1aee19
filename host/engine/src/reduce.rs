//! The built-in operations, as loops over packed elements that the compiler vectorises.

use crate::datatype::{Basic, Class};
use crate::mpi;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Half, Quad};
use std::cell::Cell;

/// As many bytes as stay in registers while they are combined. Their owner may change them at any
/// time, so they are only ever copied out or in, whole.
pub type Line = Cell<[u8; 64]>;

/// Sets each line of the first slice to the second's combined with the third's.
pub type LineKernel = fn(&[Line], &[Line], &[Line]);

pub type Kernel = &'static Loops;

pub struct Loops {
    on_bytes: fn(&mut [u8], &[u8]),
    /// `None` where the copies that it saves are not what takes the time.
    pub on_lines: Option<LineKernel>,
}

impl Loops {
    /// Sets each element of `lower` to itself combined with that of `upper`, in that order.
    #[inline(always)]
    pub fn apply(&self, lower: &mut [u8], upper: &[u8]) {
        (self.on_bytes)(lower, upper);
    }
}

trait Element: Copy {
    const SIZE: usize;
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
}

trait Number: Element + PartialOrd {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! number {
    ($($type:ty),+: $size:expr, |$bytes:ident| $load:expr, |$value:ident| $store:expr,
        |$a:ident, $b:ident| $plus:expr, $minus:expr, $times:expr) => {$(
        impl Element for $type {
            const SIZE: usize = $size;
            #[inline]
            fn load($bytes: &[u8]) -> Self { $load }
            #[inline]
            fn store(self, bytes: &mut [u8]) {
                let $value = self;
                bytes.copy_from_slice(&$store[..Self::SIZE]);
            }
        }
        impl Number for $type {
            #[inline]
            fn plus(self, $b: Self) -> Self { let $a = self; $plus }
            #[inline]
            fn minus(self, $b: Self) -> Self { let $a = self; $minus }
            #[inline]
            fn times(self, $b: Self) -> Self { let $a = self; $times }
        }
    )+};
}

fn whole<const SIZE: usize>(bytes: &[u8]) -> [u8; SIZE] {
    bytes.try_into().expect("the slice is one element")
}

number!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128: size_of::<Self>(),
    |bytes| Self::from_le_bytes(whole(bytes)), |value| value.to_le_bytes(),
    |a, b| a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b));
number!(f32, f64: size_of::<Self>(),
    |bytes| Self::from_le_bytes(whole(bytes)), |value| value.to_le_bytes(),
    |a, b| a + b, a - b, a * b);
number!(Half, Quad: Self::BITS / 8,
    |bytes| Self::from_bits(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))),
    |value| value.to_bits().to_le_bytes(),
    |a, b| (a + b).value, (a - b).value, (a * b).value);

/// A complex number, or a value with its index.
impl<A: Element, B: Element> Element for (A, B) {
    const SIZE: usize = A::SIZE + B::SIZE;

    fn load(bytes: &[u8]) -> Self {
        (A::load(&bytes[..A::SIZE]), B::load(&bytes[A::SIZE..]))
    }

    fn store(self, bytes: &mut [u8]) {
        self.0.store(&mut bytes[..A::SIZE]);
        self.1.store(&mut bytes[A::SIZE..]);
    }
}

#[inline(always)]
fn each_in_turn<T: Element>(lower: &mut [u8], upper: &[u8], combine: impl Fn(T, T) -> T) {
    for (lower, upper) in lower.chunks_exact_mut(T::SIZE).zip(upper.chunks_exact(T::SIZE)) {
        combine(T::load(lower), T::load(upper)).store(lower);
    }
}

/// A build for any x86-64 has only vectors of 16 bytes.
#[inline(always)]
fn with_wide_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if let Some(wide) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(wide, work);
    }
    work();
}

#[inline]
fn each<T: Element>(lower: &mut [u8], upper: &[u8], combine: impl Fn(T, T) -> T) {
    if T::SIZE <= 8 && lower.len() >= 256 {
        return with_wide_vectors(
            #[inline(always)]
            || each_in_turn(lower, upper, combine),
        );
    }
    each_in_turn(lower, upper, combine);
}

#[inline]
fn each_line<T: Element>([into, lower, upper]: [&[Line]; 3], combine: impl Fn(T, T) -> T) {
    with_wide_vectors(
        #[inline(always)]
        || {
            for ((into, lower), upper) in into.iter().zip(lower).zip(upper) {
                let mut line = lower.get();
                each_in_turn(&mut line, &upper.get(), &combine);
                into.set(line);
            }
        },
    );
}

macro_rules! kernel {
    ($type:ty, $combine:expr) => {
        Some(
            &const {
                Loops {
                    on_bytes: |lower, upper| each::<$type>(lower, upper, $combine),
                    on_lines: match <$type>::SIZE {
                        1 | 2 | 4 | 8 => Some(|into, lower, upper| {
                            each_line::<$type>([into, lower, upper], $combine)
                        }),
                        _ => None,
                    },
                }
            },
        )
    };
}

fn ordered<T: Number>(op: i32) -> Option<Kernel> {
    match op {
        mpi::SUM => kernel!(T, T::plus),
        mpi::PROD => kernel!(T, T::times),
        mpi::MIN => kernel!(T, |a, b| if b < a { b } else { a }),
        mpi::MAX => kernel!(T, |a, b| if b > a { b } else { a }),
        _ => None,
    }
}

fn logical<T: Number + From<bool>>(op: i32) -> Option<Kernel> {
    fn truth<T: Number + From<bool>>(value: T) -> bool {
        value != false.into()
    }
    match op {
        mpi::LAND => kernel!(T, |a, b| (truth(a) & truth(b)).into()),
        mpi::LOR => kernel!(T, |a, b| (truth(a) | truth(b)).into()),
        mpi::LXOR => kernel!(T, |a, b| (truth(a) ^ truth(b)).into()),
        _ => None,
    }
}

fn bitwise(op: i32) -> Option<Kernel> {
    match op {
        mpi::BAND => kernel!(u8, |a, b| a & b),
        mpi::BOR => kernel!(u8, |a, b| a | b),
        mpi::BXOR => kernel!(u8, |a, b| a ^ b),
        _ => None,
    }
}

fn integer<T: Number + From<bool>>(op: i32) -> Option<Kernel> {
    ordered::<T>(op).or(logical::<T>(op)).or(bitwise(op))
}

fn complex<T: Number>(op: i32) -> Option<Kernel> {
    match op {
        mpi::SUM => ordered::<T>(op),
        mpi::PROD => kernel!((T, T), |(a, b), (c, d)| (
            a.times(c).minus(b.times(d)),
            a.times(d).plus(b.times(c))
        )),
        _ => None,
    }
}

fn located<V: Number, I: Number>(op: i32) -> Option<Kernel> {
    match op {
        mpi::MINLOC => kernel!((V, I), |a, b| if b < a { b } else { a }),
        mpi::MAXLOC => kernel!((V, I), |a, b| if (b.0, a.1) > (a.0, b.1) { b } else { a }),
        _ => None,
    }
}

/// The loop for an operation on a type, if MPI defines that.
#[inline]
pub fn kernel(op: i32, basic: Basic) -> Option<Kernel> {
    match (basic.class, basic.size) {
        (Class::Signed, 1) => integer::<i8>(op),
        (Class::Signed, 2) => integer::<i16>(op),
        (Class::Signed, 4) => integer::<i32>(op),
        (Class::Signed, 8) => integer::<i64>(op),
        (Class::Signed, _) => integer::<i128>(op),
        (Class::Unsigned, 1) => integer::<u8>(op),
        (Class::Unsigned, 2) => integer::<u16>(op),
        (Class::Unsigned, 4) => integer::<u32>(op),
        (Class::Unsigned, _) => integer::<u64>(op),
        (Class::Float, 2) => ordered::<Half>(op),
        (Class::Float, 4) => ordered::<f32>(op),
        (Class::Float, 8) => ordered::<f64>(op),
        (Class::Float, _) => ordered::<Quad>(op),
        (Class::Complex, 4) => complex::<Half>(op),
        (Class::Complex, 8) => complex::<f32>(op),
        (Class::Complex, 16) => complex::<f64>(op),
        (Class::Complex, _) => complex::<Quad>(op),
        (Class::Logical, 1) => logical::<u8>(op),
        (Class::Logical, 2) => logical::<u16>(op),
        (Class::Logical, 4) => logical::<u32>(op),
        (Class::Logical, 8) => logical::<u64>(op),
        (Class::Logical, _) => logical::<u128>(op),
        (Class::Byte, _) => bitwise(op),
        (Class::Opaque, _) => None,
        (Class::Pair(mpi::FLOAT, _), _) => located::<f32, i32>(op),
        (Class::Pair(mpi::DOUBLE, _), _) => located::<f64, i32>(op),
        (Class::Pair(mpi::SHORT, _), _) => located::<i16, i32>(op),
        (Class::Pair(mpi::LONG_DOUBLE, _), _) => located::<Quad, i32>(op),
        (Class::Pair(mpi::REAL, _), _) => located::<f32, f32>(op),
        (Class::Pair(mpi::DOUBLE_PRECISION, _), _) => located::<f64, f64>(op),
        (Class::Pair(..), _) => located::<i32, i32>(op),
    }
}

/// `MPI_REPLACE`, which only one-sided calls take.
pub const REPLACE: Kernel = kernel!(u8, |_, upper| upper).unwrap();

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_same_on_lines_as_on_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        // Without that bit no float is a NaN. Zeros give the logical operations both cases.
        let mut line = || std::array::from_fn(|_| random.u8(..) & [0, 0xbf][random.usize(..2)]);
        let kernels = (mpi::DATATYPE_NULL..1024)
            .filter_map(Basic::of)
            .flat_map(|basic| (mpi::SUM..mpi::REPLACE).filter_map(move |op| kernel(op, basic)));
        let mut compared = 0;
        for kernel in kernels.chain([REPLACE]) {
            let Some(on_lines) = kernel.on_lines else { continue };
            let [lower, upper]: [[_; 5]; 2] = [(); 2].map(|()| std::array::from_fn(|_| line()));
            let mut expected = lower;
            kernel.apply(expected.as_flattened_mut(), upper.as_flattened());
            let [lower, upper] = [lower, upper].map(|lines| lines.map(Line::new));
            on_lines(&lower, &lower, &upper);
            assert_eq!(lower.map(Line::into_inner), expected);
            compared += 1;
        }
        assert!(compared > 200, "{compared}");
    }
}
