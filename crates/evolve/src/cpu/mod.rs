//! The steps on the CPU: a thread takes a whole visit, so that its table stays in that core's
//! cache.

mod breed;
mod canvas;
mod measure;
mod select;
mod simd;
mod tabulate;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use gpuvision_cuda::{Gpu, Result};
use rayon::prelude::*;

use self::canvas::{Layer, Planes};
use self::tabulate::Table;
use crate::round::{DOOMED, Purpose, Round, Scene, Shape};
use crate::steps::{Steps, Totals};
use crate::target::Target;

pub(crate) struct Cpu;

pub(crate) struct State {
    target: Planes,
    shapes: Vec<Shape>,
    /// Each shape's pixels.
    layers: Vec<Layer>,
    errors: Vec<i32>,
    best: Vec<Shape>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

impl Steps for Cpu {
    type State = State;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn upload(&self, target: &Target, _shapes: u32, _visits: u32) -> Result<State> {
        let (target, errors) = (Planes::new(target), vec![0; target.pixels.len()]);
        Ok(State { target, shapes: Vec::new(), layers: Vec::new(), errors, best: Vec::new() })
    }

    fn measure(&self, state: &mut State, scene: Scene) -> Result<Totals> {
        Ok(measure::measure(state, scene))
    }

    fn breed(&self, state: &mut State, round: &Round) -> Result<()> {
        let breed_one = |number| {
            let visit = round.visit(number, &state.shapes, &state.errors);
            TABLE.with_borrow_mut(|table| {
                tabulate::tabulate(table, state, round.scene, &visit);
                let shape = breed::breed(round, &visit, table);
                (visit.subject as usize, shape, Layer::new(&shape, round.scene.frame))
            })
        };
        let bred: Vec<_> =
            (0..round.visits).into_par_iter().with_max_len(1).map(breed_one).collect();
        for (subject, mut shape, layer) in bred {
            if round.purpose == Purpose::REFINE {
                (state.shapes[subject], state.layers[subject]) = (shape, layer);
                continue;
            }
            if round.purpose == Purpose::MIGRATE {
                let rival = &mut state.shapes[subject];
                let loser = if shape.gain > rival.gain { rival } else { &mut shape };
                loser.gain = DOOMED;
            }
            state.shapes.push(shape);
            state.layers.push(layer);
        }
        Ok(())
    }

    fn select(&self, state: &mut State, births: &Round, survivors: u32, favour: f32) -> Result<()> {
        let kept =
            select::select(&state.shapes, births.scene.living as usize, survivors as usize, favour);
        state.shapes = kept.iter().map(|&index| state.shapes[index]).collect();
        state.layers = kept.iter().map(|&index| std::mem::take(&mut state.layers[index])).collect();
        Ok(())
    }

    fn remember(&self, state: &mut State) -> Result<()> {
        state.best.clone_from(&state.shapes);
        Ok(())
    }

    fn download(&self, mut state: State, count: u32) -> Result<Vec<Shape>> {
        state.best.truncate(count as usize);
        Ok(state.best)
    }
}
