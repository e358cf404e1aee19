//! What the processes above ours tell of the launcher. Without Linux's `/proc` they tell nothing.

use std::path::PathBuf;
use std::{fs, iter};

/// How the names begin of the launchers that a user starts.
const COMMANDS: [&str; 4] = ["mpiexec", "mpirun", "prterun", "orterun"];
/// And of their daemons, which stand between them and us.
const DAEMONS: [&str; 4] = ["hydra_", "prte", "orted", "mpispawn"];

/// Whether the launcher's standard output and error are terminals, if it is on this machine and
/// above this process. Our own streams do not tell: Hydra gives pipes, and Open MPI a terminal.
pub fn launcher_terminals() -> Option<[bool; 2]> {
    let launcher = nearest(&COMMANDS)?;
    let is_terminal = |stream| {
        let target = fs::read_link(launcher.join(stream)).ok()?.into_os_string();
        let starts = |start: &str| target.as_encoded_bytes().starts_with(start.as_bytes());
        Some(["/dev/pts/", "/dev/tty", "/dev/console"].into_iter().any(starts))
    };
    Some([is_terminal("fd/1")?, is_terminal("fd/2")?])
}

/// The file of the launcher or daemon that started us.
pub fn launcher_program() -> Option<PathBuf> {
    fs::read_link(nearest(&[COMMANDS, DAEMONS].concat())?.join("exe")).ok()
}

/// Its folder in `/proc`. It need not be our parent, since a script may stand in between.
fn nearest(starts: &[&str]) -> Option<PathBuf> {
    let parent = |process: &PathBuf| {
        let status = fs::read_to_string(process.join("status")).ok()?;
        let number = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        Some(PathBuf::from("/proc").join(number.trim()))
    };
    iter::successors(Some(PathBuf::from("/proc/self")), parent).skip(1).find(|process| {
        let name = fs::read_to_string(process.join("comm")).unwrap_or_default();
        starts.iter().any(|start| name.starts_with(start))
    })
}
