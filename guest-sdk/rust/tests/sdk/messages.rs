use crate::{LONG, neighbors, refusal};
use mpi::{Any, Data, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Tagged<T, const N: usize>(u8, [T; N]);

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C, packed)]
struct Packed {
    small: u8,
    large: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Nested {
    first: u8,
    inner: Tagged<f64, 2>,
    packed: Packed,
}

#[test]
fn nested_generic_and_packed_structs_arrive_whole() {
    mpi::run(|world| {
        let (left, right) = neighbors(world);
        let of = |rank: usize| {
            let packed = Packed { small: 3, large: u64::MAX - rank as u64 };
            [1, 2].map(|first| Nested { first, inner: Tagged(9, [0.5, rank as f64]), packed })
        };
        world.send(&of(world.rank()), right, 0)?;
        assert_eq!(world.receive_vec::<Nested>(left, 0)?.0, of(left));
        Ok(())
    });
}

#[test]
fn fields_travel_in_their_order_without_padding() {
    mpi::run(|world| {
        world.send(&[Tagged(1, [0x0302_u16]), Tagged(4, [0x0605])], world.rank(), 0)?;
        assert_eq!(world.receive_vec::<u8>(world.rank(), 0)?.0, [1, 2, 3, 4, 5, 6]);
        Ok(())
    });
}

#[test]
fn probes_describe_a_message_and_a_claim_takes_it() {
    mpi::run(|world| {
        let own = world.rank();
        assert!(world.try_probe(own, Any)?.is_none() && world.try_claim(own, Any)?.is_none());
        world.send(&[1_u16, 2, 3], own, 5)?;
        let status = world.probe(own, Any)?;
        assert_eq!((status.source(), status.tag()), (Some(own), Some(5)));
        assert_eq!((status.count::<u16>(), status.count::<u32>()), (Some(3), None));

        let message = world.try_claim(own, 5)?.expect("it is there");
        assert!(world.try_probe(own, Any)?.is_none());
        let mut buffer = [0_u16; 4];
        message.receive(&mut buffer)?;
        assert_eq!(buffer, [1, 2, 3, 0]);
        Ok(())
    });
}

#[test]
fn dropping_a_claimed_message_releases_its_sender() {
    mpi::run(|world| {
        match world.rank() {
            0 => world.send_synchronous(&vec![7_u8; LONG], 1, 0)?,
            1 => assert_eq!(world.claim(0, 0)?.status().count::<u8>(), Some(LONG)),
            _ => {}
        }
        Ok(world.barrier()?)
    });
}

#[test]
fn nobody_is_a_valid_peer() {
    mpi::run(|world| {
        let mut buffer = [5];
        let status = world.send_receive(&[1], None, &mut buffer, None, 0)?;
        assert_eq!((buffer, status.source(), status.count::<i32>()), ([5], None, Some(0)));
        assert!(world.receive_vec::<u8>(None, 0)?.0.is_empty());
        Ok(())
    });
}

#[test]
fn huge_ranks_and_tags_do_not_wrap_into_wildcards() {
    mpi::run(|world| {
        assert_eq!(refusal(world.try_probe(usize::MAX, 0)), ErrorKind::Rank);
        assert_eq!(refusal(world.try_probe(0, u32::MAX - 1)), ErrorKind::Tag);
        assert_eq!(refusal(world.broadcast(&mut [0], usize::MAX - 3)), ErrorKind::Root);
        Ok(())
    });
}

#[test]
fn a_message_of_the_wrong_length_is_an_error() {
    mpi::run(|world| {
        let own = world.rank();
        for length in [0, 3, 5, 8] {
            world.send(&vec![0_u8; length], own, 0)?;
        }
        assert_eq!(refusal(world.receive_value::<u32>(own, 0)), ErrorKind::Count);
        assert_eq!(refusal(world.receive_value::<u32>(own, 0)), ErrorKind::Count);
        let error = world.receive_vec::<u32>(own, 0).unwrap_err();
        assert_eq!(error.to_string(), "5 bytes are no whole number of u32");
        let error = world.receive_value::<u32>(own, 0).unwrap_err();
        assert!(error.kind() == ErrorKind::Truncated && error.to_string().contains("MPI_Recv"));
        Ok(())
    });
}
