//! A site's convex cell in the solid's box, after Ray et al., Meshless Voronoi on the GPU (2018).

use std::ops::{ControlFlow, Range};

use glam::DVec3;

use super::nearby::Nearby;
use super::points::Block;
use super::polyhedron::{BOX_FACE, Cut, Polyhedron};
use super::sites::{Site, Sites};
use crate::geometry::{Plane, TOLERANCE};
use crate::solid::stop_if;
use crate::tree::{FAN, Search, nearest_first};

/// The box is this share larger than the solid, so that no face of it lies on the surface.
const BOX_MARGIN: f64 = 1.0 / 1024.0;

/// The first shell of neighbours ends at this share of the mean squared distance in the site's
/// leaf. It holds nearly all that leave a wall.
const FIRST_SHELL: f64 = 0.5;
/// Each shell in the tree ends at this many times the squared distance of the last.
const SHELL_GROWTH: f64 = 4.0;

/// A cell, in coordinates from `origin`.
pub(super) struct Cell<'a> {
    sites: &'a Sites,
    site: Site,
    /// The site, or the nearest point of the box if it lies outside: small coordinates round least.
    pub(super) origin: DVec3,
    pub(super) shape: &'a mut Polyhedron,
    /// No vertex is farther from the origin.
    pub(super) radius: f64,
    /// No site at this squared distance or more can cut the cell.
    security: f64,
    /// The squared distances of the sites that are tried now.
    shell: Range<f64>,
}

impl<'a> Cell<'a> {
    /// The cell of the site of this rank, unless it is empty.
    pub(super) fn build(
        sites: &'a Sites,
        rank: usize,
        nearby: &mut Nearby,
        shape: &'a mut Polyhedron,
    ) -> Option<Self> {
        let site = sites.tree.items[rank];
        let origin = site.position.clamp(sites.bounds.low, sites.bounds.high);
        shape.reset_to(&sites.bounds.relative_to(origin).grown(BOX_MARGIN * sites.bounds.size()));

        // The near sites all round go first, or far ones on one side would make cuts that do not
        // last.
        let leaf = sites.tree.leaf(rank / FAN);
        let spread: f64 =
            leaf.iter().map(|other| other.position.distance_squared(site.position)).sum();
        let shell = 0.0..FIRST_SHELL * spread / leaf.len() as f64;
        let mut cell = Self { sites, site, origin, shape, radius: 0.0, security: 0.0, shell };
        cell.measure();

        nearby.gather(sites, rank / FAN);
        if nearby.reach > 0.0 {
            nearby.centre_on(site.position);
            for end in [cell.shell.end.min(nearby.reach), nearby.reach] {
                cell.shell.end = end;
                cell.cut_by(nearby.shell(cell.shell.start..cell.reach())).continue_value()?;
                cell.next_shell();
            }
        }
        while cell.shell.start < cell.security {
            sites.tree.search_around(site.position, &mut cell).continue_value()?;
            cell.next_shell();
        }
        Some(cell)
    }

    fn next_shell(&mut self) {
        let end = self.shell.end;
        self.shell = end..if end > 0.0 { SHELL_GROWTH * end } else { f64::INFINITY };
    }

    /// Cuts with the walls of the sites of these ranks. Breaks if nothing is left.
    fn cut_by(&mut self, ranks: impl Iterator<Item = u32>) -> ControlFlow<()> {
        let mut is_trimmed = false;
        for rank in ranks {
            let other = &self.sites.tree.items[rank as usize];
            let wall = self.bisector(other);
            // A coincident site has no normal, and its weight or else its index decides.
            stop_if(
                wall.normal == DVec3::ZERO && wall.offset == 0.0 && other.index < self.site.index,
            )?;
            let cut = self.shape.cut(wall, wall.slack(self.radius), rank);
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
        let from_site = vertices.greatest(|block| block.distance_squared(centre));
        self.radius = vertices.greatest(|block| block.distance_squared(DVec3::ZERO)).sqrt();
        let security =
            from_site.sqrt() + (from_site + (self.sites.heaviest - self.site.weight)).sqrt();
        self.security = security * security * (1.0 + TOLERANCE);
    }

    /// The points that are nearer to this site than to the other.
    #[inline]
    fn bisector(&self, other: &Site) -> Plane {
        let normal = other.position - self.site.position;
        let offset = normal.dot(other.position - self.origin + self.centre())
            + (self.site.weight - other.weight);
        Plane { normal, offset: offset / 2.0 }
    }

    /// The ranks of the sites across its walls.
    fn neighbors(&mut self) -> Vec<u32> {
        let mut ranks = Vec::with_capacity(FAN);
        self.shape.for_each_face(|name, _| ranks.extend((name != BOX_FACE).then_some(name)));
        ranks
    }

    /// The planes of the walls, each with its slack.
    pub(super) fn walls(&mut self, walls: &mut Vec<(Plane, f64)>) {
        let planes = self
            .neighbors()
            .into_iter()
            .map(|rank| self.bisector(&self.sites.tree.items[rank as usize]));
        walls.clear();
        walls.extend(planes.map(|wall| (wall, wall.slack(self.radius))));
    }

    /// Moves each wall inward by this share of the distance between its sites, or of the cell's
    /// radius if that is less. Breaks if nothing is left.
    pub(super) fn draw_walls_in(&mut self, share: f64) -> ControlFlow<()> {
        self.neighbors().into_iter().try_for_each(|rank| {
            let mut wall = self.bisector(&self.sites.tree.items[rank as usize]);
            wall.offset -= share * wall.normal.length() * wall.normal.length().min(self.radius);
            stop_if(self.shape.cut(wall, 0.0, rank) == Cut::LeftNothing)
        })
    }
}

impl Search for Cell<'_> {
    fn reach(&self) -> f64 {
        self.security.min(self.shell.end)
    }

    /// Whether a site in the box could be nearer to some vertex than this one. It keeps the search
    /// short for a cell that reaches far through empty space.
    fn wants(&self, level: usize, node: usize) -> bool {
        let (bounds, centre) =
            (self.sites.tree.levels[level][node].relative_to(self.origin), self.centre());
        let advantage = self.sites.heaviest_in[level][node] - self.site.weight;
        let threat = |block: &Block| {
            block.distance_squared(centre) * (1.0 + TOLERANCE) - block.gap_squared(&bounds)
        };
        self.shape.slots().greatest(threat) >= -advantage
    }

    /// Breaks if nothing is left of the cell.
    fn visit_leaf(&mut self, leaf: usize) -> ControlFlow<()> {
        let (others, position) = (self.sites.tree.leaf(leaf), self.site.position);
        let distances = others.iter().map(|other| other.position.distance_squared(position));
        let places = nearest_first(distances, self.shell.start..self.reach());
        self.cut_by(places.map(|(_, place)| (leaf * FAN + place) as u32))
    }
}
