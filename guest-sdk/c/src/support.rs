//! Builds what wasmpi adds to an SDK, from the ABI table and the embedded `support` folder.
//!
//! `support/include` comes before the SDK's headers, and `support/lib/NAME` becomes `libNAME.a`.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};

use crate::cache;
use crate::library::{add_to_archive, entries, joined, sources_in};
use crate::sdk::Sdk;

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/support");

/// `-fno-builtin` keeps clang from turning the body of `calloc` into a call to `calloc`.
const FLAGS: [&str; 4] = ["-O2", "-std=gnu17", "-fno-builtin", "-D_GNU_SOURCE"];

/// Returns the folder that holds `include` and `lib`.
pub fn build(sdk: &Sdk) -> Result<PathBuf> {
    let (header, bindings) = (wasmpi_abi::c::header(), wasmpi_abi::c::library_source());
    let clang = sdk.clang.with(FLAGS);
    let mut recipe = vec![sdk.identity.as_bytes(), header.as_bytes(), bindings.as_bytes()];
    recipe.extend(clang.words().iter().map(|word| word.as_encoded_bytes()));
    add_names_and_contents(&EMBEDDED, &mut recipe);
    cache::part(&format!("support-{}", cache::fingerprint(recipe)), |folder, scratch| {
        eprintln!("wasmpi: building the MPI library");
        EMBEDDED.extract(folder)?;
        fs::write(folder.join("include/mpi_abi.h"), &header)?;
        fs::write(folder.join("lib/mpi/bindings.c"), &bindings)?;
        let clang = clang.with([joined("-isystem", folder.join("include"))]);
        for library in entries(&folder.join("lib"))?.iter().filter(|path| path.is_dir()) {
            let name = joined("lib", library.file_name().unwrap_or_default());
            let archive = library.with_file_name(name).with_extension("a");
            add_to_archive(&sdk.archiver, &archive, &clang, &sources_in(library)?, scratch)?;
        }
        Ok(())
    })
}

fn add_names_and_contents(folder: &'static Dir, recipe: &mut Vec<&[u8]>) {
    for entry in folder.entries() {
        recipe.push(entry.path().as_os_str().as_encoded_bytes());
        match entry {
            DirEntry::Dir(inner) => add_names_and_contents(inner, recipe),
            DirEntry::File(file) => recipe.push(file.contents()),
        }
    }
}
