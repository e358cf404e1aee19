//! The engine as a driver sees it.

use crate::calls;
use crate::config::{Config, Limits};
use crate::dispatch::{Arguments, Callee, ENTRIES, Flow};
use crate::error::{Error, Failure, Result};
use crate::host::{Host, Inbox};
use crate::network::Network;
use crate::observe::Observer;
use crate::process::{Lifecycle, Traffic};
use crate::request::Owner;
use crate::standing::Standing;
use crate::state::{Rank, State};
use crate::task::{Errand, Ready, Service, Waiter, Work};
use slab::Slab;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub const MAX_ARGUMENTS: usize = 13;

/// What the driver must do next for a rank that is in a call.
#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// Return this to the guest. A `double` comes as its bits.
    Return(i64),
    /// The same, but the rank may be polling, so let others run first.
    Yield(i64),
    /// Call [`Shard::progress`], and [`Shard::resume`] once [`Shard::next_woken`] has named the rank. Earlier is harmless.
    Wait,
    /// Have the guest do this, and call [`Shard::answer`]. The guest may call MPI meanwhile.
    Ask(Box<Service>),
    /// End the job.
    Fail(Box<Failure>),
}

struct Call {
    function: usize,
    arguments: Arguments,
    flow: Result<Flow>,
    /// The error code to return once an error handler has run.
    code: Option<i32>,
    has_waited: bool,
    serving: Option<Box<Errand>>,
}

impl Call {
    #[inline(always)]
    fn new(function: usize, arguments: &Arguments, flow: Result<Flow>) -> Self {
        Self { function, arguments: *arguments, flow, code: None, has_waited: false, serving: None }
    }
}

/// The MPI state of a block of ranks.
///
/// For each call of a guest, the driver calls [`Shard::start`] and follows the [`Step`]s until one
/// returns. Whenever frames may have come it calls [`Shard::progress`], also after the shard's
/// own ranks have ended. Any of these can wake ranks.
pub struct Shard {
    state: Rc<RefCell<State>>,
    tasks: Slab<Work>,
    /// For each rank, the calls that it is in. There are several while a callback runs.
    calls: Vec<Vec<Call>>,
}

impl Shard {
    pub fn new(
        index: u32,
        config: Config,
        host: impl Host + 'static,
        inbox: impl Inbox + 'static,
    ) -> Self {
        let calls = config.placement.ranks_of(index).map(|_| Vec::new()).collect();
        Self {
            state: State::new(index, config, Box::new(host), Box::new(inbox)),
            tasks: Slab::new(),
            calls,
        }
    }

    pub fn set_observer(&mut self, observer: Rc<dyn Observer>) {
        let mut state = self.state.borrow_mut();
        (state.observer, state.is_solitary) = (Some(observer), false);
    }

    /// A shard of a job that spans machines needs this before its first call.
    pub fn set_network(&mut self, network: Box<dyn Network>) {
        let mut state = self.state.borrow_mut();
        (state.far.network, state.is_solitary) = (Some(network), false);
    }

    /// Lets a request complete that the observer has held.
    pub fn release(&mut self, rank: u32, request: i32) {
        self.state.borrow_mut().finish_part(rank, request);
    }

    /// Begins a call of the function at that position in [`wasmpi_abi::functions`].
    /// An `i32` argument comes sign-extended.
    pub fn start(&mut self, rank: u32, function: usize, arguments: &[i64; MAX_ARGUMENTS]) -> Step {
        self.start_lending(rank, &[], function, || arguments)
    }

    /// Like [`Shard::start`], and quicker for having the rank's memory at hand. It asks for the
    /// arguments anew when it needs them in memory.
    #[inline(always)]
    pub fn start_lending<A: std::borrow::Borrow<Arguments>>(
        &mut self,
        rank: u32,
        memory: &[Cell<u32>],
        callee: impl Callee,
        arguments: impl Fn() -> A,
    ) -> Step {
        let mut state = self.state.borrow_mut();
        let r = &mut Rank { state: &mut state, id: rank, memory };
        // Otherwise every call would go through the code that drops a task or an error.
        let flow = ManuallyDrop::new(callee.attempt(r, A::borrow(&arguments())));
        match *flow {
            Some(Ok(Flow::Return(value))) if state.is_quiet() => Step::Return(value),
            Some(Ok(Flow::Polled(value))) if state.is_quiet() => Step::Yield(value),
            _ => {
                drop(state);
                let flow = ManuallyDrop::into_inner(flow);
                self.go_on(rank, memory, callee.function(), A::borrow(&arguments()), flow)
            }
        }
    }

