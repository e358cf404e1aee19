//! Random datatypes, held against a list of all their elements.

use crate::harness::job::Job;
use crate::harness::random::{self, below, one_in, pick};
use crate::harness::rank::{Rank, WORLD, pattern};
use crate::harness::seeds::for_seeds;
use fastrand::Rng;
use std::collections::HashSet;
use wasmpi_engine::mpi;

/// A datatype as the standard defines it.
#[derive(Clone, Default)]
struct TypeMap {
    handle: i32,
    /// The offset and the size of each basic element.
    elements: Vec<(i32, i32)>,
    bounds: Option<(i32, i32)>,
    /// Whether the bounds were set outright, here or in a part.
    is_marked: bool,
}

impl TypeMap {
    fn extent(&self) -> i32 {
        self.bounds.map_or(0, |(lower, upper)| upper - lower)
    }

    /// Adds consecutive copies of another type.
    fn append(&mut self, offset: i32, copies: i32, old: &Self) {
        for offset in (0..copies).map(|copy| offset + copy * old.extent()) {
            self.elements.extend(old.elements.iter().map(|&(at, size)| (offset + at, size)));
            let Some((lower, upper)) = old.bounds else { continue };
            if old.is_marked && !self.is_marked {
                (self.bounds, self.is_marked) = (None, true);
            }
            if old.is_marked == self.is_marked {
                let (low, high) = self.bounds.unwrap_or((i32::MAX, i32::MIN));
                self.bounds = Some((low.min(offset + lower), high.max(offset + upper)));
            }
        }
    }

    /// The offset of each byte of `count` elements, in the order of transfer.
    fn bytes(&self, count: i32) -> Vec<i32> {
        let mut all = Self::default();
        all.append(0, count, self);
        all.elements.into_iter().flat_map(|(offset, size)| offset..offset + size).collect()
    }
}

