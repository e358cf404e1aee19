//! Descriptors 0, 1 and 2, until the guest closes or replaces them.

use super::files::delegate;
use super::{Answer, MODULE, View, with_view};
use crate::rank::Guest;
use crate::streams::Stream;
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::types::{Errno, Filetype, Rights};

const MAX_VECTORS: u32 = 1024;

/// The addresses and lengths in an array of `iovec`s.
fn vectors_at(view: &mut View<'_>, address: u32, count: u32) -> Answer<Vec<(u32, u64)>> {
    let words = view.bytes(address, 8 * u64::from(count.min(MAX_VECTORS)))?.as_chunks::<4>().0;
    Ok(words
        .as_chunks()
        .0
        .iter()
        .map(|&[start, length]| (u32::from_le_bytes(start), u32::from_le_bytes(length).into()))
        .collect())
}

fn stream_of(fd: u32) -> Answer<Stream> {
    match fd {
        1 => Ok(Stream::Out),
        2 => Ok(Stream::Error),
        _ => Err(Errno::Badf),
    }
}

fn fd_write(
    mut caller: Caller<'_, Guest>,
    fd: u32,
    vectors: u32,
    count: u32,
    written: u32,
) -> Result<i32> {
    if !caller.data().files.is_standard(fd) {
        return delegate!(&mut caller, fd_write(fd, vectors, count, written));
    }
    with_view(&mut caller, |guest, view| {
        let mut total = 0;
        for (address, length) in vectors_at(view, vectors, count)? {
            let length = length.min(i32::MAX as u64 - total);
            guest.shared.output.write(guest.rank, stream_of(fd)?, view.bytes(address, length)?);
            total += length;
        }
        view.write(written, &(total as u32).to_le_bytes())
    })
}

pub async fn fd_read(
    caller: &mut Caller<'_, Guest>,
    fd: u32,
    vectors: u32,
    count: u32,
    read: u32,
) -> Result<i32> {
    if !caller.data().files.is_standard(fd) {
        return delegate!(caller, fd_read(fd, vectors, count, read));
    }
    let (shared, rank) = (caller.data().shared.clone(), caller.data().rank);
    let is_simulated = caller.data().is_simulated();
    if fd == 0 && rank == 0 && is_simulated {
        shared.output.flush(rank);
    } else if fd == 0 && rank == 0 && !shared.input.is_ready() {
        shared.output.flush(rank);
        std::thread::Builder::new().name("wasmpi-input".to_owned()).spawn(move || {
            shared.input.fetch();
            shared.scheduler.station_of(rank).claim().make_runnable(rank);
        })?;
        caller.data_mut().suspend().await?;
    }
    with_view(caller, |guest, view| {
        (fd == 0).ok_or(Errno::Badf)?;
        let mut total = 0;
        for (address, length) in vectors_at(view, vectors, count)?.into_iter().filter(|_| rank == 0)
        {
            let (input, into) = (&guest.shared.input, view.bytes(address, length)?);
            let taken = if is_simulated { input.take_line(into) } else { input.take(into) };
            total += taken;
            if (taken as u64) < length || is_simulated && into.ends_with(b"\n") {
                break;
            }
        }
        view.write(read, &(total as u32).to_le_bytes())
    })
}

fn fd_fdstat_get(mut caller: Caller<'_, Guest>, fd: u32, address: u32) -> Result<i32> {
    if !caller.data().files.is_standard(fd) {
        return delegate!(&mut caller, fd_fdstat_get(fd, address));
    }
    with_view(&mut caller, |guest, view| {
        let is_terminal = stream_of(fd).is_ok_and(|stream| guest.shared.output.is_terminal(stream));
        let kind = if is_terminal { Filetype::CharacterDevice } else { Filetype::Unknown };
        let rights = if fd == 0 { Rights::FD_READ } else { Rights::FD_WRITE }.bits();
        view.write(address, [kind as u64, rights, rights].map(u64::to_le_bytes).as_flattened())
    })
}

fn fd_seek(
    mut caller: Caller<'_, Guest>,
    fd: u32,
    offset: i64,
    whence: u32,
    position: u32,
) -> Result<i32> {
    if caller.data().files.is_standard(fd) {
        Ok(Errno::Spipe as i32)
    } else {
        delegate!(&mut caller, fd_seek(fd, offset, whence, position))
    }
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    linker
        .func_wrap(MODULE, "fd_write", fd_write)?
        .func_wrap(MODULE, "fd_fdstat_get", fd_fdstat_get)?
        .func_wrap(MODULE, "fd_seek", fd_seek)
        .map(drop)
}
