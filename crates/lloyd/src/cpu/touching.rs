//! The sites that may have a wall with a cell, however small.

use std::ops::ControlFlow;

use super::cell::Cell;
use super::cells::Scratch;
use super::polyhedron::Name;
use super::sites::Sites;
use crate::enclosure::Image;
use crate::tree::{FAN, Search};

/// Well over the rounding of a vertex, as shares of the cell's radius and of the solid's size.
const MARGINS: [f64; 2] = [1e-9, 1e-13];

/// Nearest first; `None` if the cell is empty.
pub(crate) fn touching(sites: &Sites, rank: usize, scratch: &mut Scratch) -> Option<Vec<Name>> {
    let cell = Cell::build(sites, rank, f64::INFINITY, &mut scratch.nearby, &mut scratch.cell)?;
    let margin = MARGINS[0] * cell.radius + MARGINS[1] * sites.enclosure.size;
    let (position, reach) = (cell.site.position, cell.security.sqrt() + 4.0 * margin);
    let mut search =
        Touching { cell, margin, reach, image: Image::ITSELF, found: Vec::with_capacity(FAN) };
    if search.reach() < scratch.nearby.reach {
        scratch.nearby.shell(0.0..search.reach()).for_each(|name| search.try_site(name));
    } else {
        for image in sites.enclosure.images_near(position, reach, 0.0) {
            search.image = image;
            let _ =
                sites.tree.search_around(sites.shifted(position, image.opposite()), &mut search);
        }
    }
    search.found.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(search.found.into_iter().map(|(_, name)| name).collect())
}

struct Touching<'a> {
    cell: Cell<'a>,
    margin: f64,
    reach: f64,
    image: Image,
    found: Vec<(f64, Name)>,
}

impl Touching<'_> {
    fn try_site(&mut self, name: Name) {
        if self.cell.is_own(name) {
            return;
        }
        let wall = self.cell.bisector(name);
        let (height, distance) =
            (self.cell.shape.slots().greatest(|it| it.height(wall)), wall.normal.length());
        if height >= -self.margin * distance {
            self.found.push((distance, name));
        }
    }
}

impl Search for Touching<'_> {
    fn reach(&self) -> f64 {
        self.reach * self.reach
    }

    fn wants(&self, level: usize, node: usize) -> bool {
        let sites = self.cell.sites;
        let origin = sites.shifted(self.cell.origin, self.image.opposite());
        let bounds = sites.tree.levels[level][node].relative_to(origin).grown(4.0 * self.margin);
        self.cell.is_threatened_from(&bounds, sites.heaviest_in[level][node])
    }

    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        let Cell { sites, site, .. } = self.cell;
        let viewpoint = sites.shifted(site.position, self.image.opposite());
        for (rank, other) in ((leaf * FAN) as u32..).zip(sites.tree.leaf(leaf)) {
            if other.position.distance_squared(viewpoint) < self.reach() {
                self.try_site(Name { rank, image: self.image });
            }
        }
        ControlFlow::Continue(())
    }
}
