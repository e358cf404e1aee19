//! A small reduction to one root, among few ranks: n − 1 messages, all straight to the root.
//!
//! The others leave at once. The root evaluates the usual tree when the last value has come.

use super::Round;
use super::fold::Span;
use crate::budget::Charge;
use crate::buffer::Buffer;
use crate::error::Result;
use crate::protocol::Outgoing;
use crate::reduce::Kernel;
use crate::request::Landing;
use crate::state::State;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Operands {
    kernel: Kernel,
    receive: Buffer,
    /// In rank order.
    values: RefCell<SmallVec<u8, 64>>,
    missing: Cell<u32>,
    _charge: Charge,
}

impl Operands {
    pub fn width(&self) -> u32 {
        self.receive.bytes
    }
}

impl Round<'_, '_> {
    /// At the root, both buffers must be of one length.
    #[inline(always)]
    pub fn reduce(&mut self, root: u32, kernel: Kernel, send: &Buffer, receive: &Buffer) -> Result {
        let (comm, width) = (self.comm, send.bytes);
        if root != comm.rank {
            self.send(comm.group.member(root), Outgoing::Guest(send));
            return Ok(());
        }
        let bytes = comm.size() * width;
        let operands = Rc::new(Operands {
            _charge: self.r.state.budget.charge(u64::from(bytes) + size_of::<Operands>() as u64)?,
            kernel,
            receive: receive.clone(),
            values: RefCell::new(std::iter::repeat_n(0, bytes as usize).collect()),
            missing: Cell::new(comm.size()),
        });
        self.r.state.add_operand(&operands, root, Outgoing::Guest(send), width);
        for member in (0..comm.size()).filter(|&member| member != root) {
            self.expect(
                comm.group.member(member),
                Landing::Operand(operands.clone(), member),
                width,
            );
        }
        Ok(())
    }
}

impl State {
    pub fn add_operand(
        &mut self,
        operands: &Operands,
        member: u32,
        data: Outgoing<'_>,
        length: u32,
    ) {
        let (mut values, width) = (operands.values.borrow_mut(), operands.width() as usize);
        data.read(&mut *self.host, 0, &mut values[member as usize * width..][..length as usize]);
        operands.missing.update(|missing| missing - 1);
        if operands.missing.get() > 0 {
            return;
        }
        let fold = &mut self.meetings.fold;
        fold.reset(width);
        for (first, value) in (0..).zip(values.chunks(width.max(1))) {
            fold.push(operands.kernel, Span { first, ranks: 1 }, |into| {
                into.copy_from_slice(value)
            });
        }
        operands.receive.write(&mut *self.host, 0, fold.finish(operands.kernel));
    }
}
