//! What a program may attach to a communicator, a datatype or a window.

use crate::budget::Charge;
use std::collections::BTreeMap;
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
    /// By their place in the order in which they were set.
    attributes: BTreeMap<u64, (Attribute, Charge)>,
    /// The place of each key.
    places: BTreeMap<i32, u64>,
}

impl Decoration {
    /// The oldest first.
    pub fn attributes(&self) -> impl DoubleEndedIterator<Item = &Attribute> {
        self.attributes.values().map(|(attribute, _)| attribute)
    }

    pub fn attribute(&self, key: i32) -> Option<&Attribute> {
        Some(&self.attributes[self.places.get(&key)?].0)
    }

    pub fn attach(&mut self, attribute: Attribute, charge: Charge) {
        self.detach(attribute.key);
        let place = self.attributes.last_key_value().map_or(0, |(last, _)| last + 1);
        self.places.insert(attribute.key, place);
        self.attributes.insert(place, (attribute, charge));
    }

    pub fn detach(&mut self, key: i32) {
        if let Some(place) = self.places.remove(&key) {
            self.attributes.remove(&place);
        }
    }
}
