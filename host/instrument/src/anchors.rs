//! Keeps a loop's floating-point values in registers when its function also makes calls.
//!
//! No vector register survives a call. Cranelift then keeps a value on the stack except between its
//! first and its last use, and if both lie in a loop, each turn loads and stores it. An anchor is
//! one more use, just before the loop and just after: a store to a global that nothing reads.

use crate::Error;
use crate::body::is_call;
use crate::survey::{Body, Located, Survey};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use wasm_encoder::ConstExpr;
use wasmparser::{FunctionBody, Operator, ValType};

/// More values than this leave too few of x86-64's sixteen registers for a loop's own work.
const MAX_ANCHORS: usize = 12;
/// A longer function stays as it is, so that none grows past what a module may hold.
const MAX_FUNCTION_BYTES: usize = 512 << 10;

/// A loop, from its `loop` to its `end`, with the locals whose values come into it.
pub struct Nest {
    pub instructions: Range<usize>,
    values: Vec<(u32, ValType)>,
}

fn loses_registers(operator: &Operator<'_>) -> bool {
    is_call(operator)
        || matches!(operator, Operator::MemoryCopy { .. } | Operator::MemoryFill { .. })
}

/// The outermost loops that make no call, in order.
fn loops_without_calls(code: &[Located<'_>]) -> Vec<Range<usize>> {
    let (mut open, mut found, mut last_call) = (Vec::new(), Vec::<Range<usize>>::new(), None);
    for (index, (operator, _)) in code.iter().enumerate() {
        match operator {
            Operator::Loop { .. } => open.push(Some(index)),
            Operator::Block { .. } | Operator::If { .. } | Operator::TryTable { .. } => {
                open.push(None)
            }
            Operator::End => {
                if let Some(start) = open.pop().flatten().filter(|&start| last_call < Some(start)) {
                    found.truncate(found.partition_point(|earlier| earlier.start < start));
                    found.push(start..index + 1);
                }
            }
            _ if loses_registers(operator) => last_call = Some(index),
            _ => {}
        }
    }
    found
}

/// The locals that the code reads before it writes them.
fn incoming_locals(code: &[Located<'_>]) -> impl Iterator<Item = u32> {
    let mut seen = HashSet::new();
    code.iter().filter_map(move |(operator, _)| match *operator {
        Operator::LocalGet { local_index } => seen.insert(local_index).then_some(local_index),
        Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
            seen.insert(local_index);
            None
        }
        _ => None,
    })
}

/// The loops of a function that are worth anchoring, in order.
pub fn nests(
    body: &FunctionBody<'_>,
    parameters: &[ValType],
    code: &[Located<'_>],
) -> Result<Vec<Nest>, Error> {
    let makes_calls = code.iter().any(|(operator, _)| loses_registers(operator));
    if !makes_calls || body.as_bytes().len() > MAX_FUNCTION_BYTES {
        return Ok(Vec::new());
    }
    // For each run of locals of one type, the index after its last.
    let (mut runs, mut end) = (Vec::new(), parameters.len() as u32);
    for run in body.get_locals_reader()? {
        let (count, value_type) = run?;
        end += count;
        runs.push((end, value_type));
    }
    let typed = |local: u32| {
        let declared = || runs[runs.partition_point(|&(end, _)| end <= local)].1;
        (local, parameters.get(local as usize).copied().unwrap_or_else(declared))
    };
    let nest = |instructions: Range<usize>| {
        let values = incoming_locals(&code[instructions.clone()]).map(typed);
        let values = values.filter(|&(_, value_type)| zero(value_type).is_some()).collect();
        Nest { instructions, values }
    };
    let nests = loops_without_calls(code).into_iter().map(nest);
    Ok(nests.filter(|nest| (1..=MAX_ANCHORS).contains(&nest.values.len())).collect())
}

/// For a type that lives in vector registers, what a global of it starts as.
fn zero(value_type: ValType) -> Option<(wasm_encoder::ValType, ConstExpr)> {
    match value_type {
        ValType::F32 => Some((wasm_encoder::ValType::F32, ConstExpr::f32_const(0.0.into()))),
        ValType::F64 => Some((wasm_encoder::ValType::F64, ConstExpr::f64_const(0.0.into()))),
        ValType::V128 => Some((wasm_encoder::ValType::V128, ConstExpr::v128_const(0))),
        _ => None,
    }
}

/// The added globals, by type and number. Cranelift would drop all but one of the stores to each.
#[derive(Default)]
pub struct Sinks(HashMap<(ValType, usize), u32>);

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

impl Sinks {
    pub fn anchor(
        &mut self,
        nest: &Nest,
        side: Side,
        survey: &mut Survey<'_>,
        body: &mut Body,
    ) -> Result<(), Error> {
        for (number, &(local, value_type)) in (side as usize * MAX_ANCHORS..).zip(&nest.values) {
            let sink = match self.0.entry((value_type, number)) {
                Entry::Occupied(sink) => *sink.get(),
                Entry::Vacant(place) => {
                    let (encoded, initial) = zero(value_type).expect("only these are anchored");
                    *place.insert(survey.add_global(encoded, &initial)?)
                }
            };
            body.code().local_get(local).global_set(sink);
        }
        Ok(())
    }
}
