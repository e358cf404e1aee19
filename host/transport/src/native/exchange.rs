//! Cells and transfers as MPI requests, all of which one `MPI_Testsome` drives.
//!
//! We probe for a cell and then receive it from its sender, since receives from any source are not
//! sound everywhere: in MPICH 5.0 over UCX, one that finds its message waiting may never complete.
//! Long cells may complete out of turn, so they wait in a ring to be handed over in order.

use super::Span;
use super::abi::{Calls, Constants, StatusRoom};
use crate::{Carrier, Direction, Error, Event, Pool, Transfer};
use std::ffi::c_int;

/// How many cells can be on their way in. The library keeps those that come meanwhile.
const RING_CELLS: usize = 8;
const CELL_TAG: u16 = 0;

/// A carrier that can also be ended, whatever its ABI.
pub trait Session: Carrier<Span = Span> {
    fn finish(self: Box<Self>);
    fn abort(&self, status: u8);
}

/// It must be finished or leaked, since the library holds pointers into it.
pub struct Exchange<Handle> {
    calls: Calls<Handle>,
    constants: Constants<Handle>,
    /// The ring's, and then one for each of `errands`.
    requests: Vec<Handle>,
    errands: Vec<Errand>,
    ring: [Slot; RING_CELLS],
    /// The slot to hand over next.
    head: usize,
    /// How many slots, from `head` on, are in use.
    used: usize,
    /// Whether the last poll found a cell.
    is_busy: bool,
    /// What `MPI_Testsome` writes.
    completed: Vec<c_int>,
    statuses: Vec<StatusRoom>,
}

struct Slot {
    cell: Vec<u8>,
    peer: u32,
    bytes: usize,
}

enum Errand {
    Cell { peer: u32, cell: Vec<u8> },
    Transfer { direction: Direction, token: usize },
}

impl<Handle: Copy + PartialEq> Exchange<Handle> {
    /// # Safety
    ///
    /// The calls and the constants are of one library. It is initialised, and ours alone.
    pub unsafe fn new(calls: Calls<Handle>, constants: Constants<Handle>) -> Self {
        let slot = |_| Slot { cell: vec![0; Pool::CELL_BYTES], peer: 0, bytes: 0 };
        let (requests, ring) =
            (vec![constants.request_null; RING_CELLS], std::array::from_fn(slot));
        let (errands, head, used, is_busy, completed, statuses) = Default::default();
        Self { calls, constants, requests, errands, ring, head, used, is_busy, completed, statuses }
    }

    fn begin(
        &self,
        direction: Direction,
        peer: c_int,
        tag: u16,
        span: Span,
    ) -> Result<Handle, Error> {
        let (call, action) = match direction {
            Direction::Send => (self.calls.isend, "send"),
            Direction::Receive => (self.calls.irecv, "receive"),
        };
        let Constants { byte, world, request_null: mut request, .. } = self.constants;
        let length = c_int::try_from(span.length)
            .map_err(|_| Error(format!("cannot {action} {} bytes at once", span.length)))?;
        // SAFETY: a span is valid until its request is complete.
        let code = unsafe { call(span.start, length, byte, peer, tag.into(), world, &mut request) };
        self.calls.check(action, code).map(|()| request)
    }

    /// Starts to receive a cell, and gives whether one was there and had room.
    fn admit(&mut self) -> Result<bool, Error> {
        if self.used == RING_CELLS {
            return Ok(false);
        }
        let Constants { any_source, world, byte, .. } = self.constants;
        let (mut is_there, mut status, mut bytes) = (0, StatusRoom::default(), 0);
        // SAFETY: the status has room for that of any ABI.
        let code = unsafe {
            (self.calls.iprobe)(any_source, CELL_TAG.into(), world, &mut is_there, &mut status)
        };
        self.calls.check("look for a message", code)?;
        if is_there == 0 {
            return Ok(false);
        }
        // SAFETY: the library has just written the status.
        let code = unsafe { (self.calls.get_count)(&status, byte, &mut bytes) };
        self.calls.check("measure a message", code)?;

        let peer = status.0[self.constants.status.source];
        let index = (self.head + self.used) % RING_CELLS;
        let slot = &mut self.ring[index];
        (slot.peer, slot.bytes) = (peer as u32, bytes as usize);
        // SAFETY: a slot's cell never moves, and is read only after its receive is complete.
        let span = unsafe { Span::of(&mut slot.cell) };
        self.requests[index] = self.begin(Direction::Receive, peer, CELL_TAG, span)?;
        self.used += 1;
        Ok(true)
    }

