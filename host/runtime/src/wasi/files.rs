//! A rank's descriptors. They are made when it first uses one, since most ranks never do.

use super::{Answer, MODULE, with_view};
use crate::grant::Grant;
use crate::outcome::Cause;
use crate::rank::Guest;
use crate::shared::Event;
use parking_lot::Mutex;
use std::path::PathBuf;
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::WasiP1Ctx;
use wasmtime_wasi::p1::types::{Errno, Oflags, Rights};
use wasmtime_wasi::{FsPerms, WasiCtxBuilder};

const FIRST_FOLDER: u32 = 3;

#[derive(Default)]
pub struct Files {
    context: Option<Box<WasiP1Ctx>>,
    /// Which of descriptors 0, 1 and 2 are no longer the standard streams.
    is_replaced: [bool; 3],
    open: isize,
}

/// An empty folder that stands for all that was not granted. Without one, a C library refuses such
/// paths by itself, and the host could not tell the user what was asked for.
#[derive(Default)]
pub struct Placeholder(Mutex<Option<tempfile::TempDir>>);

impl Placeholder {
    fn path(&self) -> std::io::Result<PathBuf> {
        let mut folder = self.0.lock();
        let made = folder.take().map_or_else(|| tempfile::tempdir(), Ok)?;
        Ok(folder.insert(made).path().to_owned())
    }

    pub fn remove(&self) {
        self.0.lock().take();
    }
}

impl Files {
    pub fn is_standard(&self, fd: u32) -> bool {
        self.is_replaced.get(fd as usize) == Some(&false)
    }
}

/// Passes a call on to `wasmtime-wasi`.
macro_rules! delegate {
    ($caller:expr, $function:ident($($argument:expr),*)) => {
        $crate::wasi::files::with_context($caller, |context, memory| {
            wasmtime_wasi::runtime::in_tokio(wasmtime_wasi::p1::wasi_snapshot_preview1::$function(context, memory, $($argument as _),*))
        })
    };
}
pub(super) use delegate;

