//! A small disk in memory.

use super::machine::Meter;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use wasmpi_engine::{FileId, Files, OpenMode};

const MAX_FILE_BYTES: u64 = 64 << 10;

type Contents = Rc<RefCell<Vec<u8>>>;

#[derive(Clone)]
pub struct MemoryFiles {
    named: Rc<RefCell<BTreeMap<String, Contents>>>,
    /// An id is never used again, so that the use of a closed file panics.
    opened: Vec<Option<Contents>>,
    meter: Rc<Meter>,
}

impl MemoryFiles {
    pub fn new(meter: Rc<Meter>) -> Self {
        Self { named: Rc::default(), opened: Vec::new(), meter }
    }

    fn contents(&self, file: FileId) -> &RefCell<Vec<u8>> {
        self.meter.count(1);
        self.opened[file].as_ref().expect("the file is open")
    }
}

impl Files for MemoryFiles {
    fn open(&mut self, path: &str, mode: OpenMode) -> io::Result<FileId> {
        let mut named = self.named.borrow_mut();
        match named.contains_key(path) {
            true if mode.create && mode.exclusive => return Err(ErrorKind::AlreadyExists.into()),
            false if !mode.create => return Err(ErrorKind::NotFound.into()),
            _ => self.opened.push(Some(named.entry(path.to_owned()).or_default().clone())),
        }
        Ok(self.opened.len() - 1)
    }

    fn close(&mut self, file: FileId) {
        self.opened[file].take().expect("the file is open");
    }

    fn delete(&mut self, path: &str) -> io::Result<()> {
        self.named.borrow_mut().remove(path).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn read_at(&mut self, file: FileId, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        let contents = self.contents(file).borrow();
        io::Read::read(&mut &contents[offset.min(contents.len() as u64) as usize..], into)
    }

    fn write_at(&mut self, file: FileId, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let size = self.size(file)?.max(offset.saturating_add(bytes.len() as u64));
        self.set_size(file, size)?;
        self.contents(file).borrow_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn size(&mut self, file: FileId) -> io::Result<u64> {
        Ok(self.contents(file).borrow().len() as u64)
    }

    fn set_size(&mut self, file: FileId, size: u64) -> io::Result<()> {
        if size > MAX_FILE_BYTES {
            return Err(ErrorKind::StorageFull.into());
        }
        self.contents(file).borrow_mut().resize(size as usize, 0);
        Ok(())
    }

    fn sync(&mut self, file: FileId) -> io::Result<()> {
        self.size(file).map(drop)
    }
}
