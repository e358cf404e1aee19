//! The types that messages are made of.

use crate::error::output;
use crate::{Error, Result, raw};
use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// A type that MPI can send and receive: a number, an array of `Data`, or a struct of `Data`.
///
/// `bool`, `char`, enums and references are not, since a message may hold any bytes.
///
/// Fields travel in the order of their declaration and without padding. So a struct needs no
/// `repr(C)` to match one in another language.
///
/// ```
/// #[derive(Clone, Copy, Debug, Default, PartialEq, mpi::Data)]
/// struct Particle {
///     id: u32,
///     position: [f64; 3],
/// }
///
/// mpi::run(|world| {
///     let first = Particle { id: 7, position: [0.5, 1.0, 1.5] };
///     let own = if world.rank() == 0 { first } else { Particle::default() };
///     assert_eq!(world.broadcast_value(own, 0)?, first);
///     Ok(())
/// });
/// ```
///
/// # Safety
///
/// Any bytes must be a valid value. The datatype's extent must be the type's size, and it must
/// cover nothing outside the value. Deriving the trait sees to all of that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot travel in an MPI message",
    note = "a message may hold any bytes: use numbers, arrays, or structs that derive `mpi::Data`"
)]
pub unsafe trait Data: Copy + 'static {
    /// How MPI sees one value.
    fn datatype() -> Datatype;
}

/// The types that have sums, products, minima and maxima. An array has them element by element.
pub trait Number: Data {}

/// The types that also have bitwise reductions.
pub trait Integer: Number {}

/// MPI's description of a type. It lives as long as the program.
#[derive(Clone, Copy, Debug)]
pub struct Datatype(raw::MPI_Datatype);

impl Datatype {
    /// Wraps a predefined or committed datatype, to implement [`Data`] with.
    pub const fn from_raw(handle: raw::MPI_Datatype) -> Self {
        Self(handle)
    }

    /// The handle, for the functions in [`raw`].
    pub const fn as_raw(self) -> raw::MPI_Datatype {
        self.0
    }

    #[doc(hidden)]
    pub fn of_field<S, F: Data>(_: fn(&S) -> *const F) -> Self {
        F::datatype()
    }

    #[doc(hidden)]
    pub fn of_struct<T: Data>(fields: fn() -> Vec<(usize, Datatype)>) -> Self {
        Self::cached::<T>(|| {
            let (offsets, types): (Vec<_>, Vec<_>) =
                fields().into_iter().map(|(offset, field)| (offset as isize, field.0)).unzip();
            let (count, ones) = (types.len() as i32, vec![1; types.len()]);
            // SAFETY: each array has `count` elements.
            let mut packed = output(|new| unsafe {
                let (offsets, types) = (offsets.as_ptr(), types.as_ptr());
                raw::MPI_Type_create_struct(count, ones.as_ptr(), offsets, types, new)
            })?;
            // SAFETY: the datatype is live, and nothing else has its handle.
            output(|new| unsafe {
                let code = raw::MPI_Type_create_resized(packed, 0, size_of::<T>() as isize, new);
                raw::MPI_Type_free(&mut packed);
                code
            })
        })
    }

    fn cached<T: Data>(build: impl FnOnce() -> Result<raw::MPI_Datatype>) -> Self {
        thread_local!(static BUILT: RefCell<BTreeMap<TypeId, Datatype>> = RefCell::default());
        BUILT.with_borrow(|built| built.get(&TypeId::of::<T>()).copied()).unwrap_or_else(|| {
            // SAFETY: the handle is the one just built.
            let commit = |mut handle| unsafe {
                Error::check(raw::MPI_Type_commit(&mut handle)).map(|()| Self(handle))
            };
            let datatype = build().and_then(commit).expect("MPI can describe any Rust type");
            BUILT.with_borrow_mut(|built| built.insert(TypeId::of::<T>(), datatype));
            datatype
        })
    }
}

macro_rules! numbers {
    ($($number:ty = $handle:ident $(: $more:ident)?,)+) => {$(
        // SAFETY: any bytes are a number, and MPI's type has the same size on wasm32.
        unsafe impl Data for $number {
            #[inline]
            fn datatype() -> Datatype {
                Datatype(raw::$handle)
            }
        }
        impl Number for $number {}
        $(impl $more for $number {})?
    )+};
}

numbers! {
    i8 = MPI_INT8_T: Integer,
    i16 = MPI_INT16_T: Integer,
    i32 = MPI_INT32_T: Integer,
    i64 = MPI_INT64_T: Integer,
    isize = MPI_INT32_T: Integer,
    u8 = MPI_UINT8_T: Integer,
    u16 = MPI_UINT16_T: Integer,
    u32 = MPI_UINT32_T: Integer,
    u64 = MPI_UINT64_T: Integer,
    usize = MPI_UINT32_T: Integer,
    f32 = MPI_FLOAT,
    f64 = MPI_DOUBLE,
}

// SAFETY: an array is its elements, one after the other.
unsafe impl<T: Data, const N: usize> Data for [T; N] {
    fn datatype() -> Datatype {
        Datatype::cached::<Self>(|| {
            // SAFETY: the call only writes the new handle.
            output(|new| unsafe { raw::MPI_Type_contiguous(N as i32, T::datatype().0, new) })
        })
    }
}
impl<T: Number, const N: usize> Number for [T; N] {}
impl<T: Integer, const N: usize> Integer for [T; N] {}

pub(crate) fn zeroed<T: Data>() -> T {
    // SAFETY: any bytes are a valid `T`.
    unsafe { std::mem::zeroed() }
}

/// A slice as MPI takes it.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: *mut c_void,
    pub count: i32,
    pub datatype: raw::MPI_Datatype,
}

impl Span {
    #[inline]
    pub(crate) fn new<T: Data>(start: *const T, length: usize) -> Self {
        // An empty slice of bytes points to address 1, which MPI would read as `MPI_IN_PLACE`.
        let start = if length * size_of::<T>() == 0 { std::ptr::null() } else { start };
        // Only a slice of empty values can be longer. MPI refuses the negative count.
        let count = i32::try_from(length).unwrap_or(-1);
        Self { start: start.cast_mut().cast(), count, datatype: T::datatype().0 }
    }

    #[inline]
    pub(crate) fn of<T: Data>(slice: &[T]) -> Self {
        Self::new(slice.as_ptr(), slice.len())
    }

    #[inline]
    pub(crate) fn of_mut<T: Data>(slice: &mut [T]) -> Self {
        Self::new(slice.as_mut_ptr(), slice.len())
    }

    /// Requires the span to be as long as that many of `block`.
    #[inline]
    pub(crate) fn require_blocks(self, what: &str, blocks: usize, block: Self) -> Result {
        let needed = blocks as u64 * u64::from(block.count as u32);
        crate::error::require_length(what, self.count as usize, needed)
    }
}
