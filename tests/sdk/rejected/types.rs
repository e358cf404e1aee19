//! Each marked line must fail to compile with that code, and no other line may.

use mpi::{Comm, Op, Result};

#[derive(Clone, Copy, mpi::Data)]
struct Flagged {
    is_set: bool, // E0277
}

#[derive(Clone, Copy, mpi::Data)]
struct Named {
    name: &'static str, // E0277
}

#[derive(Clone, Copy, mpi::Data)]
enum Choice {} // error

fn receive_what_has_invalid_bytes(world: &Comm) -> Result {
    world.receive_vec::<char>(0, 0).map(drop) // E0277
}

fn start_on_a_bare_slice(world: &Comm, buffer: &mut [i32]) {
    let _ = world.start_receive(buffer, 0, 0); // E0277
}

fn receive_into_a_shared_loan(world: &Comm, data: &[i32]) -> Result {
    mpi::scope(|scope| {
        let _ = world.start_receive(scope.lend(data), 0, 0); // E0277
        Ok(())
    })
}

fn combine_floats_bitwise(world: &Comm) -> Result<f64> {
    world.all_reduce_value(1.0, Op::<f64>::XOR) // E0599
}

fn send_to_anyone(world: &Comm) -> Result {
    world.send(&[0], mpi::Any, 0) // E0277
}

fn main() {}
