//! What the engine needs from its driver.

use crate::Frame;
use crate::reduce::LineKernel;
use std::io;

/// Guest memory, the way to other shards, a clock and files.
///
/// The engine checks every range against [`Host::memory_bytes`] first, and memories never shrink.
/// A range outside memory is therefore a bug in the engine, on which a driver must panic.
pub trait Host {
    /// The size of a rank's memory, as of that rank's latest call or later. 0 on another machine.
    fn memory_bytes(&self, rank: u32) -> u64;

    fn read(&self, rank: u32, address: u32, into: &mut [u8]);

    fn write(&mut self, rank: u32, address: u32, bytes: &[u8]);

    /// Carries out the moves in order. Their ranges may overlap.
    fn copy(&mut self, from: Source<'_>, to: Target<'_>, moves: &[Move]);

    /// Like [`Host::copy`], for one block of a message that would push itself out of the caches.
    fn copy_past_caches(&mut self, from: u32, to: u32, block: Move) {
        self.copy(Source::Guest(from), Target::Guest(to), &[block]);
    }

    /// Runs the kernel on ranges of `length` bytes, which is a whole number of lines, and gives
    /// whether the driver can. The ranges may overlap.
    fn combine(
        &mut self,
        _kernel: LineKernel,
        _operands: [Place; 2],
        _into: (Target<'_>, u32),
        _length: u32,
    ) -> bool {
        false
    }

    /// A hint that these bytes are about to be read. It may name any range.
    fn prefetch(&self, _rank: u32, _address: u32, _length: u32) {}

    /// Queues a frame for another shard of this machine, and gives whether there was room. Only then
    /// may it build the frame. Frames from one shard to another arrive in order.
    fn post(&mut self, shard: u32, build: impl FnOnce() -> Frame, payload: Payload<'_>) -> bool
    where
        Self: Sized;

    /// Seconds since a moment that all ranks share.
    fn seconds(&mut self, rank: u32) -> f64;

    fn files(&mut self) -> &mut dyn Files;
}

/// The frames that other shards have posted to this one.
pub trait Inbox {
    /// Hands over a bounded number of frames, and at least one if there is any. When `deliver`
    /// gives `false`, the same sender's later frames may as well wait for the next time.
    fn drain(&mut self, deliver: impl FnMut(Frame, &[u8]) -> bool);

    /// Shows the next frame of some sender, and gives whether `accept` wanted it. It is then gone,
    /// and needs no dropping. The shard has nothing else to do, so this may spin for a few
    /// microseconds until there is a frame.
    fn intercept(&mut self, _accept: impl FnOnce(&Frame, &[u8]) -> bool) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Guest(u32),
    Bytes(&'a [u8]),
}

pub enum Target<'a> {
    Guest(u32),
    Bytes(&'a mut [u8]),
}

/// Where some bytes start in a rank's memory.
#[derive(Clone, Copy)]
pub struct Place {
    pub rank: u32,
    pub address: u32,
}

/// Copies `count` blocks of `length` bytes, stepping each side by its stride.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move {
    pub from: u32,
    pub to: u32,
    pub length: u32,
    pub count: u32,
    pub from_stride: i64,
    pub to_stride: i64,
}

impl Move {
    #[inline(always)]
    pub fn block(from: u32, to: u32, length: u32) -> Self {
        Self { from, to, length, count: 1, from_stride: 0, to_stride: 0 }
    }
}

/// The bytes that travel beside a frame.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    Bytes(&'a [u8]),
    Guest { rank: u32, address: u32, length: u32 },
}

impl Payload<'_> {
    pub const EMPTY: Self = Self::Bytes(&[]);

    #[inline]
    pub fn length(&self) -> usize {
        match *self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Guest { length, .. } => length as usize,
        }
    }

    /// Fills `into`, which is as long as the payload.
    #[inline]
    pub fn read(&self, host: &(impl Host + ?Sized), into: &mut [u8]) {
        match *self {
            Self::Bytes(bytes) => into.copy_from_slice(bytes),
            Self::Guest { rank, address, .. } => host.read(rank, address, into),
        }
    }
}

pub type FileId = usize;

#[derive(Clone, Copy, Debug)]
pub struct OpenMode {
    pub write: bool,
    pub create: bool,
    pub exclusive: bool,
}

/// Bytes of a rank's memory, and whether they go to a file or come from it.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub rank: u32,
    pub address: u32,
    pub length: u32,
    pub writes: bool,
}

/// Regular files in the folders that the job was granted, for MPI-IO.
pub trait Files {
    fn open(&mut self, path: &str, mode: OpenMode) -> io::Result<FileId>;

    fn close(&mut self, file: FileId);

    fn delete(&mut self, path: &str) -> io::Result<()>;

    /// Reads less than asked only at the end of the file.
    fn read_at(&mut self, file: FileId, offset: u64, into: &mut [u8]) -> io::Result<usize>;

    fn write_at(&mut self, file: FileId, offset: u64, bytes: &[u8]) -> io::Result<()>;

    /// Like [`Files::write_at`] or [`Files::read_at`] on a rank's own bytes, if the driver can.
    fn transfer_in_place(
        &mut self,
        _file: FileId,
        _offset: u64,
        _transfer: Transfer,
    ) -> Option<io::Result<u32>> {
        None
    }

    fn size(&mut self, file: FileId) -> io::Result<u64>;

    fn set_size(&mut self, file: FileId, size: u64) -> io::Result<()>;

    fn sync(&mut self, file: FileId) -> io::Result<()>;
}
