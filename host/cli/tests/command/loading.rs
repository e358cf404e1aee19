//! What is accepted as a program, and the cache of compiled code.

use crate::support::{Ended, Folder, in_repository, module};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;

#[test]
fn a_program_that_cannot_load_says_why() {
    let importing = |import: &str| module(&format!("(import {import})"), "").into_bytes();
    let whole = wat::parse_file(in_repository("examples/ring.wat")).unwrap();
    let cases: [(Vec<u8>, &str); 13] = [
        (fs::read("/bin/sh").unwrap(), "it is native or precompiled code"),
        (b"\0asm\x0d\0\x01\0".into(), "it is a component"),
        (b"(component)".into(), "it is a component"),
        (whole[..whole.len() / 2].into(), "the file is truncated"),
        (Vec::new(), "the file is empty"),
        (b"#!/bin/sh".into(), "neither a WebAssembly binary nor valid text"),
        (module("", "i32.add").into(), "not valid WebAssembly"),
        (br#"(module (func (export "_start")))"#.into(), "it exports no `memory`"),
        (br#"(module (memory (export "memory") 1))"#.into(), "no function `_start()`"),
        (importing(r#""env" "system" (func)"#), "unknown import: `env::system`"),
        (importing(r#""mpi" "MPI_Sned" (func)"#), "unknown import `mpi::MPI_Sned`"),
        (
            importing(r#""mpi" "MPI_Send" (func)"#),
            "`MPI_Send` is imported with the wrong signature",
        ),
        (importing(r#""wasi_snapshot_preview1" "fd_write" (func)"#), "incompatible import type"),
    ];
    let folder = Folder::new();
    for (contents, reason) in cases {
        folder.write("p.wasm", contents);
        folder.wasmpi("run p.wasm").exits(2).says("wasmpi: cannot load p.wasm: ").says(reason);
    }
    folder.wasmpi("run missing.wasm").exits(2).says("cannot load missing.wasm: No such file");
}

#[test]
fn names_and_texts_from_any_editor_load() {
    let folder = Folder::new();
    let ring = fs::read_to_string(in_repository("examples/ring.wat")).unwrap();
    let hello = "#include <stdio.h>\nint main(void) { puts(\"été\"); }\n";
    for (name, text, printed) in [
        ("l'été là/a b.wat", &ring[..], "the token passed 1 ranks\n"),
        ("l'été là/é b.c", hello, "été\n"),
    ] {
        folder.write(name, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        folder.command("run").with(|command| command.arg(name)).run().exits(0).prints(printed);
    }
}

#[test]
fn a_source_file_that_does_not_compile_is_wrong_usage() {
    let folder = Folder::new();
    folder.write("p.c", "int main(void) { return missing; }");
    folder.wasmpi("run p.c").exits(2).says("p.c:1:25: error").says("p.c does not compile");
}

/// A folder with a cache of its own, in which nothing is installed.
fn with_fresh_cache() -> Folder {
    let folder = Folder::new();
    folder.copy(&in_repository("examples/ring.wat"), "ring.wat");
    folder
}

fn in_own_cache(folder: &Folder, words: &str) -> Ended {
    let cache = folder.path("cache");
    let launch = folder.command(words);
    launch.with(|command| command.env("WASMPI_CACHE", cache).env_remove("WASI_SDK_PATH")).run()
}

#[track_caller]
fn run_ring(folder: &Folder) -> Ended {
    in_own_cache(folder, "run -n 4 ring.wat").exits(0).prints("the token passed 4 ranks\n")
}

fn cached_code(folder: &Folder) -> PathBuf {
    let entries: Vec<_> = folder.path("cache/code").read_dir().unwrap().flatten().collect();
    assert_eq!(entries.len(), 1);
    entries[0].path()
}

#[test]
fn without_a_toolchain_modules_run_and_sources_name_the_command() {
    let folder = with_fresh_cache();
    run_ring(&folder).says_nothing();
    folder.write("p.c", "int main(void) {}");
    for words in ["run p.c", "cc p.c", "c++ p.c"] {
        in_own_cache(&folder, words).exits(2).says("run `wasmpi setup`");
    }
}

#[test]
fn compiled_code_is_kept_in_private_and_used_again() {
    let folder = with_fresh_cache();
    let run = || {
        run_ring(&folder);
        cached_code(&folder).metadata().unwrap().ino()
    };
    assert_eq!(run(), run());
    assert_eq!(folder.path("cache/code").metadata().unwrap().mode() & 0o777, 0o700);
}

#[test]
fn a_trap_in_rewritten_code_names_its_line_from_the_cache_too() {
    let source = "#include <stdio.h>
        int main(int count, char **words) {
            double *wild = (double *)0x70000000, product = puts(words[0]);
            for (int i = 0; i < count; i++)
                product *= wild[i];
            return product;
        }";
    let folder = Folder::new();
    folder.write("p.c", source);
    folder.wasmpi("cc -O1 p.c -o p.wasm").exits(0);
    for words in ["run p.wasm", "run p.wasm", "run --seed 1 p.wasm", "run --seed 1 p.wasm"] {
        in_own_cache(&folder, words).exits(134).says("p.c:5)");
    }
    assert_eq!(folder.path("cache/code").read_dir().unwrap().count(), 2);
}

#[test]
fn a_damaged_entry_is_replaced() {
    let folder = with_fresh_cache();
    run_ring(&folder);
    let whole = fs::read(cached_code(&folder)).unwrap();
    fs::write(cached_code(&folder), &whole[..whole.len() / 2]).unwrap();
    run_ring(&folder).says_nothing();
    assert_eq!(fs::read(cached_code(&folder)).unwrap().len(), whole.len());
}

#[test]
fn precompiled_code_is_no_program() {
    let folder = with_fresh_cache();
    run_ring(&folder);
    folder.copy(&cached_code(&folder), "p.wasm");
    in_own_cache(&folder, "run p.wasm").exits(2).says("native or precompiled code");
}

#[test]
fn a_cache_that_others_can_write_to_is_not_used() {
    for opened in ["cache", "cache/code"] {
        let folder = with_fresh_cache();
        run_ring(&folder);
        fs::set_permissions(folder.path(opened), Permissions::from_mode(0o777)).unwrap();
        run_ring(&folder).says("only you can use; compiling without a cache");
    }
}
