use mpi::{Comm, Op};

const STEPS: usize = 1_000_000;

/// Integrates 4 / (1 + x²) from 0 to 1. Each rank takes its share of the steps.
fn pi(world: &Comm) -> mpi::Result<f64> {
    let mut sum = 0.0;
    for step in (world.rank()..STEPS).step_by(world.size()) {
        let x = (step as f64 + 0.5) / STEPS as f64;
        sum += 4.0 / (1.0 + x * x);
    }
    world.all_reduce_value(sum / STEPS as f64, Op::SUM)
}

fn main() {
    mpi::run(|world| {
        let pi = pi(world)?;
        if world.rank() == 0 {
            println!("{} ranks found that pi is about {pi:.6}", world.size());
        }
        Ok(())
    });
}

#[test]
fn every_rank_learns_pi() {
    let found = mpi::run(|world| Ok(pi(world)?));
    assert!((found - std::f64::consts::PI).abs() < 1e-9);
}