    #[inline(never)]
    fn go_on(
        &mut self,
        rank: u32,
        memory: &[Cell<u32>],
        function: usize,
        arguments: &Arguments,
        flow: Option<Result<Flow>>,
    ) -> Step {
        let mut state = self.state.borrow_mut();
        let r = &mut Rank { state: &mut state, id: rank, memory };
        let mut flow = flow.unwrap_or_else(|| (ENTRIES[function].general)(r, arguments));
        if let Ok(waiting @ (Flow::Finish(_) | Flow::Again)) = &flow
            && r.state.linger()
        {
            flow = waiting.retry(r, function, arguments);
        }
        match flow {
            Ok(Flow::Return(value)) if state.is_quiet() => return Step::Return(value),
            Ok(Flow::Polled(value)) if state.is_quiet() => return Step::Yield(value),
            _ => {}
        }
        let calls = &mut self.calls[state.processes.position(rank)];
        if let Ok(Flow::Finish(_) | Flow::Again) = flow
            && state.is_quiet()
            && calls.is_empty()
        {
            state.processes[rank].waiting = true;
            calls.extend(std::iter::once_with(|| Call::new(function, arguments, flow)));
            return Step::Wait;
        }
        drop(state);
        if calls.len() >= Limits::CALLBACK_DEPTH {
            flow = Err(Error::limit(format!(
                "callbacks nest more than {} deep",
                Limits::CALLBACK_DEPTH
            )));
        }
        calls.extend(std::iter::once_with(|| Call::new(function, arguments, flow)));
        self.resume(rank)
    }

    /// Goes on with a call after [`Step::Ask`], with the answer that [`Service`] describes.
    pub fn answer(&mut self, rank: u32, answer: Option<i32>) -> Step {
        let mut state = self.state.borrow_mut();
        let call = self.calls[state.processes.position(rank)].last_mut();
        let errand = call.and_then(|call| call.serving.take()).expect("the rank was asked");
        errand.answer.set(Poll::Ready(answer));
        state.wake(rank, errand.waiter);
        drop(state);
        self.resume(rank)
    }

    /// Goes on with a call after [`Step::Wait`].
    pub fn resume(&mut self, rank: u32) -> Step {
        self.resume_lending(rank, &[])
    }

    /// Like [`Shard::resume`], and quicker for having the rank's memory at hand.
    #[inline(always)]
    pub fn resume_lending(&mut self, rank: u32, memory: &[Cell<u32>]) -> Step {
        let mut state = self.state.borrow_mut();
        state.processes[rank].waiting = false;
        let position = state.processes.position(rank);
        let calls = &mut self.calls[position];
        // Most waits take no task, and have nothing else going on.
        if let Some(Call { flow, function, arguments, .. }) = calls.last_mut()
            && let Ok(waiting @ (Flow::Finish(_) | Flow::Again)) = &*flow
            && state.is_quiet()
        {
            let r = &mut Rank { state: &mut state, id: rank, memory };
            let next = ManuallyDrop::new(waiting.retry(r, *function, arguments));
            match *next {
                Ok(Flow::Return(value)) if state.is_quiet() => {
                    // Nothing in it needs dropping.
                    std::mem::forget(calls.pop());
                    return Step::Return(value);
                }
                Ok(Flow::Finish(_) | Flow::Again) if state.is_quiet() => {
                    *flow = ManuallyDrop::into_inner(next);
                    state.processes[rank].waiting = true;
                    return Step::Wait;
                }
                _ => *flow = ManuallyDrop::into_inner(next),
            }
        }
        drop(state);
        self.resume_fully(rank, position)
    }

    #[inline(never)]
    fn resume_fully(&mut self, rank: u32, position: usize) -> Step {
        loop {
            self.run_tasks();
            let call = self.calls[position].last_mut().expect("the rank is in a call");
            let step = Self::advance(&self.state, rank, call);
            let mut state = self.state.borrow_mut();
            if !state.ready.is_empty() && !matches!(step, Step::Fail(_)) {
                continue;
            }
            let process = &mut state.processes[rank];
            match step {
                Step::Fail(_) => return step,
                _ if !process.errands.is_empty()
                    && (ENTRIES[call.function].may_suspend || call.code.is_some()) =>
                {
                    call.serving = process.errands.pop_front().map(Box::new);
                    let service = call.serving.as_ref().map(|errand| errand.service.clone());
                    state.errands -= 1;
                    return Step::Ask(Box::new(service.expect("there is an errand")));
                }
                Step::Wait => {
                    (process.waiting, call.has_waited) = (true, true);
                    return step;
                }
                _ => {
                    let calls = &mut self.calls[position];
                    calls.truncate(calls.len() - 1);
                    return step;
                }
            }
        }
    }

