//! Disjoint sets whose roots are their smallest members, so that numbering them takes one pass.

/// Disjoint sets of the integers under some count. A parent is never larger than its child.
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each of `count` members in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The smallest member of this member's set.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    /// Joins the sets of two members.
    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, counted from 0 in the order of their smallest members, and how many there
    /// are.
    pub fn into_numbers(self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (self.parents, 0);
        for member in 0..numbers.len() {
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { count } else { numbers[parent] };
            count += u32::from(parent == member);
        }
        (numbers, count as usize)
    }
}
