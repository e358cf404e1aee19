//! What a wire needs from a network.

use crate::Error;

/// Moves cells and large buffers between processes. No call waits.
pub trait Carrier {
    /// Memory that a transfer reads or writes in place.
    type Span;

    /// Starts to send at most [`Pool::CELL_BYTES`](crate::Pool::CELL_BYTES) to another process.
    /// Cells to one peer arrive in order.
    fn send(&mut self, peer: u32, cell: Vec<u8>) -> Result<(), Error>;

    /// Starts one end of a transfer. The receiving end always starts first.
    fn start(&mut self, transfer: Transfer<Self::Span>) -> Result<(), Error>;

    /// Makes progress, and tells a bounded number of things that have happened.
    fn poll(&mut self, hear: &mut dyn FnMut(Event<'_>)) -> Result<(), Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Send,
    Receive,
}

pub struct Transfer<Span> {
    pub direction: Direction,
    pub peer: u32,
    /// The same at both ends, and at least 1.
    pub tag: u16,
    /// Shorter than 2 GiB.
    pub span: Span,
    /// Comes back in [`Event::Moved`].
    pub token: usize,
}

pub enum Event<'a> {
    /// The cell is free again.
    Sent {
        peer: u32,
        cell: Vec<u8>,
    },
    Received {
        peer: u32,
        cell: &'a [u8],
    },
    /// This end of a transfer is complete.
    Moved {
        token: usize,
    },
}
