//! Work that takes several steps is an `async` block, which the shard polls when it can move.
//!
//! A block reaches the state only inside [`Task::with`], so it holds none of it while it waits.
//! Anything may have changed after an `await`: a callback can call MPI again.

use crate::error::{Error, Result};
use crate::mpi;
use crate::protocol::Vigil;
use crate::state::{Rank, State};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

pub type Work<T = ()> = Pin<Box<dyn Future<Output = T>>>;

/// Who is to be told that something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Waiter {
    #[default]
    Nobody,
    /// The rank's current call.
    Call,
    /// The rank's call, if it still is in the wait with this serial number.
    Counted(u32),
    Background(u32),
}

pub enum Ready {
    New(Work),
    Woken(u32),
}

/// Something that only the guest can do, and that the driver must have it do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Service {
    /// Calls an entry of the guest's function table, whose parameters are all `i32`.
    /// The answer is its result, or 0 if it has none. There is none if the entry is no such function.
    Callback {
        function: u32,
        arguments: SmallVec<i32, 6>,
        returns: bool,
    },
    /// The answer is the address of that many bytes, aligned to [`Service::ALIGNMENT`], or 0.
    Allocate {
        bytes: u32,
    },
    Free {
        address: u32,
    },
}

impl Service {
    pub const ALIGNMENT: u32 = 16;
}

/// A service that some task of the rank waits for.
pub struct Errand {
    pub service: Service,
    pub answer: Rc<Cell<Poll<Option<i32>>>>,
    pub waiter: Waiter,
}

impl State {
    #[inline(always)]
    pub fn wake(&mut self, rank: u32, waiter: Waiter) {
        let process = &mut self.processes[rank];
        match waiter {
            Waiter::Nobody => return,
            Waiter::Background(task) => return self.ready.push_back(Ready::Woken(task)),
            Waiter::Counted(serial) if serial != process.wait_serial => return,
            Waiter::Counted(_) => {
                process.awaited = process.awaited.saturating_sub(1);
                if process.awaited > 0 {
                    return;
                }
            }
            Waiter::Call => {}
        }
        if std::mem::take(&mut process.waiting) {
            self.woken.push_back(rank);
        } else if self.vigil == Vigil::Kept {
            self.vigil = Vigil::Rewarded;
        }
    }
}

#[derive(Clone)]
pub struct Task {
    state: Rc<RefCell<State>>,
    pub rank: u32,
}

impl Rank<'_> {
    /// What the requests of a new wait for several carry. Set `awaited` once they are counted.
    #[inline(always)]
    pub fn begin_counting(&mut self) -> Waiter {
        self.wait_serial = self.wait_serial.wrapping_add(1);
        Waiter::Counted(self.wait_serial)
    }

    pub fn task(&self) -> Task {
        Task { state: self.state.this.upgrade().expect("the state is borrowed"), rank: self.id }
    }

    /// Runs the work in the background, as one more part of a request.
    pub fn spawn<F: Future<Output = Result> + 'static>(
        &mut self,
        request: i32,
        work: impl FnOnce(Task) -> F + 'static,
    ) -> Result {
        let charge = self.state.budget.charge((size_of_val(&work) + size_of::<F>()) as u64)?;
        let task = self.task();
        self.request(request).pending += 1;
        self.state.ready.push_back(Ready::New(Box::pin(async move {
            let _charge = charge;
            let result = work(task.clone()).await;
            task.with(|r| {
                if let Err(error) = result {
                    r.request(request).fail(error);
                }
                r.state.finish_part(r.id, request);
            });
        })));
        Ok(())
    }
}

impl Task {
    #[inline]
    pub fn with<T>(&self, act: impl FnOnce(&mut Rank) -> T) -> T {
        act(&mut self.state.borrow_mut().rank(self.rank))
    }

    /// Waits until `check` gives a value. When it gives none, it has arranged to be woken.
    #[inline]
    pub fn until<T>(
        &self,
        mut check: impl FnMut(&mut Rank) -> Option<T>,
    ) -> impl Future<Output = T> {
        std::future::poll_fn(move |_| self.with(&mut check).map_or(Poll::Pending, Poll::Ready))
    }

    async fn ask(&self, service: Service) -> Option<i32> {
        let answer = Rc::new(Cell::new(Poll::Pending));
        self.with(|r| {
            let errand = Errand { service, answer: answer.clone(), waiter: r.state.current };
            r.errands.push_back(errand);
            r.state.errands += 1;
            r.state.wake(r.id, Waiter::Call);
        });
        std::future::poll_fn(|_| answer.get()).await
    }

    async fn callback(&self, function: i32, arguments: &[i32], returns: bool) -> Result<i32> {
        let service =
            Service::Callback { function: function as u32, arguments: arguments.into(), returns };
        let invalid = || {
            Error::new(
                mpi::ERR_ARG,
                format!(
                    "callback {function} is not a function of the right type in the exported __indirect_function_table"
                ),
            )
        };
        self.ask(service).await.ok_or_else(invalid)
    }

    /// Calls a function of the guest that returns nothing.
    pub async fn call(&self, function: i32, arguments: &[i32]) -> Result {
        self.callback(function, arguments, false).await.map(drop)
    }

    /// Calls a function of the guest that returns an error code.
    pub async fn call_checked(&self, what: &str, function: i32, arguments: &[i32]) -> Result {
        match self.callback(function, arguments, true).await? {
            mpi::SUCCESS => Ok(()),
            code => Err(Error::new(code, format!("the {what} callback returned {code}"))),
        }
    }

    /// Memory inside the guest, checked to lie there.
    pub async fn allocate(&self, bytes: u64) -> Result<u32> {
        let address = match u32::try_from(bytes.max(1)) {
            Ok(bytes) => self.ask(Service::Allocate { bytes }).await.unwrap_or(0) as u32,
            Err(_) => 0,
        };
        let fits = self.with(|r| r.holds_bytes(address, bytes));
        crate::error::ensure!(
            address != 0 && fits,
            ERR_NO_MEM,
            "the program has no room for {bytes} more bytes"
        );
        Ok(address)
    }

    pub async fn free(&self, address: u32) {
        self.ask(Service::Free { address }).await;
    }

    /// Lends `work` memory inside the guest, for the arguments of a callback.
    pub async fn with_scratch<T>(
        &self,
        bytes: u64,
        work: impl AsyncFnOnce(u32) -> Result<T>,
    ) -> Result<T> {
        let address = self.allocate(bytes).await?;
        let result = work(address).await;
        self.free(address).await;
        result
    }
}
