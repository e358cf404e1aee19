//! Sends and receives.

use super::prelude::*;
use crate::dispatch::Finish;
use crate::protocol::{Envelope, Key, Outgoing};
use crate::request::{Landing, Owner, Request, Status, Undo};

/// Where a send goes.
#[derive(Clone, Copy)]
pub struct Route {
    /// The rank in `MPI_COMM_WORLD`.
    pub to: u32,
    pub key: Key,
}

impl Route {
    /// `None` for `MPI_PROC_NULL`.
    #[inline(always)]
    pub fn new(comm: &Comm, dest: Arg, tag: Arg) -> Result<Option<Self>> {
        let key = Key { context: comm.context, source: comm.rank as i32, tag: tag.tag()? };
        Ok(comm.peer_or_null(dest)?.map(|peer| Self { to: comm.peers.member(peer), key }))
    }

    #[inline(always)]
    pub fn envelope(self, r: &mut Rank, bytes: u32) -> Envelope {
        r.envelope(self.to, self.key, bytes)
    }
}

/// What a receive or a probe accepts. `None` for `MPI_PROC_NULL`.
#[inline(always)]
pub fn pattern(comm: &Comm, source: Arg, tag: Arg) -> Result<Option<Key>> {
    let tag = if tag.is(mpi::ANY_TAG) { mpi::ANY_TAG } else { tag.tag()? };
    let source = if source.is(mpi::ANY_SOURCE) {
        Some(mpi::ANY_SOURCE)
    } else {
        comm.peer_or_null(source)?.map(|peer| peer as i32)
    };
    Ok(source.map(|source| Key { context: comm.context, source, tag }))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Standard,
    Synchronous,
    Buffered,
}

#[derive(Clone)]
pub struct Send {
    pub comm: Rc<Comm>,
    pub route: Option<Route>,
    pub buffer: Buffer,
    pub mode: Mode,
}

impl Send {
    #[inline(always)]
    pub fn new(
        r: &Rank,
        data: Data,
        dest: Arg,
        tag: Arg,
        comm: Rc<Comm>,
        mode: Mode,
    ) -> Result<Self> {
        Ok(Self { buffer: data.buffer(r)?, route: Route::new(&comm, dest, tag)?, comm, mode })
    }

    /// Whether the send is over, as far as its caller is concerned.
    #[inline(always)]
    fn at_once(&self, r: &mut Rank, envelope: &Envelope) -> Result<bool> {
        match self.mode {
            Mode::Standard => Ok(r.state.send_eagerly(envelope, Outgoing::Guest(&self.buffer))),
            Mode::Synchronous => Ok(false),
            Mode::Buffered => {
                super::buffered::send(r, &self.comm, *envelope, &self.buffer).map(|()| true)
            }
        }
    }
}

impl Operation for Send {
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.comm.handler.clone())
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        let Some(route) = self.route else { return Ok(()) };
        let envelope = route.envelope(r, self.buffer.bytes);
        if !self.at_once(r, &envelope)? {
            r.state.announce(envelope, Outgoing::Guest(&self.buffer), request);
        }
        r.request(request).undo = Undo::Sent(envelope);
        Ok(())
    }

    /// Makes a request only if there is something to wait for.
    #[inline(always)]
    fn run_blocking(self, r: &mut Rank, status: StatusOut) -> Result<Flow> {
        let Some(route) = self.route else { return Ok(Flow::DONE) };
        let envelope = route.envelope(r, self.buffer.bytes);
        if self.at_once(r, &envelope)? {
            return Ok(Flow::DONE);
        }
        let request = r.requests.insert_own(Request::new(Owner::Engine, self.handler()));
        r.state.announce(envelope, Outgoing::Guest(&self.buffer), request);
        Finish::own(request, status).or_wait(r)
    }
}

#[derive(Clone)]
pub struct Receive {
    pub comm: Rc<Comm>,
    pub key: Option<Key>,
    pub buffer: Buffer,
}

impl Operation for Receive {
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.comm.handler.clone())
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        match self.key {
            Some(key) => r.state.receive(r.id, key, Landing::Guest(self.buffer), request),
            None => r.request(request).status = Status::PROC_NULL,
        }
        Ok(())
    }
}

pub struct Exchange {
    route: Option<Route>,
    /// `None` to send what the receive buffer holds now.
    send: Option<Buffer>,
    receive: Receive,
}

impl Operation for Exchange {
    #[inline(always)]
    fn handler(&self) -> Option<Rc<Handler>> {
        self.receive.handler()
    }

    #[inline(always)]
    fn start(self, r: &mut Rank, request: i32) -> Result {
        if let Some(route) = self.route {
            let copy;
            let data = match &self.send {
                Some(buffer) => Outgoing::Guest(buffer),
                None => {
                    copy = r.snapshot(&self.receive.buffer)?;
                    Outgoing::Bytes(&copy)
                }
            };
            let envelope = route.envelope(r, data.length());
            if !r.send_if_short(&envelope, data) {
                r.state.announce(envelope, data, request);
            }
        }
        self.receive.start(r, request)?;
        // Half of an exchange cannot be taken back.
        r.request(request).undo = Undo::Nothing;
        Ok(())
    }
}

#[inline(always)]
pub fn send(r: &mut Rank, data: Data, dest: Arg, tag: Arg, comm: Rc<Comm>) -> Result<Send> {
    Send::new(r, data, dest, tag, comm, Mode::Standard)
}

// A ready send that comes too early is delivered all the same.
pub use send as rsend;

pub fn ssend(r: &mut Rank, data: Data, dest: Arg, tag: Arg, comm: Rc<Comm>) -> Result<Send> {
    Send::new(r, data, dest, tag, comm, Mode::Synchronous)
}

pub fn bsend(r: &mut Rank, data: Data, dest: Arg, tag: Arg, comm: Rc<Comm>) -> Result<Send> {
    Send::new(r, data, dest, tag, comm, Mode::Buffered)
}

#[inline(always)]
pub fn recv(r: &mut Rank, data: Data, source: Arg, tag: Arg, comm: Rc<Comm>) -> Result<Receive> {
    Ok(Receive { buffer: data.buffer(r)?, key: pattern(&comm, source, tag)?, comm })
}

#[inline(always)]
pub fn sendrecv(
    r: &mut Rank,
    out: Data,
    dest: Arg,
    sendtag: Arg,
    into: Data,
    source: Arg,
    recvtag: Arg,
    comm: Rc<Comm>,
) -> Result<Exchange> {
    let (send, route) = (Some(out.buffer(r)?), Route::new(&comm, dest, sendtag)?);
    Ok(Exchange { route, send, receive: recv(r, into, source, recvtag, comm)? })
}

pub fn sendrecv_replace(
    r: &mut Rank,
    data: Data,
    dest: Arg,
    sendtag: Arg,
    source: Arg,
    recvtag: Arg,
    comm: Rc<Comm>,
) -> Result<Exchange> {
    Ok(Exchange {
        route: Route::new(&comm, dest, sendtag)?,
        send: None,
        receive: recv(r, data, source, recvtag, comm)?,
    })
}
