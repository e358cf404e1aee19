//! Builds programs with the installed toolchain and examines the modules. The first run installs it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wasmparser::{ConstExpr, ElementKind, Operator, Parser, Payload};
use wasmpi_toolchain::{Language, build_source, compile, setup};

const HELLO: &str = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n";

/// A folder whose name has a space and an accent.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        setup().unwrap();
        let project = Project(TempDir::with_prefix("mon été ").unwrap());
        for (name, text) in files {
            fs::write(project.path(name), text).unwrap();
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs `cc`, with `@` standing for the folder, and says whether it succeeded.
    fn cc(&self, line: &str) -> bool {
        let folder = self.path("");
        let expand = |word: &str| OsString::from(word.replace('@', folder.to_str().unwrap()));
        compile(Language::C, &line.split(' ').map(expand).collect::<Vec<_>>()).unwrap().success()
    }
}

#[derive(Default)]
struct Module {
    mpi_imports: Vec<String>,
    exports: Vec<String>,
    custom_sections: Vec<String>,
    stack_top: Option<i32>,
    first_table_slot: Option<i32>,
    memory_maximum: Option<u64>,
}

impl Module {
    fn read(path: &Path) -> Module {
        let constant = |expression: ConstExpr| match expression.get_operators_reader().read() {
            Ok(Operator::I32Const { value }) => Some(value),
            _ => None,
        };
        let mut module = Module::default();
        for payload in Parser::new(0).parse_all(&fs::read(path).unwrap()) {
            match payload.unwrap() {
                Payload::ImportSection(section) => {
                    let imports = section.into_imports().flatten().filter(|i| i.module == "mpi");
                    module.mpi_imports.extend(imports.map(|import| import.name.to_owned()));
                }
                Payload::ExportSection(section) => {
                    module.exports.extend(section.into_iter().flatten().map(|e| e.name.to_owned()))
                }
                Payload::GlobalSection(section) => {
                    module.stack_top = constant(first(section).init_expr)
                }
                Payload::MemorySection(section) => module.memory_maximum = first(section).maximum,
                Payload::ElementSection(section) => {
                    if let ElementKind::Active { offset_expr, .. } = first(section).kind {
                        module.first_table_slot = constant(offset_expr);
                    }
                }
                Payload::CustomSection(section) => {
                    module.custom_sections.push(section.name().into())
                }
                _ => {}
            }
        }
        module.mpi_imports.sort();
        module.exports.sort();
        module
    }
}

fn first<T>(section: impl IntoIterator<Item = wasmparser::Result<T>>) -> T {
    section.into_iter().next().unwrap().unwrap()
}

#[test]
fn a_module_follows_the_guest_abi() {
    let project = Project::new(&[("hello.c", HELLO)]);
    assert!(project.cc("-O2 @hello.c -o @hello"));
    let module = Module::read(&project.path("hello"));
    assert_eq!(module.mpi_imports, ["MPI_Finalize", "MPI_Init"]);
    let exports = ["__indirect_function_table", "_start", "memory", "mpi_alloc", "mpi_free"];
    assert_eq!(module.exports, exports);
    assert_eq!(module.stack_top, Some(8 << 20));
    assert_eq!(module.first_table_slot, Some(2));
    assert_eq!(module.memory_maximum, None);
    for section in ["name", ".debug_line"] {
        assert!(module.custom_sections.iter().any(|name| name == section), "no {section}");
    }
}

#[test]
fn options_for_the_host_do_no_harm_and_the_stack_can_grow() {
    let project = Project::new(&[("hello.c", HELLO)]);
    assert!(project.cc(
        "-Werror -march=native -mavx2 -m64 -fPIC -pthread -rdynamic -fstack-protector-strong \
         @hello.c -o @hello -lm -lpthread -lrt -ldl -lmpi -Wl,-rpath,/opt/lib -Wl,--as-needed \
         -Wl,-z,relro -Wl,-z,stack-size=67108864"
    ));
    assert_eq!(Module::read(&project.path("hello")).stack_top, Some(64 << 20));
}

