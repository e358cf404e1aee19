//! Old C that runs natively by luck, and that WebAssembly's checked signatures would refuse.
//!
//! A call to an undeclared `time` assumes that it returns `int`. Including `<time.h>` for
//! everyone would break programs with a variable called `time`, so clang's messages decide.

/// The options that declare library functions whose real type differs from the implicit one.
const HEADERS: [(&str, &[&str]); 5] = [
    ("--include=time.h", &["clock", "difftime", "mktime", "time"]),
    ("--include=stdlib.h", &["atof", "atoll", "drand48", "qsort", "srand", "srand48", "srandom"]),
    ("--include=stdio.h", &["clearerr", "perror", "rewind", "setbuf", "setlinebuf"]),
    ("--include=unistd.h", &["ftruncate", "lseek", "pread", "pwrite", "sync"]),
    ("--include=assert.h", &["assert"]),
];

/// The libraries whose start-up code calls a `main` that returns `void`.
const VOID_MAINS: [(&str, &str); 2] = [
    ("-lwasmpi-void-main", "function signature mismatch: main\n"),
    ("-lwasmpi-void-main-arguments", "function signature mismatch: __main_argc_argv\n"),
];

/// The options that would settle these messages.
pub fn called_for(messages: &str) -> impl Iterator<Item = &'static str> {
    let is_undeclared = |name: &&str| {
        ["undeclared function", "implicit declaration of function"]
            .iter()
            .any(|wording| messages.contains(&format!("{wording} '{name}'")))
    };
    let headers = HEADERS.into_iter().filter(move |(_, names)| names.iter().any(is_undeclared));
    let mains = VOID_MAINS.into_iter().filter(|(_, message)| messages.contains(message));
    headers.map(|(option, _)| option).chain(mains.map(|(option, _)| option))
}

/// What to tell the user after a failed build.
pub fn advice(messages: &str) -> Option<&'static str> {
    messages.contains("function signature mismatch").then_some(
        "a call does not match the function's definition, and would trap. \
         Include the function's header, or correct its declaration.",
    )
}

/// Finds a mismatch within one file, which clang replaces by a trap under a telling name.
pub fn find_trapping_call(module: &[u8]) -> Option<String> {
    let end = memchr::memmem::rfind(module, b"_bitcast_invalid")?;
    // The name section puts a length, which may look like a letter, before each name.
    let length = |start: usize| end + "_bitcast_invalid".len() - start;
    let start = (1..end).rev().take(127).find(|&at| usize::from(module[at - 1]) == length(at));
    let name = start.map_or("a function".into(), |at| String::from_utf8_lossy(&module[at..end]));
    Some(format!("a call to {name} does not match its definition, and would trap"))
}
