use mpi::{Data, Op};
use std::cell::Cell;
use std::rc::Rc;

#[test]
fn built_in_operations_work_on_numbers_and_arrays() {
    mpi::run(|world| {
        let own = world.rank() as i64 + 1;
        let mut results = Vec::new();
        for op in [Op::SUM, Op::PRODUCT, Op::MIN, Op::MAX, Op::AND, Op::OR, Op::XOR] {
            results.push(world.all_reduce_value(own, op)?);
        }
        assert_eq!(results, [10, 24, 1, 4, 0, 7, 4]);

        let mut vectors = [[1.0, own as f32]; 2];
        world.all_reduce_in_place(&mut vectors, Op::SUM)?;
        assert_eq!(vectors, [[4.0, 10.0]; 2]);
        Ok(())
    });
}

#[test]
fn each_rank_gets_its_part_of_a_reduction() {
    mpi::run(|world| {
        let (own, mut result) = (world.rank(), [99]);
        world.exclusive_scan(&[own + 1], &mut result, Op::SUM)?;
        assert_eq!(result[0], [99, 1, 3, 6][own]);
        world.reduce_scatter(&[0, 1, 2, 3], &mut result, Op::SUM)?;
        assert_eq!(result, [4 * own]);
        assert_eq!(world.reduce_value(own, Op::MAX, 1)?, (own == 1).then_some(3));
        Ok(())
    });
}

#[test]
fn a_closure_borrows_and_keeps_the_order_of_ranks() {
    mpi::run(|world| {
        let calls = Cell::new(0);
        let append = Op::new(|[a, a_scale]: [u32; 2], [b, b_scale]| {
            calls.set(calls.get() + 1);
            [a * b_scale + b, a_scale * b_scale]
        });
        assert_eq!(world.all_reduce_value([world.rank() as u32 + 1, 10], append)?, [1234, 10_000]);
        assert!(world.all_reduce_value(calls.get(), Op::SUM)? >= 3);
        Ok(())
    });
}

#[test]
fn a_closure_takes_a_type_that_is_mostly_padding() {
    #[derive(Clone, Copy, Debug, PartialEq, Data)]
    #[repr(align(256))]
    struct Padded(u8);

    mpi::run(|world| {
        let mut values = [1, 2, 3].map(Padded);
        world
            .all_reduce_in_place(&mut values, Op::commutative(|a: Padded, b| Padded(a.0 + b.0)))?;
        assert_eq!(values, [4, 8, 12].map(Padded));
        Ok(())
    });
}

#[test]
fn reductions_under_way_at_once_keep_their_own_closures() {
    mpi::run(|world| {
        let (alive, mut requests) = (Rc::new(()), Vec::new());
        for extra in 0..3 {
            let captured = Rc::clone(&alive);
            let op = Op::commutative(move |a, b| {
                let _ = &captured;
                a + b + extra
            });
            requests.push(world.start_all_reduce(vec![1], vec![0], op)?);
        }
        assert_eq!(world.all_reduce_value(2, Op::new(|a, b| a * b))?, 16);
        let totals = mpi::wait_all(requests)?.into_iter().map(|((_, total), _)| total[0]);
        assert_eq!(totals.collect::<Vec<_>>(), [4, 7, 10]);
        assert_eq!(Rc::strong_count(&alive), 1);
        Ok(())
    });
}

#[test]
fn a_closure_may_call_mpi() {
    mpi::run(|world| {
        let alone = world.split(world.rank(), 0)?;
        let add = Op::new(|a: i32, b| {
            let mut echo = [0];
            mpi::scope(|scope| {
                alone.start_receive(scope.lend_mut(&mut echo), 0, 0)?;
                alone.send(&[a + b], 0, 0)
            })
            .map(|()| echo[0])
            .unwrap()
        });
        assert_eq!(world.all_reduce_value(5, add)?, 20);
        Ok(())
    });
}
