//! Gives the schedules that are not shown copies of the writable folders, as they were at the start.

use crate::Grant;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Past either, there are no copies, and a schedule that tries to write is given up.
const MAX_BYTES: u64 = 256 << 20;
const MAX_ENTRIES: usize = 10_000;

pub struct Copies {
    /// The writable folders that lie in no other.
    roots: Vec<PathBuf>,
    /// Holds a copy of each, under its index. `None` if there are none or they could not be copied.
    original: Option<TempDir>,
    /// A copy of that, which serves until a schedule writes.
    working: Option<TempDir>,
}

fn is_small(roots: &[PathBuf]) -> bool {
    let (entries, mut bytes) = (roots.iter().flat_map(WalkDir::new), 0);
    entries.enumerate().all(|(count, entry)| {
        bytes += entry.and_then(|entry| entry.metadata()).map_or(0, |metadata| metadata.len());
        count < MAX_ENTRIES && bytes <= MAX_BYTES
    })
}

/// Follows no link, and leaves out pipes and devices.
fn copy_all(roots: impl Iterator<Item = PathBuf>) -> io::Result<TempDir> {
    let copies = tempfile::tempdir()?;
    for (index, root) in roots.enumerate() {
        for entry in WalkDir::new(&root) {
            let entry = entry?;
            let to = copies
                .path()
                .join(index.to_string())
                .join(entry.path().strip_prefix(&root).map_err(io::Error::other)?);
            match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir_all(to)?,
                kind if kind.is_symlink() => {
                    std::os::unix::fs::symlink(fs::read_link(entry.path())?, to)?
                }
                kind if kind.is_file() => _ = fs::copy(entry.path(), to)?,
                _ => {}
            }
        }
    }
    Ok(copies)
}

impl Copies {
    pub fn new(grants: &[Grant]) -> Self {
        let mut roots: Vec<_> = grants
            .iter()
            .filter(|grant| grant.writable)
            .flat_map(|grant| grant.host.canonicalize())
            .collect();
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        let original = (!roots.is_empty() && is_small(&roots))
            .then(|| copy_all(roots.iter().cloned()).ok())
            .flatten();
        Self { roots, original, working: None }
    }

    fn in_copy(&self, folder: &Path) -> Option<PathBuf> {
        let (folder, working) = (folder.canonicalize().ok()?, self.working.as_ref()?);
        let inside = |(index, root): (usize, &PathBuf)| {
            Some(working.path().join(index.to_string()).join(folder.strip_prefix(root).ok()?))
        };
        self.roots.iter().enumerate().find_map(inside).filter(|copy| copy.is_dir())
    }

    /// Grants that lead to the copies, and to nothing else that can be written.
    pub fn grants(&mut self, real: &[Grant]) -> Vec<Grant> {
        if let Some(original) = self.original.as_ref().filter(|_| self.working.is_none()) {
            self.working = copy_all(
                (0..self.roots.len()).map(|index| original.path().join(index.to_string())),
            )
            .ok();
        }
        let redirect = |grant: &Grant| match self.in_copy(&grant.host) {
            Some(host) => Grant { host, ..grant.clone() },
            None => Grant { writable: false, ..grant.clone() },
        };
        real.iter().map(redirect).collect()
    }

    /// A schedule has tried to write. Gives whether it could do all that the real job could.
    pub fn discard(&mut self) -> bool {
        self.working.take().is_some() || self.roots.is_empty()
    }
}
