use crate::{LONG, neighbors, refusal};
use mpi::{ErrorKind, Op};
use std::mem::forget;

#[test]
fn a_scope_waits_for_forgotten_requests() {
    mpi::run(|world| {
        let (left, right) = neighbors(world);
        let (data, mut buffer) = (vec![world.rank(); LONG], vec![usize::MAX; LONG]);
        mpi::scope(|scope| {
            forget(world.start_receive(scope.lend_mut(&mut buffer), left, 0)?);
            world.barrier()?;
            forget(world.start_send(scope.lend(&data), right, 0)?);
            Ok(())
        })?;
        assert_eq!(buffer, vec![left; LONG]);
        Ok(())
    });
}

#[test]
fn a_failing_scope_cancels_even_forgotten_requests() {
    mpi::run(|world| {
        let (own, mut buffer) = (world.rank(), [0]);
        let failure = mpi::scope(|scope| {
            forget(world.start_receive(scope.lend_mut(&mut buffer), own, 1)?);
            world.start_send_synchronous(scope.lend(&[1]), own, 2)?;
            world.send(&[0], world.size(), 0)
        });
        assert_eq!(refusal(failure), ErrorKind::Rank);
        assert!(world.try_probe(own, 2)?.is_none());
        world.send(&[7], own, 1)?;
        assert_eq!((world.receive_value(own, 1)?.0, buffer), (7, [0]));
        Ok(())
    });
}

#[test]
fn dropped_and_forgotten_sends_keep_their_vectors() {
    mpi::run(|world| {
        let own = world.rank();
        for round in 0..40 {
            let request = world.start_send(vec![round; LONG], own, 0)?;
            if round % 4 == 0 { forget(request) } else { drop(request) }
        }
        for round in 0..40 {
            assert_eq!(world.receive_vec::<i32>(own, 0)?.0, vec![round; LONG]);
        }
        Ok(())
    });
}

#[test]
fn dropped_sends_free_their_vectors_once_they_end() {
    mpi::run(|world| {
        let mut buffer = vec![0_u8; 1 << 20];
        let pages_before = std::arch::wasm32::memory_size::<0>();
        for _ in 0..200 {
            world.start_send(buffer.clone(), world.rank(), 0)?;
            world.receive(&mut buffer, world.rank(), 0)?;
        }
        let grown_mebibytes = (std::arch::wasm32::memory_size::<0>() - pages_before) / 16;
        assert!(grown_mebibytes < 40, "memory grew by {grown_mebibytes} MiB");
        Ok(())
    });
}

#[test]
fn a_dropped_receive_into_a_vector_takes_no_message() {
    mpi::run(|world| {
        drop(world.start_receive(vec![0], world.rank(), 0)?);
        world.send(&[3], world.rank(), 0)?;
        assert_eq!(world.receive_value::<i32>(world.rank(), 0)?.0, 3);
        Ok(())
    });
}

#[test]
fn a_scope_reports_the_error_of_a_dropped_request() {
    mpi::run(|world| {
        // With many, the error is found by a sweep before the scope ends.
        for count in [1, 100] {
            let mut buffers = vec![[0]; count];
            let outcome = mpi::scope(|scope| {
                for (index, buffer) in buffers.iter_mut().enumerate() {
                    world.send(if index == 0 { &[1, 2] } else { &[1] }, world.rank(), 0)?;
                    world.start_receive(scope.lend_mut(buffer), world.rank(), 0)?;
                }
                Ok(())
            });
            assert_eq!(refusal(outcome), ErrorKind::Truncated);
        }
        Ok(())
    });
}

#[test]
fn a_request_belongs_to_the_innermost_scope_that_lent_to_it() {
    mpi::run(|world| {
        let (mut early, data) = ([0], [1]);
        mpi::scope(|outer| {
            let mut total = [0];
            let request = mpi::scope(|inner| {
                forget(world.start_all_reduce(
                    outer.lend(&data),
                    inner.lend_mut(&mut total),
                    Op::SUM,
                )?);
                world.start_receive(outer.lend_mut(&mut early), world.rank(), 0)
            })?;
            world.send(&total, world.rank(), 0)?;
            assert_eq!(request.wait()?.0, [4]);
            Ok(())
        })?;
        Ok(())
    });
}

#[test]
fn one_wait_takes_owned_and_lent_requests_of_different_types() {
    mpi::run(|world| {
        let (own, mut floats) = (world.rank(), [0.0_f32]);
        mpi::scope(|scope| {
            let mut bytes = world.start_receive(vec![0_u8], own, 1)?;
            let mut lent = world.start_receive(scope.lend_mut(&mut floats), own, 2)?;
            assert!(!lent.has_ended());
            world.send(&[1.5_f32], own, 2)?;
            assert_eq!(mpi::wait_any(&mut [&mut bytes, &mut lent])?, Some(1));
            assert!(lent.has_ended() && !bytes.has_ended());

            let sends = vec![world.start_send(vec![8_u8], own, 1)?];
            let ((bytes, _), (floats, status), _) = mpi::wait_all((bytes, lent, sends))?;
            assert_eq!((bytes[0], floats[0], status.tag()), (8, 1.5, Some(2)));
            Ok(())
        })?;
        Ok(())
    });
}

#[test]
fn wait_any_leaves_an_error_with_its_request() {
    mpi::run(|world| {
        let mut request = world.start_receive(vec![0], world.rank(), 0)?;
        world.send(&[1, 2], world.rank(), 0)?;
        assert_eq!(mpi::wait_any(&mut [&mut request])?, Some(0));
        assert_eq!(refusal(request.wait()), ErrorKind::Truncated);
        assert_eq!(mpi::wait_any(&mut [])?, None);
        Ok(())
    });
}

#[test]
fn a_collective_refuses_a_cancel_and_still_completes() {
    mpi::run(|world| {
        let mut buffer = [world.rank()];
        mpi::scope(|scope| {
            let request = world.start_broadcast(scope.lend_mut(&mut buffer), 2)?;
            assert_eq!(refusal(request.cancel()), ErrorKind::Request);
            Ok(())
        })?;
        assert_eq!(buffer, [2]);
        Ok(())
    });
}

#[test]
fn a_persistent_receive_starts_again_after_a_cancel_or_a_forget() {
    mpi::run(|world| {
        let mut incoming = world.prepare_receive(vec![0], world.rank(), 0)?;
        assert!(mpi::scope(|scope| Ok(incoming.start(scope)?.cancel()?.1))?.was_cancelled());
        for step in 1..3 {
            world.send(&[step], world.rank(), 0)?;
            mpi::scope(|scope| incoming.start(scope).map(forget))?;
            assert_eq!(incoming[..], [step]);
        }
        Ok(())
    });
}
