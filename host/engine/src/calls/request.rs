//! Starting, cancelling and freeing requests, and the generalized ones that a program defines.

use super::prelude::*;
use crate::request::{Generalized, Owner, Request, Special, Status, Undo};

#[inline]
fn start_one(r: &mut Rank, handle: Arg) -> Result {
    let request = handle.request(r)?;
    let special = request.special.clone().filter(|_| !request.active);
    let Some(Special::Persistent { restart, .. }) = special.as_deref() else {
        return Err(
            handle.invalid_handle(Handle::Request, "it is not an inactive persistent request")
        );
    };
    (request.active, request.status, request.starts) =
        (true, Status::EMPTY, request.starts.wrapping_add(1));
    let (rank, value) = (r.id, handle.value as i32);
    r.state.observe(move |observer| observer.restart(rank, value));
    restart(r, value).map_err(|error| {
        let request = r.request(value);
        request.active = request.pending > 0;
        request.handler.iter().fold(error, Error::handled_by)
    })
}

pub fn start(r: &mut Rank, request: Arg) -> Result {
    startall(r, 1, request)
}

#[inline]
pub fn startall(r: &mut Rank, count: u64, requests: Arg) -> Result {
    let slots = requests.numbers(r, count)?;
    (0..count as usize).try_for_each(|index| start_one(r, requests.with(slots.at(index).get(r))))
}

/// A request that MPI lets the program cancel or free.
#[inline(always)]
fn changeable<'a>(r: &'a mut Rank, handle: Arg) -> Result<&'a mut Request> {
    let request = handle.request(r)?;
    if request.active && matches!(request.undo, Undo::Forbidden) {
        let error = handle.invalid_handle(
            Handle::Request,
            "an active collective or partitioned request must be completed",
        );
        return Err(request.handler.iter().fold(error, Error::handled_by));
    }
    Ok(request)
}

#[inline(always)]
pub fn cancel(r: &mut Rank, request: Arg) -> Result<Flow> {
    let (_, handle) = request.slot(r)?;
    let request = changeable(r, handle)?;
    if let Some(Generalized { cancel, extra_state, .. }) = request.generalized() {
        let is_complete = request.pending == 0;
        return r.later(async move |task| {
            task.call_checked("cancel", cancel, &[extra_state, is_complete.into()]).await
        });
    }
    r.state.cancel(r.id, handle.value as i32);
    Ok(Flow::DONE)
}

/// Calls a generalized request's last callback, once the request is both complete and freed.
fn free_if_gone(r: &mut Rank, handle: i32, callbacks: Option<Generalized>) -> Result<Flow> {
    match callbacks.filter(|_| r.requests.get(handle).is_none()) {
        Some(Generalized { free, extra_state, .. }) => {
            r.later(async move |task| task.call_checked("free", free, &[extra_state]).await)
        }
        None => Ok(Flow::DONE),
    }
}

pub fn request_free(r: &mut Rank, request: Arg) -> Result<Flow> {
    let (slot, handle) = request.slot(r)?;
    let callbacks = changeable(r, handle)?.generalized();
    r.abandon(handle.value as i32);
    slot.set(r, mpi::REQUEST_NULL);
    free_if_gone(r, handle.value as i32, callbacks)
}

pub fn grequest_start(
    r: &mut Rank,
    query: Arg,
    free: Arg,
    cancel: Arg,
    extra_state: i32,
    request: Out,
) -> Result {
    let callbacks = Generalized {
        query: query.function()?,
        free: free.function()?,
        cancel: cancel.function()?,
        extra_state,
    };
    let special = Some(Rc::new(Special::Generalized(callbacks)));
    r.rare.has_generalized = true;
    let handle =
        r.requests.insert(Request { pending: 1, special, ..Request::new(Owner::Guest, None) })?;
    request.set(r, handle);
    Ok(())
}

pub fn grequest_complete(r: &mut Rank, request: Arg) -> Result<Flow> {
    let handle = request.value as i32;
    let callbacks =
        r.requests.get(handle).filter(|request| request.pending > 0).and_then(Request::generalized);
    if callbacks.is_none() {
        return Err(
            request.invalid_handle(Handle::Request, "it is not an incomplete generalized request")
        );
    }
    r.state.finish_part(r.id, handle);
    free_if_gone(r, handle, callbacks)
}

/// Has a complete generalized request fill in its status, and perhaps free its state.
/// Leaves any other request alone.
pub async fn query_generalized(task: &Task, handle: i32, frees: bool) -> Result {
    let callbacks = task.with(|r| {
        let request = r.requests.get_mut(handle)?;
        let callbacks = request.generalized()?;
        request.special.take_if(|_| frees);
        Some(callbacks)
    });
    let Some(Generalized { query, free, extra_state, .. }) = callbacks else { return Ok(()) };
    let fill = async |address| {
        let status = StatusOut::at_address(address);
        task.with(|r| status.set_empty(r));
        let outcome = task.call_checked("query", query, &[extra_state, address as i32]).await;
        Ok((task.with(|r| status.get(r)), outcome))
    };
    let (status, mut outcome) = task.with_scratch(StatusOut::BYTES, fill).await?;
    if frees {
        outcome = task.call_checked("free", free, &[extra_state]).await.and(outcome);
    }
    task.with(|r| {
        r.requests
            .get_mut(handle)
            .map(|request| (request.status, request.error) = (status, outcome.err()))
    });
    Ok(())
}
