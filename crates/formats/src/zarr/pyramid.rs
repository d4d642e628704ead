//! OME's `multiscales`: the levels of an image, its axes and its place.

use std::path::{Component, Path};

use serde_json::Value;

use crate::error::{Result, invalid};
use crate::model::{Axis, Geometry, Placement, affine, unit};

const SPACE: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

/// The first image that a group lists.
pub(super) struct Pyramid<'a> {
    image: &'a Value,
    version: &'a str,
}

/// One array of a pyramid.
pub(super) struct Level<'a> {
    /// From the group's folder.
    pub(super) path: &'a Path,
    pub(super) axes: Vec<Axis>,
    pub(super) geometry: Geometry,
}

impl<'a> Pyramid<'a> {
    pub(super) fn find(ome: &'a Value) -> Option<Self> {
        let image = ome.get("multiscales")?.get(0)?;
        let version = ome["version"].as_str().or(image["version"].as_str()).unwrap_or_default();
        Some(Self { image, version })
    }

    pub(super) fn levels(&self) -> usize {
        self.image["datasets"].as_array().map_or(0, Vec::len)
    }

    pub(super) fn level(&self, index: usize) -> Result<Level<'a>> {
        let dataset = &self.image["datasets"][index];
        let is_inside = |path: &&Path| {
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let path = dataset["path"].as_str().map(Path::new).filter(is_inside);
        let path = path.ok_or_else(|| invalid!("level {index} has no path inside the group"))?;
        let axes = self.axes()?;
        let geometry = self.geometry(dataset, &axes)?;
        Ok(Level { path, axes, geometry })
    }

    fn axes(&self) -> Result<Vec<Axis>> {
        let Some(listed) = self.image["axes"].as_array() else {
            return match self.version {
                "0.1" | "0.2" => Ok(vec![Axis::Frame, Axis::Channel, Axis::Z, Axis::Y, Axis::X]),
                "" | "0.3" | "0.4" | "0.5" => Err(invalid!("its multiscales list no axes")),
                other => Err(invalid!(
                    "it is OME-Zarr {other}, and only 0.1 to 0.5 are read; a level's own folder \
                     can be read as a plain array"
                )),
            };
        };
        // In 0.3 an axis is only its name.
        let named = |axis: &Value| axis_named(axis.as_str().or(axis["name"].as_str())?);
        let by_name = listed.iter().map(named).collect::<Option<Vec<_>>>();
        let mut space = SPACE.into_iter();
        let by_type = listed.iter().rev().map(|axis| match (axis["type"].as_str(), named(axis)) {
            (Some("space"), Some(own)) if SPACE.contains(&own) => Some(own),
            (Some("space"), _) => space.next(),
            (Some("time"), _) => Some(Axis::Frame),
            (None, Some(own)) => Some(own),
            _ => Some(Axis::Channel),
        });
        let by_type = by_type.collect::<Option<Vec<_>>>().map(|it| it.into_iter().rev().collect());
        [by_name, by_type].into_iter().flatten().find(|axes| are_of_an_image(axes)).ok_or_else(
            || {
                invalid!(
                    "its axes are not two or three of space, with at most a time and a channel"
                )
            },
        )
    }

    fn geometry(&self, dataset: &Value, axes: &[Axis]) -> Result<Geometry> {
        let (mut scale, mut origin) = (vec![1.0; axes.len()], vec![0.0; axes.len()]);
        // The level's own come first, and then those that all levels share.
        let lists = [dataset, self.image].map(|it| it["coordinateTransformations"].as_array());
        for step in lists.into_iter().flatten().flatten() {
            match step["type"].as_str().unwrap_or_default() {
                "identity" => {}
                kind @ "scale" => {
                    for (axis, factor) in numbers(step, kind, axes.len())?.into_iter().enumerate() {
                        (scale[axis], origin[axis]) = (scale[axis] * factor, origin[axis] * factor);
                    }
                }
                kind @ "translation" => {
                    let shifts = numbers(step, kind, axes.len())?;
                    origin.iter_mut().zip(shifts).for_each(|(origin, shift)| *origin += shift);
                }
                other => {
                    return Err(invalid!(
                        "its transformation {other:?} is no scale or translation"
                    ));
                }
            }
        }

        let positions = SPACE.map(|wanted| axes.iter().position(|&axis| axis == wanted));
        let units = positions.map(|at| unit::plain(self.image["axes"][at?]["unit"].as_str()?));
        let (mut steps, mut corner) = ([1.0; 3], [0.0; 3]);
        for (axis, at) in positions.into_iter().enumerate() {
            let Some(at) = at else { continue };
            let factor = unit::conversion(units[axis], units[0])?;
            (steps[axis], corner[axis]) = (scale[at] * factor, origin[at] * factor);
        }
        if !steps.iter().chain(&corner).all(|number| number.is_finite()) {
            return Err(invalid!("its scale or translation is out of range"));
        }
        let mut spacing = steps;
        // A converter that knows no step between slices gives z a scale of 1 and no unit.
        if units[0].is_some() && units[2].is_none() && steps[2] == 1.0 {
            spacing[2] = f64::NAN;
        }
        let mut geometry = Geometry::new(spacing, units[0], positions[2].is_none());
        if geometry.is_calibrated() || steps != [1.0; 3] || corner != [0.0; 3] {
            let steps = steps.map(|step| if step.is_normal() { step } else { 1.0 });
            geometry.placement = Placement::Upright(affine::diagonal(steps, corner));
        }
        Ok(geometry)
    }
}

/// The axis that a name in OME's or an array's own metadata stands for.
pub(super) fn axis_named(name: &str) -> Option<Axis> {
    Some(match name.to_lowercase().as_str() {
        "t" | "time" => Axis::Frame,
        "c" | "channel" => Axis::Channel,
        "z" => Axis::Z,
        "y" => Axis::Y,
        "x" => Axis::X,
        _ => return None,
    })
}

/// Whether they are distinct, with y and x among them.
pub(super) fn are_of_an_image(axes: &[Axis]) -> bool {
    let count = |wanted| axes.iter().filter(|&&axis| axis == wanted).count();
    Axis::ALL.into_iter().all(|axis| count(axis) <= 1) && count(Axis::Y) + count(Axis::X) == 2
}

fn numbers(step: &Value, kind: &str, len: usize) -> Result<Vec<f64>> {
    let listed = step[kind].as_array().filter(|listed| listed.len() == len);
    (listed.and_then(|listed| listed.iter().map(Value::as_f64).collect()))
        .ok_or_else(|| invalid!("its {kind} is not a number for each of its {len} axes"))
}
