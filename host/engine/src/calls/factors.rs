//! The arithmetic of `MPI_Dims_create`.

use foldhash::HashSet;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The ways to write a number as a product.
struct Factoring {
    /// In ascending order.
    divisors: Vec<i64>,
    /// The searches that found nothing, which keeps the time polynomial.
    failed: HashSet<(i64, u32, RangeInclusive<i64>)>,
}

impl Factoring {
    /// `count` factors in the range, largest first, with the smallest ones as large as can be.
    fn within(&mut self, product: i64, count: u32, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        let (floor, cap) = range.clone().into_inner();
        if count == 0 || cap.saturating_pow(count) < product {
            return (product == 1).then(Vec::new);
        }
        if self.failed.contains(&(product, count, range.clone())) {
            return None;
        }
        let start = self.divisors.partition_point(|&factor| factor < floor);
        let end = self.divisors.partition_point(|factor| factor.saturating_pow(count) <= product);
        for index in (start..end).rev() {
            let last = self.divisors[index];
            if product % last == 0
                && let Some(mut factors) = self.within(product / last, count - 1, last..=cap)
            {
                factors.push(last);
                return Some(factors);
            }
        }
        self.failed.insert((product, count, range));
        None
    }
}

/// The `count` factors of `product`, largest first, that lie closest together.
pub fn balanced(product: i64, count: u32) -> Option<Vec<i64>> {
    let lower = (1..=product.isqrt()).filter(|low| product % low == 0);
    let divisors = BTreeSet::from_iter(lower.flat_map(|low| [low, product / low]));
    let mut factoring =
        Factoring { divisors: divisors.iter().copied().collect(), failed: HashSet::default() };
    // A lower cap on the largest factor costs the smallest something, so each cap is tried.
    let first = factoring.within(product, count, 1..=product);
    let candidates = std::iter::successors(first, |factors| {
        let largest = factors.first().filter(|&&largest| largest > 1)?;
        factoring.within(product, count, 1..=largest - 1)
    });
    candidates.min_by_key(|factors| Some(factors.first()? - factors.last()?))
}
