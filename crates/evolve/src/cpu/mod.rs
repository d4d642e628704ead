//! The steps on the CPU: a thread takes a whole visit, so that its table stays in that core's
//! cache.

mod breed;
mod canvas;
mod layer;
mod measure;
mod picture;
mod select;
mod simd;
mod tabulate;
#[cfg(test)]
mod tests;
mod visits;

use gpuvision_cuda::{Gpu, Result};
use rayon::prelude::*;

use self::picture::Picture;
use crate::Task;
use crate::round::{Round, Scene, Shape};
use crate::steps::{Steps, Totals};

pub(crate) struct Cpu;

impl Steps for Cpu {
    type State = Vec<Picture>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn upload(&self, tasks: &[&Task]) -> Result<Self::State> {
        Ok(tasks.iter().map(|task| Picture::new(&task.target, &task.start.shapes)).collect())
    }

    fn stage(&self, pictures: &mut Self::State, scenes: &[Scene]) -> Result<()> {
        for (picture, &scene) in pictures.iter_mut().zip(scenes) {
            picture.scene = scene;
            if scene.is_best != 0 {
                picture.best.clone_from(&picture.shapes);
            }
        }
        Ok(())
    }

    fn measure(&self, pictures: &mut Self::State, _living: u32) -> Result<Vec<Totals>> {
        Ok(pictures.par_iter_mut().map(measure::measure).collect())
    }

    fn breed(&self, pictures: &mut Self::State, round: &Round) -> Result<()> {
        pictures.par_iter_mut().for_each(|picture| picture.breed(round));
        Ok(())
    }

    fn select(
        &self,
        pictures: &mut Self::State,
        births: &Round,
        survivors: u32,
        favour: f32,
    ) -> Result<()> {
        for Picture { shapes, layers, .. } in pictures {
            let kept = select::select(shapes, births.living as usize, survivors as usize, favour);
            *shapes = kept.iter().map(|&index| shapes[index]).collect();
            *layers = kept.iter().map(|&index| std::mem::take(&mut layers[index])).collect();
        }
        Ok(())
    }

    fn download(&self, pictures: Self::State) -> Result<Vec<Vec<Shape>>> {
        Ok(pictures.into_iter().map(|picture| picture.best).collect())
    }
}
