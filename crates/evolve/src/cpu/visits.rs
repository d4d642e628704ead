//! A round of visits to one picture.

use std::cell::RefCell;

use rayon::prelude::*;

use super::breed::breed;
use super::layer::Layer;
use super::picture::Picture;
use super::tabulate::{Table, tabulate};
use crate::round::{DOOMED, Purpose, Round, SETTLED, Scene};

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

impl Picture {
    pub(super) fn breed(&mut self, round: &Round) {
        let Scene { frame, error, .. } = self.scene;
        let breed_one = |number| {
            let visit = round.visit(number, &self.scene, &self.shapes, &self.errors);
            TABLE.with_borrow_mut(|table| {
                tabulate(table, self, &visit);
                let shape = breed(round, &visit, table, round.heat * error);
                (visit.subject as usize, shape, Layer::new(&shape, frame))
            })
        };
        let bred: Vec<_> =
            (0..round.visits).into_par_iter().with_max_len(1).map(breed_one).collect();
        for (subject, mut shape, layer) in bred {
            if round.purpose == Purpose::REFINE {
                if self.shapes[subject].depth != SETTLED {
                    (self.shapes[subject], self.layers[subject]) = (shape, layer);
                }
                continue;
            }
            if round.purpose == Purpose::MIGRATE {
                let rival = &mut self.shapes[subject];
                let loser = if shape.gain > rival.gain { rival } else { &mut shape };
                loser.gain = DOOMED;
            }
            self.shapes.push(shape);
            self.layers.push(layer);
        }
    }
}
