//! A rank gets nothing that it was not granted.

use crate::support::{Ended, Folder};
use std::os::unix::fs::symlink;

/// `data` holds a file, and links to the `secret` beside it.
fn furnished() -> Folder {
    let folder = Folder::with("files.c");
    folder.write("secret", "the user's");
    folder.write("data/input", "the user's");
    folder.write("out/old", "");
    symlink("../secret", folder.path("data/relative")).unwrap();
    symlink(folder.path("secret"), folder.path("data/absolute")).unwrap();
    symlink("..", folder.path("data/up")).unwrap();
    folder
}

#[track_caller]
fn attempt(folder: &Folder, options: &str, attempts: &str, answer: &str) -> Ended {
    let expected = format!("{answer}\n").repeat(attempts.split_whitespace().count());
    folder.wasmpi(&format!("run {options} p.wasm attempt {attempts}")).exits(0).prints(&expected)
}

fn every_change_to(path: &str) -> String {
    format!(
        "write={path} mpi_write={path} unlink={path} mpi_delete={path} mkdir={path}2 \
         rename={path}=out/moved rename=out/old={path} link={path}=out/linked symlink=x={path}3"
    )
}

fn every_look_at(path: &str) -> String {
    format!("read={path} stat={path} mpi_read={path}")
}

#[test]
fn there_are_no_files_by_default() {
    let folder = furnished();
    for path in ["secret", "data/input", folder.path("secret").to_str().unwrap()] {
        attempt(&folder, "", &format!("{} {}", every_look_at(path), every_change_to(path)), "no");
    }
    assert_eq!(folder.read("secret"), "the user's");
}

#[test]
fn there_are_no_sockets() {
    furnished().wasmpi("run --dir data p.wasm no_sockets").exits(0);
}

#[test]
fn the_environment_holds_only_what_is_passed() {
    let folder = Folder::with("streams.c");
    let run = |words| folder.command(words).with(|command| command.env("MINE", "é 1")).run();
    run("run p.wasm environment").exits(0).prints("");
    run("run --env A=1 --env MINE --env NOT_SET --env A=b=c p.wasm environment")
        .prints_lines(&["A=b=c", "MINE=é 1"]);
}

#[test]
fn a_granted_folder_can_be_used() {
    let folder = furnished();
    let changes = "write=data/new mkdir=data/d rename=data/new=data/d/new symlink=d/new=data/l \
        read=data/l mpi_write=data/m mpi_delete=data/m unlink=data/input read=data/d/../l";
    attempt(&folder, "--dir data", changes, "yes").says_nothing();
    assert_eq!(folder.read("data/l"), "the guest's");
}

#[test]
fn a_folder_can_be_granted_under_another_path() {
    let folder = furnished();
    attempt(&folder, "--read-dir data::/in", &every_look_at("/in/input"), "yes");
    attempt(&folder, "--read-dir data::.", &every_look_at("input"), "yes");
    attempt(&folder, "--read-dir data::/in", &every_look_at("data/input"), "no");
}

#[test]
fn a_folder_for_reading_cannot_be_changed() {
    let folder = furnished();
    attempt(&folder, "--read-dir data", &every_look_at("data/input"), "yes").says_nothing();
    attempt(&folder, "--read-dir data --dir out", &every_change_to("data/input"), "no");
    assert_eq!(folder.read("data/input"), "the user's");
}

#[test]
fn neither_dots_nor_links_lead_out_of_a_grant() {
    let folder = furnished();
    for path in ["data/../secret", "data/up/secret", "data/relative", "data/absolute"] {
        let attempts = format!("{} write={path} mpi_write={path}", every_look_at(path));
        attempt(&folder, "--dir data", &attempts, "no");
    }
    for path in ["data/../secret", "data/up/secret"] {
        attempt(&folder, "--dir data --dir out", &every_change_to(path), "no");
    }
    assert_eq!(folder.read("secret"), "the user's");
}

#[test]
fn a_guest_leaves_no_link_that_leads_out() {
    let attempts = "symlink=../secret=out/a symlink=/etc=out/b symlink=x/../../secret=out/c";
    attempt(&furnished(), "--dir out", attempts, "no");
}

#[test]
fn a_refusal_is_told_with_the_option_that_allows_it() {
    let folder = furnished();
    let absolute = folder.path("data").to_str().unwrap().to_owned();
    for (options, tried, advice) in [
        ("", "read=secret", "--read-dir ."),
        ("", "stat=data/input", "--read-dir data"),
        ("", "mpi_read=data/input", "--read-dir data"),
        ("", "write=new", "--dir ."),
        ("", "mkdir=out/new", "--dir out"),
        ("", "unlink=out/old", "--dir out"),
        ("", "mpi_write=out/file", "--dir out"),
        ("--read-dir .", "write=out/other", "--dir out"),
        ("", &format!("read={absolute}/input"), &format!("--read-dir {absolute}")),
        ("--dir .", &format!("read={absolute}/input"), &format!("--read-dir {absolute}")),
    ] {
        let path = tried.split_once('=').unwrap().1;
        attempt(&folder, options, tried, "no")
            .says(&format!("\"{path}\", which it was not granted; to allow that, pass {advice}\n"));
        attempt(&folder, &format!("{options} {advice}"), tried, "yes").says_nothing();
    }
    attempt(&folder, "--dir data", "read=data/relative", "no").says("symbolic link");
}

#[test]
fn refusals_are_told_once() {
    let ended = furnished().wasmpi("run -n 20 p.wasm attempt read=a write=b").exits(0);
    assert_eq!(ended.messages(), 1);
}

#[test]
fn a_file_that_is_only_missing_is_no_refusal() {
    attempt(&furnished(), "--dir .", &every_look_at("data/missing"), "no").says_nothing();
}

#[test]
fn a_named_pipe_does_not_hold_a_rank() {
    let folder = furnished();
    folder.other_command("mkfifo", "data/pipe").run().exits(0);
    attempt(&folder, "--dir data", "read=data/pipe write=data/pipe mpi_read=data/pipe", "no");
}

#[test]
fn only_a_folder_can_be_granted() {
    let folder = furnished();
    folder.wasmpi("run --dir missing p.wasm").exits(2).says("cannot grant the folder missing");
    folder.wasmpi("run --read-dir secret p.wasm").exits(2).says("Not a directory");
}

#[test]
fn no_grant_can_write_to_the_cache() {
    let folder = furnished();
    folder.write("elsewhere/file", "");
    symlink("../elsewhere", folder.path("out/link")).unwrap();
    // A folder that holds the cache, one inside it, and one that holds a link on the way to it.
    for granted in ["elsewhere", "elsewhere/cache/code", "out"] {
        folder
            .command(&format!("run --dir {granted}::. p.wasm attempt write=planted stat=."))
            .with(|command| command.env("WASMPI_CACHE", folder.path("out/link/cache")))
            .run()
            .prints("no\nyes\n")
            .says("is granted only for reading");
    }
}
