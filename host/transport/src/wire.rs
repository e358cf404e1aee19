//! Frames in a bounded pool of cells, and transfers in place beside them.
//!
//! A cell holds frames for one peer, each after its mailbox and its length. Nothing here waits: a
//! frame that finds no cell is refused, and its owner keeps polling and tries again.

use crate::{Carrier, Direction, Error, Event, Transfer};
use slab::Slab;

const HEADER_BYTES: usize = 8;

/// Bounds on what is under way from one process.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    pub cells: usize,
    /// So that one slow peer cannot hold all cells.
    pub cells_per_peer: usize,
    /// Control frames may have this many cells beyond both bounds.
    pub reserved_cells: usize,
    /// Transfers in place that come in. Each needs a tag, and MPI promises only 32,767.
    pub transfers: u16,
}

impl Pool {
    /// With its own header, Open MPI still sends this much over TCP without a rendezvous.
    pub const CELL_BYTES: usize = 63 << 10;
    pub const FRAME_BYTES: usize = Self::CELL_BYTES - HEADER_BYTES;
}

impl Default for Pool {
    fn default() -> Self {
        Self { cells: 256, cells_per_peer: 32, reserved_cells: 8, transfers: 1024 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Data,
    /// Answers and the like, without which a peer cannot go on.
    Control,
}

pub enum Delivery<'a> {
    Frame { peer: u32, mailbox: u32, bytes: &'a [u8] },
    Moved { mailbox: u32, ticket: i32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Those that are being filled or sent.
    pub cells: usize,
    pub sending: usize,
    pub receiving: usize,
}

#[derive(Default)]
struct Peer {
    /// The cell that further frames can join.
    open: Option<Vec<u8>>,
    cells: usize,
}

/// Who is to hear of a transfer's end.
#[derive(Clone, Copy)]
struct Owner {
    mailbox: u32,
    ticket: i32,
}

/// Post frames, flush them, and poll often.
pub struct Wire<C> {
    carrier: C,
    pool: Pool,
    peers: Vec<Peer>,
    /// The peers that have an open cell.
    unflushed: Vec<u32>,
    spare_cells: Vec<Vec<u8>>,
    busy_cells: usize,
    /// The key of one that comes in is its tag less 1.
    receiving: Slab<Owner>,
    sending: Slab<Owner>,
}

impl<C: Carrier> Wire<C> {
    pub fn new(carrier: C, processes: u32, pool: Pool) -> Self {
        let peers = (0..processes).map(|_| Peer::default()).collect();
        let (unflushed, spare_cells, receiving, sending) = Default::default();
        Self { carrier, pool, peers, unflushed, spare_cells, busy_cells: 0, receiving, sending }
    }

    pub fn carrier(&mut self) -> &mut C {
        &mut self.carrier
    }

    pub fn counts(&self) -> Counts {
        Counts {
            cells: self.busy_cells,
            sending: self.sending.len(),
            receiving: self.receiving.len(),
        }
    }

    /// Gives whether there was room. Frames to one peer arrive in the order of their posting.
    pub fn post(
        &mut self,
        peer: u32,
        mailbox: u32,
        class: Class,
        frame: &[u8],
    ) -> Result<bool, Error> {
        if frame.len() > Pool::FRAME_BYTES {
            return Err(Error(format!("a frame of {} bytes fits in no cell", frame.len())));
        }
        let own = &mut self.peers[peer as usize];
        if let Some(full) = own.open.take_if(|cell| cell.len() + frame.len() > Pool::FRAME_BYTES) {
            self.carrier.send(peer, full)?;
        }
        let cell = match &mut own.open {
            Some(cell) => cell,
            none => {
                let reserve = if class == Class::Control { self.pool.reserved_cells } else { 0 };
                if self.busy_cells >= self.pool.cells + reserve
                    || own.cells >= self.pool.cells_per_peer + reserve
                {
                    return Ok(false);
                }
                (self.busy_cells, own.cells) = (self.busy_cells + 1, own.cells + 1);
                self.unflushed.push(peer);
                let fresh = || Vec::with_capacity(Pool::CELL_BYTES);
                none.insert(self.spare_cells.pop().unwrap_or_else(fresh))
            }
        };
        cell.extend_from_slice(&mailbox.to_le_bytes());
        cell.extend_from_slice(&(frame.len() as u32).to_le_bytes());
        cell.extend_from_slice(frame);
        Ok(true)
    }

    /// Sends all that was posted.
    pub fn flush(&mut self) -> Result<(), Error> {
        for peer in self.unflushed.drain(..) {
            if let Some(cell) = self.peers[peer as usize].open.take() {
                self.carrier.send(peer, cell)?;
            }
        }
        Ok(())
    }

    /// Gives the tag with which the peer must send, or `None` if too many transfers are coming in.
    pub fn receive_in_place(
        &mut self,
        peer: u32,
        span: C::Span,
        (mailbox, ticket): (u32, i32),
    ) -> Result<Option<u16>, Error> {
        if self.receiving.len() >= self.pool.transfers.into() {
            return Ok(None);
        }
        let key = self.receiving.insert(Owner { mailbox, ticket });
        let (direction, tag) = (Direction::Receive, key as u16 + 1);
        self.carrier.start(Transfer { direction, peer, tag, span, token: 2 * key })?;
        Ok(Some(tag))
    }

    pub fn send_in_place(
        &mut self,
        peer: u32,
        tag: u16,
        span: C::Span,
        (mailbox, ticket): (u32, i32),
    ) -> Result<(), Error> {
        if !(1..=self.pool.transfers).contains(&tag) {
            return Err(Error(format!("process {peer} asked for a transfer with tag {tag}")));
        }
        let token = 2 * self.sending.insert(Owner { mailbox, ticket }) + 1;
        self.carrier.start(Transfer { direction: Direction::Send, peer, tag, span, token })
    }

    /// Recycles cells, and hands over what has come.
    #[inline(always)]
    pub fn poll(&mut self, mut deliver: impl FnMut(Delivery<'_>)) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.carrier.poll(&mut |event| match event {
            Event::Sent { peer, mut cell } => {
                cell.clear();
                self.spare_cells.push(cell);
                self.busy_cells -= 1;
                self.peers[peer as usize].cells -= 1;
            }
            Event::Received { peer, mut cell } => {
                while let Some((mailbox, bytes)) = next_frame(&mut cell) {
                    deliver(Delivery::Frame { peer, mailbox, bytes });
                }
                if !cell.is_empty() {
                    outcome = Err(Error(format!("process {peer} sent a frame that is cut short")));
                }
            }
            Event::Moved { token } => {
                let owners = if token % 2 == 0 { &mut self.receiving } else { &mut self.sending };
                let Owner { mailbox, ticket } = owners.remove(token / 2);
                deliver(Delivery::Moved { mailbox, ticket });
            }
        })?;
        outcome
    }
}

fn next_frame<'a>(cell: &mut &'a [u8]) -> Option<(u32, &'a [u8])> {
    let (mailbox, rest) = cell.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let frame;
    (frame, *cell) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((u32::from_le_bytes(*mailbox), frame))
}
