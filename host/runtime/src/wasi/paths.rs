//! The calls that take paths. `wasmtime-wasi` confines them to the grants, and this adds what it
//! leaves out: stopping, bounds, and telling the user what was refused.

use super::files::{delegate, with_context};
use super::{MODULE, View};
use crate::grant::names;
use crate::outcome::Position;
use crate::rank::{Guest, Halt, memory_of};
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::types::{Errno, Filetype, Lookupflags, Oflags, Rights};
use wasmtime_wasi::p1::wasi_snapshot_preview1::{self as preview1, WasiSnapshotPreview1};
use wasmtime_wasi::runtime::in_tokio;

const MAX_PATH_BYTES: u32 = 4096;

/// A folder's descriptor, and the address and length of a path inside it.
type PathAt = (u32, u32, u32);

fn text_at(caller: &mut Caller<'_, Guest>, address: u32, length: u32) -> Result<String> {
    let mut view = View(memory_of(caller)?.data_mut(caller));
    let bytes = view.bytes(address, length.min(MAX_PATH_BYTES).into()).unwrap_or_default();
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

/// Makes a call on these paths, and notes whether it failed for lack of a grant.
fn on_paths(
    caller: &mut Caller<'_, Guest>,
    paths: &[PathAt],
    writes: bool,
    call: impl FnOnce(&mut Caller<'_, Guest>) -> Result<i32>,
) -> Result<i32> {
    // Each is copied to the host's heap.
    if paths.iter().any(|&(_, _, length)| length > MAX_PATH_BYTES) {
        return Ok(Errno::Nametoolong as i32);
    }
    caller.data().shared.grants.note_use(writes);
    let errno = call(caller)?;
    let (is_refused, is_missing) = (errno == Errno::Perm as i32, errno == Errno::Noent as i32);
    for &(fd, address, length) in paths.iter().filter(|_| is_refused || is_missing) {
        let (path, guest) = (text_at(caller, address, length)?, caller.data());
        let Some((folder, grant)) = guest.initial_folder(fd) else { continue };
        let path = format!("{folder}/{path}");
        // Of two paths, only one may be at fault.
        let is_at_fault = paths.len() == 1 || grant.is_some_and(|grant| !grant.writable);
        if grant.is_none() || is_refused && is_at_fault {
            guest.shared.grants.note_refusal(&path, writes);
        } else {
            guest.shared.grants.note_missing(&path, writes);
        }
    }
    Ok(errno)
}

/// Opening a named pipe would hold the thread until its other end is opened, which may be never.
fn is_pipe(caller: &mut Caller<'_, Guest>, (fd, address, length): PathAt) -> Result<bool> {
    with_context(caller, |context, memory| {
        let path = wiggle::GuestPtr::new((address, length));
        let status =
            context.path_filestat_get(memory, fd.into(), Lookupflags::SYMLINK_FOLLOW, path);
        let status = in_tokio(status);
        Ok(status.is_ok_and(|status| status.filetype == Filetype::Unknown))
    })
}

#[allow(clippy::too_many_arguments)]
fn path_open(
    mut caller: Caller<'_, Guest>,
    fd: u32,
    lookup: u32,
    path: u32,
    length: u32,
    how: u32,
    rights: u64,
    inherited: u64,
    flags: u32,
    opened: u32,
) -> Result<i32> {
    let writes = how & u32::from((Oflags::CREAT | Oflags::TRUNC).bits()) != 0
        || rights & Rights::FD_WRITE.bits() != 0;
    on_paths(&mut caller, &[(fd, path, length)], writes, |caller| {
        if is_pipe(caller, (fd, path, length))? {
            return Ok(Errno::Notsup as i32);
        }
        let errno = delegate!(
            caller,
            path_open(fd, lookup, path, length, how, rights, inherited, flags, opened)
        )?;
        if errno == 0 && !caller.data_mut().count_open(1) {
            return Err(Halt::Stopped(Position::Computing).into());
        }
        Ok(errno)
    })
}

/// A link that leads out is no use to the guest, but the user's own tools would follow it later.
/// One with `..` can be moved until it does.
fn path_symlink(
    mut caller: Caller<'_, Guest>,
    target: u32,
    target_length: u32,
    fd: u32,
    path: u32,
    length: u32,
) -> Result<i32> {
    if target_length > MAX_PATH_BYTES {
        return Ok(Errno::Nametoolong as i32);
    }
    let target = text_at(&mut caller, target, target_length)?;
    if target.starts_with('/') || names(&target).any(|name| name == "..") {
        return Ok(Errno::Perm as i32);
    }
    on_paths(&mut caller, &[(fd, path, length)], true, |caller| {
        // The call reads the copy that was checked, since another rank could change the original.
        let name = text_at(caller, path, length)?;
        let mut copy = [&target[..], &name].concat().into_bytes();
        let (split, length) = (target.len() as i32, name.len() as i32);
        with_context(caller, |context, _| {
            let memory = &mut wiggle::GuestMemory::Unshared(&mut copy);
            in_tokio(preview1::path_symlink(context, memory, 0, split, fd as i32, split, length))
        })
    })
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    macro_rules! define {
        ($function:ident($($argument:ident: $type:ty),*), $paths:expr, writes: $writes:expr) => {
            linker.func_wrap(MODULE, stringify!($function), |mut caller: Caller<'_, Guest>, $($argument: $type),*| {
                on_paths(&mut caller, &$paths, $writes, |caller| delegate!(caller, $function($($argument),*)))
            })?
        };
    }
    define!(path_create_directory(fd: u32, path: u32, length: u32), [(fd, path, length)], writes: true);
    define!(path_remove_directory(fd: u32, path: u32, length: u32), [(fd, path, length)], writes: true);
    define!(path_unlink_file(fd: u32, path: u32, length: u32), [(fd, path, length)], writes: true);
    define!(
        path_filestat_get(fd: u32, lookup: u32, path: u32, length: u32, status: u32),
        [(fd, path, length)], writes: false
    );
    define!(
        path_filestat_set_times(fd: u32, lookup: u32, path: u32, length: u32, read: u64, written: u64, which: u32),
        [(fd, path, length)], writes: true
    );
    define!(
        path_readlink(fd: u32, path: u32, length: u32, target: u32, room: u32, used: u32),
        [(fd, path, length)], writes: false
    );
    define!(
        path_link(fd: u32, lookup: u32, path: u32, length: u32, to_fd: u32, to: u32, to_length: u32),
        [(fd, path, length), (to_fd, to, to_length)], writes: true
    );
    define!(
        path_rename(fd: u32, path: u32, length: u32, to_fd: u32, to: u32, to_length: u32),
        [(fd, path, length), (to_fd, to, to_length)], writes: true
    );
    linker.func_wrap(MODULE, "path_open", path_open)?;
    linker.func_wrap(MODULE, "path_symlink", path_symlink).map(drop)
}
