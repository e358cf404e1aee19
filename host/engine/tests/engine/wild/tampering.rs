//! A network that changes frames, as a broken or lying machine would.

use crate::harness::random::{below, one_in, pick};
use fastrand::Rng;

const REMEMBERED_FRAMES: usize = 8;

/// Most frames pass, so that the changed ones meet deep states.
pub fn tamperer(mut random: Rng) -> impl FnMut(&mut Vec<u8>) {
    let (rarity, mut earlier) =
        (pick(&mut random, &[2, 8, 40]), vec![Vec::new(); REMEMBERED_FRAMES]);
    move |frame| {
        let random = &mut random;
        earlier[below(random, REMEMBERED_FRAMES)] = frame[..frame.len().min(256)].to_vec();
        if !one_in(random, rarity) {
            return;
        }
        // A frame's head comes first, and its numbers are of varying length.
        let reach = pick(random, &[8, 24, 64]);
        let place = below(random, frame.len().min(reach));
        match random.u32(..8) {
            0 => frame.truncate(place),
            1 => frame.extend(std::iter::repeat_n(random.u8(..), pick(random, &[1, 8, 12]))),
            2 => frame.clone_from(&earlier[below(random, REMEMBERED_FRAMES)]),
            3 => drop(frame.splice(place..=place, [0xff, 0xff, 0xff, 0xff, random.u8(..16)])),
            4 => frame[place] = random.u8(..),
            5 => frame[place] = random.u8(..10),
            _ => frame[place] ^= 1 << random.u32(..4),
        }
    }
}
