//! Lists the files in `templates` for `wasmpi new`, each with its path and its contents.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=templates");
    let (root, mut files) = (env::current_dir()?.join("templates"), Vec::new());
    collect_files(&root, &mut files)?;
    files.sort();
    let entry = |file: &PathBuf| {
        let name = file.strip_prefix(&root).expect("it was found there");
        format!("({name:?}, include_str!({file:?})),\n")
    };
    let list = format!("&[\n{}]", files.iter().map(entry).collect::<String>());
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("templates.rs"), list)
}

fn collect_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        match entry?.path() {
            path if path.is_dir() => collect_files(&path, files)?,
            path => files.push(path),
        }
    }
    Ok(())
}
