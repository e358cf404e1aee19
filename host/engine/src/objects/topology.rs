//! Who neighbours whom in a communicator.

use crate::budget::Charge;
use std::cell::OnceCell;

pub struct Topology {
    pub shape: Shape,
    neighbors: OnceCell<[Vec<Option<u32>>; 2]>,
    _charge: Charge,
}

impl Topology {
    pub fn new(shape: Shape, charge: Charge) -> Self {
        Self { shape, neighbors: OnceCell::new(), _charge: charge }
    }

    /// The sources and the destinations of the neighbourhood collectives of the rank that holds it.
    pub fn neighbors(&self, rank: u32) -> &[Vec<Option<u32>>; 2] {
        self.neighbors.get_or_init(|| self.shape.neighbors(rank))
    }
}

pub enum Shape {
    Cartesian(Cartesian),
    /// Node `i`'s neighbours end at `edges[ends[i]]`.
    Graph {
        ends: Vec<u32>,
        edges: Vec<u32>,
    },
    Distributed {
        sources: Vec<Edge>,
        destinations: Vec<Edge>,
        weighted: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub rank: u32,
    pub weight: u32,
}

/// Ranks count in row-major order.
#[derive(Clone)]
pub struct Cartesian {
    pub sizes: Vec<u32>,
    pub periodic: Vec<bool>,
}

impl Cartesian {
    pub fn coordinates(&self, mut rank: u32) -> Vec<u32> {
        let mut coordinates = vec![0; self.sizes.len()];
        for (coordinate, size) in coordinates.iter_mut().zip(&self.sizes).rev() {
            (*coordinate, rank) = (rank % size, rank / size);
        }
        coordinates
    }

    /// Brings a coordinate into its dimension, unless it falls off an edge.
    pub fn wrap(&self, dimension: usize, coordinate: i64) -> Option<u32> {
        let wrapped = coordinate.rem_euclid(self.sizes[dimension].into());
        (self.periodic[dimension] || wrapped == coordinate).then_some(wrapped as u32)
    }

    /// The rank that lies `distance` further along a dimension.
    pub fn shifted(&self, rank: u32, dimension: usize, distance: i64) -> Option<u32> {
        // A grid can have any number of such dimensions, so they must not cost a pass over all.
        if self.sizes[dimension] == 1 {
            return self.wrap(dimension, distance).map(|_| rank);
        }
        let stride: u32 = self.sizes[dimension + 1..].iter().product();
        let own = rank / stride % self.sizes[dimension];
        Some(rank - own * stride + self.wrap(dimension, i64::from(own) + distance)? * stride)
    }
}

impl Shape {
    /// Whether it describes a communicator of that size.
    pub fn fits(&self, ranks: u32) -> bool {
        match self {
            Self::Cartesian(grid) => grid.sizes.iter().product::<u32>() == ranks,
            Self::Graph { ends, .. } => ends.len() == ranks as usize,
            Self::Distributed { sources, destinations, .. } => {
                sources.iter().chain(destinations).all(|edge| edge.rank < ranks)
            }
        }
    }

    pub fn graph_neighbors<'a>(ends: &[u32], edges: &'a [u32], rank: u32) -> &'a [u32] {
        let start = rank.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
        &edges[start as usize..ends[rank as usize] as usize]
    }

    fn neighbors(&self, rank: u32) -> [Vec<Option<u32>>; 2] {
        let both_ways: Vec<_> = match self {
            Self::Cartesian(grid) => {
                let sides =
                    |dimension| [-1, 1].map(|distance| grid.shifted(rank, dimension, distance));
                (0..grid.sizes.len()).flat_map(sides).collect()
            }
            Self::Graph { ends, edges } => {
                Self::graph_neighbors(ends, edges, rank).iter().copied().map(Some).collect()
            }
            Self::Distributed { sources, destinations, .. } => {
                return [sources, destinations]
                    .map(|edges| edges.iter().map(|edge| Some(edge.rank)).collect());
            }
        };
        [both_ways.clone(), both_ways]
    }
}
