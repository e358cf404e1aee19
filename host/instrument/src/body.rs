//! Rewrites one function, a run of straight code at a time.

use crate::survey::{Body, Located, indices, instructions};
use crate::{Error, Level, Lines};
use wasm_encoder::{BlockType, BranchHint, Encode, InstructionSink, ValType};
use wasmparser::{FunctionBody, Operator};

/// The indices of what the pass adds to the module.
#[derive(Clone, Copy)]
pub struct Added {
    pub site: u32,
    pub fuel: u32,
    pub hit: u32,
    pub hit_address: u32,
    pub hit_caller: u32,
    pub tick_type: u32,
    pub tick_table: u32,
    pub scan: u32,
}

/// The locals that each function gains, to set operands aside in.
#[derive(Clone, Copy)]
pub enum Spare {
    Address,
    Second,
    I32,
    I64,
    F32,
    F64,
    V128,
}

const SPARE_TYPES: [ValType; 7] = {
    use ValType::*;
    [I32, I32, I32, I64, F32, F64, V128]
};

pub struct Rewriter {
    body: Body,
    pub added: Added,
    first_spare: u32,
}

pub fn is_call(operator: &Operator<'_>) -> bool {
    use Operator::*;
    matches!(
        operator,
        Call { .. }
            | CallIndirect { .. }
            | CallRef { .. }
            | ReturnCall { .. }
            | ReturnCallIndirect { .. }
            | ReturnCallRef { .. }
    )
}

/// Whether the next instruction can be reached, or skipped, by a jump.
fn ends_run(operator: &Operator<'_>) -> bool {
    use Operator::*;
    matches!(
        operator,
        Loop { .. } | If { .. } | Else | End | BrIf { .. } | BrOnNull { .. } | BrOnNonNull { .. }
    )
}

fn does_work(operator: &Operator<'_>) -> bool {
    use Operator::*;
    !matches!(operator, Block { .. } | Loop { .. } | TryTable { .. } | Else | End | Nop)
}

/// Whether a run is a whole loop that makes no calls and ends by a counter. It cannot be waiting for
/// another rank, so it needs no tick, whose call would cost it its registers.
fn is_counted_loop(run: &[Located<'_>], next: Option<&Operator<'_>>) -> bool {
    use Operator::*;
    let mut backwards = run.iter().rev().map(|(operator, _)| operator).peekable();
    let is_whole =
        matches!((backwards.next(), next), (Some(BrIf { relative_depth: 0 }), Some(End)));
    if backwards
        .next_if(|operator| matches!(operator, I32Ne | I32LtS | I32LtU | I32GtS | I32GtU))
        .is_some()
    {
        backwards.next_if(|operator| matches!(operator, LocalGet { .. } | I32Const { .. }));
    }
    let steps = match std::array::from_fn(|_| backwards.next()) {
        [
            Some(LocalTee { local_index }),
            Some(I32Add),
            Some(I32Const { value }),
            Some(LocalGet { local_index: read }),
        ] => local_index == read && *value != 0,
        _ => false,
    };
    is_whole && steps && !run.iter().any(|(operator, _)| is_call(operator))
}

impl Rewriter {
    pub fn rewrite(
        body: &FunctionBody<'_>,
        parameters: u32,
        level: Level,
        added: Added,
        lines: &Lines,
    ) -> Result<Body, Error> {
        let (binary, mut locals) = (lines.binary(), body.get_locals_reader()?);
        let mut this = Self { body: Body::default(), added, first_spare: parameters };
        this.body.continue_from(body.range().start as usize);
        (locals.get_count() + SPARE_TYPES.len() as u32).encode(&mut this.body.bytes);
        let declarations = locals.original_position();
        for _ in 0..locals.get_count() {
            this.first_spare += locals.read()?.0;
        }
        this.body.bytes.extend(&binary[indices(declarations..locals.original_position())]);
        for spare in SPARE_TYPES {
            1_u32.encode(&mut this.body.bytes);
            spare.encode(&mut this.body.bytes);
        }

        let all = instructions(body)?;
        // Only a loop or a recursion can go on for long.
        let mut may_repeat = all.iter().any(|(operator, _)| is_call(operator));
        let mut runs = all.split_inclusive(|(operator, _)| ends_run(operator)).peekable();
        while let Some(run) = runs.next() {
            may_repeat &= !is_counted_loop(run, runs.peek().map(|next| &next[0].0));
            this.body.continue_from(run[0].1.start);
            if level >= Level::Counted {
                this.count(
                    run.iter().filter(|(operator, _)| does_work(operator)).count(),
                    may_repeat,
                );
            }
            let last_select = run.iter().rposition(|(operator, _)| {
                matches!(operator, Operator::Select | Operator::TypedSelect { .. })
            });
            for (index, (operator, range)) in run.iter().enumerate() {
                let site = range.start as u32;
                this.body.continue_from(range.start);
                if is_call(operator) && lines.own_frame(site).is_some() {
                    this.code().i32_const(site as i32).global_set(added.site);
                }
                if level >= Level::Counted {
                    this.count_bytes(operator);
                }
                if level >= Level::Watched {
                    // An optimiser loads both sides of a choice, though the program reads only one.
                    this.watch(operator, site, last_select.is_some_and(|select| index < select));
                }
                this.body.bytes.extend(&binary[range.clone()]);
                may_repeat = matches!(operator, Operator::Loop { .. });
            }
        }
        Ok(this.body)
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        self.body.code()
    }

    pub fn spare(&self, spare: Spare) -> u32 {
        self.first_spare + spare as u32
    }

    /// An `if` that is seldom taken, and so best kept out of the way.
    pub fn seldom(&mut self) -> InstructionSink<'_> {
        self.body.hints.push(BranchHint {
            branch_func_offset: self.body.bytes.len() as u32,
            branch_hint_value: 0,
        });
        self.code().if_(BlockType::Empty);
        self.code()
    }

    fn count(&mut self, instructions: usize, may_tick: bool) {
        let Added { fuel, tick_table, tick_type, .. } = self.added;
        let instructions = instructions.max(may_tick.into()) as i64;
        if instructions > 0 {
            self.code().global_get(fuel).i64_const(instructions).i64_sub().global_set(fuel);
        }
        if may_tick {
            self.code().global_get(fuel).i64_const(0).i64_lt_s();
            self.seldom().i32_const(0).call_indirect(tick_table, tick_type).end();
        }
    }

    /// Copying or filling a byte counts as one instruction.
    fn count_bytes(&mut self, operator: &Operator<'_>) {
        if matches!(operator, Operator::MemoryCopy { .. } | Operator::MemoryFill { .. }) {
            let (fuel, length) = (self.added.fuel, self.spare(Spare::I32));
            self.code().local_tee(length).global_get(fuel).local_get(length);
            self.code().i64_extend_i32_u().i64_sub().global_set(fuel);
        }
    }
}
