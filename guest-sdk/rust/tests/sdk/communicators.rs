use crate::refusal;
use mpi::{ErrorKind, Op};

#[test]
fn a_request_outlives_its_communicator() {
    mpi::run(|world| {
        let copy = world.duplicate()?;
        let request = copy.start_all_reduce(vec![1], vec![0], Op::SUM)?;
        assert_eq!(refusal(copy.send(&[0], 4, 0)), ErrorKind::Rank);
        drop(copy);
        assert_eq!(request.wait()?.0.1, [4]);
        Ok(())
    });
}

#[test]
fn only_members_get_a_subset() {
    mpi::run(|world| {
        let upper = world.subset(world.rank() > 0)?;
        let place = upper.map(|upper| (upper.rank(), upper.size()));
        assert_eq!(place, world.rank().checked_sub(1).map(|rank| (rank, 3)));
        Ok(())
    });
}

#[test]
fn groups_combine_as_ordered_sets() {
    mpi::run(|world| {
        let all = world.group()?;
        let (a, b) = (all.include(&[3, 1])?, all.exclude(&[0, 3])?);
        let members = |group: mpi::Group| -> mpi::Result<Vec<_>> {
            (0..group.size()?).map(|rank| Ok(group.translate(rank, &all)?.unwrap())).collect()
        };
        assert_eq!(members(a.union(&b)?)?, [3, 1, 2]);
        assert_eq!(members(a.intersection(&b)?)?, [1]);
        assert_eq!(members(a.difference(&all)?)?, []);
        assert_eq!(a.rank()?, [None, Some(1), None, Some(0)][world.rank()]);
        Ok(())
    });
}

#[test]
fn a_grid_exchanges_with_its_neighbors() {
    mpi::run(|world| {
        assert_eq!(refusal(world.cartesian([3], [true])), ErrorKind::Argument);
        let (grid, own) = (world.cartesian([2, 2], [false; 2])?, world.rank());
        assert_eq!(grid.rank_at([own / 2, own % 2])?, own);
        assert_eq!(grid.slice([false, true])?.all_gather_value(own)?, [own & 2, own | 1]);

        let mut received = [99; 4];
        grid.neighbor_all_to_all(&[own; 4], &mut received)?;
        assert_eq!(received, [[99, 2, 99, 1], [99, 3, 0, 99], [0, 99, 99, 3], [1, 99, 2, 99]][own]);
        assert_eq!(refusal(grid.neighbor_all_gather(&[0], &mut [0; 3])), ErrorKind::Count);
        Ok(())
    });
}

#[test]
fn a_graph_may_be_lopsided() {
    mpi::run(|world| {
        let is_hub = world.rank() == 0;
        let star = if is_hub { world.graph(&[3, 2, 1], &[])? } else { world.graph(&[], &[0])? };
        let mut received = vec![0; star.sources().len()];
        star.neighbor_all_to_all(&vec![world.rank(); star.destinations().len()], &mut received)?;
        assert_eq!(received, if is_hub { &[3, 2, 1][..] } else { &[] });
        Ok(())
    });
}
