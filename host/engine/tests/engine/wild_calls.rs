//! The generator of wild calls, on seeded input.

use crate::harness::seeds::for_seeds;
use crate::wild::{self, Report};

#[test]
fn wild_calls_do_no_harm_and_reach_most_functions() {
    let mut report = Report::default();
    for_seeds(200, |random| {
        let input: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(4096).collect();
        wild::run(&input, &mut report);
    });
    let functions = wasmpi_abi::functions().iter().zip(&report.succeeded);
    let missed: Vec<_> = functions
        .filter(|(function, _)| function.is_supported() && !function.section.starts_with("tools"))
        .filter_map(|(function, succeeded)| (!succeeded).then_some(&function.name))
        .collect();
    assert!(
        missed.len() < 30,
        "the generator is too shallow, since these never succeed: {missed:?}"
    );
}
