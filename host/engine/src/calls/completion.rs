//! Waiting for requests and testing them. All twelve calls are one procedure with three choices.

use super::prelude::*;
use super::request::query_generalized;
use crate::dispatch::Finish;
use crate::request::{Owner, Request};
use crate::task::Waiter;
use smallvec::SmallVec;

/// Reports a complete request, and frees it or makes it inactive.
#[inline(always)]
pub fn conclude(r: &mut Rank, Finish { request: handle, slot, status }: Finish) -> Result {
    // It is gone if an array named it twice.
    let Some((found, is_gone, outcome)) = r.requests.conclude(handle) else { return Ok(()) };
    if let Some(slot) = slot.filter(|_| is_gone) {
        slot.set(r, mpi::REQUEST_NULL);
    }
    status.set(r, found);
    outcome
}

impl Finish {
    /// Ends the call if the request is complete. Otherwise its completion wakes the rank.
    #[inline(always)]
    pub fn or_wait(self, r: &mut Rank) -> Result<Flow> {
        match r.requests.get_mut(self.request) {
            Some(request) if request.pending > 0 => {
                request.waiter = Waiter::Call;
                Ok(Flow::Finish(self))
            }
            _ => conclude(r, self).map(|()| Flow::DONE),
        }
    }

    /// For a request that the guest has no handle to.
    #[inline(always)]
    pub fn own(request: i32, status: StatusOut) -> Self {
        Self { request, slot: None, status }
    }
}

#[derive(Clone, Copy)]
enum Want {
    Any { index: Option<Out> },
    Some { count: Out, indices: Out },
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Wait,
    Test,
    /// Like `Test`, but the requests stay as they are.
    Peek,
}

type Indices = SmallVec<u32, 16>;

struct Completion {
    /// Names the requests in errors.
    argument: Arg,
    handles: SmallVec<i32, 16>,
    slots: Option<Out>,
    want: Want,
    manner: Manner,
    flag: Option<Out>,
    statuses: StatusOut,
}

impl Completion {
    #[inline]
    fn new(r: &Rank, count: u64, requests: Arg, want: Want, statuses: Arg) -> Result<Self> {
        let statuses = statuses
            .statuses(r, if matches!(want, Want::Any { .. }) { 1 } else { count as usize })?;
        let (slots, handles) = requests.handles(r, count)?;
        Ok(Self {
            argument: requests,
            handles,
            slots: Some(slots),
            want,
            manner: Manner::Wait,
            flag: None,
            statuses,
        })
    }

    fn testing(self, flag: Option<Out>) -> Self {
        Self { manner: Manner::Test, flag, ..self }
    }

    fn peeking(self, flag: Option<Out>) -> Self {
        Self { manner: Manner::Peek, flag, ..self }
    }

    /// The complete requests to report, unless too few are. Then a wait is woken when enough are.
    #[inline]
    fn select(&self, r: &mut Rank) -> Result<Option<Indices>> {
        let (waiter, mut complete, mut pending) = (r.begin_counting(), Indices::new(), 0);
        // A loop over MPI_Waitany leaves a long stretch of null requests, which vectors pass quickly.
        let is_null = |handles: &&[i32; 32]| {
            handles.iter().fold(true, |all, &handle| all & (handle == mpi::REQUEST_NULL))
        };
        let first = 32 * self.handles.as_chunks().0.iter().take_while(is_null).count();
        for (index, &handle) in (first as u32..)
            .zip(&self.handles[first..])
            .filter(|(_, handle)| **handle != mpi::REQUEST_NULL)
        {
            let request = self.argument.with(handle).request(r)?;
            if request.pending > 0 {
                pending += u32::from(std::mem::replace(&mut request.waiter, waiter) != waiter);
            } else if request.active {
                complete.push(index);
                if matches!(self.want, Want::Any { .. }) {
                    break;
                }
            }
        }
        let wants_all = matches!(self.want, Want::All);
        r.awaited = if wants_all { pending } else { 1 };
        Ok((pending == 0 || !wants_all && !complete.is_empty()).then_some(complete))
    }

