//! How a reduction combines values.

use crate::data::zeroed;
use crate::error::output;
use crate::raw::{self, MPI_Datatype, MPI_Op};
use crate::{Data, Error, Integer, Number, Result};
use std::cell::RefCell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

/// How a reduction combines two `T`: one of MPI's operations, or a closure.
///
/// ```
/// use mpi::Op;
///
/// #[derive(Clone, Copy, mpi::Data)]
/// struct Best {
///     score: f64,
///     rank: usize,
/// }
///
/// mpi::run(|world| {
///     let own = Best { score: (world.rank() as f64 - 1.2).abs(), rank: world.rank() };
///     let lowest = Op::new(|a: Best, b: Best| if b.score < a.score { b } else { a });
///     assert_eq!(world.all_reduce_value(own, lowest)?.rank, 1);
///     assert_eq!(world.all_reduce_value(world.rank(), Op::MAX)?, world.size() - 1);
///     Ok(())
/// });
/// ```
#[derive(Clone)]
pub struct Op<'a, T>(Kind<'a>, PhantomData<fn(T) -> T>);

#[derive(Clone)]
enum Kind<'a> {
    BuiltIn(MPI_Op),
    Closure { kernel: Kernel<'a>, commutes: bool },
}

/// Combines the first array into the second. It is told their length, and which bytes of an element
/// are there: MPI need not provide the padding at an array's ends.
type Kernel<'a> = Rc<dyn Fn(*const u8, *mut u8, usize, Range<usize>) + 'a>;

macro_rules! built_in {
    ($bound:ident: $($(#[$about:meta])* $name:ident = $handle:ident,)+) => {
        impl<T: $bound> Op<'_, T> {$(
            $(#[$about])*
            pub const $name: Self = Self(Kind::BuiltIn(raw::$handle), PhantomData);
        )+}
    };
}

built_in! { Number:
    /// The sum. Integers wrap.
    SUM = MPI_SUM,
    /// The product. Integers wrap.
    PRODUCT = MPI_PROD,
    /// The minimum.
    MIN = MPI_MIN,
    /// The maximum.
    MAX = MPI_MAX,
    /// The newer value. Only a window takes this.
    REPLACE = MPI_REPLACE,
}

built_in! { Integer:
    /// Bitwise and.
    AND = MPI_BAND,
    /// Bitwise or.
    OR = MPI_BOR,
    /// Bitwise exclusive or.
    XOR = MPI_BXOR,
}

impl<'a, T: Data> Op<'a, T> {
    /// An associative closure. Its first argument comes from the lower ranks.
    ///
    /// The program must be linked with `-C link-arg=--export-table`, so that wasmpi can call it.
    #[doc(alias = "MPI_Op_create")]
    pub fn new(combine: impl Fn(T, T) -> T + 'a) -> Self {
        Self::closure(combine, false)
    }

    /// Like [`new`](Self::new), for a closure whose arguments may be swapped.
    pub fn commutative(combine: impl Fn(T, T) -> T + 'a) -> Self {
        Self::closure(combine, true)
    }

    fn closure(combine: impl Fn(T, T) -> T + 'a, commutes: bool) -> Self {
        let kernel = move |lower: *const u8, upper: *mut u8, count: usize, data: Range<usize>| {
            for offset in (0..count).map(|index| index * size_of::<T>() + data.start) {
                let (mut a, mut b) = (zeroed::<T>(), zeroed::<T>());
                // SAFETY: the range lies inside a `T`, and MPI has it for each element of both.
                unsafe {
                    let inside = |value: *mut T| value.cast::<u8>().add(data.start);
                    inside(&raw mut a).copy_from(lower.wrapping_add(offset), data.len());
                    inside(&raw mut b).copy_from(upper.wrapping_add(offset), data.len());
                    b = combine(a, b);
                    inside(&raw mut b).copy_to(upper.wrapping_add(offset), data.len());
                }
            }
        };
        Self(Kind::Closure { kernel: Rc::new(kernel), commutes }, PhantomData)
    }

    /// The result must outlive the reduction, and may be leaked only if `'a` is `'static`.
    #[inline]
    pub(crate) fn bind(self) -> Result<Bound<'a>> {
        let datatype = T::datatype().as_raw();
        match self.0 {
            Kind::BuiltIn(op) => Ok(Bound { op, datatype, is_closure: false, borrow: PhantomData }),
            Kind::Closure { kernel, commutes } => Bound::register(kernel, commutes, datatype),
        }
    }

    pub(crate) fn for_window(&self) -> Result<MPI_Op> {
        let Kind::BuiltIn(op) = self.0 else {
            return Err(Error::new(raw::MPI_ERR_OP, "a window cannot run a closure".to_owned()));
        };
        Ok(op)
    }
}

/// The handles to pass to one reduction.
///
/// MPI gives a callback no context but the datatype. So each closure gets a copy of the datatype,
/// by whose handle it is found, however many reductions are under way.
pub(crate) struct Bound<'a> {
    pub op: MPI_Op,
    pub datatype: MPI_Datatype,
    is_closure: bool,
    borrow: PhantomData<&'a ()>,
}

#[derive(Clone)]
struct Registered {
    datatype: MPI_Datatype,
    kernel: Kernel<'static>,
    data: Range<usize>,
}

thread_local!(static CLOSURES: RefCell<Vec<Registered>> = RefCell::default());

impl<'a> Bound<'a> {
    fn register(kernel: Kernel<'a>, commutes: bool, of: MPI_Datatype) -> Result<Self> {
        let (mut start, mut length) = (0, 0);
        // SAFETY: the calls only write their results. The kernel is unregistered within `'a`.
        let (op, datatype, kernel) = unsafe {
            Error::check(raw::MPI_Type_get_true_extent(of, &mut start, &mut length))?;
            (
                output(|new| raw::MPI_Op_create(Some(call_closure), commutes.into(), new))?,
                output(|new| raw::MPI_Type_dup(of, new))?,
                std::mem::transmute::<Kernel<'a>, Kernel<'static>>(kernel),
            )
        };
        let data = start as usize..(start + length) as usize;
        CLOSURES.with_borrow_mut(|closures| closures.push(Registered { datatype, kernel, data }));
        Ok(Self { op, datatype, is_closure: true, borrow: PhantomData })
    }

    fn unregister(&mut self) {
        let is_own = |closure: &mut Registered| closure.datatype == self.datatype;
        // What the closure has captured is dropped after the borrow, since that may call MPI.
        drop(CLOSURES.with_borrow_mut(|closures| closures.extract_if(.., is_own).next()));
        // SAFETY: both handles are ours.
        unsafe {
            raw::MPI_Op_free(&mut self.op);
            raw::MPI_Type_free(&mut self.datatype);
        }
    }
}

impl Drop for Bound<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.is_closure {
            self.unregister();
        }
    }
}

unsafe extern "C" fn call_closure(
    lower: *mut c_void,
    upper: *mut c_void,
    count: *mut i32,
    datatype: *mut MPI_Datatype,
) {
    // SAFETY: MPI passes valid pointers.
    let (count, datatype) = unsafe { (*count as usize, *datatype) };
    let found =
        CLOSURES.with_borrow(|all| all.iter().find(|one| one.datatype == datatype).cloned());
    let Registered { kernel, data, .. } = found.expect("a closure outlives its reduction");
    kernel(lower.cast(), upper.cast(), count, data);
}
