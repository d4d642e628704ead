//! A site's convex cell in the enclosure, after Ray et al., Meshless Voronoi on the GPU (2018).

use std::ops::{ControlFlow, Range};

use glam::DVec3;

use super::nearby::Nearby;
use super::points::Block;
use super::polyhedron::{Cut, Name, Polyhedron};
use super::sites::{Site, Sites};
use crate::enclosure::Image;
use crate::geometry::{Bounds, Plane, TOLERANCE};
use crate::solid::stop_if;
use crate::tree::{FAN, Search, nearest_first};

/// The first shell of neighbours ends at this share of the mean squared distance in the site's
/// leaf. It holds nearly all that leave a wall.
const FIRST_SHELL: f64 = 0.5;
/// Each shell in the tree ends at this many times the squared distance of the last.
const SHELL_GROWTH: f64 = 4.0;

/// A cell, in coordinates from `origin`.
pub(super) struct Cell<'a> {
    pub(super) sites: &'a Sites,
    pub(super) site: Site,
    /// The site, or a point of the enclosure if it lies outside: small coordinates round least.
    pub(super) origin: DVec3,
    pub(super) shape: &'a mut Polyhedron,
    /// No vertex is farther from the origin.
    pub(super) radius: f64,
    /// The greatest squared distance from the site to a vertex.
    span: f64,
    /// No site at this squared distance or more can cut the cell.
    pub(super) security: f64,
    /// The squared distances of the sites that are tried now.
    shell: Range<f64>,
    /// The image of the tree that is searched now, and the site less its offset.
    image: Image,
    viewpoint: DVec3,
    /// The most that the radius counts for in the walls' slack.
    slack_size: f64,
}

impl<'a> Cell<'a> {
    /// The cell of the site of this rank, unless it is empty.
    pub(super) fn build(
        sites: &'a Sites,
        rank: usize,
        slack_size: f64,
        nearby: &mut Nearby,
        shape: &'a mut Polyhedron,
    ) -> Option<Self> {
        let (site, enclosure) = (sites.tree.items[rank], &sites.enclosure);
        let origin = enclosure.clamped(site.position);
        let names = [0, 1, 2].map(|slab| match enclosure.repeats_along(slab) {
            true => {
                [-1, 1].map(|steps| Name { rank: rank as u32, image: Image::along(slab, steps) })
            }
            false => [Name::SIDE; 2],
        });
        shape.reset_to(enclosure.corners(origin), names);

        // The near sites all round go first, or far ones on one side would make cuts that do not
        // last.
        let leaf = sites.tree.leaf(rank / FAN);
        let spread: f64 =
            leaf.iter().map(|other| other.position.distance_squared(site.position)).sum();
        let shell = 0.0..FIRST_SHELL * spread / leaf.len() as f64;
        let mut cell = Self {
            sites,
            site,
            origin,
            shape,
            radius: 0.0,
            span: 0.0,
            security: 0.0,
            shell,
            image: Image::ITSELF,
            viewpoint: site.position,
            slack_size,
        };
        cell.measure();

        nearby.gather(sites, rank / FAN);
        if nearby.reach > 0.0 {
            nearby.centre_on(site.position);
            for end in [cell.shell.end.min(nearby.reach), nearby.reach] {
                cell.shell.end = end;
                cell.cut_by(nearby.shell(cell.shell.start..cell.reach())).continue_value()?;
                cell.next_shell();
            }
            // The tree rounds an image's distance in another way.
            cell.shell.start *= 1.0 - 1e-9;
        }
        while cell.shell.start < cell.security {
            for image in enclosure.images_near(site.position, cell.reach().sqrt(), 0.0) {
                cell.image = image;
                cell.viewpoint = site.position - enclosure.offset(image.steps());
                sites.tree.search_around(cell.viewpoint, &mut cell).continue_value()?;
            }
            cell.next_shell();
        }
        Some(cell)
    }

    /// Once the cell lies within the shells, few sites can still cut it, and one more takes them
    /// all. So it does when a leaf of coincident sites gives no scale.
    fn next_shell(&mut self) {
        let end = self.shell.end;
        let is_last = end == 0.0 || end > self.span;
        self.shell = end..if is_last { f64::INFINITY } else { SHELL_GROWTH * end };
    }