    fn first_generalized(&self, r: &Rank, complete: &[u32]) -> Option<usize> {
        let is_generalized = |&index: &u32| {
            r.requests
                .get(self.handles[index as usize])
                .is_some_and(|request| request.generalized().is_some())
        };
        if r.rare.has_generalized { complete.iter().position(is_generalized) } else { None }
    }

    #[inline]
    fn run(self, r: &mut Rank) -> Result<Flow> {
        // Finding none of many complete takes far longer than a look at the frames.
        if self.manner != Manner::Wait || self.handles.spilled() {
            r.state.exchange_frames();
        }
        let Some(mut complete) = self.select(r)? else {
            if self.manner == Manner::Wait {
                return Ok(Flow::Again);
            }
            self.report_none(r);
            return Ok(Flow::POLLED);
        };
        let Some(first) = self.first_generalized(r, &complete) else {
            let found_nothing = complete.is_empty() || self.manner == Manner::Peek;
            self.report(r, &complete)?;
            return Ok(if found_nothing { Flow::POLLED } else { Flow::DONE });
        };
        r.later(async move |task| {
            for &index in &complete[first..] {
                let (handle, frees) = (self.handles[index as usize], self.manner != Manner::Peek);
                query_generalized(&task, handle, frees).await?;
            }
            task.with(|r| {
                // The callbacks may have freed or restarted any of the requests.
                complete.retain(|index| self.is_complete(r, *index));
                self.report(r, &complete)
            })
        })
    }

    fn is_complete(&self, r: &Rank, index: u32) -> bool {
        r.requests
            .get(self.handles[index as usize])
            .is_some_and(|request| request.pending == 0 && request.owner == Owner::Guest)
    }

    fn report_none(&self, r: &mut Rank) {
        self.flag.inspect(|flag| flag.set(r, false));
        match self.want {
            Want::Any { index } => _ = index.inspect(|index| index.set(r, mpi::UNDEFINED)),
            Want::Some { count, .. } => count.set(r, 0),
            Want::All => {}
        }
    }

    #[inline(always)]
    fn report_one(&self, r: &mut Rank, index: u32, status: StatusOut) -> Result {
        let request = self.handles[index as usize];
        if self.manner != Manner::Peek {
            return conclude(
                r,
                Finish { request, slot: self.slots.map(|slots| slots.at(index as usize)), status },
            );
        }
        let request = r.request(request);
        let (found, outcome) = (request.status, request.outcome());
        status.set(r, found);
        outcome
    }

    #[inline]
    fn report(&self, r: &mut Rank, complete: &[u32]) -> Result {
        self.flag.inspect(|flag| flag.set(r, true));
        match self.want {
            Want::Any { index } => {
                index.inspect(|index| index.set_or_undefined(r, complete.first().copied()));
                match complete.first() {
                    Some(&first) => return self.report_one(r, first, self.statuses),
                    None => self.statuses.set_empty(r),
                }
            }
            Want::Some { count, indices } => {
                count.set_or_undefined(r, Some(complete.len()).filter(|&count| count > 0));
                indices.set_all(r, complete.iter().copied());
            }
            Want::All if complete.len() < self.handles.len() => {
                (0..self.handles.len()).for_each(|index| self.statuses.at(index).set_empty(r));
            }
            Want::All => {}
        }
        let status_of = |place: usize| {
            self.statuses.at(if matches!(self.want, Want::All) {
                complete[place] as usize
            } else {
                place
            })
        };
        let mut failed: Option<Error> = None;
        for (place, &index) in complete.iter().enumerate() {
            let Err(error) = self.report_one(r, index, status_of(place)) else { continue };
            let Some(code) = error.code() else { return Err(error) };
            if failed.is_none() {
                // The error fields are set only if there is an error, and then all of them are.
                (0..complete.len()).for_each(|place| status_of(place).set_error(r, mpi::SUCCESS));
                failed = Some(error.in_status(index));
            }
            status_of(place).set_error(r, code);
        }
        failed.map_or(Ok(()), Err)
    }
}

fn some(
    r: &Rank,
    count: u64,
    requests: Arg,
    outcount: Out,
    indices: Arg,
    statuses: Arg,
) -> Result<Completion> {
    Completion::new(
        r,
        count,
        requests,
        Want::Some { count: outcount, indices: indices.numbers(r, count)? },
        statuses,
    )
}

