//! The network between a test's machines: the real wire and its pool, on cables that the test opens.

use super::machine::{Machine, Queue};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use wasmpi_engine::{Arrivals, Extent, MAX_FRAME_BYTES, Network, Placement};
use wasmpi_transport::{
    Carrier, Class, Counts, Delivery, Direction, Error, Event, Pool, Transfer, Wire,
};

type Tamperer = Box<dyn FnMut(&mut Vec<u8>)>;

/// What has crossed the network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Crossings {
    pub frames: u64,
    pub cells: u64,
    pub transfers: u64,
    /// Frames that found the pool full.
    pub refusals: u64,
}

/// A cell is free again only once it has arrived, so a closed cable fills its sender's pool.
pub enum Load {
    Cell(Vec<u8>),
    Transfer(Transfer<Extent>),
}

#[derive(Default)]
struct Socket {
    sent_cells: Vec<(u32, Vec<u8>)>,
    moved: Vec<usize>,
    receives: Vec<Transfer<Extent>>,
}

pub struct Cluster {
    machine: Rc<Machine>,
    placement: Placement,
    /// By receiving machine, then by sending machine.
    pub cables: Vec<Vec<RefCell<Queue<Load>>>>,
    sockets: Vec<RefCell<Socket>>,
    wires: Vec<RefCell<Wire<Plug>>>,
    arrivals: Vec<RefCell<Arrivals>>,
    pub crossings: Cell<Crossings>,
    /// Changes each frame on its way.
    pub tamperer: RefCell<Option<Tamperer>>,
    /// Why an engine or a wire has ended the job. Without a tamperer, that is a bug.
    pub rejections: RefCell<Vec<String>>,
}

impl Cluster {
    pub fn new(machine: &Rc<Machine>, placement: &Placement) -> Rc<Self> {
        let machines = 0..placement.machines();
        Rc::new_cyclic(|this| Self {
            machine: machine.clone(),
            placement: placement.clone(),
            cables: machines
                .clone()
                .map(|_| machines.clone().map(|_| Default::default()).collect())
                .collect(),
            sockets: machines.clone().map(|_| Default::default()).collect(),
            wires: machines
                .clone()
                .map(|own| wire(this.clone(), own, placement, Pool::default()).into())
                .collect(),
            arrivals: (0..placement.shards()).map(|_| Default::default()).collect(),
            crossings: Cell::default(),
            tamperer: RefCell::default(),
            rejections: RefCell::default(),
        })
    }

    pub fn port(self: &Rc<Self>, shard: u32) -> Box<dyn Network> {
        Box::new(Port { cluster: self.clone(), shard, own: self.placement.machine_of(shard) })
    }

    pub fn set_pool(self: &Rc<Self>, pool: Pool) {
        assert!(self.is_empty());
        for (own, slot) in (0..).zip(&self.wires) {
            slot.replace(wire(Rc::downgrade(self), own, &self.placement, pool));
        }
    }

    /// Whether a shard that looks would find something.
    pub fn can_deliver(&self) -> bool {
        let has_news = |socket: &RefCell<Socket>| {
            !socket.borrow().sent_cells.is_empty() || !socket.borrow().moved.is_empty()
        };
        self.cables.iter().flatten().any(|cable| cable.borrow().can_deliver())
            || self.sockets.iter().any(has_news)
            || self.arrivals.iter().any(|arrivals| !arrivals.borrow().is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.wires.iter().all(|wire| wire.borrow().counts() == Counts::default())
    }

    fn count(&self, change: impl FnOnce(&mut Crossings)) {
        let mut crossings = self.crossings.get();
        change(&mut crossings);
        self.crossings.set(crossings);
    }

    fn reject(&self, reason: String) {
        assert!(self.tamperer.borrow().is_some(), "{reason}");
        self.rejections.borrow_mut().push(reason);
    }

    fn settle<T: Default>(&self, outcome: Result<T, Error>) -> T {
        outcome.inspect_err(|error| self.reject(error.to_string())).unwrap_or_default()
    }
}

fn wire(cluster: Weak<Cluster>, own: u32, placement: &Placement, pool: Pool) -> Wire<Plug> {
    Wire::new(Plug { cluster, own }, placement.machines(), pool)
}

/// One machine's end of the cables.
struct Plug {
    cluster: Weak<Cluster>,
    own: u32,
}

impl Plug {
    fn cluster(&self) -> Rc<Cluster> {
        self.cluster.upgrade().expect("the cluster holds its wires")
    }

    fn load(&self, peer: u32, load: Load) {
        self.cluster().cables[peer as usize][self.own as usize].borrow_mut().push(load);
    }

