//! MPI-IO's files, confined to the granted folders by `cap-std`.

use crate::grant::Grant;
use crate::shared::Core;
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use wasmpi_engine::{FileId, Files, OpenMode};

pub struct GrantedFiles {
    core: Arc<Core>,
    open: HashMap<FileId, File>,
    opened: FileId,
}

impl GrantedFiles {
    pub fn new(core: Arc<Core>) -> Self {
        Self { core, open: HashMap::new(), opened: 0 }
    }

    /// Acts on the path inside the narrowest grant that holds it.
    fn inside<T>(
        &self,
        path: &str,
        writes: bool,
        act: impl FnOnce(&Dir, &str) -> io::Result<T>,
    ) -> io::Result<T> {
        let names: Vec<_> = Grant::names(path).collect();
        let holding =
            self.core.grants.iter().zip(&self.core.folders).filter_map(|(grant, folder)| {
                let prefix: Vec<_> = Grant::names(&grant.guest).collect();
                names.starts_with(&prefix).then_some((prefix.len(), grant, folder))
            });
        let outcome = match holding.max_by_key(|(depth, ..)| *depth) {
            Some((depth, grant, folder)) if grant.writable || !writes => {
                act(folder, &names[depth..].join("/"))
            }
            _ => Err(io::Error::new(ErrorKind::PermissionDenied, "the job was not granted this")),
        };
        // The system's own refusals come with a number.
        outcome.inspect_err(|error| {
            if error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none() {
                self.core.note_refusal(path, writes);
            }
        })
    }

    fn file(&self, id: FileId) -> io::Result<&File> {
        self.open.get(&id).ok_or_else(|| ErrorKind::InvalidInput.into())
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
        self.core.count_open_files(1);
        self.opened += 1;
        self.open.insert(self.opened, file);
        Ok(self.opened)
    }

    fn close(&mut self, id: FileId) {
        self.open.remove(&id).inspect(|_| self.core.count_open_files(-1));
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
