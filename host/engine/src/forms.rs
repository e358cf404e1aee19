//! An operation is described once. These functions run it blocking, nonblocking or persistent.

use crate::arguments::{Hints, Out, StatusOut};
use crate::calls::partitioned::Partitions;
use crate::dispatch::{Finish, Flow};
use crate::error::Result;
use crate::objects::Handler;
use crate::request::{Owner, Request, Special};
use crate::state::Rank;
use std::rc::Rc;

/// A call's checked arguments.
pub trait Operation: Sized + 'static {
    /// Where the errors of its request go.
    fn handler(&self) -> Option<Rc<Handler>>;

    /// Adds to the request's pending parts whatever cannot be done at once.
    fn start(self, r: &mut Rank, request: i32) -> Result;

    #[inline(always)]
    fn run_blocking(self, r: &mut Rank, status: StatusOut) -> Result<Flow> {
        start_and_wait(r, self, status)
    }
}

#[inline(always)]
pub fn start_and_wait(r: &mut Rank, operation: impl Operation, status: StatusOut) -> Result<Flow> {
    let request = start(r, operation, Owner::Engine)?;
    Finish::own(request, status).or_wait(r)
}

#[inline(always)]
pub fn start(r: &mut Rank, operation: impl Operation, owner: Owner) -> Result<i32> {
    r.requests.make_room()?;
    let (request, new) = r.requests.new_request(owner);
    new.handler = operation.handler();
    operation.start(r, request).inspect_err(|_| r.abandon(request))?;
    Ok(request)
}

#[inline(always)]
pub fn blocking(r: &mut Rank, operation: impl Operation, status: StatusOut) -> Result<Flow> {
    operation.run_blocking(r, status)
}

#[inline(always)]
pub fn nonblocking(r: &mut Rank, operation: impl Operation, request: Out) -> Result {
    let handle = start(r, operation, Owner::Guest)?;
    request.set(r, handle);
    Ok(())
}

pub fn persistent(r: &mut Rank, operation: impl Operation + Clone, request: Out) -> Result {
    partitioned(r, operation, None, request)
}

pub fn persistent_with_info(
    r: &mut Rank,
    operation: impl Operation + Clone,
    (_, request): (Hints, Out),
) -> Result {
    persistent(r, operation, request)
}

/// A persistent request, which may have partitions.
pub fn partitioned(
    r: &mut Rank,
    operation: impl Operation + Clone,
    partitions: Option<Rc<Partitions>>,
    request: Out,
) -> Result {
    let inactive = Request { active: false, ..Request::new(Owner::Guest, operation.handler()) };
    let restart = Box::new(move |r: &mut Rank, request| operation.clone().start(r, request));
    let special = Some(Rc::new(Special::Persistent { restart, partitions }));
    let handle = r.requests.insert(Request { special, ..inactive })?;
    request.set(r, handle);
    Ok(())
}

/// An operation that is one task.
pub struct Background<F> {
    pub handler: Option<Rc<Handler>>,
    pub work: F,
}

impl<F, W> Operation for Background<F>
where
    F: FnOnce(crate::task::Task, i32) -> W + 'static,
    W: Future<Output = Result> + 'static,
{
    fn handler(&self) -> Option<Rc<Handler>> {
        self.handler.clone()
    }

    fn start(self, r: &mut Rank, request: i32) -> Result {
        r.spawn(request, move |task| (self.work)(task, request))
    }
}

/// One of two algorithms, chosen when the arguments are checked.
#[derive(Clone)]
pub enum Either<A, B> {
    First(A),
    Second(B),
}

impl<A: Operation, B: Operation> Operation for Either<A, B> {
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        match self {
            Self::First(operation) => operation.handler(),
            Self::Second(operation) => operation.handler(),
        }
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        match self {
            Self::First(operation) => operation.start(r, request),
            Self::Second(operation) => operation.start(r, request),
        }
    }
}
