//! The epochs of a window: fences, post and start, and locks.

use super::prelude::*;
use crate::collective::{Topic, barrier};
use crate::objects::{Access, Window};
use crate::protocol::{Gate, Hand, Key, Outgoing, Question};
use crate::request::{Landing, Owner};

/// The tags of the empty messages that open and close an exposure.
const POSTED: i32 = 1;
const COMPLETED: i32 = 2;

fn assertion(assert: Arg, allowed: i32) -> Result<i32> {
    Ok(assert
        .require(
            assert.value as i32 & !allowed == 0,
            mpi::ERR_ASSERT,
            "this call takes no such assertion",
        )?
        .value as i32)
}

impl Window {
    fn enter(&self, epoch: Access) -> Result {
        ensure!(
            matches!(*self.access.borrow(), Access::None | Access::Fence { used: false }),
            ERR_RMA_SYNC,
            "the rank is already in an access epoch"
        );
        self.access.replace(epoch);
        Ok(())
    }

    /// Whether the target is locked, or any at all.
    #[inline]
    pub fn holds_lock(&self, target: Option<u32>) -> bool {
        match &*self.access.borrow() {
            Access::Locked(targets) => target.is_none_or(|target| targets.contains_key(&target)),
            access => matches!(access, Access::LockedAll { .. }),
        }
    }

    /// Whether an epoch lets the rank reach the target. After a fence, this opens one.
    #[inline(always)]
    pub fn begin_access(&self, target: u32) -> bool {
        match &mut *self.access.borrow_mut() {
            Access::None => false,
            Access::Fence { used } => {
                *used = true;
                true
            }
            Access::Started(group) => group.rank_of(self.comm.group.member(target)).is_some(),
            Access::Locked(targets) => targets.contains_key(&target),
            Access::LockedAll { .. } => true,
        }
    }

    /// Whether [`Window::settle`] has nothing to wait for or to report.
    #[inline]
    pub fn is_settled(&self, target: Option<u32>) -> bool {
        let unfinished = self.unfinished.borrow();
        unfinished.is_empty() || target.is_some_and(|target| !unfinished.contains_key(&target))
    }

    #[inline]
    fn gate(&self, target: u32) -> Option<&Gate> {
        self.gates[target as usize].get()?.get().map(|gate| &**gate)
    }

    /// Accumulates take effect in order, and only the target knows a dynamic window.
    #[inline(always)]
    pub fn gate_for_update(&self, target: u32) -> Option<&Gate> {
        self.gate(target)
            .filter(|_| self.is_settled(Some(target)) && self.flavor != mpi::WIN_FLAVOR_DYNAMIC)
    }

    /// Asks as a part of the request. The first question also fetches the target's gate.
    pub fn ask(&self, r: &mut Rank, target: u32, question: Question, request: i32) {
        let (member, slot) = (self.comm.group.member(target), &self.gates[target as usize]);
        if r.state.config.tuning.meetings && slot.get().is_none() && r.state.is_near(member) {
            let slot = slot.get_or_init(Default::default).clone();
            r.ask(self.comm.context, member, Question::Gate(slot), request);
        }
        r.ask(self.comm.context, member, question, request);
    }

    fn enter_gate(&self, target: u32, exclusive: bool) -> bool {
        self.gate(target).is_some_and(|gate| gate.enter(Hand::Origin, exclusive))
    }

    fn leave_gate(&self, target: u32) -> bool {
        self.gate(target).is_some_and(|gate| gate.leave(Hand::Origin))
    }

    /// Waits for the operations on one target, or on all.
    pub async fn settle(&self, task: &Task, target: Option<u32>) -> Result {
        let tallies: Vec<_> = match target {
            Some(target) => self.unfinished.borrow_mut().remove(&target).into_iter().collect(),
            None => self.unfinished.take().into_values().collect(),
        };
        let mut outcome = Ok(());
        for tally in tallies {
            outcome = outcome.and(tally.settled(task).await);
        }
        outcome
    }

    /// Puts a question to each target, and waits for the answers.
    async fn ask_each(
        &self,
        task: &Task,
        targets: impl Iterator<Item = u32>,
        question: impl Fn() -> Question,
    ) -> Result {
        let request = task.with(|r| {
            let request = r.own_request();
            targets.for_each(|target| self.ask(r, target, question(), request));
            request
        });
        task.completed(request).await.outcome()
    }

    fn require_members(&self, group: &Group) -> Result {
        ensure!(
            super::group::filtered(group, &self.comm.group, false).is_empty(),
            ERR_GROUP,
            "the group has ranks outside the window"
        );
        Ok(())
    }

