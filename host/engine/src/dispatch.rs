//! From a function's number to its body, and what a body can hand back.

use crate::arguments::{About, Arg, Data, Out, StatusOut, Varied};
use crate::error::Result;
use crate::shard::MAX_ARGUMENTS;
use crate::state::Rank;
use crate::task::{Task, Work};
use crate::{calls, forms};
use wasmpi_abi::Handle;

pub type Arguments = [i64; MAX_ARGUMENTS];

/// How a call goes on after its body.
pub enum Flow {
    Return(i64),
    /// The call returns this, but found nothing new, so the rank may be polling.
    Polled(i64),
    /// Waiting for one request is so common that it takes no task. See [`Finish::or_wait`].
    Finish(Finish),
    /// The call has changed nothing and has arranged to be woken. Then it is made afresh.
    Again,
    Later(Work<Result>),
}

#[derive(Clone, Copy)]
pub struct Finish {
    pub request: i32,
    /// Where the guest keeps the handle.
    pub slot: Option<Out>,
    pub status: StatusOut,
}

impl Flow {
    pub const DONE: Self = Self::Return(crate::mpi::SUCCESS as i64);
    pub const POLLED: Self = Self::Polled(crate::mpi::SUCCESS as i64);

    /// Goes on with a call that waits without a task.
    #[inline(always)]
    pub fn retry(&self, r: &mut Rank, function: usize, arguments: &Arguments) -> Result<Self> {
        match self {
            Self::Finish(finish) => finish.or_wait(r),
            _ => (ENTRIES[function].run)(r, arguments),
        }
    }
}

impl Rank<'_> {
    /// Ends a call that does useful work, but that a rank may also repeat while it waits for
    /// another. Where speed matters, letting the others run now and then is enough.
    #[inline(always)]
    pub fn perhaps_polled(&mut self) -> Flow {
        const CALLS_PER_YIELD: u8 = 32;
        self.repeats = (self.repeats + 1) % CALLS_PER_YIELD;
        if self.repeats == 0 || self.memory.is_empty() { Flow::POLLED } else { Flow::DONE }
    }

    /// Goes on with the call in an `async` block.
    pub fn later<F: Future<Output = Result> + 'static>(
        &self,
        work: impl FnOnce(Task) -> F,
    ) -> Result<Flow> {
        Ok(Flow::Later(Box::pin(work(self.task()))))
    }
}

/// What a body returns. Only one that returns a [`Flow`] can suspend its rank.
pub trait Reply {
    const MAY_SUSPEND: bool = false;

    fn flow(self) -> Flow;
}

impl Reply for () {
    #[inline(always)]
    fn flow(self) -> Flow {
        Flow::DONE
    }
}

impl Reply for i32 {
    fn flow(self) -> Flow {
        Flow::Return(self.into())
    }
}

impl Reply for f64 {
    fn flow(self) -> Flow {
        Flow::Return(self.to_bits() as i64)
    }
}

impl Reply for Flow {
    const MAY_SUSPEND: bool = true;

    #[inline(always)]
    fn flow(self) -> Flow {
        self
    }
}

pub struct Entry {
    pub run: fn(&mut Rank, &Arguments) -> Result<Flow>,
    /// The same without its short cut.
    pub general: fn(&mut Rank, &Arguments) -> Result<Flow>,
    pub may_suspend: bool,
}

const fn suspends<R: Reply>(_: fn(&mut Rank, &Arguments) -> Result<R>) -> bool {
    R::MAY_SUSPEND
}

macro_rules! entry {
    (|$r:ident, $a:ident| $body:expr, $express:path) => {{
        #[inline(never)]
        fn general($r: &mut Rank, $a: &Arguments) -> Result<Flow> {
            $body.map(Reply::flow)
        }
        let run = |r: &mut Rank, a: &Arguments| $express(r, a).unwrap_or_else(|| general(r, a));
        Entry { run, general, may_suspend: suspends(|$r, $a| $body) }
    }};
    (|$r:ident, $a:ident| $body:expr) => {{
        let run = |$r: &mut Rank, $a: &Arguments| $body.map(Reply::flow);
        Entry { run, general: run, may_suspend: suspends(|$r, $a| $body) }
    }};
}

/// In the order of [`wasmpi_abi::functions`].
pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));

/// A function to call: its position in [`wasmpi_abi::functions`], or a type that stands for it.
pub trait Callee: Copy + Send + Sync + 'static {
    /// For a type, the function's number of parameters.
    const ARITY: Option<usize>;

    fn function(self) -> usize;

    /// `None` if it is left to the function's general code.
    #[doc(hidden)]
    fn attempt(self, r: &mut Rank, arguments: &Arguments) -> Option<Result<Flow>>;
}

impl Callee for usize {
    const ARITY: Option<usize> = None;

    #[inline(always)]
    fn function(self) -> usize {
        self
    }

    #[inline(always)]
    fn attempt(self, r: &mut Rank, arguments: &Arguments) -> Option<Result<Flow>> {
        Some((ENTRIES[self].run)(r, arguments))
    }
}

/// A driver's code that is compiled anew for each type of callee.
pub trait WithCallee<T> {
    fn with<C: Callee>(self, callee: C) -> T;
}

macro_rules! shortcuts {
    ($($function:literal => $express:path, $arity:literal;)+) => {
        /// Each function with a short cut has a type of its own, so that the driver's code can hold
        /// that short cut, and keep its arguments in registers.
        pub fn with_callee<T>(function: usize, driver: impl WithCallee<T>) -> T {
            match function {
                $($function => {
                    #[derive(Clone, Copy)]
                    struct Shortcut;
                    impl Callee for Shortcut {
                        const ARITY: Option<usize> = Some($arity);

                        #[inline(always)]
                        fn function(self) -> usize {
                            $function
                        }

                        #[inline(always)]
                        fn attempt(self, r: &mut Rank, a: &Arguments) -> Option<Result<Flow>> {
                            $express(r, a)
                        }
                    }
                    driver.with(Shortcut)
                })+
                _ => driver.with(function),
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/shortcuts.rs"));

/// Whether a function can wait or need a service. Any function can once the guest has made an
/// error handler of its own.
pub fn may_suspend(function: usize) -> bool {
    ENTRIES[function].may_suspend
}
