//! What a shard does for other ranks in a window or a file, without its own rank taking part.
//!
//! One shard answers all questions about one target. An origin that has its [`Gate`] need not ask.

use super::{Gate, GateSlot, Hand, Kind, Outgoing};
use crate::budget::Charge;
use crate::buffer::Buffer;
use crate::datatype::Basic;
use crate::mpi;
use crate::objects::Context;
use crate::reduce::{Kernel, REPLACE, kernel};
use crate::state::{Rank, State};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

const CHUNK_BYTES: u32 = 8 << 10;

/// The target's side of a window or a file.
#[derive(Default)]
pub struct Exposure {
    pub(super) gate: Arc<Gate>,
    /// Who waits for the lock, and whether for an exclusive one.
    waiting: VecDeque<(Asker, bool)>,
    /// Where each region of a window ends, by its start.
    pub attached: BTreeMap<u64, (u64, Charge)>,
    /// A file's shared pointer.
    counter: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub rank: u32,
    pub request: i32,
}

pub struct Query {
    pub(super) context: Context,
    pub(super) target: u32,
    pub(super) asker: Asker,
    pub(super) question: Question,
}

pub enum Question {
    /// Only from within the process.
    Gate(GateSlot),
    Lock {
        exclusive: bool,
    },
    Unlock,
    /// In a dynamic window only the target knows what is attached, so it does the checking.
    Access {
        target: Buffer,
        checked: bool,
        fetch: Option<Buffer>,
        update: Update,
    },
    /// The answer is the counter's value before.
    Add(u64),
    Set(u64),
}

pub enum Update {
    None,
    Combine {
        origin: Buffer,
        kernel: Kernel,
        element_bytes: u32,
    },
    /// Like `Combine`, with an operand that has left the origin's memory.
    CombineCopy {
        operand: super::Bytes,
        kernel: Kernel,
    },
    SwapIfEqual {
        expected: Vec<u8>,
        replacement: Vec<u8>,
    },
}

/// Names an accumulate's kernel, in a way that another machine understands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Recipe {
    pub op: i32,
    pub datatype: i32,
}

impl Recipe {
    pub const REPLACE: Self = Self { op: mpi::REPLACE, datatype: mpi::BYTE };

    /// The kernel, and the length of an element.
    pub(super) fn decode(self) -> Option<(Kernel, u32)> {
        let basic = Basic::of(self.datatype)?;
        let kernel = if self.op == mpi::REPLACE { REPLACE } else { kernel(self.op, basic)? };
        Some((kernel, basic.size))
    }
}

type Refusal = Box<(i32, String)>;

pub(super) fn not_attached(rank: u32) -> Refusal {
    Box::new((mpi::ERR_RMA_RANGE, format!("rank {rank} has not attached that memory")))
}

impl Rank<'_> {
    /// Asks as a part of the request. The answer becomes its status's byte count.
    pub fn ask(&mut self, context: Context, target: u32, question: Question, request: i32) {
        self.request(request).pending += 1;
        let asker = Asker { rank: self.id, request };
        self.state.tell(target, Kind::Query(Box::new(Query { context, target, asker, question })));
    }
}

impl Exposure {
    pub(super) fn covers(&self, mut block: Range<u64>) -> bool {
        while let Some((_, &(end, _))) = self
            .attached
            .range(..=block.start)
            .next_back()
            .filter(|(_, (end, _))| *end > block.start)
        {
            if end >= block.end {
                return true;
            }
            block.start = end;
        }
        false
    }

    /// The next asker that may have the lock, in the order of asking.
    fn grant(&mut self) -> Option<Asker> {
        let may_enter =
            |&mut (_, exclusive): &mut (Asker, bool)| self.gate.enter(Hand::Target, exclusive);
        let (asker, _) = self.waiting.pop_front_if(may_enter)?;
        if self.waiting.is_empty() {
            self.gate.set_queued(false);
        }
        Some(asker)
    }
}

impl State {
    pub(super) fn exposure(
        &mut self,
        rank: u32,
        context: Context,
    ) -> Result<&mut Exposure, Refusal> {
        let exposure = self.processes[rank].rare.exposures.get_mut(&context);
        exposure
            .ok_or_else(|| Box::new((mpi::ERR_OTHER, format!("rank {rank} has freed the object"))))
    }

    pub(super) fn answer(&mut self, Asker { rank, request }: Asker, value: Result<u64, Refusal>) {
        self.tell(rank, Kind::Answer { rank, request, value });
    }

    pub(super) fn consider(&mut self, Query { context, target: rank, asker, question }: Query) {
        let exposure = match self.exposure(rank, context) {
            Ok(exposure) => exposure,
            Err(refusal) => return self.answer(asker, Err(refusal)),
        };
        let answer = match question {
            Question::Gate(slot) => {
                slot.get_or_init(|| exposure.gate.clone());
                Ok(0)
            }
            Question::Lock { exclusive } => {
                exposure.gate.set_queued(true);
                exposure.waiting.push_back((asker, exclusive));
                return self.grant_locks(rank, context);
            }
            Question::Unlock => {
                exposure.gate.leave(Hand::Target);
                self.grant_locks(rank, context);
                Ok(0)
            }
            Question::Add(amount) => {
                let sum = exposure.counter.saturating_add(amount);
                Ok(std::mem::replace(&mut exposure.counter, sum))
            }
            Question::Set(value) => Ok(std::mem::replace(&mut exposure.counter, value)),
            Question::Access { target, checked, fetch, update } => {
                if checked || target.all_blocks(|block| exposure.covers(block)) {
                    let gate = exposure.gate.clone();
                    self.access(&gate, &target, fetch.as_ref(), &update);
                    Ok(0)
                } else {
                    Err(not_attached(rank))
                }
            }
        };
        self.answer(asker, answer);
    }

    fn grant_locks(&mut self, rank: u32, context: Context) {
        while let Some(asker) =
            self.processes[rank].rare.exposures.get_mut(&context).and_then(Exposure::grant)
        {
            self.answer(asker, Ok(0));
        }
    }

    pub fn access(
        &mut self,
        gate: &Gate,
        target: &Buffer,
        fetch: Option<&Buffer>,
        update: &Update,
    ) {
        let _updating = gate.updating();
        if let Some(result) = fetch {
            target.copy_to(&mut *self.host, result);
        }
        self.update(target, update);
    }

    /// The caller must hold the target's gate for it.
    #[inline(always)]
    pub(super) fn update(&mut self, target: &Buffer, update: &Update) {
        let host = &mut *self.host;
        let (operand, kernel, chunk) = match update {
            Update::None => return,
            Update::SwapIfEqual { expected, replacement } => {
                if target.to_vec(host) == *expected {
                    target.write(host, 0, replacement);
                }
                return;
            }
            Update::CombineCopy { operand, kernel } => {
                (Outgoing::Bytes(operand), kernel, operand.len() as u32)
            }
            Update::Combine { origin, kernel, element_bytes } => {
                (Outgoing::Guest(origin), kernel, CHUNK_BYTES - CHUNK_BYTES % element_bytes)
            }
        };
        let (bytes, mut offset) = (operand.length().min(target.bytes), 0);
        if let Outgoing::Guest(origin) = operand {
            offset = target.combine_lines(host, (kernel, origin), 0..bytes, None);
        }
        while offset < bytes {
            let length = chunk.min(bytes - offset);
            let (old, new) = self.scratch.bytes(2 * length).split_at_mut(length as usize);
            target.read(host, offset, old);
            operand.read(host, offset, new);
            kernel.apply(old, new);
            target.write(host, offset, old);
            offset += length;
        }
    }
}
