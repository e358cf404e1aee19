use crate::{neighbors, refusal};
use mpi::{ErrorKind, Lock, Op};

#[test]
fn a_fence_completes_gets_and_accumulates() {
    mpi::run(|world| {
        let (mut window, (left, _)) = (world.window(vec![0; 2])?, neighbors(world));
        window.store(0, 10 * world.rank())?;
        let mut fetched = [99];
        window.fence(|epoch| {
            epoch.get(&mut fetched, left, 0)?;
            epoch.accumulate(&[2], 3, 1, Op::SUM)
        })?;
        assert_eq!(fetched, [10 * left]);
        assert_eq!(window.to_vec(), [10 * world.rank(), if world.rank() == 3 { 8 } else { 0 }]);
        Ok(window.free()?)
    });
}

#[test]
fn an_exclusive_lock_protects_a_read_and_a_write() {
    mpi::run(|world| {
        let mut window = world.window(vec![0; usize::from(world.rank() == 0)])?;
        for _ in 0..50 {
            window.lock(0, Lock::Exclusive, |epoch| {
                let mut count = [0];
                epoch.read(&mut count, 0, 0)?;
                epoch.write(&[count[0] + 1], 0, 0)
            })?;
        }
        assert_eq!(window.free()?.first(), (world.rank() == 0).then_some(&200));
        Ok(())
    });
}

#[test]
fn one_rank_wins_a_compare_and_swap() {
    mpi::run(|world| {
        let mut window = world.window(vec![-1])?;
        let old = window.lock_all(|epoch| epoch.compare_and_swap(-1, world.rank() as i32, 2, 0))?;
        assert_eq!(world.all_reduce_value(u8::from(old == -1), Op::SUM)?, 1);
        Ok(window.free()?)
    });
}

#[test]
fn a_refused_access_ends_its_epoch_and_spares_the_window() {
    mpi::run(|world| {
        let mut window = world.window(vec![0; 2])?;
        let outside = window.lock(1, Lock::Exclusive, |epoch| epoch.put(&[1, 2], 1, 1));
        assert_eq!(refusal(outside), ErrorKind::OutsideWindow);
        let closure = window.fence(|epoch| epoch.accumulate(&[1], 0, 0, Op::new(|a, _| a)));
        assert_eq!(refusal(closure), ErrorKind::Op);
        assert_eq!((refusal(window.store(2, 1)), window.load(2)), (ErrorKind::OutsideWindow, None));
        assert_eq!(window.free()?, [0, 0]);
        Ok(())
    });
}
