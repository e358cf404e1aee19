//! What handles stand for.

mod attribute;
mod comm;
mod file;
mod group;
mod handler;
mod info;
mod op;
mod topology;
mod window;

pub use attribute::{Attribute, Decoration, Keyval};
pub use comm::{Comm, Context, Lane};
pub use file::{File, View};
pub use group::Group;
pub use handler::{Errhandler, Handler, UserHandler};
pub use info::Info;
pub use op::{Op, UserOp};
pub use topology::{Cartesian, Edge, Shape, Topology};
pub use window::{Access, Region, Window};

use std::rc::Rc;

pub struct Session {
    pub handler: Rc<Handler>,
}
