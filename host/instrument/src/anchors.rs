//! Keeps a loop's floating-point values in registers when its function also makes calls.
//!
//! No vector register survives a call. Cranelift then keeps a value on the stack except between its
//! first and its last use, and if both lie in a loop, each turn loads and stores it. An anchor is
//! one more use, just before the loop and just after: a store to a global that nothing reads.

use crate::Error;
use crate::body::is_call;
use crate::survey::{Body, Located, Rewritten, Survey, instructions};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use wasm_encoder::ConstExpr;
use wasmparser::{FunctionBody, Operator, ValType};

/// More values than this leave too few of x86-64's sixteen registers for a loop's own work.
const MAX_ANCHORS: usize = 12;
/// A longer function stays as it is, so that none grows past what a module may hold.
const MAX_FUNCTION_BYTES: usize = 512 << 10;

/// A loop, from its `loop` to its `end`, with the locals whose values come into it.
struct Nest {
    instructions: Range<usize>,
    values: Vec<(u32, ValType)>,
}

/// The added globals, by type and number. Cranelift would drop all but one of the stores to each.
type Sinks = HashMap<(ValType, usize), u32>;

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

fn nests(
    body: &FunctionBody<'_>,
    parameters: &[ValType],
    code: &[Located<'_>],
) -> Result<Vec<Nest>, Error> {
    let makes_calls = code.iter().any(|(operator, _)| loses_registers(operator));
    if !makes_calls || body.range().len() > MAX_FUNCTION_BYTES {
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

struct Anchoring<'a> {
    binary: &'a [u8],
    survey: Survey<'a>,
    sinks: Sinks,
}

impl<'a> Anchoring<'a> {
    fn anchor(&mut self, nest: &Nest, first_sink: usize, body: &mut Body) -> Result<(), Error> {
        for (number, &(local, value_type)) in (first_sink..).zip(&nest.values) {
            let sink = match self.sinks.get(&(value_type, number)) {
                Some(&sink) => sink,
                None => {
                    let (encoded, initial) = zero(value_type).expect("only these are anchored");
                    self.survey.add_global(encoded, &initial)?
                }
            };
            self.sinks.insert((value_type, number), sink);
            body.code().local_get(local).global_set(sink);
        }
        Ok(())
    }

    fn rewrite(&mut self, function: usize) -> Result<Body, Error> {
        let old = &self.survey.bodies[function];
        let parameters = &self.survey.parameters[self.survey.body_types[function] as usize];
        let (code, mut body) = (instructions(old)?, Body::default());
        let mut nests = nests(old, parameters, &code)?.into_iter().peekable();
        body.continue_from(old.range().start);
        body.bytes.extend(&self.binary[old.range().start..code[0].1.start]);
        for (index, (_, place)) in code.into_iter().enumerate() {
            body.continue_from(place.start);
            if let Some(nest) = nests.peek().filter(|nest| nest.instructions.start == index) {
                self.anchor(nest, 0, &mut body)?;
            }
            body.bytes.extend(&self.binary[place]);
            if let Some(nest) = nests.next_if(|nest| nest.instructions.end == index + 1) {
                self.anchor(&nest, MAX_ANCHORS, &mut body)?;
            }
        }
        Ok(body)
    }
}

/// Rewrites a valid module, or gives `None` if it is best left as it is.
pub fn anchor_loops(binary: &[u8]) -> Result<Option<Rewritten>, Error> {
    let mut pass = Anchoring { binary, survey: Survey::of(binary)?, sinks: Sinks::new() };
    // Rewriting would lose them.
    if pass.survey.has_branch_hints {
        return Ok(None);
    }
    let functions = (0..pass.survey.bodies.len()).map(|function| pass.rewrite(function));
    let functions = functions.collect::<Result<_, _>>()?;
    Ok((!pass.sinks.is_empty()).then(|| pass.survey.assemble(functions)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The locals that a function of these instructions gets anchors for, in order.
    fn anchored(code: &str) -> Vec<u32> {
        let locals = "(param f64 i32) (local f32 f32 v128) (local f64)";
        let binary = wat::parse_str(format!("(module (func $f) (func {locals} {code}))")).unwrap();
        let Some(rewritten) = anchor_loops(&binary).unwrap() else { return Vec::new() };
        let code = instructions(&Survey::of(&rewritten.binary).unwrap().bodies[1]).unwrap();
        let anchor = |pair: &[Located<'_>]| match (&pair[0].0, &pair[1].0) {
            (&Operator::LocalGet { local_index }, Operator::GlobalSet { .. }) => Some(local_index),
            _ => None,
        };
        code.windows(2).filter_map(anchor).collect()
    }

    #[test]
    fn the_floating_point_values_that_enter_a_loop_are_anchored_on_both_sides() {
        let reads = "(drop (local.get 1)) (drop (local.get 4)) (drop (local.get 0))";
        let temporary = "(local.set 3 (f32.const 1)) (drop (local.get 3))";
        assert_eq!(anchored(&format!("call $f (loop {reads} {temporary})")), [4, 0, 4, 0]);
    }

    #[test]
    fn only_the_outermost_loop_without_a_call_is_anchored() {
        let nest = "(loop (drop (local.get 0)) (block (loop (drop (local.get 2)))))";
        let code = format!("(loop (drop (local.get 5)) {nest} call $f)");
        assert_eq!(anchored(&code), [0, 2, 0, 2]);
    }

    #[test]
    fn a_function_without_calls_needs_none() {
        assert_eq!(anchored("(loop (drop (local.get 0)))"), []);
    }
}