    /// Gives the token of the receiving end.
    fn land(&self, peer: u32, send: &Transfer<Extent>) -> Result<usize, Error> {
        let cluster = self.cluster();
        let is_it = |receive: &mut Transfer<Extent>| {
            (receive.peer, receive.tag) == (peer, send.tag)
                && receive.span.length >= send.span.length
        };
        let receive =
            cluster.sockets[self.own as usize].borrow_mut().receives.extract_if(.., is_it).next();
        let receive = receive.ok_or_else(|| Error("a transfer that nobody awaits".to_owned()))?;
        let mut bytes = vec![0; send.span.length as usize];
        cluster.machine.read(send.span.rank, send.span.address, &mut bytes);
        cluster.machine.write(receive.span.rank, receive.span.address, &bytes);
        cluster.sockets[peer as usize].borrow_mut().moved.push(send.token);
        cluster.count(|crossings| crossings.transfers += 1);
        Ok(receive.token)
    }
}

impl Carrier for Plug {
    type Span = Extent;

    fn send(&mut self, peer: u32, cell: Vec<u8>) -> Result<(), Error> {
        assert!(peer != self.own && cell.len() <= Pool::CELL_BYTES);
        self.cluster().count(|crossings| crossings.cells += 1);
        self.load(peer, Load::Cell(cell));
        Ok(())
    }

    fn start(&mut self, transfer: Transfer<Extent>) -> Result<(), Error> {
        let cluster = self.cluster();
        let holder = cluster.placement.shard_of(transfer.span.rank);
        assert_eq!(cluster.placement.machine_of(holder), self.own);
        match transfer.direction {
            Direction::Send => self.load(transfer.peer, Load::Transfer(transfer)),
            Direction::Receive => {
                cluster.sockets[self.own as usize].borrow_mut().receives.push(transfer)
            }
        }
        Ok(())
    }

    fn poll(&mut self, hear: &mut dyn FnMut(Event<'_>)) -> Result<(), Error> {
        let cluster = self.cluster();
        let socket = &cluster.sockets[self.own as usize];
        for (peer, cell) in std::mem::take(&mut socket.borrow_mut().sent_cells) {
            cluster.machine.delivered.update(|frames| frames + 1);
            hear(Event::Sent { peer, cell });
        }
        std::mem::take(&mut socket.borrow_mut().moved)
            .into_iter()
            .for_each(|token| hear(Event::Moved { token }));
        for (peer, cable) in (0..).zip(&cluster.cables[self.own as usize]) {
            let Some(load) = cable.borrow_mut().pop() else { continue };
            cluster.machine.delivered.update(|frames| frames + 1);
            match load {
                Load::Cell(cell) => {
                    hear(Event::Received { peer, cell: &cell });
                    cluster.sockets[peer as usize].borrow_mut().sent_cells.push((self.own, cell));
                }
                Load::Transfer(send) => hear(Event::Moved { token: self.land(peer, &send)? }),
            }
        }
        Ok(())
    }
}

/// One shard's way to its machine's wire.
struct Port {
    cluster: Rc<Cluster>,
    shard: u32,
    own: u32,
}

impl Port {
    fn with_wire<T: Default>(&self, act: impl FnOnce(&mut Wire<Plug>) -> Result<T, Error>) -> T {
        let outcome = act(&mut self.cluster.wires[self.own as usize].borrow_mut());
        self.cluster.settle(outcome)
    }

    fn machine_of(&self, shard: u32) -> u32 {
        self.cluster.placement.machine_of(shard)
    }
}

impl Network for Port {
    fn transmit(&mut self, shard: u32, is_control: bool, frame: &[u8]) -> bool {
        assert!(frame.len() <= MAX_FRAME_BYTES);
        let class = if is_control { Class::Control } else { Class::Data };
        let is_posted =
            self.with_wire(|wire| wire.post(self.machine_of(shard), shard, class, frame));
        self.cluster.count(|crossings| {
            *if is_posted { &mut crossings.frames } else { &mut crossings.refusals } += 1
        });
        is_posted
    }

    fn flush(&mut self) {
        self.with_wire(Wire::flush);
    }

    fn receive_in_place(&mut self, shard: u32, into: Extent, ticket: i32) -> Option<u16> {
        self.with_wire(|wire| {
            wire.receive_in_place(self.machine_of(shard), into, (self.shard, ticket))
        })
    }

    fn send_in_place(&mut self, shard: u32, tag: u16, from: Extent, ticket: i32) {
        self.with_wire(|wire| {
            wire.send_in_place(self.machine_of(shard), tag, from, (self.shard, ticket))
        });
    }

    fn collect(&mut self, empty: &mut Arrivals, _: bool) {
        let Cluster { arrivals, tamperer, .. } = &*self.cluster;
        self.with_wire(|wire| {
            wire.poll(|delivery| match delivery {
                Delivery::Frame { peer, mailbox, bytes } => {
                    let mut frame = bytes.to_vec();
                    tamperer.borrow_mut().iter_mut().for_each(|tamper| tamper(&mut frame));
                    arrivals[mailbox as usize].borrow_mut().add_frame(peer, &frame);
                }
                Delivery::Moved { mailbox, ticket } => {
                    arrivals[mailbox as usize].borrow_mut().add_moved(ticket)
                }
            })
        });
        std::mem::swap(empty, &mut arrivals[self.shard as usize].borrow_mut());
    }

    fn reject(&mut self, machine: u32, reason: &'static str) {
        self.cluster.reject(format!("machine {machine} sent {reason}"));
    }
}
