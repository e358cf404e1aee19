//! Requests: operations under way, whether the guest holds them or the engine does.

use crate::budget::Charge;
use crate::buffer::Buffer;
use crate::calls::partitioned::Partitions;
use crate::collective::Operands;
use crate::error::{Error, Result};
use crate::handles::Table;
use crate::mpi;
use crate::objects::{Comm, Handler};
use crate::protocol::{Bytes, Envelope, Key, too_short};
use crate::state::{Rank, State};
use crate::task::{Task, Waiter};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub source: i32,
    pub tag: i32,
    pub bytes: u64,
    pub cancelled: bool,
}

impl Status {
    pub const EMPTY: Self =
        Self { source: mpi::ANY_SOURCE, tag: mpi::ANY_TAG, bytes: 0, cancelled: false };
    pub const PROC_NULL: Self = Self { source: mpi::PROC_NULL, ..Self::EMPTY };
}

/// A request stays in its table until no part is pending, so a frame can name it by its handle.
pub struct Request {
    /// The parts that have yet to finish: a send, a receive, a task, the answer to a cancel.
    pub pending: u32,
    pub owner: Owner,
    /// False only in a persistent request that is not started.
    pub active: bool,
    /// How often a persistent request was started, modulo 256.
    pub starts: u8,
    pub waiter: Waiter,
    pub status: Status,
    pub error: Option<Error>,
    pub handler: Option<Rc<Handler>>,
    pub landing: Landing,
    pub undo: Undo,
    pub hold: Option<Box<Hold>>,
    pub special: Option<Rc<Special>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Guest,
    /// The handle is invalid in a guest's hands.
    Engine,
    /// Nobody will wait for it. It goes when it completes.
    Freed,
    /// It goes when it completes, and so finishes a part of another. A receive of less fails.
    Part {
        whole: i32,
        least_bytes: u32,
    },
}

/// Where a received message goes.
pub enum Landing {
    Nowhere,
    Guest(Buffer),
    /// Into host memory, up to this many bytes.
    Collect(u32),
    Collected(Bytes),
    /// As one member's value in a reduction.
    Operand(Rc<Operands>, u32),
}

impl Landing {
    /// A plain buffer has nothing to drop, which the compiler takes a jump table to find.
    #[inline(always)]
    pub fn clear(&mut self) {
        match self {
            Self::Guest(Buffer { layout: None, .. }) => {
                std::mem::forget(std::mem::replace(self, Self::Nowhere))
            }
            _ => *self = Self::Nowhere,
        }
    }
}

/// What a cancel has to take back.
#[derive(Clone, Copy)]
pub enum Undo {
    Nothing,
    /// MPI allows neither cancelling nor freeing it while it is active.
    Forbidden,
    Posted(Key),
    Sent(Envelope),
}

/// What a request gives back when it completes.
#[derive(Default)]
pub struct Hold {
    pub charge: Charge,
    pub tally: Option<(Rc<Tally>, u64)>,
}

pub type Restart = Box<dyn Fn(&mut Rank, i32) -> Result>;

pub enum Special {
    Persistent { restart: Restart, partitions: Option<Rc<Partitions>> },
    Generalized(Generalized),
}

#[derive(Clone, Copy)]
pub struct Generalized {
    pub query: i32,
    pub free: i32,
    pub cancel: i32,
    pub extra_state: i32,
}

impl Request {
    #[inline(always)]
    pub fn new(owner: Owner, handler: Option<Rc<Handler>>) -> Self {
        Self {
            pending: 0,
            owner,
            active: true,
            starts: 0,
            waiter: Waiter::Nobody,
            status: Status::EMPTY,
            error: None,
            handler,
            landing: Landing::Nowhere,
            undo: Undo::Nothing,
            hold: None,
            special: None,
        }
    }

    /// Gives what [`State::notify`] must do about it.
    #[inline(always)]
    pub fn finish_part(&mut self) -> (Waiter, bool) {
        self.pending -= 1;
        if self.pending > 0 {
            return (Waiter::Nobody, false);
        }
        let is_unowned = matches!(self.owner, Owner::Freed | Owner::Part { .. });
        (std::mem::take(&mut self.waiter), self.hold.is_some() || is_unowned)
    }

