//! The command line, and the way from a source file to a job.

use crate::support::Folder;

const HELLO: &str = r#"#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%s %d\n", argv[0], rank);
    return MPI_Finalize();
}
"#;

#[test]
fn the_number_of_ranks_has_mpiexecs_spellings() {
    let folder = Folder::with("streams.c");
    for options in ["-n 2", "-np 2", "--np 2", "-n2", "--workers 1 --tag-output -np 2"] {
        let ended = folder.wasmpi(&format!("run {options} p.wasm introduce")).exits(0);
        assert_eq!(ended.stdout.matches(" of 2 ").count(), 2, "{options}");
    }
}

#[test]
fn words_after_the_program_are_its_own() {
    Folder::with("streams.c")
        .command("run p.wasm introduce -np 3 --help --timeout --")
        .with(|command| command.args(["", "a é"]))
        .run()
        .prints("rank 0 of 1 in program 0: <-np> <3> <--help> <--timeout> <--> <> <a é>\n");
}

#[test]
fn programs_share_a_job() {
    let folder = Folder::with("streams.c");
    folder.copy(&folder.path("p.wasm"), "q.wasm");
    folder
        .wasmpi("run p.wasm introduce a : -np 2 q.wasm introduce b : p.wasm introduce")
        .prints_lines(&[
            "rank 0 of 4 in program 0: <a>",
            "rank 1 of 4 in program 1: <b>",
            "rank 2 of 4 in program 1: <b>",
            "rank 3 of 4 in program 2:",
        ]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with("streams.c");
    for (words, complaint) in [
        ("run", "<PROGRAM>"),
        ("run -n 0 p.wasm", "at least one rank"),
        ("run -n many p.wasm", "invalid value 'many'"),
        ("run --workers 0 p.wasm", "at least one worker"),
        ("run --timeout soon p.wasm", "invalid value 'soon'"),
        ("run --max-memory lots p.wasm", "invalid value 'lots'"),
        ("run --nonsense p.wasm", "--nonsense"),
        ("run p.wasm :", "after `:` comes"),
        ("run p.wasm : --dir . p.wasm", "other options go before the first program"),
    ] {
        folder.wasmpi(words).exits(2).says(complaint).prints("");
    }
}

#[test]
fn a_source_file_runs_directly_or_compiled() {
    let folder = Folder::new();
    folder.write("hello.c", HELLO);
    folder.wasmpi("run -n 2 hello.c").exits(0).prints_lines(&["hello.c 0", "hello.c 1"]);
    folder.wasmpi("cc -O2 hello.c -o hello.wasm").exits(0).says_nothing();
    folder.wasmpi("run hello.wasm").exits(0).prints("hello.wasm 0\n");
}

#[test]
fn the_wrappers_serve_a_makefile() {
    let folder = Folder::new();
    folder.write("hello.c", HELLO);
    folder.write("Makefile", "CC = mpicc\ncheck: hello\n\tmpiexec -np 2 ./hello\n");
    folder.wasmpi("wrappers bin").exits(0);
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let make = folder.other_command("make", "-s").with(|make| make.env("PATH", path));
    make.run().exits(0).prints_lines(&["./hello 0", "./hello 1"]);
}
