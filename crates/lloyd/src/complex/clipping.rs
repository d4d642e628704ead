//! What the solid's surface leaves of a convex cell: its triangles' parts, and the walls' outlines.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use glam::DVec3;

use super::formulas::Recipe;
use super::hull::{HalfEdge, faces, with_starts};
use super::scene::Scene;
use super::space::Space;
use crate::geometry::{Bounds, TOLERANCE};
use crate::tree::FAN;

/// What a side of a clipped triangle runs along.
#[derive(Clone, Copy)]
enum Along {
    Edge([u32; 2]),
    Plane(u32),
}

/// In points of the cell's space. A point on an edge of the surface is there once for each
/// triangle.
pub(super) struct Clipped {
    pub(super) patches: Vec<Vec<u32>>,
    /// The segments around what is left of each face.
    pub(super) outlines: BTreeMap<u32, Vec<[u32; 2]>>,
}

/// The points at which a half-edge enters the solid, and those at which it leaves.
type Crossings = HashMap<[u32; 2], [Vec<u32>; 2]>;

pub(super) enum Place {
    Inside,
    Outside,
    Across(Clipped),
}

pub(super) fn clip(scene: &Scene, rank: usize, space: &mut Space, hull: &[HalfEdge]) -> Place {
    let site = scene.sites.tree.items[rank].position;
    let planes: Vec<u32> = faces(hull).map(|face| face[0].face).collect();
    let (mut patches, mut outlines) = (Vec::new(), BTreeMap::<u32, Vec<_>>::new());
    let mut crossings = Crossings::new();
    for triangle in near_triangles(scene, site, space, hull, &planes) {
        let polygon = clip_triangle(scene, space, triangle, &planes);
        for (&(from, along), &(to, next)) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let Along::Plane(plane) = along else { continue };
            outlines.entry(plane).or_default().push([to, from]);
            if let Along::Plane(next) = next {
                crossings.entry([next, plane]).or_default()[0].push(to);
                crossings.entry([plane, next]).or_default()[1].push(to);
            }
        }
        patches.extend((!polygon.is_empty()).then(|| polygon.iter().map(|it| it.0).collect()));
    }

    let mut windings = relative_windings(hull, &crossings);
    let (least, most) = windings.values().fold((0, 0), |(a, b), &it| (it.min(a), it.max(b)));
    let base = match most - least {
        1 => -least,
        _ => scene.skin.tree.winding(site + space.position(hull[0].end) / scene.scale),
    };
    if patches.is_empty() {
        return if base > 0 { Place::Inside } else { Place::Outside };
    }
    windings.values_mut().for_each(|winding| *winding += base);

    for (start, edge) in with_starts(hull) {
        let mut ends = crossings.remove(&[edge.face, edge.beside]).unwrap_or_default();
        let direction: DVec3 = space.plane(edge.face).normal.cross(space.plane(edge.beside).normal);
        for points in &mut ends {
            let mut along: Vec<_> =
                points.iter().map(|&it| (space.position(it).dot(direction), it)).collect();
            along.sort_by(|a, b| a.0.total_cmp(&b.0));
            *points = along.into_iter().map(|(_, point)| point).collect();
        }
        let [first, last] = [start, edge.end].map(|it| windings.get(&it).copied().unwrap_or(base));
        let repeated = |point, times: i32| std::iter::repeat_n(point, times.max(0) as usize);
        let [enters, leaves] = ends;
        let from = repeated(start, first).chain(enters).chain(repeated(edge.end, -last));
        let to = repeated(start, -first).chain(leaves).chain(repeated(edge.end, last));
        outlines.entry(edge.face).or_default().extend(from.zip(to).map(<[u32; 2]>::from));
    }
    Place::Across(Clipped { patches, outlines })
}

fn near_triangles(
    scene: &Scene,
    site: DVec3,
    space: &mut Space,
    hull: &[HalfEdge],
    planes: &[u32],
) -> Vec<u32> {
    let around = Bounds::around(hull.iter().map(|edge| space.position(edge.end)));
    let margin = TOLERANCE * (1.0 + around.farthest());
    let may_meet = |bounds: &Bounds| {
        let [low, high] = [bounds.low, bounds.high].map(|corner| (corner - site) * scene.scale);
        let bounds = Bounds { low, high }.grown(margin);
        bounds.overlaps(&around)
            && planes.iter().all(|&it| space.plane(it).least_height(&bounds) <= 0.0)
    };
    let mut near = Vec::new();
    let _ = scene.skin.tree.for_each_leaf(may_meet, |leaf| {
        let triangles = ((leaf * FAN) as u32..).zip(scene.skin.tree.leaf(leaf));
        near.extend(triangles.filter(|(_, it)| may_meet(&Bounds::around(**it))).map(|it| it.0));
        ControlFlow::Continue(())
    });
    near
}

/// Each corner, with the side that starts at it.
fn clip_triangle(
    scene: &Scene,
    space: &mut Space,
    triangle: u32,
    planes: &[u32],
) -> Vec<(u32, Along)> {
    let [a, b, c] = scene.skin.triangles[triangle as usize];
    let corner = |ends: [u32; 2]| (space.add_point(Recipe::Vertex(ends[0])), Along::Edge(ends));
    let (mut polygon, mut above) = ([[a, b], [b, c], [c, a]].map(corner).to_vec(), Vec::new());
    for &plane in planes {
        above.clear();
        above.extend(polygon.iter().map(|&(point, _)| space.is_above(point, plane)));
        if !above.contains(&true) {
            continue;
        }
        let mut kept = Vec::new();
        for (place, &(point, along)) in polygon.iter().enumerate() {
            kept.extend((!above[place]).then_some((point, along)));
            if above[place] != above[(place + 1) % above.len()] {
                let crossing = space.add_point(match along {
                    Along::Edge(ends) => Recipe::OnEdge { ends, plane },
                    Along::Plane(other) => Recipe::OnTriangle { triangle, planes: [other, plane] },
                });
                kept.push((crossing, if above[place] { along } else { Along::Plane(plane) }));
            }
        }
        polygon = kept;
    }
    polygon
}

/// How much more often the surface wraps each vertex than it does the first. With no crossings,
/// only that one is listed.
fn relative_windings(hull: &[HalfEdge], crossings: &Crossings) -> HashMap<u32, i32> {
    let mut windings = HashMap::from([(hull[0].end, 0)]);
    let mut is_spreading = !crossings.is_empty();
    while std::mem::take(&mut is_spreading) {
        for (start, edge) in with_starts(hull) {
            if let (Some(&before), None) = (windings.get(&start), windings.get(&edge.end)) {
                let crossed = crossings.get(&[edge.face, edge.beside]);
                let gain =
                    crossed.map_or(0, |[enters, leaves]| enters.len() as i32 - leaves.len() as i32);
                windings.insert(edge.end, before + gain);
                is_spreading = true;
            }
        }
    }
    windings
}
