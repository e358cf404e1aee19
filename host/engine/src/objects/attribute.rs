//! What a program may attach to a communicator, a datatype or a window.

use crate::budget::Charge;
use std::rc::Rc;
use wasmpi_abi::Handle;

pub struct Keyval {
    /// The kind of object that the key is for.
    pub kind: Handle,
    pub copy: i32,
    pub delete: i32,
    pub extra_state: i32,
}

#[derive(Clone)]
pub struct Attribute {
    pub key: i32,
    /// Outlives its handle for as long as the attribute is attached.
    pub keyval: Rc<Keyval>,
    pub value: i32,
}

#[derive(Default)]
pub struct Decoration {
    pub name: Option<Vec<u8>>,
    /// In the order in which they were set.
    pub attributes: Vec<(Attribute, Charge)>,
}
