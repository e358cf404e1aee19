//! Makes sure that the self-checking programs leave out no MPI function.

use crate::support::{built, in_repository, sources_in};
use std::collections::BTreeSet;
use wasmparser::{Parser, Payload};

/// The linker keeps an import only if some code that can run calls it.
#[test]
fn some_program_imports_each_supported_function() {
    let supported = wasmpi_abi::functions().iter().filter(|function| function.is_supported());
    let mut missing: BTreeSet<_> = supported.map(|function| function.name.as_str()).collect();
    for source in sources_in(&in_repository("tests/programs")) {
        let module = std::fs::read(built(&source)).unwrap();
        for payload in Parser::new(0).parse_all(&module) {
            let Payload::ImportSection(section) = payload.unwrap() else { continue };
            for import in section.into_imports() {
                missing.remove(import.unwrap().name);
            }
        }
    }
    assert!(missing.is_empty(), "no program in tests/programs calls {missing:?}");
}
