//! The scenarios of `scenarios.c`, and the ways for a rank to fail.

use mpi::{Any, Comm, ErrorKind, Op, Rank, Result};
use std::fmt::Display;
use std::slice::from_mut;

const CELLS: usize = 4096;

fn report(label: &str, numbers: &[impl Display]) {
    println!(
        "{}",
        numbers.iter().fold(label.to_owned(), |line, number| format!("{line} {number}"))
    );
}

/// The ranks that far before and after this one.
fn peers(world: &Comm, distance: usize) -> (Rank, Rank) {
    let (rank, size) = (world.rank(), world.size());
    ((rank + size - distance) % size, (rank + distance) % size)
}

fn ring(world: &Comm) -> Result {
    let (rank, (_, right), mut token) = (world.rank(), peers(world, 1), [0_usize; 4]);
    if rank == 0 {
        world.send(&[1], right, 10)?;
    }
    let status = world.receive(&mut token, Any, Any)?;
    let (source, tag, count) = (status.source(), status.tag(), status.count::<i32>());
    report("ring", &[token[0], source.unwrap(), tag.unwrap() as usize, count.unwrap()]);
    world.send(&[10 * token[0] + rank + 1], (rank != 0).then_some(right), 10 + rank as u32)
}

fn halo(world: &Comm) -> Result {
    let (left, right) = peers(world, 1);
    let mut own: Vec<_> = (0..CELLS).map(|cell| (world.rank() * CELLS + cell) as f64).collect();
    let (mut from_left, mut from_right) = (vec![0.0; CELLS], vec![0.0; CELLS]);
    for _ in 0..3 {
        mpi::scope(|scope| {
            world.start_receive(scope.lend_mut(&mut from_left), left, 0)?;
            world.start_receive(scope.lend_mut(&mut from_right), right, 1)?;
            world.start_send(scope.lend(&own), right, 0)?;
            world.start_send(scope.lend(&own), left, 1)?;
            Ok(())
        })?;
        own = from_left.iter().zip(&from_right).map(|(left, right)| left + 2.0 * right).collect();
        report("halo", &[own[0], own[CELLS - 1]]);
    }
    Ok(())
}

fn cancel(world: &Comm) -> Result {
    let (left, right) = peers(world, 1);
    let (buffer, status) = world.start_receive(vec![-1], left, 1)?.cancel()?;
    report("unmatched receive", &[u8::from(status.was_cancelled())]);
    let (own, status) =
        world.start_send_synchronous(vec![world.rank() as i32], right, 2)?.cancel()?;
    report("unmatched send", &[u8::from(status.was_cancelled())]);
    world.barrier()?;
    report("left behind", &[u8::from(world.try_probe(left, 2)?.is_some())]);

    let request = world.start_receive(buffer, left, 3)?;
    world.send_synchronous(&own, right, 3)?;
    world.barrier()?;
    let (buffer, status) = request.cancel()?;
    report("matched receive", &[status.was_cancelled().into(), buffer[0]]);
    Ok(())
}

fn collectives(world: &Comm) -> Result {
    let rank = world.rank() as i32;
    let (mut own, mut all) = ([0, 1, 2, 3].map(|index| 10 * rank + index), [0; 4]);
    let (one, mut result) = ([rank + 1], [0]);
    world.gather(&one, &mut all, 1).map(|()| report("gather", &all))?;
    world.all_gather(&own[..1], &mut all).map(|()| report("allgather", &all))?;
    world.all_to_all(&own, &mut all).map(|()| report("alltoall", &all))?;
    world.all_reduce(&own, &mut all, Op::MAX).map(|()| report("allreduce", &all))?;
    world.reduce(&one, &mut result, Op::PRODUCT, 3).map(|()| report("reduce", &result))?;
    world.scan(&one, &mut result, Op::SUM).map(|()| report("scan", &result))?;
    world.scatter(&own, &mut result, 2).map(|()| report("scatter", &result))?;
    world.broadcast(&mut own, 3).map(|()| report("broadcast", &own))?;

    let half = world.split(world.rank() % 2, -rank)?.duplicate()?;
    report("split", &[half.rank(), half.size(), half.all_reduce_value(one[0], Op::SUM)? as usize]);
    Ok(())
}

fn errors(world: &Comm) -> Result {
    let ((left, right), mut value) = (peers(world, 1), [0]);
    let is = |kind, outcome: Result| [u8::from(outcome.is_err_and(|error| error.kind() == kind))];
    report("no such rank", &is(ErrorKind::Rank, world.send(&[0; 2], world.size(), 0)));
    world.send(&[0; 2], right, 0)?;
    report("truncated", &is(ErrorKind::Truncated, world.receive(&mut value, left, 0).map(drop)));
    world.send_receive(&[world.rank()], right, &mut value, left, 0)?;
    report("afterwards", &value);
    Ok(())
}

#[derive(Clone, Copy, mpi::Data)]
struct Particle {
    kind: u8,
    mass: f64,
    charge: i16,
}

fn shift<T: mpi::Data>(world: &Comm, own: T, distance: usize) -> Result<T> {
    let ((from, to), mut theirs) = (peers(world, distance), own);
    world.send_receive(&[own], to, from_mut(&mut theirs), from, 0).map(|_| theirs)
}

fn exchange(world: &Comm) -> Result {
    let rank = world.rank() as u8;
    let own = Particle { kind: 200 + rank, mass: f64::from(rank) + 0.5, charge: -i16::from(rank) };
    for distance in 1..world.size() {
        let integer = shift(world, (i64::from(rank) << 40) + 1, distance)?;
        let real = shift(world, f32::from(rank) + 0.25, distance)?;
        let Particle { kind, mass, charge } = shift(world, own, distance)?;
        println!("received {integer} {} {kind} {} {}", 4.0 * real, 2.0 * mass, -charge);
    }
    report("total", &[2.0 * world.all_reduce_value(own.mass, Op::SUM)?]);
    Ok(())
}

fn main() {
    let scenario = std::env::args().nth(1).unwrap_or_default();
    mpi::run(|world| {
        match (&scenario[..], world.rank()) {
            ("ring", _) => ring(world)?,
            ("halo", _) => halo(world)?,
            ("cancel", _) => cancel(world)?,
            ("collectives", _) => collectives(world)?,
            ("errors", _) => errors(world)?,
            ("exchange", _) => exchange(world)?,
            ("fail", 2) => world.send(&[0], 99, 0)?,
            ("panic", 2) => panic!("on purpose"),
            ("exit", 2) => std::process::exit(3),
            _ => world.barrier()?,
        }
        Ok(())
    });
}