    /// Whether it holds nothing but its handler, so that it can serve again once it is complete.
    #[inline(always)]
    pub fn is_bare(&self) -> bool {
        self.error.is_none()
            && self.special.is_none()
            && self.hold.is_none()
            && matches!(self.landing, Landing::Nowhere)
    }

    /// Keeps the first error.
    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    #[inline]
    pub fn generalized(&self) -> Option<Generalized> {
        match self.special.as_deref() {
            Some(Special::Generalized(callbacks)) => Some(*callbacks),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_persistent(&self) -> bool {
        matches!(self.special.as_deref(), Some(Special::Persistent { .. }))
    }

    /// The error, addressed to the handler of the object that made the request.
    #[inline]
    pub fn outcome(&self) -> Result {
        self.error.as_ref().map_or(Ok(()), |error| Err(self.addressed(error)))
    }

    /// The same, which leaves the request without its error.
    #[inline(always)]
    pub fn take_outcome(&mut self) -> Result {
        #[cold]
        fn take(request: &mut Request) -> Result {
            request.outcome().inspect_err(|_| request.error = None)
        }
        if self.error.is_some() { take(self) } else { Ok(()) }
    }

    #[cold]
    fn addressed(&self, error: &Error) -> Error {
        self.handler.iter().fold(error.clone(), Error::handled_by)
    }
}

impl Table<Request> {
    /// There must be room. The handler is left as the slot's last request had it.
    #[inline(always)]
    pub fn new_request(&mut self, owner: Owner) -> (i32, &mut Request) {
        #[cold]
        fn fill(slot: &mut Option<Request>) -> &mut Request {
            slot.insert(Request::new(Owner::Engine, None))
        }
        let (handle, slot) = self.occupy();
        let request = if let Some(bare) = slot { bare } else { fill(slot) };
        (request.owner, request.waiter, request.undo) = (owner, Waiter::Nobody, Undo::Nothing);
        request.status = Status::EMPTY;
        (handle, request)
    }

    /// Frees a complete request or makes it inactive. Gives its status, whether it is gone, and its outcome.
    #[inline(always)]
    pub fn conclude(&mut self, handle: i32) -> Option<(Status, bool, Result)> {
        let request = self.get_mut(handle)?;
        let (status, outcome) = (request.status, request.take_outcome());
        let is_persistent = request.is_persistent();
        if is_persistent {
            (request.active, request.undo) = (false, Undo::Nothing);
        } else if request.is_bare() {
            self.retire(handle);
        } else {
            self.discard(handle);
        }
        Some((status, !is_persistent, outcome))
    }
}

/// Sums up unfinished requests that nobody waits for one by one.
#[derive(Default)]
pub struct Tally {
    pub outstanding: Cell<u64>,
    waiters: RefCell<Vec<Waiter>>,
    error: Cell<Option<Error>>,
}

impl Tally {
    /// Counts a request until it completes.
    pub fn add(self: &Rc<Self>, request: &mut Request, amount: u64) {
        if request.pending == 0 {
            return self.error.set(self.error.take().or_else(|| request.error.clone()));
        }
        self.outstanding.set(self.outstanding.get() + amount);
        request.hold.get_or_insert_default().tally = Some((self.clone(), amount));
    }

    pub fn is_settled(&self) -> bool {
        self.outstanding.get() == 0
    }

    /// The first error of a request that nobody else could be told of.
    pub fn outcome(&self) -> Result {
        self.error.take().map_or(Ok(()), Err)
    }

    pub async fn settled(&self, task: &Task) -> Result {
        let check = |r: &mut Rank| {
            let mut waiters = self.waiters.borrow_mut();
            if !self.is_settled() && waiters.last() != Some(&r.state.current) {
                waiters.push(r.state.current);
            }
            self.is_settled().then(|| self.outcome())
        };
        task.until(check).await
    }
}

impl State {
    /// A request that the engine knows to exist.
    #[inline]
    pub fn request(&mut self, rank: u32, handle: i32) -> &mut Request {
        self.processes[rank].requests.get_mut(handle).expect("a pending request stays in its table")
    }

    #[inline(always)]
    pub fn finish_part(&mut self, rank: u32, handle: i32) {
        let completion = self.request(rank, handle).finish_part();
        self.notify(rank, handle, completion);
    }

    #[inline(always)]
    pub fn notify(&mut self, rank: u32, handle: i32, (waiter, needs_release): (Waiter, bool)) {
        if needs_release {
            self.release(rank, handle);
        }
        if waiter != Waiter::Nobody {
            self.wake(rank, waiter);
        }
    }

    #[inline(never)]
    fn release(&mut self, rank: u32, handle: i32) {
        let request = self.request(rank, handle);
        let tally = request.hold.take().and_then(|hold| hold.tally);
        if let Owner::Part { whole, least_bytes } = request.owner {
            let Status { source, bytes, .. } = request.status;
            let short = || {
                (bytes < least_bytes.into()).then(|| too_short(source as u32, bytes, least_bytes))
            };
            if let Some(error) = request.error.take().or_else(short) {
                self.request(rank, whole).fail(error);
            }
            self.processes[rank].requests.retire(handle);
            return self.finish_part(rank, whole);
        }
        let freed = request.owner == Owner::Freed;
        let error = freed.then(|| self.processes[rank].requests.remove(handle)?.error).flatten();
        let Some((tally, amount)) = tally else { return };
        tally.error.set(tally.error.take().or(error));
        tally.outstanding.set(tally.outstanding.get() - amount);
        if tally.is_settled() {
            tally.waiters.take().into_iter().for_each(|waiter| self.wake(rank, waiter));
        }
    }
}

/// What a new request needs of its communicator, without a borrow or a count.
#[derive(Clone, Copy)]
pub struct CommName {
    handle: i32,
    /// Only ever compared.
    handler: *const Handler,
}

impl Comm {
    #[inline(always)]
    pub fn named(&self, handle: i32) -> CommName {
        CommName { handle, handler: &*self.handler }
    }
}

impl Rank<'_> {
    #[inline]
    pub fn request(&mut self, handle: i32) -> &mut Request {
        self.state.request(self.id, handle)
    }

    /// A request of a live communicator. There must be room for it.
    #[inline(always)]
    pub fn request_on(&mut self, comm: CommName, owner: Owner, undo: Undo) -> i32 {
        #[cold]
        fn change_handler(mut r: Rank, request: i32, comm: i32) {
            r.request(request).handler = r.comm(comm).map(|comm| comm.handler.clone());
        }
        let (handle, request) = self.requests.new_request(owner);
        request.undo = undo;
        if request.handler.as_deref().map(std::ptr::from_ref) != Some(comm.handler) {
            change_handler(self.apart(), handle, comm.handle);
        }
        handle
    }

    /// A request that only the engine sees.
    #[inline]
    pub fn own_request(&mut self) -> i32 {
        self.requests.insert_own(Request::new(Owner::Engine, None))
    }

    /// A request that is one more part of `whole`, and that must be given something to wait for.
    #[inline(always)]
    pub fn part_of(&mut self, whole: i32, least_bytes: u32) -> i32 {
        self.request(whole).pending += 1;
        if !self.requests.has_room() {
            self.requests.grow_if_crowded();
        }
        self.requests.new_request(Owner::Part { whole, least_bytes }).0
    }

    /// Lets go of a request, whose operation goes on.
    pub fn abandon(&mut self, handle: i32) {
        let request = self.request(handle);
        request.owner = Owner::Freed;
        if request.pending == 0 {
            self.requests.remove(handle);
        }
    }

    /// Lets go of a request, which the tally counts until it completes.
    pub fn abandon_to(&mut self, handle: i32, tally: &Rc<Tally>, amount: u64) {
        tally.add(self.request(handle), amount);
        self.abandon(handle);
    }
}

impl Task {
    /// Waits for a request of the engine's own, and takes it.
    pub fn completed(&self, handle: i32) -> impl Future<Output = Request> {
        self.until(move |r| {
            let waiter = r.state.current;
            let request = r.request(handle);
            request.waiter = waiter;
            if request.pending == 0 { r.requests.remove(handle) } else { None }
        })
    }
}
