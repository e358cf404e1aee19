//! Hands the engine's events to the network, the checker and the tracer.

use super::network::{Due, Network};

use crate::Tracer;
use crate::check::Checker;
use std::cell::RefCell;
use std::rc::Rc;
use wasmpi_engine::observe::{Access, Entry, Observer, Operand};
use wasmpi_engine::{Envelope, Key};

pub struct Watch {
    pub network: Rc<RefCell<Network>>,
    pub checker: Option<RefCell<Checker>>,
}

impl Watch {
    pub fn check<T>(&self, act: impl FnOnce(&mut Checker) -> T) -> Option<T> {
        self.checker.as_ref().map(|checker| act(&mut checker.borrow_mut()))
    }

    pub fn trace(&self, record: impl FnOnce(&Tracer, u64)) {
        let network = self.network.borrow();
        network.trace(network.now, record);
    }
}

impl Observer for Watch {
    fn operand(&self, rank: u32, operand: Operand) {
        self.check(|checker| checker.operand(rank, operand));
    }

    fn restart(&self, rank: u32, request: i32) {
        self.check(|checker| checker.restart(rank, request));
    }

    fn sent(&self, envelope: &Envelope, bytes: u32) {
        self.check(|checker| checker.sent(envelope, &self.network.borrow().marks));
        self.trace(|tracer, now| tracer.sent_at(now, envelope, bytes));
    }

    fn seeking(&self, rank: u32, key: Key, request: Option<i32>) -> i32 {
        request
            .inspect(|&request| self.trace(|tracer, now| tracer.posted(now, rank, key, request)));
        self.check(|checker| checker.seeking(rank, key, request)).unwrap_or(key.source)
    }

    fn probed(&self, envelope: &Envelope) {
        self.check(|checker| checker.probed(envelope, &mut self.network.borrow_mut().marks));
    }

    fn matched(&self, envelope: &Envelope, bytes: u32, request: i32, is_rendezvous: bool) -> bool {
        self.check(|checker| {
            checker.matched(envelope, request, &mut self.network.borrow_mut().marks)
        });
        self.trace(|tracer, now| tracer.matched_at(now, envelope, bytes, request, is_rendezvous));
        if is_rendezvous {
            self.network.borrow_mut().transfer(envelope.from, envelope.to, bytes, request);
        }
        is_rendezvous
    }

    fn withdrawn(&self, envelope: &Envelope) {
        self.check(|checker| checker.withdrawn(envelope));
        self.trace(|tracer, now| tracer.taken_back(now, envelope));
    }

    fn collective(&self, rank: u32, entry: Entry, request: i32) -> bool {
        let Some(released) =
            self.check(|checker| checker.collective(rank, entry, request)).flatten()
        else {
            return false;
        };
        let mut network = self.network.borrow_mut();
        let mark = released.iter().map(|&(rank, _)| network.marks[rank as usize]).max();
        network.marks[rank as usize] = mark.unwrap_or(network.marks[rank as usize]);
        released
            .into_iter()
            .for_each(|(rank, request)| network.add(0, rank, Due::Release(request)));
        true
    }

    fn access(&self, rank: u32, access: Access) {
        let mut network = self.network.borrow_mut();
        network.owed += network.model.transfer(access.buffer.bytes);
        self.check(|checker| checker.access(rank, access));
    }

    fn error(&self, rank: u32, code: i32) {
        self.check(|checker| checker.error(rank, code));
    }
}
