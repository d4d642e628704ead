//! One picture's target and genome.

use bytemuck::Zeroable;

use super::layer::{Layer, Planes};
use crate::round::{Scene, Shape};
use crate::target::Target;

pub(crate) struct Picture {
    pub(super) scene: Scene,
    pub(super) target: Planes,
    pub(super) shapes: Vec<Shape>,
    /// Each shape's pixels.
    pub(super) layers: Vec<Layer>,
    pub(super) errors: Vec<i32>,
    pub(super) best: Vec<Shape>,
}

impl Picture {
    pub(super) fn new(target: &Target, shapes: &[Shape]) -> Self {
        Self {
            scene: Scene::zeroed(),
            target: Planes::new(target),
            shapes: shapes.to_vec(),
            layers: shapes.iter().map(|shape| Layer::new(shape, target.frame)).collect(),
            errors: vec![0; target.pixels.len()],
            best: Vec::new(),
        }
    }
}
