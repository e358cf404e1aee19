//! The folders that a job may use.

use crate::Error;
use std::path::{Path, PathBuf};

/// A folder with all that is in it. Neither `..` nor a symbolic link leads out of it.
#[derive(Clone, Debug)]
pub struct Grant {
    pub(crate) host: PathBuf,
    pub(crate) guest: String,
    pub(crate) writable: bool,
}

impl Grant {
    /// The program finds the folder under the same path.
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

    /// The names in a guest's path. Guests start in their root, so a leading `/` changes nothing.
    pub(crate) fn names(path: &str) -> impl Iterator<Item = &str> {
        path.split('/').filter(|name| !matches!(*name, "" | "."))
    }

    /// Fixes the folder for the length of the job, and checks that it can be granted.
    pub(crate) fn resolve(&self, cache: Option<&Path>) -> Result<Self, Error> {
        let refuse = |why: &dyn std::fmt::Display| {
            Error::Invalid(format!("cannot grant {}: {why}", self.host.display()))
        };
        let host = self.host.canonicalize().map_err(|error| refuse(&error))?;
        if !host.is_dir() {
            return Err(refuse(&"it is not a folder"));
        }
        if let Some(cache) = cache
            .filter(|cache| self.writable && (cache.starts_with(&host) || host.starts_with(cache)))
        {
            let why = format!(
                "the program could then write native code into the cache, {}; grant a narrower folder, or only for reading",
                cache.display()
            );
            return Err(refuse(&why));
        }
        Ok(Self { host, ..self.clone() })
    }
}
