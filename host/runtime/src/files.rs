//! MPI-IO's files, confined to the granted folders by `cap-std`.

use crate::shared::Core;
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use wasmpi_engine::{FileId, Files, OpenMode, Transfer};

/// A job that is over stops a long access after this much.
const PIECE_BYTES: u32 = 4 << 20;

pub struct GrantedFiles {
    core: Arc<Core>,
    open: HashMap<FileId, File>,
    opened: FileId,
}

impl GrantedFiles {
    pub fn new(core: Arc<Core>) -> Self {
        Self { core, open: HashMap::new(), opened: 0 }
    }

    fn check_running(&self) -> io::Result<()> {
        let is_over = self.core.is_over.load(Relaxed);
        if is_over { Err(io::Error::other("the job is over")) } else { Ok(()) }
    }

    /// Acts on the path inside the narrowest grant that holds it.
    fn inside<T>(
        &self,
        path: &str,
        writes: bool,
        act: impl FnOnce(&Dir, &str) -> io::Result<T>,
    ) -> io::Result<T> {
        self.check_running()?;
        let grants = &self.core.grants;
        grants.note_use(writes);
        let outcome = match grants.locate(path) {
            Some((grant, folder, rest)) if grant.writable || !writes => act(folder, &rest),
            _ => Err(io::Error::new(ErrorKind::PermissionDenied, "the job was not granted this")),
        };
        outcome.inspect_err(|error| match error.kind() {
            // The system's own refusals come with a number.
            ErrorKind::PermissionDenied if error.raw_os_error().is_none() => {
                grants.note_refusal(path, writes);
            }
            ErrorKind::NotFound => grants.note_missing(path, writes),
            _ => {}
        })
    }

    fn file(&self, id: FileId) -> io::Result<&File> {
        self.check_running()?;
        self.open.get(&id).ok_or_else(|| ErrorKind::InvalidInput.into())
    }

    /// Gives how many bytes were moved, which is less than all only at the end of the file.
    fn transfer(&self, id: FileId, offset: u64, transfer: Transfer) -> io::Result<u32> {
        let (Transfer { rank, address, length, writes }, mut moved) = (transfer, 0);
        while moved < length {
            let (file, piece) = (self.file(id)?.as_raw_fd(), PIECE_BYTES.min(length - moved));
            let bytes = self.core.memories.pointer(rank, address + moved, piece).cast();
            let position = offset.checked_add(moved.into()).and_then(|at| at.try_into().ok());
            let position = position.ok_or_else(|| io::Error::from_raw_os_error(libc::EINVAL))?;
            // SAFETY: `pointer` has checked that these bytes lie in the rank's memory.
            let count = unsafe {
                match writes {
                    true => libc::pwrite(file, bytes, piece as usize, position),
                    false => libc::pread(file, bytes, piece as usize, position),
                }
            };
            match u32::try_from(count).map_err(|_| io::Error::last_os_error()) {
                Ok(0) if writes => return Err(ErrorKind::WriteZero.into()),
                Ok(0) => break,
                Ok(count) => moved += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(moved)
    }
}

impl Files for GrantedFiles {
    fn open(&mut self, path: &str, mode: OpenMode) -> io::Result<FileId> {
        let mut options = OpenOptions::new();
        // Opening a named pipe would otherwise wait for its other end.
        options
            .read(true)
            .write(mode.write)
            .create(mode.create)
            .create_new(mode.exclusive)
            .custom_flags(libc::O_NONBLOCK);
        let file = self
            .inside(path, mode.write, |folder, path| folder.open_with(path, &options))?
            .into_std();
        if !file.metadata()?.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "it is not a regular file"));
        }
        if !self.core.count_open_files(1) {
            return Err(io::Error::from_raw_os_error(libc::EMFILE));
        }
        self.opened += 1;
        self.open.insert(self.opened, file);
        Ok(self.opened)
    }

    fn close(&mut self, id: FileId) {
        self.open.remove(&id).inspect(|_| _ = self.core.count_open_files(-1));
    }

    fn delete(&mut self, path: &str) -> io::Result<()> {
        self.inside(path, true, |folder, path| folder.remove_file(path))
    }

    fn read_at(&mut self, id: FileId, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < into.len() {
            match self.file(id)?.read_at(&mut into[filled..], offset + filled as u64)? {
                0 => break,
                count => filled += count,
            }
        }
        Ok(filled)
    }

    fn write_at(&mut self, id: FileId, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file(id)?.write_all_at(bytes, offset)
    }

    fn transfer_in_place(
        &mut self,
        id: FileId,
        offset: u64,
        transfer: Transfer,
    ) -> Option<io::Result<u32>> {
        Some(self.transfer(id, offset, transfer))
    }

    fn size(&mut self, id: FileId) -> io::Result<u64> {
        Ok(self.file(id)?.metadata()?.len())
    }

    fn set_size(&mut self, id: FileId, size: u64) -> io::Result<()> {
        self.file(id)?.set_len(size)
    }

    fn sync(&mut self, id: FileId) -> io::Result<()> {
        self.file(id)?.sync_data()
    }
}