pub fn with_context(
    caller: &mut Caller<'_, Guest>,
    act: impl FnOnce(&mut WasiP1Ctx, &mut wiggle::GuestMemory<'_>) -> Result<i32>,
) -> Result<i32> {
    use wasmtime_wasi::p1::wasi_snapshot_preview1::WasiSnapshotPreview1;
    caller.data().check_stop()?;
    let (memory, guest) = crate::rank::memory_of(caller)?.data_and_store_mut(caller);
    guest.wasi().set_hostcall_fuel(super::HOST_CALL_BYTES);
    act(guest.wasi(), &mut wiggle::GuestMemory::Unshared(memory))
}

impl Guest {
    /// The name of each folder that the rank starts with, in the order of their descriptors.
    fn folder_names(&self) -> impl Iterator<Item = &str> {
        let granted = self.shared.grants.iter().map(|grant| &grant.guest[..]);
        granted
            .clone()
            .chain(granted.clone().all(|name| Grant::names(name).next().is_some()).then_some("/"))
    }

    fn open_folders(&self, builder: &mut WasiCtxBuilder) -> Result<()> {
        for (index, name) in self.folder_names().enumerate() {
            match self.shared.grants.get(index) {
                Some(grant) => {
                    let permissions =
                        if grant.writable { FsPerms::ReadWrite } else { FsPerms::ReadOnly };
                    builder.preopened_dir(
                        path_of(grant, &self.shared.folders[index]),
                        name,
                        permissions,
                    )?
                }
                None => builder.preopened_dir(
                    self.shared.placeholder.path()?,
                    name,
                    FsPerms::ReadOnly,
                )?,
            };
        }
        Ok(())
    }

    pub(super) fn wasi(&mut self) -> &mut WasiP1Ctx {
        let context = self.files.context.take().unwrap_or_else(|| {
            let mut builder = WasiCtxBuilder::new();
            // Otherwise each file operation goes to a thread pool and back.
            if let Err(error) = self.open_folders(builder.allow_blocking_current_thread(true)) {
                self.shared.tell(Event::Stop(Cause::Host {
                    message: format!(
                        "cannot open a granted folder for rank {}: {error:#}",
                        self.rank
                    ),
                }));
            }
            self.count_open(self.folder_names().count() as isize);
            Box::new(builder.build_p1())
        });
        self.files.context.insert(context)
    }

    fn count_open(&mut self, change: isize) {
        self.files.open += change;
        self.shared.count_open_files(change);
    }

    pub fn close_files(&mut self) {
        self.count_open(-self.files.open);
        self.files.context = None;
    }
}

/// `wasmtime-wasi` opens folders by path, and one grant may lie inside another, where a rank could
/// swap it for a link before the next rank opens it. So this names the folder that is already open.
fn path_of(grant: &Grant, folder: &cap_std::fs::Dir) -> PathBuf {
    use std::os::fd::AsRawFd;
    if cfg!(target_os = "linux") {
        format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
    } else {
        grant.host.clone()
    }
}

/// C libraries list the folders at start-up, and that alone should not open them.
fn initial_folder(guest: &Guest, fd: u32) -> Answer<&str> {
    fd.checked_sub(FIRST_FOLDER)
        .and_then(|index| guest.folder_names().nth(index as usize))
        .ok_or(Errno::Badf)
}

fn fd_prestat_get(mut caller: Caller<'_, Guest>, fd: u32, address: u32) -> Result<i32> {
    if caller.data().files.context.is_some() {
        return with_context(&mut caller, |context, memory| {
            wasmtime_wasi::p1::wasi_snapshot_preview1::fd_prestat_get(
                context,
                memory,
                fd as _,
                address as _,
            )
        });
    }
    with_view(&mut caller, |guest, view| {
        view.write(
            address,
            [0, initial_folder(guest, fd)?.len() as u32].map(u32::to_le_bytes).as_flattened(),
        )
    })
}

fn fd_prestat_dir_name(
    mut caller: Caller<'_, Guest>,
    fd: u32,
    address: u32,
    room: u32,
) -> Result<i32> {
    with_view(&mut caller, |guest, view| match initial_folder(guest, fd)? {
        name if name.len() <= room as usize => view.write(address, name.as_bytes()),
        _ => Err(Errno::Nametoolong),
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
    let errno = delegate!(
        &mut caller,
        path_open(fd, lookup, path, length, how, rights, inherited, flags, opened)
    )?;
    with_view(&mut caller, |guest, view| {
        let Ok(folder) = initial_folder(guest, fd).map(str::to_owned) else { return Ok(()) };
        let is_placeholder = (fd - FIRST_FOLDER) as usize == guest.shared.grants.len();
        if errno == Errno::Perm as i32 || is_placeholder && errno == Errno::Noent as i32 {
            let path = format!(
                "{folder}/{}",
                String::from_utf8_lossy(view.bytes(path, length.min(1000).into())?)
            );
            let writes = how & u32::from((Oflags::CREAT | Oflags::TRUNC).bits()) != 0
                || rights & Rights::FD_WRITE.bits() != 0;
            guest.shared.note_refusal(&Grant::names(&path).collect::<Vec<_>>().join("/"), writes);
        }
        Ok(())
    })?;
    caller.data_mut().count_open((errno == 0).into());
    Ok(errno)
}

/// Notes that a call has closed one file, and that these descriptors are not what they were.
fn closed(guest: &mut Guest, errno: i32, fds: &[u32]) -> i32 {
    if errno == 0 {
        guest.count_open(-1);
        fds.iter().for_each(|&fd| {
            _ = guest.files.is_replaced.get_mut(fd as usize).map(|is_replaced| *is_replaced = true)
        });
    }
    errno
}

pub fn link(linker: &mut Linker<Guest>) -> Result<()> {
    linker.func_wrap(MODULE, "fd_prestat_get", fd_prestat_get)?.func_wrap(
        MODULE,
        "fd_prestat_dir_name",
        fd_prestat_dir_name,
    )?;
    linker.func_wrap(MODULE, "path_open", path_open)?;
    linker.func_wrap(MODULE, "fd_close", |mut caller: Caller<'_, Guest>, fd: u32| {
        delegate!(&mut caller, fd_close(fd)).map(|errno| closed(caller.data_mut(), errno, &[fd]))
    })?;
    let renumber = |mut caller: Caller<'_, Guest>, from: u32, to: u32| {
        let errno = delegate!(&mut caller, fd_renumber(from, to))?;
        wasmtime::Result::Ok(if from == to {
            errno
        } else {
            closed(caller.data_mut(), errno, &[from, to])
        })
    };
    linker.func_wrap(MODULE, "fd_renumber", renumber).map(drop)
}