    /// Takes a call as far as it can go. Doing so again after it has returned gives the same step.
    #[inline]
    fn advance(state: &RefCell<State>, rank: u32, call: &mut Call) -> Step {
        loop {
            let outcome = match &mut call.flow {
                Ok(Flow::Return(value)) => return Step::Return(*value),
                Ok(Flow::Polled(value)) => return Step::Yield(*value),
                Ok(waiting @ (Flow::Finish(_) | Flow::Again)) => {
                    let mut state = state.borrow_mut();
                    call.flow =
                        waiting.retry(&mut state.rank(rank), call.function, &call.arguments);
                    match call.flow {
                        Ok(Flow::Finish(_) | Flow::Again) => return Step::Wait,
                        _ => continue,
                    }
                }
                Ok(Flow::Later(work)) => {
                    state.borrow_mut().current = Waiter::Call;
                    let Poll::Ready(outcome) = poll(work) else { return Step::Wait };
                    let code = call.code.unwrap_or(crate::mpi::SUCCESS).into();
                    outcome.map(|()| {
                        if call.has_waited { Flow::Return(code) } else { Flow::Polled(code) }
                    })
                }
                Err(error) => {
                    let (mut state, in_handler) = (state.borrow_mut(), call.code.is_some());
                    call.code = error.code();
                    let site = (call.function, &call.arguments);
                    match calls::errors::raise(
                        &mut state.rank(rank),
                        site,
                        error.clone(),
                        in_handler,
                    ) {
                        Ok(flow) => Ok(flow),
                        Err(failure) => return Step::Fail(Box::new(failure)),
                    }
                }
            };
            call.flow = outcome;
        }
    }

    #[inline(never)]
    fn run_tasks(&mut self) {
        loop {
            let mut state = self.state.borrow_mut();
            let task = match state.ready.pop_front() {
                None => return,
                Some(Ready::New(work)) => self.tasks.insert(work),
                Some(Ready::Woken(task)) => task as usize,
            };
            state.current = Waiter::Background(task as u32);
            drop(state);
            if self.tasks.get_mut(task).is_some_and(|work| poll(work).is_ready()) {
                drop(self.tasks.remove(task));
            }
        }
    }

    /// Handles the frames that have come, and moves everything that they let move.
    #[inline(always)]
    pub fn progress(&mut self) {
        let mut state = self.state.borrow_mut();
        state.exchange_frames();
        if !state.ready.is_empty() {
            drop(state);
            self.run_tasks();
        }
    }

    /// The next rank that was told to wait and can go on.
    #[inline]
    pub fn next_woken(&mut self) -> Option<u32> {
        self.state.borrow_mut().woken.pop_front()
    }

    #[inline]
    pub fn has_woken(&self) -> bool {
        !self.state.borrow().woken.is_empty()
    }

    /// Whether frames wait for room, so that [`Shard::progress`] is needed though none may come.
    #[inline]
    pub fn has_backlog(&self) -> bool {
        self.state.borrow().links.has_backlog()
    }

    /// Whether it has a rank that was woken, or a backlog.
    #[inline(always)]
    pub fn needs_driving(&self) -> bool {
        let state = self.state.borrow();
        !state.woken.is_empty() | state.links.has_backlog()
    }

    /// Whether a rank was told to wait, and has not been woken.
    pub fn is_waiting(&self, rank: u32) -> bool {
        self.state.borrow().processes[rank].waiting
    }

    /// The function and the arguments of the call that a rank is in.
    pub fn current_call(&self, rank: u32) -> Option<(usize, [i64; MAX_ARGUMENTS])> {
        let call = self.calls[self.state.borrow().processes.position(rank)].last()?;
        Some((call.function, call.arguments))
    }

    pub fn standing(&self, rank: u32) -> Standing {
        let state = self.state.borrow();
        let mut standing = state.processes[rank].standing();
        standing.awaited.extend(state.far.tickets_of(rank, &standing.awaited));
        standing.awaited.sort_unstable();
        standing
    }

    /// For a request that the guest holds and has started, whether it is complete.
    pub fn is_complete(&self, rank: u32, request: i32) -> Option<bool> {
        let state = self.state.borrow();
        let request = state.processes[rank].requests.get(request)?;
        (request.active && request.owner == Owner::Guest).then_some(request.pending == 0)
    }

    pub fn lifecycle(&self, rank: u32) -> Lifecycle {
        self.state.borrow().processes[rank].lifecycle
    }

    pub fn traffic(&self, rank: u32) -> Traffic {
        self.state.borrow().processes[rank].traffic
    }

    /// The host memory that counts against [`Limits::host_bytes`].
    pub fn host_bytes(&self) -> u64 {
        self.state.borrow().budget.used_bytes()
    }

    /// How many requests, queued messages and tasks a rank's shard still holds for it.
    pub fn unfinished(&self, rank: u32) -> usize {
        let state = self.state.borrow();
        let process = &state.processes[rank];
        process.requests.len() + process.mailbox.unexpected.len() + self.tasks.len()
    }
}

impl Drop for Shard {
    fn drop(&mut self) {
        // A task that was never polled holds the state that holds it.
        let unpolled = std::mem::take(&mut self.state.borrow_mut().ready);
        drop(unpolled);
    }
}

/// Tasks are woken through [`Waiter`]s, so the standard waker has nothing to do.
#[inline]
fn poll<T>(work: &mut Work<T>) -> Poll<T> {
    work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
}
