//! The memory that unfinished operations hold, marked in each rank's shadow.
//!
//! The rewritten program tests the shadow at each access, and a new operation is tested against it
//! here. Only after a hit is the list of holds searched.

use super::call::Call;
use super::report::Report;
use crate::{Code, Finding, Guests, Label};
use foldhash::HashMap;
use std::ops::Range;
use std::rc::Rc;
use wasmpi_engine::Buffer;
use wasmpi_instrument::UNREADABLE;

const WRITTEN: u8 = 0x40;
const ACCUMULATED: u8 = 0x20;
/// The low bits count readers. With more than they can, the mark goes early.
const READERS: u8 = 0x1f;
const MAX_HOLDS: usize = 1 << 20;

/// An access of the program's own to a marked byte.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    site: u32,
    /// The program's latest call, for an access inside a library.
    caller: u32,
    address: u32,
    writes: bool,
}

impl Hit {
    /// From the module's exports for the hit, its address and its caller.
    pub fn from_globals([hit, address, caller]: [u32; 3]) -> Self {
        Self { site: hit / 2, caller, address, writes: hit % 2 == 1 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// Under a lock, a target may watch for a put to arrive.
    VisibleWrite,
    Accumulate,
}

impl Use {
    fn conflicts(self) -> u8 {
        match self {
            Self::Read => WRITTEN | ACCUMULATED,
            Self::Write | Self::VisibleWrite => u8::MAX,
            Self::Accumulate => WRITTEN | READERS,
        }
    }

    fn flags(self) -> u8 {
        match self {
            Self::Read => 0,
            Self::Write => WRITTEN | UNREADABLE,
            Self::VisibleWrite => WRITTEN,
            Self::Accumulate => ACCUMULATED | UNREADABLE,
        }
    }
}

pub struct Hold {
    pub call: Rc<Call>,
    pub buffer: Buffer,
    pub kind: Use,
    /// Whether it is the target of a one-sided call.
    pub is_remote: bool,
}

pub type HoldId = u64;

pub struct Holds {
    all: HashMap<HoldId, Hold>,
    made: HoldId,
    /// By rank.
    counts: Vec<u32>,
    null_bytes: Vec<u32>,
}

/// Changes the shadow of a buffer, and gives the address of the first byte that had one of `sought`.
fn repaint(
    guests: &dyn Guests,
    buffer: &Buffer,
    sought: u8,
    change: Option<impl Fn(u8) -> u8>,
) -> Option<u64> {
    const CHUNK_BYTES: u64 = 2048;
    let (mut found, mut chunk) = (None, [0; CHUNK_BYTES as usize]);
    buffer.all_blocks(|block| {
        for start in block.clone().step_by(CHUNK_BYTES as usize) {
            let marks = &mut chunk[..CHUNK_BYTES.min(block.end - start) as usize];
            guests.read_shadow(buffer.rank, start as u32, marks);
            if found.is_none() && marks.iter().fold(0, |all, mark| all | mark) & sought != 0 {
                found = marks
                    .iter()
                    .position(|mark| mark & sought != 0)
                    .map(|index| start + index as u64);
            }
            if let Some(change) = &change {
                marks.iter_mut().for_each(|mark| *mark = change(*mark));
                guests.write_shadow(buffer.rank, start as u32, marks);
            }
        }
        true
    });
    found
}

/// Whether buffers are seen not to overlap without marking them, which would make their shadow
/// real memory that the program's accesses then have to fetch.
pub fn are_plainly_apart(holds: &mut Vec<Hold>) -> bool {
    holds.retain(|hold| hold.buffer.bytes > 0);
    holds.sort_by_key(|hold| hold.buffer.address);
    holds.windows(2).all(|pair| {
        let [first, second] = [&pair[0].buffer, &pair[1].buffer];
        first.layout.is_none()
            && second.layout.is_none()
            && second.address - first.address >= first.bytes
    })
}

impl Hold {
    fn touches(&self, rank: u32, range: &Range<u64>) -> bool {
        self.buffer.rank == rank
            && !self.buffer.all_blocks(|block| block.end <= range.start || range.end <= block.start)
    }

    fn label(&self, report: &Report, tense: &str) -> Label {
        let verb = if self.kind == Use::Read { "read" } else { "write" };
        let what = if self.is_remote {
            format!("rank {}'s window", self.buffer.rank)
        } else {
            "the buffer".to_owned()
        };
        report.label(&self.call, format!("calls {}, which {tense} {verb} {what}", self.call.name()))
    }
}

impl Holds {
    pub fn new(ranks: u32) -> Self {
        Self {
            all: HashMap::default(),
            made: 0,
            counts: vec![0; ranks as usize],
            null_bytes: vec![0; ranks as usize],
        }
    }

    pub fn guard_null(&mut self, guests: &dyn Guests, rank: u32, bytes: u32) {
        self.null_bytes[rank as usize] = bytes;
        guests.write_shadow(rank, 0, &vec![Use::Write.flags(); bytes as usize]);
    }

    /// The oldest hold on a range that a use conflicts with.
    fn holder(&self, rank: u32, range: Range<u64>, kind: Use) -> Option<&Hold> {
        let conflicts =
            |hold: &Hold| hold.kind != kind || !matches!(kind, Use::Read | Use::Accumulate);
        let holders =
            self.all.iter().filter(|(_, hold)| conflicts(hold) && hold.touches(rank, &range));
        holders.min_by_key(|&(id, _)| id).map(|(_, hold)| hold)
    }

    fn report_overlap(&self, report: &mut Report, new: &Hold, address: u64) {
        if !report.is_new(Code::BufferOverlap, new.call.rank, new.call.site) {
            return;
        }
        let (name, own) = (new.call.name(), new.label(report, "may"));
        let (code, message, other) =
            match self.holder(new.buffer.rank, address..address + 1, new.kind) {
                _ if address < self.null_bytes[new.buffer.rank as usize].into() => (
                    Code::NullPointer,
                    format!(
                        "{name} gets a buffer at address {address}, which comes from a null pointer"
                    ),
                    None,
                ),
                Some(old) if old.is_remote || new.is_remote => (
                    Code::WindowConflict,
                    format!("two operations conflict in the window of rank {}", new.buffer.rank),
                    Some(old),
                ),
                Some(old) if !Rc::ptr_eq(&old.call, &new.call) => (
                    Code::BufferOverlap,
                    format!("{name} uses memory that {} is still using", old.call.name()),
                    Some(old),
                ),
                _ => (Code::BufferOverlap, format!("the buffers of one {name} overlap"), None),
            };
        let labels =
            [own].into_iter().chain(other.map(|old| old.label(report, "may still"))).collect();
        report.add(Finding::new(code, message, labels));
    }

    /// For a buffer that is used and done with at once.
    pub fn test(&mut self, report: &mut Report, hold: &Hold) {
        let rank = hold.buffer.rank as usize;
        if (self.counts[rank] > 0 || hold.buffer.address < self.null_bytes[rank])
            && let Some(address) =
                repaint(&*report.guests, &hold.buffer, hold.kind.conflicts(), None::<fn(u8) -> u8>)
        {
            self.report_overlap(report, hold, address);
        }
    }

    pub fn place(&mut self, report: &mut Report, hold: Hold) -> Option<HoldId> {
        if hold.buffer.bytes == 0 || self.all.len() >= MAX_HOLDS {
            return None;
        }
        let (flags, readers) = (hold.kind.flags(), u8::from(hold.kind == Use::Read));
        let mark = |old: u8| old & !READERS | flags | ((old & READERS) + readers).min(READERS);
        if let Some(address) =
            repaint(&*report.guests, &hold.buffer, hold.kind.conflicts(), Some(mark))
        {
            self.report_overlap(report, &hold, address);
        }
        self.counts[hold.buffer.rank as usize] += 1;
        self.made += 1;
        self.all.insert(self.made, hold);
        Some(self.made)
    }

    pub fn is_held(&self, id: HoldId) -> bool {
        self.all.contains_key(&id)
    }

    /// Doing so twice is harmless.
    pub fn release(&mut self, guests: &dyn Guests, id: HoldId) {
        let Some(hold) = self.all.remove(&id) else { return };
        let (flags, readers) = (hold.kind.flags(), u8::from(hold.kind == Use::Read));
        let unmark = |old: u8| old & !(READERS | flags) | (old & READERS).saturating_sub(readers);
        repaint(guests, &hold.buffer, 0, Some(unmark));
        self.counts[hold.buffer.rank as usize] -= 1;
    }

    /// Lets the program read what an operation may still write.
    pub fn allow_reading(&mut self, guests: &dyn Guests, id: HoldId) {
        if let Some(hold) = self.all.get_mut(&id).filter(|hold| hold.kind == Use::Write) {
            hold.kind = Use::VisibleWrite;
            repaint(guests, &hold.buffer, 0, Some(|old| old & !UNREADABLE));
        }
    }

    /// `watches_windows` says that the rank may have seen for itself that a put has arrived.
    pub fn hit(&self, report: &mut Report, rank: u32, hit: Hit, watches_windows: bool) {
        const WIDEST_ACCESS: u64 = 16;
        // A library function has one site for all of its callers.
        if !report.is_new(Code::ReceiveBufferUsed, rank, hit.site ^ hit.caller.rotate_left(16)) {
            return;
        }
        let place =
            report.guests.locate(rank, hit.site).or_else(|| report.guests.locate(rank, hit.caller));
        let (verb, done, kind) = if hit.writes {
            ("writes", "written", Use::Write)
        } else {
            ("reads", "read", Use::Read)
        };
        let address = u64::from(hit.address);
        if hit.address < self.null_bytes[rank as usize] {
            let labels = vec![Label::new(rank, place, format!("{verb} address {address}"))];
            return report.add(Finding::new(
                Code::NullPointer,
                format!("memory is {done} through a null pointer"),
                labels,
            ));
        }
        let holder = [1, WIDEST_ACCESS]
            .into_iter()
            .find_map(|bytes| self.holder(rank, address..address + bytes, kind));
        let Some(hold) = holder else { return };
        let name = hold.call.name();
        let (code, message) = match hold.kind {
            Use::VisibleWrite | Use::Read if hold.is_remote && watches_windows => return,
            _ if hold.is_remote => (
                Code::WindowConflict,
                format!("a window is {done} while {name} is under way in it"),
            ),
            Use::Read => (
                Code::SendBufferChanged,
                format!("the buffer of {name} is changed before the call is complete"),
            ),
            _ => (
                Code::ReceiveBufferUsed,
                format!("the buffer of {name} is {done} before the call is complete"),
            ),
        };
        let labels = vec![
            Label::new(rank, place, format!("{verb} it here")),
            hold.label(report, "may still"),
        ];
        report.add(Finding::new(code, message, labels));
    }
}
