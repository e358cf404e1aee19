//! The file that `--trace` names: JSON, or a page that shows it.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Built from `web-demo`. It ends in the start tag of the element that holds the trace.
const VIEWER: &str = include_str!("viewer.html");

struct Page(File);

impl Write for Page {
    /// JSON has this character only in strings, where a guest's could end the element.
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        let escaped = json.split(|&byte| byte == b'<').collect::<Vec<_>>().join(&br"\u003c"[..]);
        self.0.write_all(&escaped).map(|()| json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // A browser closes the element by itself at the end of the file.
        let _ = self.0.write_all(b"</script>\n");
    }
}

pub fn create(path: &Path) -> Result<Box<dyn Write + Send>> {
    let create = || {
        let mut file = File::create(path)?;
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html")) {
            return io::Result::Ok(Box::new(file) as Box<dyn Write + Send>);
        }
        file.write_all(VIEWER.as_bytes())?;
        Ok(Box::new(Page(file)))
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}
