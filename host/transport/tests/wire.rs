//! A wire over a carrier that does only what the test tells it to.

use std::collections::VecDeque;
use wasmpi_transport::{
    Carrier, Class, Counts, Delivery, Direction, Error, Event, Pool, Transfer, Wire,
};

const POOL: Pool = Pool { cells: 4, cells_per_peer: 3, reserved_cells: 2, transfers: 2 };

#[derive(Default)]
struct Scripted {
    /// Cells that are on their way, with their peers.
    leaving: VecDeque<(u32, Vec<u8>)>,
    started: Vec<Transfer<()>>,
    /// What the next poll tells.
    sent: Vec<(u32, Vec<u8>)>,
    received: Vec<(u32, Vec<u8>)>,
    moved: Vec<usize>,
}

impl Carrier for Scripted {
    type Span = ();

    fn send(&mut self, peer: u32, cell: Vec<u8>) -> Result<(), Error> {
        assert!(cell.len() <= Pool::CELL_BYTES);
        self.leaving.push_back((peer, cell));
        Ok(())
    }

    fn start(&mut self, transfer: Transfer<()>) -> Result<(), Error> {
        self.started.push(transfer);
        Ok(())
    }

    fn poll(&mut self, hear: &mut dyn FnMut(Event<'_>)) -> Result<(), Error> {
        self.sent.drain(..).for_each(|(peer, cell)| hear(Event::Sent { peer, cell }));
        self.received
            .drain(..)
            .for_each(|(peer, cell)| hear(Event::Received { peer, cell: &cell }));
        self.moved.drain(..).for_each(|token| hear(Event::Moved { token }));
        Ok(())
    }
}

#[derive(Debug, PartialEq)]
enum Heard {
    Frame(u32, u32, Vec<u8>),
    Moved(u32, i32),
}

fn wire() -> Wire<Scripted> {
    Wire::new(Scripted::default(), 4, POOL)
}

fn poll(wire: &mut Wire<Scripted>) -> (Vec<Heard>, Result<(), Error>) {
    let mut heard = Vec::new();
    let outcome = wire.poll(|delivery| {
        heard.push(match delivery {
            Delivery::Frame { peer, mailbox, bytes } => Heard::Frame(peer, mailbox, bytes.to_vec()),
            Delivery::Moved { mailbox, ticket } => Heard::Moved(mailbox, ticket),
        });
    });
    (heard, outcome)
}

/// Sends a cell at a time until one is refused, and gives how many went.
fn exhaust(wire: &mut Wire<Scripted>, peer: u32, class: Class) -> usize {
    let mut send = || wire.post(peer, 0, class, b"frame").unwrap() && wire.flush().is_ok();
    (0..100).take_while(|_| send()).count()
}

/// Completes the oldest send, and has the cell come back as its peer's own.
fn echo(wire: &mut Wire<Scripted>) -> Vec<Heard> {
    let oldest = wire.carrier().leaving.pop_front().unwrap();
    wire.carrier().received.push(oldest.clone());
    wire.carrier().sent.push(oldest);
    let (heard, outcome) = poll(wire);
    outcome.unwrap();
    heard
}

#[test]
fn frames_to_one_peer_share_a_cell_until_the_flush() {
    let mut wire = wire();
    for (peer, mailbox, frame) in [(1, 7, "one"), (2, 8, "other"), (1, 9, "")] {
        assert!(wire.post(peer, mailbox, Class::Data, frame.as_bytes()).unwrap());
    }
    assert!(wire.carrier().leaving.is_empty());
    wire.flush().unwrap();
    assert_eq!(echo(&mut wire), [Heard::Frame(1, 7, b"one".into()), Heard::Frame(1, 9, vec![])]);
    assert_eq!(echo(&mut wire), [Heard::Frame(2, 8, b"other".into())]);
    assert_eq!(wire.counts(), Counts::default());
}

#[test]
fn a_frame_that_does_not_fit_starts_the_next_cell() {
    let mut wire = wire();
    let frames = [vec![1], vec![2; Pool::FRAME_BYTES], vec![]];
    for frame in &frames {
        assert!(wire.post(1, 0, Class::Data, frame).unwrap());
    }
    wire.flush().unwrap();
    for frame in frames {
        assert_eq!(echo(&mut wire), [Heard::Frame(1, 0, frame)]);
    }
    assert!(wire.post(1, 0, Class::Data, &vec![0; Pool::FRAME_BYTES + 1]).is_err());
    assert_eq!(wire.counts(), Counts::default());
}

#[test]
fn a_slow_peer_leaves_cells_for_the_others_up_to_the_pool_s_bound() {
    let mut wire = wire();
    assert_eq!([1, 2, 3].map(|peer| exhaust(&mut wire, peer, Class::Data)), [3, 1, 0]);
    assert_eq!((wire.counts().cells, wire.carrier().leaving.len()), (POOL.cells, POOL.cells));
}

#[test]
fn control_frames_have_a_reserve_beyond_both_bounds() {
    for peer in [1, 3] {
        let mut wire = wire();
        assert_eq!([1, 2].map(|peer| exhaust(&mut wire, peer, Class::Data)), [3, 1]);
        assert_eq!(exhaust(&mut wire, peer, Class::Control), POOL.reserved_cells);
        assert_eq!(wire.counts().cells, POOL.cells + POOL.reserved_cells);
    }
}

#[test]
fn a_full_pool_still_receives_and_a_sent_cell_is_used_again() {
    let mut wire = wire();
    assert_eq!([1, 2].map(|peer| exhaust(&mut wire, peer, Class::Data)), [3, 1]);
    let (address, cell) = (wire.carrier().leaving[0].1.as_ptr(), wire.carrier().leaving[0].clone());
    wire.carrier().received.push(cell);
    assert_eq!(poll(&mut wire).0.len(), 1);
    assert_eq!(exhaust(&mut wire, 1, Class::Data), 0);

    echo(&mut wire);
    assert_eq!(exhaust(&mut wire, 1, Class::Data), 1);
    assert_eq!(wire.carrier().leaving.back().unwrap().1.as_ptr(), address);
}

#[test]
fn a_cell_that_is_cut_short_gives_its_whole_frames_and_an_error() {
    let mut wire = wire();
    wire.post(2, 5, Class::Data, b"whole").unwrap();
    wire.post(2, 6, Class::Data, b"short").unwrap();
    wire.flush().unwrap();
    let (peer, cell) = wire.carrier().leaving.pop_front().unwrap();
    for length in cell.len() / 2 + 1..cell.len() {
        wire.carrier().received.push((peer, cell[..length].to_vec()));
        let (heard, outcome) = poll(&mut wire);
        assert_eq!(heard, [Heard::Frame(2, 5, b"whole".into())]);
        assert_eq!(outcome.unwrap_err().0, "process 2 sent a frame that is cut short");
    }
    wire.carrier().received.push((peer, vec![0xff; 64]));
    assert!(matches!(poll(&mut wire), (heard, Err(_)) if heard.is_empty()));
}

#[test]
fn transfers_that_come_in_are_bounded_and_reuse_their_tags() {
    let mut wire = wire();
    let tags = [10, 11, 12].map(|ticket| wire.receive_in_place(1, (), (3, ticket)).unwrap());
    assert_eq!(tags, [Some(1), Some(2), None]);
    wire.send_in_place(1, 1, (), (4, 13)).unwrap();
    assert_eq!(wire.counts(), Counts { cells: 0, sending: 1, receiving: 2 });

    let Scripted { started, moved, .. } = wire.carrier();
    let ends = Vec::from_iter(started.iter().map(|transfer| (transfer.direction, transfer.tag)));
    assert_eq!(ends, [(Direction::Receive, 1), (Direction::Receive, 2), (Direction::Send, 1)]);
    *moved = vec![started[2].token, started[1].token];
    assert_eq!(poll(&mut wire).0, [Heard::Moved(4, 13), Heard::Moved(3, 11)]);
    assert_eq!(wire.receive_in_place(2, (), (3, 12)).unwrap(), Some(2));
}

#[test]
fn a_peer_cannot_ask_for_a_tag_that_no_transfer_has() {
    let mut wire = wire();
    for tag in [0, POOL.transfers + 1] {
        assert!(wire.send_in_place(1, tag, (), (0, 0)).is_err());
    }
    assert!(wire.carrier().started.is_empty());
}
