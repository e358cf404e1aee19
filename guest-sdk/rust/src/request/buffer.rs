//! The buffers that a request can hold: vectors that it owns, and slices lent by a scope.

use super::ledger::{Depth, Kept, OWNED};
use crate::Data;
use crate::data::Span;
use std::marker::PhantomData;

pub(crate) mod sealed {
    use super::{Depth, Kept, Span};

    pub trait Hold {
        /// The innermost scope that has lent a part.
        fn depth(&self) -> Depth;
        /// Hands over the parts that are owned, for an operation that outlives its request.
        fn keep(self, kept: &mut Kept);
    }

    /// The memory does not move with the value.
    pub trait Readable {
        fn span(&self) -> Span;
    }

    pub trait Writable {
        fn span_mut(&mut self) -> Span;
    }
}
use sealed::{Hold, Readable, Writable};

/// What a [`Request`](crate::Request) holds: no buffer, one, or a pair.
pub trait Buffers: Hold {
    /// What waiting gives back.
    type Returned;

    #[doc(hidden)]
    fn give_back(self) -> Self::Returned;
}

/// A `Vec`, or a slice from [`Scope::lend`](crate::Scope::lend).
#[diagnostic::on_unimplemented(note = "pass a `Vec`, or `scope.lend(&data)` inside `mpi::scope`")]
pub trait SendBuffer: Buffers + Readable {
    /// The type of the elements.
    type Item: Data;
}

/// A `Vec`, or a slice from [`Scope::lend_mut`](crate::Scope::lend_mut).
#[diagnostic::on_unimplemented(
    note = "pass a `Vec`, or `scope.lend_mut(&mut buffer)` inside `mpi::scope`"
)]
pub trait ReceiveBuffer: SendBuffer + Writable {}

/// A borrow that lasts until its scope ends. It is a pointer, since Rust takes a reference that is
/// moved as a promise that nothing else uses the memory, and MPI does.
#[derive(Debug)]
pub struct Loan<T, Borrow> {
    slice: *mut [T],
    depth: Depth,
    borrow: PhantomData<Borrow>,
}

/// A slice that a scope has lent for sending.
pub type Lent<'scope, T> = Loan<T, &'scope [T]>;

/// A slice that a scope has lent for receiving.
pub type LentMut<'scope, T> = Loan<T, &'scope mut [T]>;

impl<T, Borrow> Loan<T, Borrow> {
    /// The slice must be borrowed as `Borrow` until the scope at that depth ends.
    pub(super) unsafe fn new(slice: *mut [T], depth: Depth) -> Self {
        Self { slice, depth, borrow: PhantomData }
    }
}

impl<T, Borrow> Hold for Loan<T, Borrow> {
    fn depth(&self) -> Depth {
        self.depth
    }

    fn keep(self, _: &mut Kept) {}
}

impl<T: Data, Borrow> Readable for Loan<T, Borrow> {
    fn span(&self) -> Span {
        Span::new(self.slice.cast::<T>(), self.slice.len())
    }
}

impl<T: Data> Writable for LentMut<'_, T> {
    fn span_mut(&mut self) -> Span {
        self.span()
    }
}

impl<'scope, T> Buffers for Lent<'scope, T> {
    type Returned = &'scope [T];

    fn give_back(self) -> Self::Returned {
        // SAFETY: it was made from such a reference.
        unsafe { &*self.slice }
    }
}

impl<'scope, T> Buffers for LentMut<'scope, T> {
    type Returned = &'scope mut [T];

    fn give_back(self) -> Self::Returned {
        // SAFETY: it was made from such a reference, and no request holds it any more.
        unsafe { &mut *self.slice }
    }
}

impl<T: Data> SendBuffer for Lent<'_, T> {
    type Item = T;
}

impl<T: Data> SendBuffer for LentMut<'_, T> {
    type Item = T;
}

impl<T: Data> ReceiveBuffer for LentMut<'_, T> {}

impl<T: Data> Hold for Vec<T> {
    fn depth(&self) -> Depth {
        OWNED
    }

    fn keep(self, kept: &mut Kept) {
        kept.push(Box::new(self));
    }
}

impl<T: Data> Readable for Vec<T> {
    fn span(&self) -> Span {
        Span::new(self.as_ptr(), self.len())
    }
}

impl<T: Data> Writable for Vec<T> {
    fn span_mut(&mut self) -> Span {
        Span::new(self.as_mut_ptr(), self.len())
    }
}

impl<T: Data> Buffers for Vec<T> {
    type Returned = Self;

    fn give_back(self) -> Self {
        self
    }
}

impl<T: Data> SendBuffer for Vec<T> {
    type Item = T;
}

impl<T: Data> ReceiveBuffer for Vec<T> {}

impl Hold for () {
    fn depth(&self) -> Depth {
        OWNED
    }

    fn keep(self, _: &mut Kept) {}
}

impl Buffers for () {
    type Returned = ();

    fn give_back(self) {}
}

impl<A: Buffers, B: Buffers> Hold for (A, B) {
    fn depth(&self) -> Depth {
        self.0.depth().max(self.1.depth())
    }

    fn keep(self, kept: &mut Kept) {
        self.0.keep(kept);
        self.1.keep(kept);
    }
}

impl<A: Buffers, B: Buffers> Buffers for (A, B) {
    type Returned = (A::Returned, B::Returned);

    fn give_back(self) -> Self::Returned {
        (self.0.give_back(), self.1.give_back())
    }
}
