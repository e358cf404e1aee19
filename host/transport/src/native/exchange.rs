//! Cells and transfers as MPI requests, all of which one `MPI_Testsome` drives.
//!
//! Cells come into a ring of receives from any source. MPI matches those in the order of their
//! posting but may complete them in another, so we hand them over in the ring's order.

use super::Span;
use super::abi::{Calls, Constants, StatusRoom};
use crate::{Carrier, Direction, Error, Event, Pool, Transfer};
use std::ffi::c_int;

/// The library keeps what comes while all are taken. Each makes every poll a little longer.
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
    /// How many slots, from `head` on, are posted or full.
    posted: usize,
    /// What `MPI_Testsome` writes.
    completed: Vec<c_int>,
    statuses: Vec<StatusRoom>,
}

struct Slot {
    cell: Vec<u8>,
    arrival: Option<Arrival>,
}

struct Arrival {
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
        let slot = |_| Slot { cell: vec![0; Pool::CELL_BYTES], arrival: None };
        let (requests, ring) =
            (vec![constants.request_null; RING_CELLS], std::array::from_fn(slot));
        let (errands, head, posted, completed, statuses) = Default::default();
        Self { calls, constants, requests, errands, ring, head, posted, completed, statuses }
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

    fn fill_ring(&mut self) -> Result<(), Error> {
        while self.posted < RING_CELLS {
            let index = (self.head + self.posted) % RING_CELLS;
            // SAFETY: a slot's cell never moves, and is read only after its receive is complete.
            let span = unsafe { Span::of(&mut self.ring[index].cell) };
            self.requests[index] =
                self.begin(Direction::Receive, self.constants.any_source, CELL_TAG, span)?;
            self.posted += 1;
        }
        Ok(())
    }

    /// Gives how many requests have completed. Those are null now, and listed in `completed`.
    fn test(&mut self) -> Result<usize, Error> {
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
        // `MPI_UNDEFINED`, which is negative, says that all were null.
        let count = usize::try_from(count).unwrap_or(0);
        if code != 0 {
            let mut codes = (0..count).map(|nth| self.status(nth)[self.constants.status.error]);
            self.calls.check("carry a message", codes.find(|&code| code != 0).unwrap_or(code))?;
        }
        Ok(count)
    }

    fn status(&self, nth: usize) -> &[c_int] {
        // SAFETY: any bits are an `int`, whose alignment is no stricter than the room's.
        let (_, words, _) = unsafe { self.statuses.align_to() };
        &words[nth * self.constants.status.words..][..self.constants.status.words]
    }

    fn arrival(&self, nth: usize) -> Result<Arrival, Error> {
        let (status, mut bytes) = (self.status(nth), 0);
        // SAFETY: the library has written this status.
        let code =
            unsafe { (self.calls.get_count)(status.as_ptr(), self.constants.byte, &mut bytes) };
        self.calls.check("measure a message", code)?;
        Ok(Arrival { peer: status[self.constants.status.source] as u32, bytes: bytes as usize })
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
        if self.posted <= RING_CELLS / 2 {
            self.fill_ring()?;
        }
        let count = self.test()?;
        if count == 0 {
            // Nobody waits for us now.
            return self.fill_ring();
        }
        for nth in 0..count {
            let index = self.completed[nth] as usize;
            if index < RING_CELLS {
                self.ring[index].arrival = Some(self.arrival(nth)?);
            }
        }
        while let Some(Arrival { peer, bytes }) = self.ring[self.head].arrival.take() {
            hear(Event::Received { peer, cell: &self.ring[self.head].cell[..bytes] });
            (self.head, self.posted) = ((self.head + 1) % RING_CELLS, self.posted - 1);
        }
        self.report_errands(hear);
        Ok(())
    }
}

impl<Handle: Copy + PartialEq> Session for Exchange<Handle> {
    fn finish(mut self: Box<Self>) {
        let null = self.constants.request_null;
        for (index, request) in self.requests.iter_mut().enumerate() {
            let errand = index.checked_sub(RING_CELLS).map(|index| &self.errands[index]);
            let is_receive = matches!(
                errand,
                None | Some(Errand::Transfer { direction: Direction::Receive, .. })
            );
            if is_receive && *request != null {
                // SAFETY: the request is live.
                unsafe { (self.calls.cancel)(request) };
            }
        }
        while self.requests.iter().any(|&request| request != null) && self.test().is_ok() {}
        // SAFETY: this consumes the exchange, so no call follows, and its cells outlive the call.
        unsafe { (self.calls.finalize)() };
    }

    fn abort(&self, status: u8) {
        // SAFETY: the library is initialised.
        unsafe { (self.calls.abort)(self.constants.world, status.into()) };
    }
}
