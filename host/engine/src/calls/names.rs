//! The names of communicators, datatypes and windows.

use super::prelude::*;
use crate::datatype::{LOWER_MARKER, UPPER_MARKER};

pub fn comm_set_name(r: &mut Rank, object: AnyObject, name: Arg) -> Result {
    let name = name.string_start(r, mpi::MAX_OBJECT_NAME - 1)?;
    r.rare.decorations.entry(object.handle).or_default().name =
        Some(name.trim_ascii_end().to_vec());
    Ok(())
}

/// The null handles have names too.
pub fn comm_get_name(r: &mut Rank, object: Arg, name: Arg, length: Out) -> Result {
    let (kind, handle) = match (object.kind, object.value as i32) {
        (Some(kind @ Handle::Comm), null @ mpi::COMM_NULL)
        | (Some(kind @ Handle::Datatype), null @ mpi::DATATYPE_NULL)
        | (Some(kind @ Handle::Win), null @ mpi::WIN_NULL) => (kind, null),
        _ => object.decode(r).map(|object: AnyObject| (object.kind, object.handle))?,
    };
    let given = r.rare.decorations.get(&handle).and_then(|decoration| decoration.name.clone());
    let predefined = match handle {
        LOWER_MARKER => "MPI_LB",
        UPPER_MARKER => "MPI_UB",
        handle => wasmpi_abi::constant_name(kind.c_type(), handle.into()).unwrap_or_default(),
    };
    name.set_text(
        r,
        given.as_deref().unwrap_or(predefined.as_bytes()),
        mpi::MAX_OBJECT_NAME,
        length,
    )
}

pub use {
    comm_get_name as type_get_name, comm_get_name as win_get_name, comm_set_name as type_set_name,
    comm_set_name as win_set_name,
};
