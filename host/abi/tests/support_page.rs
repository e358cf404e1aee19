//! Keeps the list in `docs/mpi-support.md` current. With `UPDATE_DOCS=1` it rewrites the list.

use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/mpi-support.md");
const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p wasmpi-abi -->\n\n";

#[test]
fn the_page_lists_every_function_with_its_state() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARKER).expect("the page has the marker");
    let current = [introduction, MARKER, &wasmpi_abi::markdown::function_list()].concat();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &current).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == current, "the page is stale. {MARKER}");
}
