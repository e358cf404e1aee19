//! Runs a test for many seeds. `SEED=7` runs one, and `SEEDS=100000` runs more than usual.

use fastrand::Rng;
use std::cell::Cell;
use std::sync::Once;

thread_local! {
    static SEED: Cell<Option<u64>> = const { Cell::new(None) };
}

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().expect("a number"))
}

pub fn for_seeds(usual_count: u64, mut test: impl FnMut(&mut Rng)) {
    // A hook, because a panic on wasm32 does not unwind.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            earlier(panic);
            SEED.get().inspect(|seed| eprintln!("to repeat this, set SEED={seed}"));
        }));
    });
    let all = 0..setting("SEEDS").unwrap_or(usual_count);
    for seed in setting("SEED").map_or(all, |seed| seed..seed + 1) {
        SEED.set(Some(seed));
        test(&mut Rng::with_seed(seed));
    }
    SEED.set(None);
}