    /// Turns the requests that have completed into null, and gives whether there were any.
    fn test(&mut self) -> Result<bool, Error> {
        let length = self.requests.len();
        if self.completed.len() < length {
            self.completed.resize(length, 0);
            self.statuses.resize(length, StatusRoom::default());
        }
        let (requests, mut count) = (self.requests.as_mut_ptr(), 0);
        let (completed, statuses) = (self.completed.as_mut_ptr(), self.statuses.as_mut_ptr());
        // SAFETY: each array has room for `length`, and each request is live or null.
        let code = unsafe {
            (self.calls.testsome)(length as c_int, requests, &mut count, completed, statuses)
        };
        if code != 0 {
            let cause = self.constants.status.first_error(&self.statuses, count);
            self.calls.check("carry a message", cause.unwrap_or(code))?;
        }
        Ok(count > 0)
    }

    fn report_errands(&mut self, hear: &mut dyn FnMut(Event<'_>)) {
        for index in (0..self.errands.len()).rev() {
            if self.requests[RING_CELLS + index] == self.constants.request_null {
                self.requests.swap_remove(RING_CELLS + index);
                hear(match self.errands.swap_remove(index) {
                    Errand::Cell { peer, cell } => Event::Sent { peer, cell },
                    Errand::Transfer { token, .. } => Event::Moved { token },
                });
            }
        }
    }
}

impl<Handle: Copy + PartialEq> Carrier for Exchange<Handle> {
    type Span = Span;

    fn send(&mut self, peer: u32, mut cell: Vec<u8>) -> Result<(), Error> {
        // SAFETY: the errand keeps the cell, untouched, until its request is complete.
        let span = unsafe { Span::of(&mut cell) };
        self.requests.push(self.begin(Direction::Send, peer as c_int, CELL_TAG, span)?);
        self.errands.push(Errand::Cell { peer, cell });
        Ok(())
    }

    fn start(&mut self, transfer: Transfer<Span>) -> Result<(), Error> {
        let Transfer { direction, peer, tag, span, token } = transfer;
        self.requests.push(self.begin(direction, peer as c_int, tag, span)?);
        self.errands.push(Errand::Transfer { direction, token });
        Ok(())
    }

    fn poll(&mut self, hear: &mut dyn FnMut(Event<'_>)) -> Result<(), Error> {
        // In a lull we hurry the first cell on, without looking for a second.
        let wanted = if self.is_busy { RING_CELLS } else { 1 };
        let mut admitted = 0;
        while admitted < wanted && self.admit()? {
            admitted += 1;
        }
        self.is_busy = admitted > 0;
        if self.used + self.errands.len() == 0 || !self.test()? {
            return Ok(());
        }
        while self.used > 0 && self.requests[self.head] == self.constants.request_null {
            let Slot { cell, peer, bytes } = &self.ring[self.head];
            hear(Event::Received { peer: *peer, cell: &cell[..*bytes] });
            (self.head, self.used) = ((self.head + 1) % RING_CELLS, self.used - 1);
        }
        self.report_errands(hear);
        Ok(())
    }
}

impl<Handle: Copy + PartialEq> Session for Exchange<Handle> {
    fn finish(mut self: Box<Self>) {
        for (errand, request) in self.errands.iter().zip(&mut self.requests[RING_CELLS..]) {
            if let Errand::Transfer { direction: Direction::Receive, .. } = errand {
                // SAFETY: an errand's request is live.
                unsafe { (self.calls.cancel)(request) };
            }
        }
        // Libraries complain of messages that nobody has received.
        while self.poll(&mut |_| {}).is_ok() && (self.is_busy || self.used + self.errands.len() > 0)
        {
        }
        // SAFETY: this consumes the exchange, so no call follows, and its cells outlive the call.
        unsafe { (self.calls.finalize)() };
    }

    fn abort(&self, status: u8) {
        // SAFETY: the library is initialised.
        unsafe { (self.calls.abort)(self.constants.world, status.into()) };
    }
}
