//! Each marked line must fail to compile with that code, and no other line may.

use mpi::{Comm, Lock, Op, Result};
use std::mem::forget;

fn read_during_a_receive(world: &Comm, buffer: &mut [i32]) -> Result {
    mpi::scope(|scope| {
        let request = world.start_receive(scope.lend_mut(buffer), 0, 0)?;
        println!("{buffer:?}"); // E0502
        request.wait().map(drop)
    })
}

fn write_during_a_send(world: &Comm, data: &mut [i32]) -> Result {
    mpi::scope(|scope| {
        let request = world.start_send(scope.lend(data), 0, 0)?;
        data[0] = 1; // E0506
        request.wait().map(drop)
    })
}

fn free_after_forgetting(world: &Comm, mut buffer: Vec<i32>) -> Result {
    let buffer = &mut buffer;
    mpi::scope(|scope| {
        forget(world.start_receive(scope.lend_mut(buffer), 0, 0)?);
        buffer.shrink_to(0); // E0499
        Ok(())
    })
}

fn lend_what_dies_before_the_scope(world: &Comm) -> Result {
    mpi::scope(|scope| {
        let mut local = [0];
        world.start_receive(scope.lend_mut(&mut local), 0, 0).map(forget) // E0597
    })
}

fn carry_a_request_out(world: &Comm, buffer: &mut [i32]) -> Result {
    let mut escaped = None;
    mpi::scope(|scope| {
        escaped = Some(world.start_receive(scope.lend_mut(buffer), 0, 0)?); // E0521
        Ok(())
    })
}

fn use_a_vector_that_a_request_owns(world: &Comm, mut data: Vec<i32>) -> Result {
    let request = world.start_send(data, 0, 0)?;
    data.clear(); // E0382
    request.wait().map(drop)
}

fn touch_a_started_persistent_request(incoming: &mut mpi::Persistent<i32>) -> Result {
    mpi::scope(|scope| {
        forget(incoming.start(scope)?);
        incoming.fill(0); // E0499
        Ok(())
    })
}

fn read_before_the_epoch_ends(window: &mut mpi::Window<i32>, buffer: &mut [i32]) -> Result<i32> {
    window.fence(|epoch| {
        epoch.get(buffer, 0, 0)?;
        Ok(buffer[0]) // E0503
    })
}

fn put_what_dies_before_the_epoch(window: &mut mpi::Window<i32>, value: i32) -> Result {
    window.lock(0, Lock::Shared, |epoch| {
        let local = [value];
        epoch.put(&local, 0, 0) // E0597
    })
}

fn leave_a_borrowing_closure_running(world: &Comm, extra: i32) -> Result {
    let op = Op::new(|a, b| a + b + extra); // E0373
    world.start_all_reduce(vec![0], vec![0], op).map(forget)
}

fn main() {}