    fn signal(&self, r: &mut Rank, group: &Group, tag: i32) -> Result {
        for member in group.members() {
            let request = r.requests.insert(crate::request::Request::new(Owner::Engine, None))?;
            let envelope =
                r.envelope(member, Key { context: self.comm.context, source: r.id as i32, tag }, 0);
            r.state.send(envelope, Outgoing::Bytes(&[]), request);
            r.abandon(request);
        }
        Ok(())
    }

    /// The requests for a signal from each member.
    fn expect(&self, r: &mut Rank, group: &Group, tag: i32) -> Vec<i32> {
        let receive = |member: u32| {
            let request = r.own_request();
            r.state.receive(
                r.id,
                Key { context: self.comm.context, source: member as i32, tag },
                Landing::Nowhere,
                request,
            );
            request
        };
        group.members().map(receive).collect()
    }
}

fn await_signals(r: &Rank, requests: Vec<i32>) -> Result<Flow> {
    r.later(async move |task| {
        for request in requests {
            task.completed(request).await;
        }
        Ok(())
    })
}

pub fn win_fence(r: &mut Rank, assert: Arg, window: Rc<Window>) -> Result<Flow> {
    let assert = assertion(
        assert,
        mpi::MODE_NOSTORE | mpi::MODE_NOPUT | mpi::MODE_NOPRECEDE | mpi::MODE_NOSUCCEED,
    )?;
    let is_free = matches!(*window.access.borrow(), Access::None | Access::Fence { .. })
        && window.exposure.borrow().is_none();
    ensure!(is_free, ERR_RMA_SYNC, "the window is in an epoch of another kind");
    window.access.replace(if assert & mpi::MODE_NOSUCCEED == 0 {
        Access::Fence { used: false }
    } else {
        Access::None
    });
    if window.is_settled(None) {
        return barrier(window.comm.clone(), Topic::Fence).run_blocking(r, StatusOut::IGNORE);
    }
    r.later(async move |task| {
        let outcome = window.settle(&task, None).await;
        let everyone = task.with(|r| {
            crate::forms::start(r, barrier(window.comm.clone(), Topic::Fence), Owner::Engine)
        })?;
        task.completed(everyone).await.outcome().and(outcome)
    })
}

pub fn win_post(r: &mut Rank, group: Group, assert: Arg, window: Rc<Window>) -> Result {
    assertion(assert, mpi::MODE_NOCHECK | mpi::MODE_NOSTORE | mpi::MODE_NOPUT)?;
    window.require_members(&group)?;
    ensure!(window.exposure.borrow().is_none(), ERR_RMA_SYNC, "the window is already exposed");
    window.exposure.replace(Some(window.expect(r, &group, COMPLETED)));
    window.signal(r, &group, POSTED)
}

pub fn win_start(r: &mut Rank, group: Group, assert: Arg, window: Rc<Window>) -> Result<Flow> {
    assertion(assert, mpi::MODE_NOCHECK)?;
    window.require_members(&group)?;
    window.enter(Access::Started(group.clone()))?;
    let requests = window.expect(r, &group, POSTED);
    await_signals(r, requests)
}

pub fn win_complete(r: &mut Rank, window: Rc<Window>) -> Result<Flow> {
    let group = if let Access::Started(group) = &*window.access.borrow() {
        Some(group.clone())
    } else {
        None
    };
    let group = group.ok_or_else(|| Error::new(mpi::ERR_RMA_SYNC, "there was no MPI_Win_start"))?;
    window.access.replace(Access::None);
    r.later(async move |task| {
        let outcome = window.settle(&task, None).await;
        task.with(|r| window.signal(r, &group, COMPLETED)).and(outcome)
    })
}

pub fn win_wait(r: &mut Rank, window: Rc<Window>) -> Result<Flow> {
    await_signals(
        r,
        window
            .exposure
            .take()
            .ok_or_else(|| Error::new(mpi::ERR_RMA_SYNC, "there was no MPI_Win_post"))?,
    )
}

pub fn win_test(r: &mut Rank, window: Rc<Window>, flag: Out) -> Result<Flow> {
    r.state.exchange_frames();
    let is_over =
        window.exposure.borrow().iter().flatten().all(|&request| r.request(request).pending == 0);
    flag.set(r, is_over);
    if is_over { win_wait(r, window) } else { Ok(Flow::POLLED) }
}