    /// Cuts with the walls of these sites. Breaks if nothing is left.
    fn cut_by(&mut self, names: impl Iterator<Item = Name>) -> ControlFlow<()> {
        let (mut is_trimmed, size) = (false, self.radius.min(self.slack_size));
        for name in names {
            if self.is_own(name) {
                continue;
            }
            let (wall, index) = (self.bisector(name), self.sites.named(name).index);
            // A coincident site has no normal, and its weight or else its index decides.
            stop_if(wall.normal == DVec3::ZERO && wall.offset == 0.0 && index < self.site.index)?;
            let cut = self.shape.cut(wall, wall.slack(size), name);
            stop_if(cut == Cut::LeftNothing)?;
            is_trimmed |= cut == Cut::Trimmed;
        }
        if is_trimmed {
            self.measure();
        }
        ControlFlow::Continue(())
    }

    /// The site, from the origin.
    pub(super) fn centre(&self) -> DVec3 {
        self.site.position - self.origin
    }

    fn measure(&mut self) {
        let (centre, vertices) = (self.centre(), self.shape.slots());
        self.span = vertices.greatest(|block| block.distance_squared(centre)) * (1.0 + TOLERANCE);
        self.radius = match centre {
            DVec3::ZERO => self.span.sqrt(),
            _ => vertices.greatest(|block| block.distance_squared(DVec3::ZERO)).sqrt(),
        };
        let advantage = self.sites.heaviest - self.site.weight;
        self.security = (self.span.sqrt() + (self.span + advantage).sqrt()).powi(2);
    }

    /// Whether the wall of a site of this weight, at this squared distance or more, could be as
    /// near as a vertex.
    #[inline]
    fn may_be_cut_by(&self, distance: f64, weight: f64) -> bool {
        let distance = distance.max(self.span);
        let lead = distance - (weight - self.site.weight);
        lead * lead.abs() <= 4.0 * distance * self.span
    }

    /// Whether this is the cell's site itself, and not another site or an image.
    #[inline]
    pub(super) fn is_own(&self, name: Name) -> bool {
        self.sites.named(name).index == self.site.index && name.image.is_in_enclosure()
    }

    /// The points that are nearer to this site than to the other.
    #[inline(always)]
    pub(super) fn bisector(&self, other: Name) -> Plane {
        let normal = self.sites.arm(&self.site, other);
        let offset = normal.dot(normal + 2.0 * self.centre())
            + (self.site.weight - self.sites.named(other).weight);
        Plane { normal, offset: offset / 2.0 }
    }

    pub(super) fn walls(&mut self) -> impl Iterator<Item = Plane> {
        let mut names = Vec::with_capacity(FAN);
        self.shape.for_each_face(|name, _| names.extend((name != Name::SIDE).then_some(name)));
        names.into_iter().map(|name| self.bisector(name))
    }

    /// Whether a site of this weight, in a box from the origin, could be nearer to some vertex than
    /// this one.
    pub(super) fn is_threatened_from(&self, bounds: &Bounds, weight: f64) -> bool {
        let centre = self.centre();
        let threat = |block: &Block| {
            block.distance_squared(centre) * (1.0 + TOLERANCE) - block.gap_squared(bounds)
        };
        self.shape.slots().greatest(threat) >= self.site.weight - weight
    }
}

impl Search for Cell<'_> {
    fn reach(&self) -> f64 {
        self.security.min(self.shell.end)
    }

    /// It keeps the search short for a cell that reaches far through empty space.
    fn wants(&self, level: usize, node: usize) -> bool {
        let (bounds, heaviest) =
            (&self.sites.tree.levels[level][node], self.sites.heaviest_in[level][node]);
        let origin = self.origin + (self.viewpoint - self.site.position);
        self.may_be_cut_by(bounds.distance_squared(self.viewpoint), heaviest)
            && self.is_threatened_from(&bounds.relative_to(origin), heaviest)
    }

    /// Breaks if nothing is left of the cell.
    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        let distances: [f64; FAN] = std::array::from_fn(|place| {
            let other = self.sites.tree.leaf(leaf).get(place);
            let distance =
                other.map(|it| (it.position.distance_squared(self.viewpoint), it.weight));
            distance.filter(|it| self.may_be_cut_by(it.0, it.1)).map_or(f64::INFINITY, |it| it.0)
        });
        let (places, image) =
            (nearest_first(distances.into_iter(), self.shell.start..self.reach()), self.image);
        self.cut_by(places.map(|(_, place)| Name { rank: (leaf * FAN + place) as u32, image }))
    }
}
