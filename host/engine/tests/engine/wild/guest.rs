//! What a generated rank remembers, so that later calls can use the results of earlier ones.

use crate::harness::machine::Machine;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use wasmpi_abi::{Function, Handle, Kind, Parameter, Passing};

pub const MEMORY_BYTES: usize = 64 << 10;
/// Where arguments that are passed by pointer go, in a ring.
const SLOTS: Range<u32> = 0x100..0x4000;
/// Where buffers start.
pub const DATA: Range<u32> = 0x5000..0xa000;
/// The elements of a generated array.
pub const ARRAY_LENGTH: usize = 8;

/// What one call gives and another takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    Handle(&'static str),
    Keyval,
    ErrorCode,
    Memory,
}

impl Token {
    pub fn of(parameter: &Parameter) -> Option<Self> {
        match (parameter.kind, parameter.name) {
            (Kind::Handle(kind), _) => Some(Self::handle(kind)),
            (Kind::Tool(name), _) => Some(Self::Handle(name)),
            (_, name) if name.ends_with("keyval") => Some(Self::Keyval),
            (_, "errorcode" | "errorclass") => Some(Self::ErrorCode),
            (_, "baseptr") => Some(Self::Memory),
            _ => None,
        }
    }

    pub fn handle(kind: Handle) -> Self {
        Self::Handle(kind.c_type())
    }

    /// What a function stores through one of its pointers, unless it uses up what is there.
    pub fn made_by(function: &Function, index: usize) -> Option<Self> {
        let parameter = &function.parameters[index];
        Self::of(parameter).filter(|_| parameter.passing == Passing::Write && !uses_up(function))
    }
}

/// Whether a function frees or changes the object that it gets by pointer.
pub fn uses_up(function: &Function) -> bool {
    const VERBS: [&str; 4] = ["_free", "_close", "_finalize", "_disconnect"];
    ["Mrecv", "Cancel", "Start", "Startall", "Type_commit"].contains(&function.row)
        || function.section == "completion"
        || VERBS.iter().any(|verb| function.row.contains(verb))
}

/// A place where a call may make or use up a token.
pub struct Slot {
    pub token: Token,
    pub address: u32,
    pub before: i32,
}

pub struct Guest {
    pub rank: u32,
    pub ranks: u32,
    machine: Rc<Machine>,
    live: BTreeMap<Token, Vec<i32>>,
    /// Every token so far, of any kind and whether freed or not.
    pub seen: Vec<i32>,
    next_slot: u32,
}

impl Guest {
    pub fn new(rank: u32, ranks: u32, machine: Rc<Machine>) -> Self {
        Self { rank, ranks, machine, live: BTreeMap::new(), seen: vec![0], next_slot: SLOTS.start }
    }

    pub fn memory_bytes(&self) -> i64 {
        self.machine.memory_bytes(self.rank) as i64
    }

    /// The oldest first.
    pub fn live(&self, token: Token) -> &[i32] {
        self.live.get(&token).map_or(&[], Vec::as_slice)
    }

    pub fn place(&mut self, bytes: &[u8]) -> u32 {
        let room = bytes.len().next_multiple_of(8) as u32;
        let address = if self.next_slot + room > SLOTS.end { SLOTS.start } else { self.next_slot };
        self.machine.write(self.rank, address, bytes);
        self.next_slot = address + room;
        address
    }

    /// Notes what a call that has returned left in a slot, and gives it if it is new.
    pub fn harvest(&mut self, Slot { token, address, before }: Slot) -> Option<i32> {
        /// Predefined handles and null ones lie below this.
        const FIRST_MADE: i32 = 0x400;
        let mut bytes = [0; 4];
        self.machine.read(self.rank, address, &mut bytes);
        let (after, live) = (i32::from_le_bytes(bytes), self.live.entry(token).or_default());
        if after == before {
            return None;
        }
        live.retain(|&other| other != before);
        (after >= FIRST_MADE).then(|| {
            live.push(after);
            self.seen.push(after);
            after
        })
    }
}
