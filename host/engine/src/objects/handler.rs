//! Error handlers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasmpi_abi::Handle;

#[derive(Clone)]
pub enum Errhandler {
    Predefined(i32),
    User(Rc<UserHandler>),
}

pub struct UserHandler {
    /// The kind of object that the function takes.
    pub kind: Handle,
    pub function: i32,
    /// The handle, and how many copies of it the program has yet to free.
    pub handle: Cell<i32>,
    pub references: Cell<u64>,
}

/// The part of a communicator, window, file or session that its requests need, to report errors.
pub struct Handler {
    pub object: Cell<i32>,
    pub errhandler: RefCell<Errhandler>,
    /// Whether the program chose the error handler.
    pub chosen: Cell<bool>,
}

impl Handler {
    pub fn new(object: i32, errhandler: Errhandler) -> Rc<Self> {
        Rc::new(Self {
            object: Cell::new(object),
            errhandler: RefCell::new(errhandler),
            chosen: Cell::new(false),
        })
    }

    pub fn errhandler(&self) -> Errhandler {
        self.errhandler.borrow().clone()
    }
}
