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
        Entry { run, may_suspend: suspends(|$r, $a| $body) }
    }};
    (|$r:ident, $a:ident| $body:expr) => {
        Entry { run: |$r, $a| $body.map(Reply::flow), may_suspend: suspends(|$r, $a| $body) }
    };
}

/// In the order of [`wasmpi_abi::functions`].
pub static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));

/// Whether a function can wait or need a service. Any function can once the guest has made an
/// error handler of its own.
pub fn may_suspend(function: usize) -> bool {
    ENTRIES[function].may_suspend
}