pub fn win_lock(
    r: &mut Rank,
    kind: Arg,
    rank: Arg,
    assert: Arg,
    window: Rc<Window>,
) -> Result<Flow> {
    let exclusive = kind.is(mpi::LOCK_EXCLUSIVE);
    kind.require(
        exclusive || kind.is(mpi::LOCK_SHARED),
        mpi::ERR_LOCKTYPE,
        "that is no kind of lock",
    )?;
    let asks = assertion(assert, mpi::MODE_NOCHECK)? == 0;
    let Some(target) = window.comm.peer_or_null(rank)? else { return Ok(Flow::DONE) };
    rank.require(
        !window.holds_lock(Some(target)),
        mpi::ERR_RMA_SYNC,
        "that rank is already locked",
    )?;
    if !window.holds_lock(None) {
        window.enter(Access::Locked(window.no_targets.take()))?;
    }
    if let Access::Locked(targets) = &mut *window.access.borrow_mut() {
        targets.insert(target, asks);
    }
    if asks && window.enter_gate(target, exclusive) {
        return Ok(Flow::DONE);
    }
    r.later(async move |task| {
        window
            .ask_each(&task, asks.then_some(target).into_iter(), || Question::Lock { exclusive })
            .await
    })
}

/// Ends a passive epoch at one target or at all.
fn unlock(r: &mut Rank, window: Rc<Window>, target: Option<u32>, asked: bool) -> Result<Flow> {
    if window.is_settled(target)
        && (!asked || target.is_some_and(|target| window.leave_gate(target)))
    {
        return Ok(r.perhaps_polled());
    }
    r.later(async move |task| {
        let outcome = window.settle(&task, target).await;
        let targets = target.map_or(0..window.comm.size(), |target| target..target + 1);
        let held = targets.filter(|&target| asked && !window.leave_gate(target));
        window.ask_each(&task, held, || Question::Unlock).await.and(outcome)
    })
}

pub fn win_unlock(r: &mut Rank, rank: Arg, window: Rc<Window>) -> Result<Flow> {
    let Some(target) = window.comm.peer_or_null(rank)? else { return Ok(Flow::DONE) };
    let (asked, was_last) = match &mut *window.access.borrow_mut() {
        Access::Locked(targets) => (targets.remove(&target), targets.is_empty()),
        _ => (None, false),
    };
    let asked = asked
        .ok_or_else(|| rank.invalid(mpi::ERR_RMA_SYNC, "MPI_Win_lock has not locked that rank"))?;
    if was_last && let Access::Locked(targets) = window.access.replace(Access::None) {
        window.no_targets.set(targets);
    }
    unlock(r, window, Some(target), asked)
}

pub fn win_lock_all(r: &mut Rank, assert: Arg, window: Rc<Window>) -> Result<Flow> {
    let asked = assertion(assert, mpi::MODE_NOCHECK)? == 0;
    window.enter(Access::LockedAll { asked })?;
    r.later(async move |task| {
        // One after another, or two ranks could each hold what a third has queued for before them.
        for target in
            (0..window.comm.size()).filter(|&target| asked && !window.enter_gate(target, false))
        {
            window
                .ask_each(&task, target..target + 1, || Question::Lock { exclusive: false })
                .await?;
        }
        Ok(())
    })
}

pub fn win_unlock_all(r: &mut Rank, window: Rc<Window>) -> Result<Flow> {
    let Access::LockedAll { asked } = *window.access.borrow() else {
        return Err(Error::new(mpi::ERR_RMA_SYNC, "there was no MPI_Win_lock_all"));
    };
    window.access.replace(Access::None);
    unlock(r, window, None, asked)
}

#[inline(always)]
fn flush(r: &mut Rank, window: Rc<Window>, target: Option<u32>) -> Result<Flow> {
    ensure!(window.holds_lock(target), ERR_RMA_SYNC, "the rank holds no lock for this");
    if window.is_settled(target) {
        return Ok(r.perhaps_polled());
    }
    r.later(async move |task| window.settle(&task, target).await)
}

#[inline(always)]
pub fn win_flush(r: &mut Rank, rank: Arg, window: Rc<Window>) -> Result<Flow> {
    let target = window.comm.peer_or_null(rank)?;
    if target.is_some() { flush(r, window, target) } else { Ok(Flow::DONE) }
}

pub fn win_flush_all(r: &mut Rank, window: Rc<Window>) -> Result<Flow> {
    flush(r, window, None)
}

pub use {win_flush as win_flush_local, win_flush_all as win_flush_local_all};

/// There is one copy of the memory. A rank that calls this is watching it, so others get a turn.
pub fn win_sync(_: &mut Rank, _: Rc<Window>) -> Result<Flow> {
    std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
    Ok(Flow::POLLED)
}
