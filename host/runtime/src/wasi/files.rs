//! A rank's descriptors. They are made when it first uses one, since most ranks never do.

use super::{MODULE, with_view};
use crate::grant::{Grant, names};
use crate::outcome::Cause;
use crate::rank::Guest;
use crate::shared::Event;
use parking_lot::Mutex;
use std::path::PathBuf;
use wasmtime::{Caller, Linker, Result};
use wasmtime_wasi::p1::WasiP1Ctx;
use wasmtime_wasi::p1::types::Errno;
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
        let made = folder.take().map_or_else(tempfile::tempdir, Ok)?;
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

pub fn with_context<T>(
    caller: &mut Caller<'_, Guest>,
    act: impl FnOnce(&mut WasiP1Ctx, &mut wiggle::GuestMemory<'_>) -> Result<T>,
) -> Result<T> {
    use wasmtime_wasi::p1::wasi_snapshot_preview1::WasiSnapshotPreview1;
    caller.data().check_stop()?;
    let (memory, guest) = crate::rank::memory_of(caller)?.data_and_store_mut(caller);
    guest.wasi().set_hostcall_fuel(super::HOST_CALL_BYTES);
    act(guest.wasi(), &mut wiggle::GuestMemory::Unshared(memory))
}

impl Guest {
    /// The folders that the rank starts with, in the order of their descriptors. The placeholder
    /// has no grant.
    fn initial_folders(&self) -> impl Iterator<Item = (&str, Option<&Grant>)> {
        let grants = self.shared.grants.folders.iter().map(|(grant, _)| grant);
        let has_root = grants.clone().any(|grant| names(&grant.guest).next().is_none());
        let granted = grants.map(|grant| (&grant.guest[..], Some(grant)));
        granted.chain((!has_root).then_some(("/", None)))
    }

    pub(super) fn initial_folder(&self, fd: u32) -> Option<(&str, Option<&Grant>)> {
        self.initial_folders().nth(fd.checked_sub(FIRST_FOLDER)? as usize)
    }

    fn open_folders(&self, builder: &mut WasiCtxBuilder) -> Result<()> {
        for (index, (name, grant)) in self.initial_folders().enumerate() {
            let path = match self.shared.grants.folders.get(index) {
                Some((grant, folder)) => path_of(grant, folder),
                None => self.shared.placeholder.path()?,
            };
            let is_writable = grant.is_some_and(|grant| grant.writable);
            let permissions = if is_writable { FsPerms::ReadWrite } else { FsPerms::ReadOnly };
            builder.preopened_dir(path, name, permissions)?;
        }
        Ok(())
    }

    pub(super) fn wasi(&mut self) -> &mut WasiP1Ctx {
        let context = self.files.context.take().unwrap_or_else(|| {
            let mut builder = WasiCtxBuilder::new();
            // Otherwise each file operation goes to a thread pool and back.
            builder.allow_blocking_current_thread(true);
            if self.count_open(self.initial_folders().count() as isize)
                && let Err(error) = self.open_folders(&mut builder)
            {
                self.shared.tell(Event::Stop(Cause::Host {
                    message: format!(
                        "cannot open a granted folder for rank {}: {error:#}",
                        self.rank
                    ),
                }));
            }
            Box::new(builder.build_p1())
        });
        self.files.context.insert(context)
    }

    pub(super) fn count_open(&mut self, change: isize) -> bool {
        self.files.open += change;
        self.shared.count_open_files(change)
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
        let (name, _) = guest.initial_folder(fd).ok_or(Errno::Badf)?;
        view.write(address, [0, name.len() as u32].map(u32::to_le_bytes).as_flattened())
    })
}

fn fd_prestat_dir_name(
    mut caller: Caller<'_, Guest>,
    fd: u32,
    address: u32,
    room: u32,
) -> Result<i32> {
    with_view(&mut caller, |guest, view| match guest.initial_folder(fd).ok_or(Errno::Badf)? {
        (name, _) if name.len() <= room as usize => view.write(address, name.as_bytes()),
        _ => Err(Errno::Nametoolong),
    })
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
    // Passed on unchanged, but not for a rank that outlives its job.
    macro_rules! until_stopped {
        ($function:ident($($argument:ident: $type:ty),*)) => {
            linker.func_wrap(MODULE, stringify!($function), |mut caller: Caller<'_, Guest>, $($argument: $type),*| {
                delegate!(&mut caller, $function($($argument),*))
            })?
        };
    }
    until_stopped!(fd_pread(fd: u32, vectors: u32, count: u32, offset: u64, read: u32));
    until_stopped!(fd_pwrite(fd: u32, vectors: u32, count: u32, offset: u64, written: u32));
    until_stopped!(fd_filestat_set_size(fd: u32, bytes: u64));
    until_stopped!(fd_filestat_set_times(fd: u32, read: u64, written: u64, which: u32));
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
