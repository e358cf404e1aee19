use crate::refusal;
use mpi::{ErrorKind, Op};

#[test]
fn a_broadcast_vector_takes_the_length_of_the_root() {
    mpi::run(|world| {
        let mut data = vec![world.rank(); world.rank()];
        world.broadcast_vec(&mut data, 2)?;
        assert_eq!(data, [2, 2]);
        Ok(())
    });
}

#[test]
fn blocks_of_different_lengths_go_to_the_root_and_back() {
    mpi::run(|world| {
        let own = vec![world.rank() as u8; world.rank()];
        let (mut all, counts) =
            if world.rank() == 0 { (vec![0; 6], vec![0, 1, 2, 3]) } else { Default::default() };
        world.gather_varying(&own, &mut all, &counts, 0)?;
        assert!(world.rank() != 0 || all == [1, 2, 2, 3, 3, 3]);
        let mut back = vec![0; world.rank()];
        world.scatter_varying(&all, &counts, &mut back, 0)?;
        assert_eq!(back, own);
        Ok(())
    });
}

#[test]
fn an_empty_slice_of_bytes_does_not_mean_in_place() {
    mpi::run(|world| {
        // Each rank sends its number to the lower ranks, so rank 0 sends nothing.
        let own = world.rank();
        let [sent, received] =
            [usize::lt, usize::gt].map(|to| [0, 1, 2, 3].map(|peer| to(&peer, &own).into()));
        let mut buffer = vec![0; 3 - own];
        world.all_to_all_varying(&vec![own as u8; own], &sent, &mut buffer, &received)?;
        assert_eq!(buffer, [1, 2, 3][own..]);
        Ok(())
    });
}

#[test]
fn nonblocking_collectives_overlap() {
    mpi::run(|world| {
        let own = world.rank();
        let gathered = world.start_all_gather(vec![own], vec![0; 4])?;
        let swapped = world
            .start_all_to_all((0..4).map(|to| 10 * own + to).collect::<Vec<_>>(), vec![0; 4])?;
        let (((_, gathered), _), ((_, swapped), _)) = mpi::wait_all((gathered, swapped))?;
        assert_eq!(
            (gathered, swapped),
            (vec![0, 1, 2, 3], vec![own, 10 + own, 20 + own, 30 + own])
        );
        Ok(())
    });
}

#[test]
fn a_slice_that_is_too_short_never_reaches_mpi() {
    mpi::run(|world| {
        let (own, four) = (world.rank(), [0; 4]);
        let outcomes = [
            world.gather(&[0], &mut [0; 3], own),
            world.scatter(&[0; 3], &mut [0], own),
            world.all_gather(&[0], &mut [0; 3]),
            world.all_to_all(&[0; 5], &mut [0; 4]),
            world.all_to_all(&four, &mut [0; 3]),
            world.reduce(&four, &mut [0; 3], Op::SUM, own),
            world.all_reduce(&four, &mut [0; 5], Op::SUM),
            world.scan(&four, &mut [0; 3], Op::SUM),
            world.reduce_scatter(&four, &mut [0; 2], Op::SUM),
            world.gather_varying(&[0], &mut [0; 3], &[1; 3], own),
            world.scatter_varying(&four, &[2; 4], &mut [0; 2], own),
            world.all_gather_varying(&[0], &mut [0; 4], &[usize::MAX, 3, 1, 1]),
            world.all_to_all_varying(&four, &[1; 4], &mut [0; 3], &[1; 4]),
            world.start_all_gather(vec![0], vec![0; 3]).map(drop),
            world.start_all_reduce(vec![0], vec![0; 2], Op::SUM).map(drop),
        ];
        assert_eq!(outcomes.map(refusal), [ErrorKind::Count; 15]);
        Ok(())
    });
}
