//! Open files.

use super::Comm;
use crate::datatype::Datatype;
use crate::host::FileId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct File {
    /// A private communicator. Its handler and its hints are the file's.
    pub comm: Rc<Comm>,
    /// `None` once closed: a nonblocking operation can outlive the handle.
    pub id: Cell<Option<FileId>>,
    pub path: String,
    pub mode: i32,
    pub view: RefCell<View>,
    /// The individual file pointer, in elementary types.
    pub position: Cell<i64>,
    pub atomic: Cell<bool>,
    /// The request of a split collective that has begun.
    pub split: Cell<Option<i32>>,
}

/// The part of a file that a rank sees.
#[derive(Clone)]
pub struct View {
    pub displacement: i64,
    pub elementary: Rc<Datatype>,
    pub filetype: Rc<Datatype>,
    pub representation: &'static str,
}

impl View {
    pub fn is_external(&self) -> bool {
        self.representation == "external32"
    }
}
