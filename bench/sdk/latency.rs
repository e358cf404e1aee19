//! `latency.c` in Rust.

use mpi::{Comm, Rank, Result};

const ROUNDS: i64 = 50_000;

fn ping_pong(world: &Comm, peer: Rank, out: &[i64], buffer: &mut [i64]) -> Result {
    if peer == 1 {
        world.send(out, peer, 0)?;
    }
    world.receive(buffer, peer, 0)?;
    if peer == 0 { world.send(out, peer, 0) } else { Ok(()) }
}

fn swap(world: &Comm, peer: Rank, out: &[i64], buffer: &mut [i64]) -> Result {
    mpi::scope(|scope| {
        let receiving = world.start_receive(scope.lend_mut(buffer), peer, 0)?;
        let sending = world.start_send(scope.lend(out), peer, 0)?;
        mpi::wait_all((receiving, sending)).map(drop)
    })
}

fn nanoseconds(world: &Comm, step: fn(&Comm, Rank, &[i64], &mut [i64]) -> Result) -> Result<f64> {
    let (mut start, mut buffer) = (0.0, [0]);
    for round in -ROUNDS / 10..ROUNDS {
        if round == 0 {
            start = mpi::time();
        }
        step(world, 1 - world.rank(), &[round], &mut buffer)?;
        assert_eq!(buffer, [round]);
    }
    Ok((mpi::time() - start) * 1e9 / ROUNDS as f64)
}

fn main() {
    mpi::run(|world| {
        let (one_way, both_ways) =
            (nanoseconds(world, ping_pong)? / 2.0, nanoseconds(world, swap)?);
        if world.rank() == 0 {
            eprintln!("{one_way} {both_ways}");
        }
        Ok(())
    });
}
