//! Senders that run out of credit, and queues that fill up.

use crate::harness::job::Job;
use crate::harness::rank::{Outcome::*, Rank, Request, near_and_far, on_pair, pattern, received};
use wasmpi_engine::{Config, mpi};

const CREDIT_BYTES: usize = 8 << 10;
const LENGTH: usize = 1000;

fn little_credit(config: &mut Config) {
    config.tuning.credit_bytes = CREDIT_BYTES as u32;
}

fn flood(sender: Rank, dest: i32) -> Vec<Request> {
    (0..40).map(|number| sender.isend("MPI_Isend", &pattern(number, LENGTH), dest, 0)).collect()
}

fn drain(sender: Rank, receiver: Rank, sends: Vec<Request>) {
    for (number, send) in sends.into_iter().enumerate() {
        let receive = receiver.irecv(LENGTH, sender.id as i32, mpi::ANY_TAG);
        assert_eq!(
            receiver.settled(receive),
            received(sender.id as i32, 0, &pattern(number, LENGTH))
        );
        assert_eq!(sender.settled(send), Sent);
    }
}

#[test]
fn without_credit_sends_wait_for_their_receives_and_then_the_credit_returns() {
    near_and_far(little_credit, |_, [a, b]| {
        for _ in 0..3 {
            let sends = flood(a, 1);
            let eager = sends.iter().filter(|&&send| a.settled(send) == Sent).count();
            assert!(
                (CREDIT_BYTES / 2..=CREDIT_BYTES).contains(&(eager * LENGTH)),
                "{eager} were eager"
            );
            drain(a, b, sends);
        }
    });
}

#[test]
fn empty_messages_cost_credit_too() {
    near_and_far(little_credit, |job, [a, b]| {
        let eager = (0..CREDIT_BYTES).position(|_| a.send("MPI_Send", b"", 1, 0).is_none());
        for _ in 0..=eager.expect("the sender comes to wait") {
            assert_eq!(b.settled(b.irecv(0, 0, 0)), received(0, 0, b""));
        }
        job.settle();
        assert_eq!(a.code(), Some(mpi::SUCCESS));
    });
}

#[test]
fn one_senders_flood_does_not_stall_another() {
    for shards in 1..=3 {
        let mut config = Config::new(3, shards);
        little_credit(&mut config);
        let job = Job::initialized(&config);
        job.set_queue_capacity(2);
        let [flooder, other, receiver] = [0, 1, 2].map(|id| job.rank(id));
        let sends = flood(flooder, 2);
        assert_eq!(other.send("MPI_Send", b"urgent", 2, 0), Some(mpi::SUCCESS));
        assert_eq!(receiver.settled(receiver.irecv(6, 1, 0)), received(1, 0, b"urgent"));
        drain(flooder, receiver, sends);
        job.assert_quiet();
    }
}

#[test]
fn messages_that_find_the_queue_full_keep_their_order_and_their_bytes() {
    on_pair(&Config::new(2, 2), |job, [a, b]| {
        job.set_queue_capacity(3);
        let mut sends = flood(a, 1);
        assert!(job.shard_of(0).has_backlog());
        for &send in &sends {
            assert_eq!(a.test(send), Sent);
            a.write(send.buffer, b"reused");
        }
        // There is room now, which a later message must leave to the earlier ones.
        job.drive_shard(1);
        sends.push(a.isend("MPI_Isend", &pattern(sends.len(), LENGTH), 1, 0));
        drain(a, b, sends);
    });
}
