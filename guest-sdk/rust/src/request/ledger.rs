//! Every unfinished operation, on the page of the scope that must see it end.
//!
//! Safety rests on this record and on no destructor, so forgetting a request does no harm.
//! A wait can run a reduction's closure, which may come back here: no borrow spans a call to MPI.

use crate::raw::{self, MPI_Request};
use crate::{Error, Result, Status};
use slab::Slab;
use std::any::Any;
use std::cell::{Cell, RefCell};

/// How many scopes are around a loan.
pub type Depth = usize;

/// The depth of the operations that own all their buffers.
pub const OWNED: Depth = 0;

/// What must live until an operation ends.
pub type Kept = Vec<Box<dyn Any>>;

/// A page with fewer dropped requests is not searched for finished ones.
const MIN_SWEEP: usize = 16;

#[derive(Default)]
struct Page {
    /// The operations whose `Request` is alive, or was forgotten.
    held: Slab<MPI_Request>,
    dropped: Vec<(MPI_Request, Kept)>,
    /// How many of `dropped` the last sweep left.
    unswept: usize,
    /// The first error that a sweep found.
    failure: Option<Error>,
}

thread_local! {
    static PAGES: RefCell<Vec<Page>> = RefCell::new(vec![Page::default()]);
    /// The last page's emptied table, so that a scope in a loop allocates nothing.
    static SPARE: Cell<Slab<MPI_Request>> = const { Cell::new(Slab::new()) };
}

#[inline]
fn with_page<T>(depth: Depth, act: impl FnOnce(&mut Page) -> T) -> T {
    PAGES.with_borrow_mut(|pages| act(&mut pages[depth]))
}

/// An unfinished operation's entry.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    pub handle: MPI_Request,
    depth: Depth,
    slot: usize,
}

impl Ticket {
    #[inline]
    pub fn new(handle: MPI_Request, depth: Depth) -> Self {
        Self { handle, depth, slot: with_page(depth, |page| page.held.insert(handle)) }
    }

    /// Removes the entry of an operation that has ended.
    #[inline]
    pub fn remove(self) {
        with_page(self.depth, |page| page.held.remove(self.slot));
    }

    /// Lets the operation go on without its request.
    pub fn detach(self, kept: Kept) {
        self.remove();
        let is_sweep_due = with_page(self.depth, |page| {
            page.dropped.push((self.handle, kept));
            page.dropped.len() >= MIN_SWEEP.max(2 * page.unswept)
        });
        if is_sweep_due {
            sweep(self.depth);
        }
    }
}

fn sweep(depth: Depth) {
    let mut dropped = with_page(depth, |page| std::mem::take(&mut page.dropped));
    let mut failure = None;
    dropped.retain(|&(handle, _)| {
        test(handle).map(|outcome| failure = failure.take().or(outcome.err())).is_none()
    });
    with_page(depth, |page| {
        page.unswept = dropped.len();
        page.dropped.append(&mut dropped);
        page.failure = page.failure.take().or(failure);
    });
}

pub fn open_page() -> Depth {
    PAGES.with_borrow_mut(|pages| {
        pages.push(Page { held: SPARE.take(), ..Page::default() });
        pages.len() - 1
    })
}

/// Ends every operation of the innermost scope, and gives the first error.
pub fn close_page(cancels: bool) -> Result {
    let page = PAGES.with_borrow_mut(Vec::pop).expect("the scope opened a page");
    if cancels {
        // A collective refuses, and is waited for.
        page.handles().for_each(|handle| drop(cancel(handle)));
    }
    page.finish()
}

/// Waits for the operations that own their buffers and whose requests were dropped.
pub fn finish_dropped() -> Result {
    let rest = |page: &mut Page| {
        let held = std::mem::take(&mut page.held);
        std::mem::replace(page, Page { held, ..Page::default() })
    };
    with_page(OWNED, rest).finish()
}

impl Page {
    fn handles(&self) -> impl Iterator<Item = MPI_Request> {
        let held = self.held.iter().map(|(_, handle)| *handle);
        held.chain(self.dropped.iter().map(|(handle, _)| *handle))
    }

    fn finish(mut self) -> Result {
        let mut outcome = self.failure.take().map_or(Ok(()), Err);
        for handle in self.handles() {
            outcome = outcome.and(wait(handle).map(drop));
        }
        self.held.clear();
        SPARE.set(self.held);
        outcome
    }
}

/// The operation has ended afterwards, even if it failed.
#[inline]
pub fn wait(mut handle: MPI_Request) -> Result<Status> {
    // SAFETY: the call writes the handle and the status, and the operation's buffers are alive.
    Status::from_call(|status| unsafe { raw::MPI_Wait(&mut handle, status) })
}

/// The outcome, if the operation has ended.
pub fn test(mut handle: MPI_Request) -> Option<Result<Status>> {
    let mut has_ended = 0;
    // SAFETY: as in `wait`.
    let outcome =
        Status::from_call(|status| unsafe { raw::MPI_Test(&mut handle, &mut has_ended, status) });
    (has_ended != 0).then_some(outcome)
}

pub fn cancel(mut handle: MPI_Request) -> Result {
    // SAFETY: the call only reads the handle.
    Error::check(unsafe { raw::MPI_Cancel(&mut handle) })
}
