//! Standard input, output and error.

use crate::support::{BOTH_MODES, Folder};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::process::Stdio;
use std::ptr::null_mut;

fn folder() -> Folder {
    Folder::with("streams.c")
}

#[test]
fn input_reaches_rank_0_alone() {
    let folder = folder();
    folder.write("input", vec![b'x'; 1_000_000]);
    for mode in BOTH_MODES {
        folder
            .command(&format!("run -n 2 {mode} p.wasm count_input"))
            .with(|command| command.stdin(File::open(folder.path("input")).unwrap()))
            .run()
            .prints_lines(&["rank 0 read 1000000 bytes", "rank 1 read 0 bytes"]);
    }
}

#[test]
fn a_prompt_shows_and_other_ranks_run_while_input_is_awaited() {
    let folder = folder();
    let launch = folder.command("run -n 2 --workers 1 p.wasm prompt");
    let mut running = launch.with(|command| command.stdin(Stdio::piped())).start();
    running.await_output("number? ");
    running.await_output("rank 1 runs meanwhile");
    running.child.stdin.take().unwrap().write_all(b"7\n").unwrap();
    assert!(running.wait().exits(0).stdout.ends_with("got 7\n"));
}

#[test]
fn input_that_never_comes_does_not_outlast_the_timeout() {
    let folder = folder();
    let launch = folder.command("run --timeout 200ms p.wasm prompt");
    launch.with(|command| command.stdin(Stdio::piped())).run().exits(124);
}

#[test]
fn lines_stay_whole() {
    let lines: Vec<_> = (0..4).flat_map(|rank| vec![rank.to_string().repeat(10); 50]).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    folder().wasmpi("run -n 4 p.wasm lines_in_pieces").exits(0).prints_lines(&lines);
}

#[test]
fn the_streams_stay_apart_and_get_nothing_added() {
    let ended = folder().wasmpi("run p.wasm both_streams").exits(0).prints("out\nunfinished");
    assert_eq!(ended.stderr, "error\n");
}

#[test]
fn tags_start_each_line() {
    folder()
        .wasmpi("run -n 2 --tag-output p.wasm both_streams")
        .prints_lines(&["[0] out", "[0] unfinished", "[1] out", "[1] unfinished"])
        .says("[0] error\n")
        .says("[1] error\n");
}

#[test]
fn redirected_output_is_byte_for_byte() {
    let folder = folder();
    let file = File::create(folder.path("output")).unwrap();
    folder.command("run p.wasm every_byte").with(|command| command.stdout(file)).run().exits(0);
    assert_eq!(std::fs::read(folder.path("output")).unwrap(), Vec::from_iter(0..=255));
}

#[test]
fn a_terminal_gets_only_text_and_colours() {
    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: the first two pointers are to local variables, and the others may be null.
    let opened =
        unsafe { libc::openpty(&mut screen, &mut terminal, null_mut(), null_mut(), null_mut()) };
    assert_eq!(opened, 0);
    // SAFETY: both descriptors are new, and nothing else owns them.
    let [mut screen, mut terminal] = [screen, terminal].map(|fd| unsafe { File::from_raw_fd(fd) });
    let (folder, output) = (folder(), terminal.try_clone().unwrap());
    folder.command("run p.wasm escapes").with(|command| command.stdout(output)).run().exits(0);
    // The children of other tests may hold the terminal open, so its end cannot be waited for.
    terminal.write_all(b"$").unwrap();
    let (mut shown, mut piece) = (Vec::new(), [0; 256]);
    while !shown.ends_with(b"$") {
        let count = screen.read(&mut piece).unwrap();
        shown.extend(&piece[..count]);
    }
    assert_eq!(String::from_utf8(shown).unwrap(), "\x1b[31mréd\r\n\x1b[0m$");
}

#[test]
fn a_closed_pipe_ends_the_job_quietly() {
    let folder = folder();
    let launch = folder.command("run -n 3 p.wasm endless_lines");
    let mut running = launch.with(|command| command.stdout(Stdio::piped())).start();
    running.child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    running.wait().exits(141).says_nothing();
}

#[test]
fn a_blocked_reader_costs_little_memory_and_does_not_outlast_the_timeout() {
    let folder = folder();
    for scenario in ["endless_lines", "endless_line"] {
        let (_reader, writer) = std::io::pipe().unwrap();
        let ended = folder
            .command(&format!("run -n 3 --timeout 1s p.wasm {scenario}"))
            .with(|command| command.stdout(writer.try_clone().unwrap()).stderr(writer))
            .run()
            .exits(124);
        assert!(ended.peak_bytes < 200 << 20, "{ended:?}");
    }
}

#[test]
fn a_blocked_reader_does_not_outlast_a_signal() {
    let folder = folder();
    let launch = folder.command("run p.wasm endless_line");
    let mut running = launch.with(|command| command.stdout(Stdio::piped())).start();
    running.child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    running.signal(libc::SIGINT);
    running.wait().exits(130);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_fails_the_job() {
    let (folder, full) = (folder(), File::options().write(true).open("/dev/full").unwrap());
    let launch = folder.command("run p.wasm introduce").with(|command| command.stdout(full));
    launch.run().exits(1).says("cannot write the output: No space left");
}
