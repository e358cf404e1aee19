//! The wrapper scripts, in front of a `wasmpi` that only prints its arguments.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

fn call(wrapper: &str, arguments: &[&str]) -> Output {
    wasmpi_toolchain::setup().unwrap();
    let folder = tempfile::TempDir::with_prefix("l'été ").unwrap();
    let wasmpi = folder.path().join("wasmpi");
    fs::write(&wasmpi, "#!/bin/sh\nprintf '%s|' \"$@\"\n").unwrap();
    fs::set_permissions(&wasmpi, fs::Permissions::from_mode(0o755)).unwrap();
    wasmpi_toolchain::write_wrappers(folder.path(), &wasmpi).unwrap();
    Command::new(folder.path().join(wrapper)).args(arguments).output().unwrap()
}

// One test, since a file that one thread is writing cannot be run while another thread forks.
#[test]
fn wrappers_pass_their_arguments_on() {
    let forwarded =
        |wrapper, arguments| String::from_utf8(call(wrapper, arguments).stdout).unwrap();
    assert_eq!(forwarded("mpicxx", &["a b.cc", ""]), "c++|a b.cc||");
    assert_eq!(
        forwarded(
            "mpirun",
            &["--oversubscribe", "-np", "4", "-x", "A=b c", "p", "-x", ":", "-n", "1", "q"]
        ),
        "run|--dir|.|-n|4|--env|A=b c|p|-x|:|-n|1|q|"
    );
    assert_eq!(
        forwarded("mpiexec", &["--bind-to", "core", "--timeout", "2s", "-l", "-n", "2", "p"]),
        "run|--dir|.|--timeout|2s|--tag-output|-n|2|p|"
    );
    assert_eq!(call("mpiexec", &["-n"]).status.code(), Some(2));
}
