//! Short cuts for waiting and cancelling.

use super::{DONE, Shortcut, handle_in, points_to, set_handle, statuses, word_at};
use crate::arguments::{Out, StatusOut};
use crate::dispatch::{Arguments, Finish, Flow};
use crate::handles::Table;
use crate::mpi;
use crate::request::{Owner, Request, Status, Undo};
use crate::state::Rank;
use crate::task::Waiter;
use std::cell::Cell;

/// An active request that will need no callback, and that has not failed.
#[inline(always)]
fn uneventful(requests: &mut Table<Request>, handle: i32) -> Option<&mut Request> {
    requests.get_mut(handle).filter(|request| {
        request.owner == Owner::Guest
            && request.active
            && request.error.is_none()
            && request.generalized().is_none()
    })
}

/// The handle behind a pointer, if its request is uneventful.
#[inline(always)]
fn uneventful_at<'a>(r: &'a mut Rank, pointer: i64) -> Option<(i32, &'a mut Request)> {
    let handle = handle_in(word_at(r, pointer)?);
    Some((handle, uneventful(&mut r.requests, handle)?))
}

#[inline(always)]
pub fn wait(r: &mut Rank, &[slot, status, ..]: &Arguments) -> Shortcut {
    let status = statuses(r, status, 1)?;
    let (request, _) = uneventful_at(r, slot)?;
    Some(Finish { request, slot: Some(Out::int_at(slot as u32)), status }.or_wait(r))
}

#[inline(always)]
pub fn cancel(r: &mut Rank, &[slot, ..]: &Arguments) -> Shortcut {
    let (handle, request) = uneventful_at(r, slot)?;
    matches!(request.undo, Undo::Posted(_)).then_some(())?;
    r.state.cancel(r.id, handle);
    DONE
}

#[inline(always)]
pub fn test_cancelled(r: &mut Rank, &[status, flag, ..]: &Arguments) -> Shortcut {
    (points_to(r, status, StatusOut::BYTES) && points_to(r, flag, 4)).then_some(())?;
    let cancelled = StatusOut::at_address(status as u32).cancelled().get(r);
    Out::int_at(flag as u32).set(r, cancelled);
    DONE
}

#[inline(always)]
pub fn waitall(r: &mut Rank, &[count, requests, status, ..]: &Arguments) -> Shortcut {
    let count = u32::try_from(count).ok().filter(|&count| count > 0 && requests != 0)?;
    let (slots, status) =
        (r.lent_words(requests as u32, count)?, statuses(r, status, count.into())?);
    // Requests tend to complete in order, so the last is the one to wait for.
    if r.state.may_linger() {
        let is_pending = |&handle: &i32| r.requests.get(handle).is_some_and(|it| it.pending > 0);
        if let Some(last) = slots.iter().rev().map(handle_in).find(is_pending) {
            uneventful(&mut r.requests, last)?.waiter = Waiter::Call;
            r.state.linger();
        }
    }
    let (waiter, mut pending) = (r.begin_counting(), 0);
    let table = &mut r.requests;
    for handle in slots.iter().map(handle_in).filter(|&handle| handle != mpi::REQUEST_NULL) {
        let request = uneventful(table, handle)?;
        if request.pending > 0 {
            pending += u32::from(std::mem::replace(&mut request.waiter, waiter) != waiter);
        }
    }
    if pending > 0 {
        r.awaited = pending;
        return Some(Ok(Flow::Again));
    }
    if status.is_ignored() {
        slots.iter().for_each(|slot| _ = conclude_listed(table, slot));
        return DONE;
    }
    for (index, slot) in slots.iter().enumerate() {
        if handle_in(slot) == mpi::REQUEST_NULL {
            status.at(index).set_empty(r);
        } else if let Some(found) = conclude_listed(&mut r.requests, slot) {
            status.at(index).set(r, found);
        }
    }
    DONE
}

/// The array is the guest's, and may have changed since the first look.
#[inline(always)]
fn conclude_listed(requests: &mut Table<Request>, slot: &Cell<u32>) -> Option<Status> {
    let handle = handle_in(slot);
    uneventful(requests, handle).filter(|request| request.pending == 0)?;
    let (status, is_gone, _) = requests.conclude(handle)?;
    if is_gone {
        set_handle(slot, mpi::REQUEST_NULL);
    }
    Some(status)
}
