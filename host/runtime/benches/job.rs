//! Times a four-rank job whose program is already compiled, from building it to its outcome.
//!
//! The program is `examples/ring.wat`, or the module that an argument names.

use std::time::{Duration, Instant};
use wasmpi_runtime::{Job, Runtime};

const JOBS: usize = 1000;
const TARGET: Duration = Duration::from_millis(2);

fn main() -> anyhow::Result<()> {
    let ring = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/ring.wat");
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let (path, arguments) =
        words.split_first().map_or((ring, &[][..]), |(path, rest)| (path, rest));
    let program = Runtime::builder().build()?.load(path)?;
    let mut times = Vec::new();
    for _ in 0..JOBS {
        let started = Instant::now();
        let outcome = Job::new().ranks(4, &program, arguments).run()?;
        times.push(started.elapsed());
        anyhow::ensure!(outcome.status == 0, "{outcome}");
    }
    times.sort_unstable();
    let [least, median, slow] = [0, JOBS / 2, JOBS * 99 / 100].map(|index| times[index]);
    println!("a four-rank job: median {median:.2?}, least {least:.2?}, 99th percentile {slow:.2?}");
    anyhow::ensure!(median < TARGET, "the median should be under {TARGET:?}");
    Ok(())
}
