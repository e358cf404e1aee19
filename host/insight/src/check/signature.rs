//! Compares the basic types that two sides name.

use wasmpi_engine::observe::Elements;
use wasmpi_engine::{describe_handle, mpi};

/// How many blocks of a type are compared. A mismatch nearly always shows in the first element.
const COMPARED_BLOCKS: usize = 256;
const SHOWN_RUNS: usize = 4;

/// Whether the types agree as far as the shorter side goes. Bytes and packed data agree with anything.
pub fn agree(first: &Elements, second: &Elements) -> bool {
    if first.is(second) {
        return true;
    }
    let [mut first, mut second] =
        [first, second].map(|side| side.signature(COMPARED_BLOCKS).into_iter().peekable());
    while let (Some((one, left)), Some((other, right))) = (first.peek_mut(), second.peek_mut()) {
        if one != other {
            return [*one, *other].iter().any(|handle| [mpi::BYTE, mpi::PACKED].contains(handle));
        }
        let common = (*left).min(*right);
        (*left, *right) = (*left - common, *right - common);
        first.next_if(|&(_, left)| left == 0);
        second.next_if(|&(_, right)| right == 0);
    }
    true
}

/// Such as `3 × MPI_INT, 1 × MPI_DOUBLE`.
pub fn describe(elements: &Elements) -> String {
    let runs = elements.signature(COMPARED_BLOCKS);
    let run = |&(handle, count): &(i32, u64)| {
        format!("{count} × {}", describe_handle("MPI_Datatype", handle.into()))
    };
    let shown: Vec<_> = runs.iter().take(SHOWN_RUNS).map(run).collect();
    match runs.len() {
        0 => "nothing".to_owned(),
        1..=SHOWN_RUNS => shown.join(", "),
        _ => format!("{}, ... ({} bytes)", shown.join(", "), elements.bytes()),
    }
}
