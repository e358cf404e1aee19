//! Looking at messages before receiving them.

use super::point_to_point::pattern;
use super::prelude::*;
use crate::protocol::{Key, Message};
use crate::request::{Landing, Status};

struct Probe {
    key: Option<Key>,
    handler: Rc<Handler>,
    /// Where the handle goes, if the message is to leave the queue.
    message: Option<Out>,
    status: StatusOut,
}

impl Probe {
    #[inline(always)]
    fn new(
        source: Arg,
        tag: Arg,
        comm: &Comm,
        message: Option<Out>,
        status: StatusOut,
    ) -> Result<Self> {
        Ok(Self {
            key: pattern(comm, source, tag)?,
            handler: comm.handler.clone(),
            message,
            status,
        })
    }

    /// Whether there is a message.
    #[inline(always)]
    fn look(&self, r: &mut Rank) -> Result<bool> {
        let (mut status, mut handle) = (Status::PROC_NULL, mpi::MESSAGE_NO_PROC);
        if let Some(key) = self.key {
            let key = r.state.observe_seeking(r.id, key, None);
            let Some(place) = r.mailbox.unexpected.message_for(key) else { return Ok(false) };
            let message = r.mailbox.unexpected.get(place);
            let envelope = message.envelope;
            status = message.status();
            r.state.observe(|observer| observer.probed(&envelope));
            if self.message.is_some() {
                let message = r.mailbox.unexpected.remove(place);
                handle = r.rare.messages.insert((message, self.handler.clone()))?;
            }
        }
        self.message.inspect(|message| message.set(r, handle));
        self.status.set(r, status);
        Ok(true)
    }

    #[inline(always)]
    fn once(self, r: &mut Rank, flag: Out) -> Result<Flow> {
        let found = self.look(r)? || {
            r.state.exchange_frames();
            self.look(r)?
        };
        flag.set(r, found);
        if !found {
            self.message.inspect(|message| message.set(r, mpi::MESSAGE_NULL));
        }
        // A loop may also be waiting for a message to go away, or for another one beside it.
        Ok(if found { r.perhaps_polled() } else { Flow::POLLED })
    }

    #[inline(always)]
    fn wait(self, r: &mut Rank) -> Result<Flow> {
        r.probing = false;
        if self.look(r)? {
            return Ok(Flow::DONE);
        }
        (r.probing, r.rare.probed) = (true, self.key);
        Ok(Flow::Again)
    }
}

pub fn iprobe(
    r: &mut Rank,
    source: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    flag: Out,
    status: StatusOut,
) -> Result<Flow> {
    Probe::new(source, tag, &comm, None, status)?.once(r, flag)
}

pub fn improbe(
    r: &mut Rank,
    source: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    flag: Out,
    message: Out,
    status: StatusOut,
) -> Result<Flow> {
    Probe::new(source, tag, &comm, Some(message), status)?.once(r, flag)
}

pub fn probe(
    r: &mut Rank,
    source: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    status: StatusOut,
) -> Result<Flow> {
    Probe::new(source, tag, &comm, None, status)?.wait(r)
}

pub fn mprobe(
    r: &mut Rank,
    source: Arg,
    tag: Arg,
    comm: Rc<Comm>,
    message: Out,
    status: StatusOut,
) -> Result<Flow> {
    Probe::new(source, tag, &comm, Some(message), status)?.wait(r)
}

pub struct MatchedReceive {
    matched: Option<(Message, Rc<Handler>)>,
    buffer: Buffer,
}

impl Operation for MatchedReceive {
    fn handler(&self) -> Option<Rc<Handler>> {
        self.matched.as_ref().map(|(_, handler)| handler.clone())
    }

    fn start(self, r: &mut Rank, request: i32) -> Result {
        match self.matched {
            Some((message, _)) => {
                r.state.receive_matched(message, Landing::Guest(self.buffer), request)
            }
            None => r.request(request).status = Status::PROC_NULL,
        }
        Ok(())
    }
}

pub fn mrecv(r: &mut Rank, data: Data, message: Arg) -> Result<MatchedReceive> {
    let (buffer, (slot, message)) = (data.buffer(r)?, message.slot(r)?);
    let matched = r.rare.messages.remove(message.value as i32);
    if matched.is_none() && !message.is(mpi::MESSAGE_NO_PROC) {
        return Err(message.unknown_handle(Handle::Message));
    }
    slot.set(r, mpi::MESSAGE_NULL);
    Ok(MatchedReceive { matched, buffer })
}