fn random_type(random: &mut Rng, rank: Rank, depth: u32) -> TypeMap {
    if depth == 0 {
        let (handle, size) =
            pick(random, &[(mpi::BYTE, 1), (mpi::SHORT, 2), (mpi::INT, 4), (mpi::DOUBLE, 8)]);
        return TypeMap {
            handle,
            elements: vec![(0, size)],
            bounds: Some((0, size)),
            is_marked: false,
        };
    }
    let part = |random: &mut Rng| {
        let depth = depth - pick(random, &[1, 1, depth]);
        random_type(random, rank, depth)
    };
    let (old, mut new) = (part(random), TypeMap::default());
    let (count, length, stride) =
        (pick(random, &[0, 1, 2, 3, 3, 4, 5]), random.i32(1..4), random.i32(-3..6));
    let lengths: Vec<_> =
        (0..count).map(|_| pick(random, &[0, 1, 2, length, length, length])).collect();
    // Mostly evenly spaced, which the engine looks out for.
    let places: Vec<_> = (0..count)
        .map(|index| if one_in(random, 4) { random.i32(-9..20) } else { index * stride })
        .collect();
    let (unit, spread) = (old.extent(), pick(random, &[1, 4, 8, 40]));
    let offsets: Vec<_> = places.iter().map(|place| place * spread).collect();
    let (constructor, arguments) = match random.u32(..9) {
        0 => {
            new.append(0, count, &old);
            ("MPI_Type_contiguous", vec![count, old.handle])
        }
        1 => {
            (0..count).for_each(|index| new.append(index * stride * unit, length, &old));
            ("MPI_Type_vector", vec![count, length, stride, old.handle])
        }
        2 => {
            (0..count).for_each(|index| new.append(index * stride * spread, length, &old));
            ("MPI_Type_create_hvector", vec![count, length, stride * spread, old.handle])
        }
        3 => {
            places
                .iter()
                .zip(&lengths)
                .for_each(|(place, &length)| new.append(place * unit, length, &old));
            ("MPI_Type_indexed", vec![count, rank.ints(&lengths), rank.ints(&places), old.handle])
        }
        4 => {
            offsets.iter().for_each(|&offset| new.append(offset, length, &old));
            ("MPI_Type_create_hindexed_block", vec![count, length, rank.ints(&offsets), old.handle])
        }
        5 => {
            let parts: Vec<_> = (0..count)
                .map(|_| if random.bool() { old.clone() } else { part(random) })
                .collect();
            (0..parts.len())
                .for_each(|index| new.append(offsets[index], lengths[index], &parts[index]));
            let alignment = new.elements.iter().map(|&(_, size)| size).max().unwrap_or(1);
            if let Some((lower, upper)) = new.bounds.as_mut().filter(|_| !new.is_marked) {
                *upper += (*lower - *upper).rem_euclid(alignment);
            }
            let handles: Vec<_> = parts.iter().map(|part| part.handle).collect();
            (
                "MPI_Type_create_struct",
                vec![count, rank.ints(&lengths), rank.ints(&offsets), rank.ints(&handles)],
            )
        }
        6 => {
            let (lower, extent) =
                (random.i32(-4..5), pick(random, &[0, 1, unit, unit + 3, 2 * unit]));
            new = TypeMap { bounds: Some((lower, lower + extent)), is_marked: true, ..old.clone() };
            ("MPI_Type_create_resized", vec![old.handle, lower, extent])
        }
        7 => {
            let (sizes, taken, starts) =
                ([4, 5], [length, count.clamp(1, 3)], [random.i32(0..2), random.i32(0..3)]);
            (0..taken[0]).for_each(|row| {
                new.append(((starts[0] + row) * sizes[1] + starts[1]) * unit, taken[1], &old)
            });
            (new.bounds, new.is_marked) = (Some((0, sizes[0] * sizes[1] * unit)), true);
            let [sizes, taken, starts] = [sizes, taken, starts].map(|pair| rank.ints(&pair));
            ("MPI_Type_create_subarray", vec![2, sizes, taken, starts, mpi::ORDER_C, old.handle])
        }
        _ => {
            new.append(0, 1, &old);
            ("MPI_Type_dup", vec![old.handle])
        }
    };
    TypeMap { handle: rank.datatype(constructor, &arguments), ..new }
}

/// Memory that just holds some elements.
struct Region {
    address: i32,
    /// Where the elements start, which may be outside the region.
    base: i32,
    contents: Vec<u8>,
    /// The place in `contents` of each byte, in the order of transfer.
    places: Vec<usize>,
}

impl Region {
    fn new(rank: Rank, map: &TypeMap, count: i32) -> Self {
        let offsets = map.bytes(count);
        let low = offsets.iter().copied().min().unwrap_or(0);
        let places: Vec<_> = offsets.iter().map(|offset| (offset - low) as usize).collect();
        let contents = pattern(rank.id as usize, places.iter().max().map_or(0, |last| last + 1));
        // The base must be none of MPI's sentinels, and the memory as long as the message.
        rank.zeros(places.len().max(low.max(0) as usize));
        let address = rank.place(&contents);
        Self { address, base: address - low, contents, places }
    }

    fn packed(&self) -> Vec<u8> {
        self.places.iter().map(|&place| self.contents[place]).collect()
    }

    fn overlaps(&self) -> bool {
        self.places.iter().collect::<HashSet<_>>().len() < self.places.len()
    }

    /// Checks that the bytes went to their places, and that nothing else changed.
    fn assert_received(mut self, rank: Rank, bytes: &[u8]) {
        self.places.iter().zip(bytes).for_each(|(&place, &byte)| self.contents[place] = byte);
        assert_eq!(rank.read(self.address, self.contents.len()), self.contents);
    }
}

