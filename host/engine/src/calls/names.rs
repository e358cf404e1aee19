//! The names of communicators, datatypes and windows.

use super::prelude::*;

pub fn comm_set_name(r: &mut Rank, object: AnyObject, name: Arg) -> Result {
    let name = name.string_start(r, mpi::MAX_OBJECT_NAME - 1)?;
    r.rare.decorations.entry(object.handle).or_default().name =
        Some(name.trim_ascii_end().to_vec());
    Ok(())
}

pub fn comm_get_name(r: &mut Rank, object: AnyObject, name: Arg, length: Out) -> Result {
    let given =
        r.rare.decorations.get(&object.handle).and_then(|decoration| decoration.name.clone());
    let predefined = || {
        wasmpi_abi::constant_name(object.kind.c_type(), object.handle.into())
            .unwrap_or_default()
            .into()
    };
    name.set_text(r, &given.unwrap_or_else(predefined), mpi::MAX_OBJECT_NAME, length)
}

pub use {
    comm_get_name as type_get_name, comm_get_name as win_get_name, comm_set_name as type_set_name,
    comm_set_name as win_set_name,
};
