//! What the worker does for the engine: it holds the ranks' memories, and takes the trace.

use std::io::{self, ErrorKind};
use std::rc::Rc;
use wasmpi_engine::{FileId, Files, Frame, Host, Move, OpenMode, Payload, Source, Target};
use wasmpi_insight::Guests;
use wasmpi_instrument::Lines;

/// A memory is named by a number: this module's own, a rank's, or a rank's shadow.
const OWN: u32 = 0;

fn memory_of(rank: u32) -> u32 {
    2 * rank + 1
}

fn shadow_of(rank: u32) -> u32 {
    2 * rank + 2
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn memory_bytes(memory: u32) -> f64;
    /// Copies `count` blocks, and throws if one lies outside its memory.
    fn copy(
        from_memory: u32,
        from: usize,
        from_stride: f64,
        to_memory: u32,
        to: usize,
        to_stride: f64,
        length: usize,
        count: u32,
    );
    safe fn trace(text: *const u8, length: usize);
}

fn read(memory: u32, address: u32, into: &mut [u8]) {
    // SAFETY: it writes just the slice.
    unsafe {
        copy(
            memory,
            address as usize,
            0.0,
            OWN,
            into.as_mut_ptr().expose_provenance(),
            0.0,
            into.len(),
            1,
        )
    }
}

fn write(memory: u32, address: u32, bytes: &[u8]) {
    // SAFETY: it writes nothing of this module's.
    unsafe {
        copy(
            OWN,
            bytes.as_ptr().expose_provenance(),
            0.0,
            memory,
            address as usize,
            0.0,
            bytes.len(),
            1,
        )
    }
}

pub fn bytes_of(rank: u32) -> u64 {
    memory_bytes(memory_of(rank)) as u64
}

pub fn take_trace(text: &str) {
    trace(text.as_ptr(), text.len());
}

pub struct Page;

impl Host for Page {
    fn memory_bytes(&self, rank: u32) -> u64 {
        bytes_of(rank)
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) {
        read(memory_of(rank), address, into);
    }

    fn write(&mut self, rank: u32, address: u32, bytes: &[u8]) {
        write(memory_of(rank), address, bytes);
    }

    fn copy(&mut self, from: Source<'_>, to: Target<'_>, moves: &[Move]) {
        let (from_memory, from) = match from {
            Source::Guest(rank) => (memory_of(rank), 0),
            Source::Bytes(bytes) => (OWN, bytes.as_ptr().expose_provenance()),
        };
        let (to_memory, to, room) = match to {
            Target::Guest(rank) => (memory_of(rank), 0, i64::MAX),
            Target::Bytes(bytes) => {
                (OWN, bytes.as_mut_ptr().expose_provenance(), bytes.len() as i64)
            }
        };
        for step in moves.iter().filter(|step| step.count > 0) {
            let last = i64::from(step.to) + i64::from(step.count - 1) * step.to_stride;
            assert!(
                last >= 0 && last.max(step.to.into()) + i64::from(step.length) <= room,
                "the engine checks its ranges"
            );
            let (from, to) = (from + step.from as usize, to + step.to as usize);
            // SAFETY: of this module's memory, it writes only the target, which holds all blocks.
            unsafe {
                copy(
                    from_memory,
                    from,
                    step.from_stride as f64,
                    to_memory,
                    to,
                    step.to_stride as f64,
                    step.length as usize,
                    step.count,
                )
            }
        }
    }

    fn post(&mut self, _: u32, _: impl FnOnce() -> Frame, _: Payload<'_>) -> bool {
        unreachable!("the simulation has the network")
    }

    fn seconds(&mut self, _: u32) -> f64 {
        unreachable!("the simulation has the clock")
    }

    fn files(&mut self) -> &mut dyn Files {
        self
    }
}

fn refused<T>() -> io::Result<T> {
    Err(io::Error::new(ErrorKind::PermissionDenied, "the playground has no files"))
}

impl Files for Page {
    fn open(&mut self, _: &str, _: OpenMode) -> io::Result<FileId> {
        refused()
    }

    fn close(&mut self, _: FileId) {}

    fn delete(&mut self, _: &str) -> io::Result<()> {
        refused()
    }

    fn read_at(&mut self, _: FileId, _: u64, _: &mut [u8]) -> io::Result<usize> {
        refused()
    }

    fn write_at(&mut self, _: FileId, _: u64, _: &[u8]) -> io::Result<()> {
        refused()
    }

    fn size(&mut self, _: FileId) -> io::Result<u64> {
        refused()
    }

    fn set_size(&mut self, _: FileId, _: u64) -> io::Result<()> {
        refused()
    }

    fn sync(&mut self, _: FileId) -> io::Result<()> {
        refused()
    }
}

/// All ranks run the module that these lines are of.
pub struct Ranks(pub Rc<Lines>);

impl Guests for Ranks {
    fn program_of(&self, _: u32) -> usize {
        0
    }

    fn locate(&self, _: u32, site: u32) -> Option<wasmpi_insight::Frame> {
        self.0.own_frame(site)
    }

    fn read(&self, rank: u32, address: u32, into: &mut [u8]) -> bool {
        let fits = u64::from(address) + into.len() as u64 <= bytes_of(rank);
        fits.then(|| read(memory_of(rank), address, into)).is_some()
    }

    fn read_shadow(&self, rank: u32, address: u32, into: &mut [u8]) {
        read(shadow_of(rank), address, into);
    }

    fn write_shadow(&self, rank: u32, address: u32, bytes: &[u8]) {
        write(shadow_of(rank), address, bytes);
    }

    fn nanoseconds(&self) -> u64 {
        unreachable!("the simulation has the clock")
    }
}
