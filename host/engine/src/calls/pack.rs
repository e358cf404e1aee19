//! Packing, in the native representation and in `external32`.

use super::prelude::*;
use crate::datatype::external;

/// The next `bytes` of a packed buffer, with `position` moved past them.
#[inline(always)]
fn next_part(r: &mut Rank, packed: Arg, size: Arg, position: Arg, bytes: u64) -> Result<Buffer> {
    let (slot, position) = position.slot(r)?;
    let (size, start) = (size.not_negative(mpi::ERR_ARG)?, position.not_negative(mpi::ERR_ARG)?);
    ensure!(
        start.saturating_add(bytes) <= size,
        ERR_TRUNCATE,
        "{bytes} bytes from position {start} do not fit in a packed buffer of {size}"
    );
    let part = packed.elements(r, start.into(), bytes, packed.with(mpi::PACKED).committed(r)?)?;
    packed.bytes(r, bytes, mpi::ERR_BUFFER)?;
    slot.set(r, (start + bytes) as i64);
    Ok(part)
}

pub fn pack(
    r: &mut Rank,
    data: Data,
    packed: Arg,
    size: Arg,
    position: Arg,
    _: Rc<Comm>,
) -> Result {
    let from = data.buffer(r)?;
    let into = next_part(r, packed, size, position, from.bytes.into())?;
    from.copy_to(r.host(), &into);
    Ok(())
}

pub fn unpack(
    r: &mut Rank,
    packed: Arg,
    size: Arg,
    position: Arg,
    data: Data,
    _: Rc<Comm>,
) -> Result {
    let into = data.buffer(r)?;
    next_part(r, packed, size, position, into.bytes.into())?.copy_to(r.host(), &into);
    Ok(())
}

pub fn pack_size(
    r: &mut Rank,
    count: u64,
    datatype: Rc<Datatype>,
    _: Rc<Comm>,
    size: Out,
) -> Result {
    size.set_or_undefined(r, count.checked_mul(datatype.size()));
    Ok(())
}

fn require_external32(r: &Rank, name: Arg) -> Result {
    let text = name.string(r, mpi::MAX_DATAREP_STRING, mpi::ERR_ARG)?;
    ensure!(
        text == b"external32",
        ERR_UNSUPPORTED_DATAREP,
        "datarep = {:?}: only \"external32\" is known",
        String::from_utf8_lossy(&text)
    );
    Ok(())
}

/// The data, and its part of the packed buffer.
fn external_parts(
    r: &mut Rank,
    name: Arg,
    data: Data,
    packed: Arg,
    size: Arg,
    position: Arg,
) -> Result<(Buffer, Rc<Datatype>, Buffer)> {
    require_external32(r, name)?;
    let (buffer, datatype) = (data.buffer(r)?, data.datatype.committed(r)?.clone());
    let part = next_part(
        r,
        packed,
        size,
        position,
        data.count()?.saturating_mul(datatype.external_size()),
    )?;
    Ok((buffer, datatype, part))
}

pub fn pack_external(
    r: &mut Rank,
    name: Arg,
    data: Data,
    packed: Arg,
    size: Arg,
    position: Arg,
) -> Result {
    let (from, datatype, into) = external_parts(r, name, data, packed, size, position)?;
    let bytes = external::encode(&datatype, data.count()?, &r.snapshot(&from)?);
    into.write(r.host(), 0, &bytes);
    Ok(())
}

pub fn unpack_external(
    r: &mut Rank,
    name: Arg,
    packed: Arg,
    size: Arg,
    position: Arg,
    data: Data,
) -> Result {
    let (into, datatype, from) = external_parts(r, name, data, packed, size, position)?;
    let bytes = external::decode(&datatype, data.count()?, &r.snapshot(&from)?);
    into.write(r.host(), 0, &bytes);
    Ok(())
}

pub fn pack_external_size(
    r: &mut Rank,
    name: Arg,
    count: u64,
    datatype: Rc<Datatype>,
    size: Out,
) -> Result {
    require_external32(r, name)
        .map(|()| size.set_or_undefined(r, count.checked_mul(datatype.external_size())))
}