/// How to finish the request, if it is of the ordinary kind.
#[inline(always)]
fn ordinary(r: &Rank, request: Arg, status: Arg) -> Result<Option<Finish>> {
    let (slot, handle) = request.slot(r)?;
    let request = handle.value as i32;
    match r.requests.get(request) {
        Some(Request { owner: Owner::Guest, special: None, .. }) => {
            Ok(Some(Finish { request, slot: Some(slot), status: status.decode(r)? }))
        }
        _ => Ok(None),
    }
}

#[inline(never)]
fn any_kind(r: &mut Rank, request: Arg, flag: Option<Out>, status: Arg) -> Result<Flow> {
    let one = Completion::new(r, 1, request, Want::Any { index: None }, status)?;
    if flag.is_some() { one.testing(flag) } else { one }.run(r)
}

#[inline(always)]
pub fn wait(r: &mut Rank, request: Arg, status: Arg) -> Result<Flow> {
    match ordinary(r, request, status)? {
        Some(finish) => finish.or_wait(r),
        None => any_kind(r, request, None, status),
    }
}

#[inline(always)]
pub fn test(r: &mut Rank, request: Arg, flag: Out, status: Arg) -> Result<Flow> {
    let Some(finish) = ordinary(r, request, status)? else {
        return any_kind(r, request, Some(flag), status);
    };
    if r.request(finish.request).pending > 0 {
        r.state.exchange_frames();
    }
    let is_complete = r.request(finish.request).pending == 0;
    flag.set(r, is_complete);
    if is_complete { conclude(r, finish).map(|()| Flow::DONE) } else { Ok(Flow::POLLED) }
}

pub fn request_get_status(
    r: &mut Rank,
    request: Arg,
    flag: Out,
    statuses: StatusOut,
) -> Result<Flow> {
    let (handles, want) = ([request.value as i32][..].into(), Want::Any { index: None });
    Completion {
        argument: request,
        handles,
        slots: None,
        want,
        manner: Manner::Peek,
        flag: Some(flag),
        statuses,
    }
    .run(r)
}

pub fn waitall(r: &mut Rank, count: u64, requests: Arg, statuses: Arg) -> Result<Flow> {
    Completion::new(r, count, requests, Want::All, statuses)?.run(r)
}

pub fn testall(r: &mut Rank, count: u64, requests: Arg, flag: Out, statuses: Arg) -> Result<Flow> {
    Completion::new(r, count, requests, Want::All, statuses)?.testing(Some(flag)).run(r)
}

pub fn request_get_status_all(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    flag: Out,
    statuses: Arg,
) -> Result<Flow> {
    Completion::new(r, count, requests, Want::All, statuses)?.peeking(Some(flag)).run(r)
}

pub fn waitany(r: &mut Rank, count: u64, requests: Arg, index: Out, status: Arg) -> Result<Flow> {
    Completion::new(r, count, requests, Want::Any { index: Some(index) }, status)?.run(r)
}

pub fn testany(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    index: Out,
    flag: Out,
    status: Arg,
) -> Result<Flow> {
    Completion::new(r, count, requests, Want::Any { index: Some(index) }, status)?
        .testing(Some(flag))
        .run(r)
}

pub fn request_get_status_any(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    index: Out,
    flag: Out,
    status: Arg,
) -> Result<Flow> {
    Completion::new(r, count, requests, Want::Any { index: Some(index) }, status)?
        .peeking(Some(flag))
        .run(r)
}

pub fn waitsome(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    outcount: Out,
    indices: Arg,
    statuses: Arg,
) -> Result<Flow> {
    some(r, count, requests, outcount, indices, statuses)?.run(r)
}

pub fn testsome(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    outcount: Out,
    indices: Arg,
    statuses: Arg,
) -> Result<Flow> {
    some(r, count, requests, outcount, indices, statuses)?.testing(None).run(r)
}

pub fn request_get_status_some(
    r: &mut Rank,
    count: u64,
    requests: Arg,
    outcount: Out,
    indices: Arg,
    statuses: Arg,
) -> Result<Flow> {
    some(r, count, requests, outcount, indices, statuses)?.peeking(None).run(r)
}