#[test]
fn a_call_that_would_trap_is_an_error_except_in_a_probe() {
    let wrong = "char MPI_Init(void); int main(void) { return MPI_Init(); }";
    let cast = "double half(double x) { return x / 2; }\n\
                int main(void) { return ((int (*)(long long))half)(4); }";
    let files =
        [("wrong.c", wrong), ("conftest.c", wrong), ("cast.c", cast), ("no_main.c", "int x;")];
    let project = Project::new(&files);
    for name in ["wrong", "cast", "no_main"] {
        assert!(!project.cc(&format!("@{name}.c -o @{name}")), "{name} was built");
        assert!(!project.path(name).exists());
    }
    assert!(project.cc("@conftest.c -o @conftest"));
    assert!(fs::read(project.path("conftest")).unwrap().starts_with(b"#!/bin/sh\n"));
}

#[test]
fn old_c_builds_in_separate_steps_and_may_call_a_variable_time() {
    let project = Project::new(&[
        ("seed.c", "seed() { srand(time(0)); return rand(); }"),
        ("main.c", "#include <mpi.h>\nstatic double time;\nvoid main() { time = seed(); }"),
    ]);
    assert!(project.cc("-std=gnu89 -c @seed.c -o @seed.o"));
    assert!(project.cc("-r @seed.o -o @merged.o"));
    assert!(project.cc("@main.c @merged.o -o @program"));
}

#[test]
fn a_shared_library_is_linked_into_the_program() {
    let project = Project::new(&[
        ("sync.c", "#include <mpi.h>\nint meet(void) { return MPI_Barrier(MPI_COMM_WORLD); }"),
        ("main.c", "int meet(void); int main(void) { return meet(); }"),
    ]);
    assert!(project.cc("-shared -fPIC @sync.c -Wl,-soname,libsync.so -o @libsync.so -lm -lmpi"));
    assert!(project.cc("@main.c -L@ -lsync @libsync.so -o @program"));
    assert_eq!(Module::read(&project.path("program")).mpi_imports, ["MPI_Barrier"]);
}

#[test]
fn a_source_is_rebuilt_only_when_it_or_a_header_changes() {
    let source = "\u{feff}#include <mpi.h>\r\n#include \"call.h\"\r\nint main(void) { CALL; }\r\n";
    let project = Project::new(&[("main.c", source), ("call.h", "#define CALL MPI_Wtime()")]);
    let build = || build_source(&project.path("main.c"));
    let written = |module: &Path| module.metadata().unwrap().modified().unwrap();

    let module = build().unwrap();
    let first_written = written(&module);
    assert_eq!(written(&build().unwrap()), first_written);

    fs::write(project.path("call.h"), "#error broken").unwrap();
    assert!(build().is_err() && build().is_err());
    fs::write(project.path("call.h"), "#define CALL MPI_Wtick()").unwrap();
    assert_eq!(Module::read(&build().unwrap()).mpi_imports, ["MPI_Wtick"]);
    fs::remove_dir_all(module.parent().unwrap()).unwrap();
}

#[test]
fn our_headers_are_clean_in_every_dialect() {
    let names = ["mpi", "omp", "libgen", "setjmp", "signal", "stdlib", "string", "time", "unistd"];
    let names = names.into_iter().chain(["sys/resource", "sys/stat", "sys/wait"]);
    let includes: String = names.map(|name| format!("#include <{name}.h>\n")).collect();
    let project = Project::new(&[("all.c", &includes), ("all.cpp", &includes)]);
    for dialect in ["c89 @all.c", "c99 @all.c", "gnu23 @all.c", "c++98 @all.cpp", "c++23 @all.cpp"]
    {
        assert!(project.cc(&format!("-fsyntax-only -Wall -pedantic -Werror -std={dialect}")));
    }
}