#[test]
fn sizes_bounds_and_element_counts_are_those_of_the_type_map() {
    for_seeds(1500, |random| {
        let job = Job::initialized(&random::config(random, 1));
        let rank = job.rank(0);
        let (map, pair, status) = (random_type(random, rank, 3), rank.ints(&[0, 0]), rank.status());
        let bounds = |function| {
            rank.ok(function, &[map.handle, pair, pair + 4]);
            (rank.int(pair), rank.int(pair) + rank.int(pair + 4))
        };
        let bytes = map.bytes(1);
        let data = bytes.iter().min().zip(bytes.iter().max()).map(|(&low, &high)| (low, high + 1));
        assert_eq!(rank.out("MPI_Type_size", &[map.handle]), bytes.len() as i32);
        assert_eq!(bounds("MPI_Type_get_extent"), map.bounds.unwrap_or_default());
        assert_eq!(bounds("MPI_Type_get_true_extent"), data.unwrap_or_default());

        let count = below(random, 3 * map.elements.len() + 1);
        let length: i32 = map.elements.iter().cycle().take(count).map(|(_, size)| size).sum();
        rank.ok("MPI_Status_set_elements", &[status, map.handle, count as i32]);
        assert_eq!(rank.out("MPI_Get_count", &[status, mpi::BYTE]), length);
        assert_eq!(rank.out("MPI_Get_elements", &[status, map.handle]), count as i32);
    });
}

#[test]
fn packing_takes_the_bytes_of_the_type_map_in_order() {
    for_seeds(500, |random| {
        let job = Job::initialized(&random::config(random, 1));
        let (rank, count) = (job.rank(0), random.i32(1..4));
        let map = random_type(random, rank, 3);
        let from = Region::new(rank, &map, count);
        let (length, into) = (from.places.len(), rank.zeros(from.places.len()));
        rank.ok(
            "MPI_Pack",
            &[from.base, count, map.handle, into, length as i32, rank.ints(&[0]), WORLD],
        );
        assert_eq!(rank.read(into, length), from.packed());

        let (name, external) = (rank.place(b"external32\0"), rank.zeros(length));
        rank.ok(
            "MPI_Pack_external",
            &[name, from.base, count, map.handle, external, length as i32, rank.ints(&[0])],
        );
        let mut bytes = from.packed().into_iter();
        let reversed = |&(_, size): &(i32, i32)| {
            bytes.by_ref().take(size as usize).collect::<Vec<_>>().into_iter().rev()
        };
        let big_endian: Vec<_> =
            map.elements.repeat(count as usize).iter().flat_map(reversed).collect();
        assert_eq!(rank.read(external, length), big_endian);
    });
}

/// A copy that two shards share starts in the middle of both layouts.
#[test]
fn a_message_goes_from_any_layout_to_any_other_by_every_protocol() {
    for_seeds(1500, |random| {
        let job = Job::initialized(&random::config(random, 2));
        let [a, b] = [0, 1].map(|id| job.rank(id));
        let (sent, count) = (random_type(random, a, 3), random.i32(1..6));
        let from = Region::new(a, &sent, count);
        let (wanted, room, into) = loop {
            let map = random_type(random, b, 2);
            let room =
                (from.places.len() / map.bytes(1).len().max(1)).min(200) as i32 + random.i32(0..3);
            let into = Region::new(b, &map, room);
            if !into.overlaps() {
                break (map, room, into);
            }
        };
        let receive = || b.begin("MPI_Recv", &[into.base, room, wanted.handle, 0, 0, WORLD, 0]);
        let is_expected = random.bool();
        is_expected.then(receive);
        a.begin(
            pick(random, &["MPI_Send", "MPI_Ssend"]),
            &[from.base, count, sent.handle, 1, 0, WORLD],
        );
        job.settle();
        (!is_expected).then(receive);
        job.assert_quiet();
        let code =
            if from.places.len() > into.places.len() { mpi::ERR_TRUNCATE } else { mpi::SUCCESS };
        assert_eq!((a.code(), b.code()), (Some(mpi::SUCCESS), Some(code)));
        into.assert_received(b, &from.packed());
    });
}
