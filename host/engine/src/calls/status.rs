//! Reading and writing a status.

use super::prelude::*;

pub fn get_count(r: &mut Rank, status: Arg, datatype: Rc<Datatype>, count: Out) -> Result {
    let bytes = status.status(r)?.get(r).bytes;
    let whole = bytes.checked_div(datatype.size()).unwrap_or(0);
    count.set_or_undefined(r, (whole * datatype.size() == bytes).then_some(whole));
    Ok(())
}

pub fn get_elements(r: &mut Rank, status: Arg, datatype: Rc<Datatype>, count: Out) -> Result {
    let bytes = status.status(r)?.get(r).bytes;
    count.set_or_undefined(r, datatype.elements_in(bytes));
    Ok(())
}

pub fn status_set_elements(
    r: &mut Rank,
    status: Arg,
    datatype: Rc<Datatype>,
    count: Arg,
) -> Result {
    let bytes = datatype.bytes_of(count.not_negative(mpi::ERR_COUNT)?);
    let bytes = bytes.ok_or_else(|| count.invalid(mpi::ERR_COUNT, "it is too large"))?;
    status.status(r)?.count().set(r, bytes as i64);
    Ok(())
}

pub use {get_elements as get_elements_x, status_set_elements as status_set_elements_x};

macro_rules! fields {
    ($($field:ident: $get:ident, $set:ident, $type:ty;)+) => {$(
        #[inline(always)]
        pub fn $get(r: &mut Rank, status: Arg, value: Out) -> Result {
            let stored = status.status(r)?.$field().get(r);
            value.set(r, stored);
            Ok(())
        }

        pub fn $set(r: &mut Rank, status: Arg, value: $type) -> Result {
            status.status(r)?.$field().set(r, value);
            Ok(())
        }
    )+};
}

fields! {
    source: status_get_source, status_set_source, i32;
    tag: status_get_tag, status_set_tag, i32;
    error: status_get_error, status_set_error, i32;
    cancelled: test_cancelled, status_set_cancelled, bool;
}
