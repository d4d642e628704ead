//! The numbers that a file gives its nodes, which may start anywhere, have gaps and be in any
//! order.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::{Result, invalid};

pub(super) enum Numbering {
    Consecutive(Range<usize>),
    Scattered(HashMap<usize, u32>),
}

impl Numbering {
    pub(super) fn new(numbers: &[usize]) -> Result<Self> {
        if numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            let first = numbers.first().copied().unwrap_or(0);
            return Ok(Self::Consecutive(first..first + numbers.len()));
        }
        let mut places = HashMap::with_capacity(numbers.len());
        for (place, &number) in numbers.iter().enumerate() {
            if places.insert(number, place as u32).is_some() {
                return Err(invalid!("two nodes have the number {number}"));
            }
        }
        Ok(Self::Scattered(places))
    }

    /// A node's place in the file, or the cause of an error.
    pub(super) fn place(&self, number: usize) -> Result<u32, String> {
        let place = match self {
            Self::Consecutive(all) => all.contains(&number).then(|| (number - all.start) as u32),
            Self::Scattered(places) => places.get(&number).copied(),
        };
        place.ok_or_else(|| format!("there is no node {number}"))
    }
}
