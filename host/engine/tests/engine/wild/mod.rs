//! Call sequences with wild arguments, made from any bytes and from the ABI table.
//!
//! Most arguments are plausible and most calls are made by all ranks, so that the wild ones meet
//! deep states. The engine must not panic, leave a memory, work for long, forget to wake a rank,
//! pass its limit on host memory or leak, even where the network between its machines changes
//! frames. The fuzz target runs this same code.

mod arguments;
mod driver;
mod guest;
mod plan;
mod record;
mod tampering;
mod values;

pub use driver::Report;

use driver::{Driver, LIMITS, MAX_RANKS};
use record::Record;

/// Each rank's memory, files and frames in the harness, and each shard's fixed state.
const HARNESS_BYTES: u64 = MAX_RANKS as u64 * (768 << 10);

impl Default for Report {
    fn default() -> Self {
        let traces = std::env::var_os("TRACE").is_some();
        Self { succeeded: vec![false; wasmpi_abi::functions().len()], traces }
    }
}

/// Runs jobs one after another, until the input ends.
pub fn run(input: &[u8], report: &mut Report) {
    plan::build_tables();
    let mut records = Record::all(input);
    while let Some(first) = records.next() {
        let heap = allocation_counter::measure(|| {
            let mut driver = Driver::new(first, report);
            records.all(|record| driver.play(record));
            driver.end(first);
        });
        let bound = u64::from(MAX_RANKS) * LIMITS.host_bytes + HARNESS_BYTES;
        assert!(heap.bytes_max <= bound, "the host held {} bytes", heap.bytes_max);
        assert!(heap.bytes_current == 0 || report.traces, "{} bytes leaked", heap.bytes_current);
    }
}
