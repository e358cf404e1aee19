//! The pass for a plain job, which changes nothing but a module's speed.
//!
//! It anchors loops, and calls an import directly where an SDK has wrapped it in a function.

use crate::Error;
use crate::anchors::{Side, Sinks, nests};
use crate::survey::{Body, Rewritten, Survey, indices, instructions};
use std::collections::HashMap;
use wasmparser::Operator;

struct Tuner<'a> {
    binary: &'a [u8],
    survey: Survey<'a>,
    sinks: Sinks,
    /// The import that each wrapper calls.
    wrapped: HashMap<u32, u32>,
    has_changed: bool,
}

/// The import that a function passes its arguments to, if that is all it does.
fn wrapped_import(survey: &Survey<'_>, function: usize) -> Option<u32> {
    let own_type = survey.body_types[function];
    let mut code = survey.bodies[function].get_operators_reader().ok()?;
    let parameters = survey.parameters[own_type as usize].len() as u32;
    for local_index in 0..parameters {
        code.read().ok().filter(|operator| *operator == Operator::LocalGet { local_index })?;
    }
    let (Ok(Operator::Call { function_index }), Ok(Operator::End)) = (code.read(), code.read())
    else {
        return None;
    };
    (survey.import_types.get(function_index as usize) == Some(&own_type)).then_some(function_index)
}

impl Tuner<'_> {
    fn rewrite(&mut self, function: usize) -> Result<Body, Error> {
        let old = &self.survey.bodies[function];
        let parameters = &self.survey.parameters[self.survey.body_types[function] as usize];
        let (code, range, mut body) = (instructions(old)?, indices(old.range()), Body::default());
        let mut nests = nests(old, parameters, &code)?.into_iter().peekable();
        body.continue_from(range.start);
        body.bytes.extend(&self.binary[range.start..code[0].1.start]);
        for (index, (operator, place)) in code.into_iter().enumerate() {
            body.continue_from(place.start);
            if let Some(nest) = nests.peek().filter(|nest| nest.instructions.start == index) {
                self.sinks.anchor(nest, Side::Before, &mut self.survey, &mut body)?;
            }
            if let Operator::Call { function_index } = operator
                && let Some(&import) = self.wrapped.get(&function_index)
            {
                body.code().call(import);
            } else {
                body.bytes.extend(&self.binary[place]);
            }
            if let Some(nest) = nests.next_if(|nest| nest.instructions.end == index + 1) {
                self.sinks.anchor(&nest, Side::After, &mut self.survey, &mut body)?;
            }
        }
        self.has_changed |= body.bytes != self.binary[range];
        Ok(body)
    }
}

/// Rewrites a valid module, or gives `None` if it is best left as it is.
pub fn tune(binary: &[u8]) -> Result<Option<Rewritten>, Error> {
    let survey = Survey::of(binary)?;
    // Rewriting would lose them.
    if survey.has_branch_hints {
        return Ok(None);
    }
    let functions = 0..survey.bodies.len();
    let wrapped = (survey.imported_functions()..)
        .zip(functions.clone())
        .filter_map(|(index, function)| Some((index, wrapped_import(&survey, function)?)))
        .collect();
    let mut tuner = Tuner { binary, survey, sinks: Sinks::default(), wrapped, has_changed: false };
    let bodies = functions.map(|function| tuner.rewrite(function)).collect::<Result<_, _>>()?;
    Ok(tuner.has_changed.then(|| tuner.survey.assemble(bodies)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey::Located;

    /// The locals that a function of these instructions gets anchors for, in order.
    fn anchored(code: &str) -> Vec<u32> {
        let locals = "(param f64 i32) (local f32 f32 v128) (local f64)";
        let binary = wat::parse_str(format!("(module (func $f) (func {locals} {code}))")).unwrap();
        let Some(rewritten) = tune(&binary).unwrap() else { return Vec::new() };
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

    #[test]
    fn only_a_function_that_does_nothing_but_call_an_import_is_passed_by() {
        let text = r#"(module
            (import "mpi" "f" (func $import (param i32 i32)))
            (func $same (param i32 i32) (call $import (local.get 0) (local.get 1)))
            (func $swapped (param i32 i32) (call $import (local.get 1) (local.get 0)))
            (func $more (param i32 i32 i32) (call $import (local.get 0) (local.get 1)))
            (func $indirect (param i32 i32) (call $same (local.get 0) (local.get 1)))
            (func unreachable (call $same) (call $swapped) (call $more) (call $indirect)))"#;
        let tuned = tune(&wat::parse_str(text).unwrap()).unwrap().unwrap();
        let code = instructions(&Survey::of(&tuned.binary).unwrap().bodies[4]).unwrap();
        let callee = |(operator, _): Located<'_>| match operator {
            Operator::Call { function_index } => Some(function_index),
            _ => None,
        };
        assert_eq!(code.into_iter().filter_map(callee).collect::<Vec<_>>(), [0, 2, 3, 4]);
    }
}
