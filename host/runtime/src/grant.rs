//! The folders that a job may use, and what its user is told about the others.

use crate::Error;
use crate::cache::Cache;
use crate::streams::Output;
use cap_std::fs::Dir;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use wasmpi_instrument::one_line;

/// A folder with all that is in it. Neither `..` nor a symbolic link leads out of it.
#[derive(Clone, Debug)]
pub struct Grant {
    pub(crate) host: PathBuf,
    pub(crate) guest: String,
    pub(crate) writable: bool,
}

impl Grant {
    /// The program finds the folder under the same path. If the runtime's cache could be changed
    /// through it, it is granted only for reading, with a notice.
    pub fn read_write(folder: impl Into<PathBuf>) -> Self {
        let host = folder.into();
        Self { guest: host.to_string_lossy().into_owned(), host, writable: true }
    }

    pub fn read_only(folder: impl Into<PathBuf>) -> Self {
        Self { writable: false, ..Self::read_write(folder) }
    }

    /// Sets the path under which the program finds the folder. `.` is where it starts.
    pub fn at(self, guest: impl Into<String>) -> Self {
        Self { guest: guest.into(), ..self }
    }
}

/// The names in a guest's path. Guests start in their root, so a leading `/` changes nothing.
pub fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// A job's grants, opened so that they stay the same folders for its length.
pub struct Grants {
    pub folders: Vec<(Grant, Dir)>,
    output: Arc<Output>,
    has_given_notice: AtomicBool,
    has_written: AtomicBool,
}

impl Grants {
    pub fn open(grants: &[Grant], caches: &[&Cache], output: Arc<Output>) -> Result<Self, Error> {
        let mut opened = Self {
            folders: Vec::new(),
            output,
            has_given_notice: false.into(),
            has_written: false.into(),
        };
        for grant in grants {
            let refuse = |error| {
                Error::Invalid(format!("cannot grant the folder {}: {error}", grant.host.display()))
            };
            let host = grant.host.canonicalize().map_err(refuse)?;
            let folder =
                Dir::open_ambient_dir(&host, cap_std::ambient_authority()).map_err(refuse)?;
            let exposed = caches.iter().find(|cache| grant.writable && cache.is_exposed_by(&host));
            if let Some(cache) = exposed {
                opened.has_given_notice = true.into();
                opened.output.notice(format!(
                    "{} is granted only for reading, or the program could put native code into the cache, {}; to write, use another folder",
                    host.display(),
                    cache.root.display()
                ));
            }
            let writable = grant.writable && exposed.is_none();
            opened.folders.push((Grant { host, writable, guest: grant.guest.clone() }, folder));
        }
        Ok(opened)
    }

    /// Notes a call on a path, whether it succeeds or not.
    pub fn note_use(&self, writes: bool) {
        self.has_written.fetch_or(writes, Relaxed);
    }

    pub fn has_written(&self) -> bool {
        self.has_written.load(Relaxed)
    }

    /// The narrowest grant that holds a guest's path, and the path inside it.
    pub fn locate(&self, path: &str) -> Option<(&Grant, &Dir, String)> {
        let path: Vec<_> = names(path).collect();
        let holders = self.folders.iter().filter_map(|opened| {
            let prefix: Vec<_> = names(&opened.0.guest).collect();
            path.starts_with(&prefix).then(|| (opened, &path[prefix.len()..]))
        });
        let ((grant, folder), rest) = holders.min_by_key(|(_, rest)| rest.len())?;
        Some((grant, folder, rest.join("/")))
    }

    /// Whether a path was probably meant to start at this machine's root. The host cannot see
    /// that, since the C library takes the leading `/` off.
    fn looks_absolute(&self, path: &str) -> bool {
        let mut names = names(path);
        let (Some(top), Some(_)) = (names.next(), names.next()) else { return false };
        let is_here = match self.locate(top) {
            Some((_, folder, rest)) => rest.is_empty() || folder.symlink_metadata(rest).is_ok(),
            None => Path::new(top).exists() && std::env::current_dir().is_ok_and(|at| at != *"/"),
        };
        top != ".." && !is_here && Path::new("/").join(top).is_dir()
    }

    /// Notes a path that was not found. Under a grant of `.`, that is all that an absolute one gets.
    pub fn note_missing(&self, path: &str, writes: bool) {
        let is_under_root = |(grant, ..): (&Grant, _, _)| names(&grant.guest).next().is_none();
        if !self.has_given_notice.load(Relaxed)
            && self.locate(path).is_some_and(is_under_root)
            && self.looks_absolute(path)
        {
            self.note_refusal(path, writes);
        }
    }

    /// Tells the user of the first path that the sandbox kept from the program.
    pub fn note_refusal(&self, path: &str, writes: bool) {
        if self.has_given_notice.swap(true, Relaxed) {
            return;
        }
        let (verb, option) = if writes { ("write", "--dir") } else { ("read", "--read-dir") };
        let holder = self.locate(path);
        let root = if self.looks_absolute(path) { "/" } else { "" };
        let seems_granted = holder.is_some_and(|(grant, _, rest)| {
            root.is_empty() && (grant.writable || !writes) && names(&rest).all(|name| name != "..")
        });
        let path = one_line(&format!("{root}{}", names(path).collect::<Vec<_>>().join("/")));
        let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let why = if seems_granted {
            "which is a symbolic link out of its granted folder, or lies behind one".to_owned()
        } else {
            format!("which it was not granted; to allow that, pass {option} {folder}")
        };
        let path = if path.is_empty() { "." } else { &path };
        self.output.notice(format!("the program tried to {verb} \"{path}\", {why}"));
    }
}
