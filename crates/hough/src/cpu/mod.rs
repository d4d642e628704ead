//! The steps on the CPU: strips of rows in parallel up to the centres, then the centres in
//! parallel.

mod centres;
mod dead_pixels;
mod edges;
mod fit;
mod gradients;
mod peel;
mod radii;
mod shrink;
mod survey;
mod trace;

use gpuvision_cuda::{Gpu, Result, View};
use gpuvision_samples::CowSamples;
use rayon::prelude::*;

use self::edges::EdgeMap;
use self::shrink::Level;
use crate::listing::{Listed, Listing};
use crate::noise::Threshold;
use crate::outline::{Centre, Fit, Outline};
use crate::pyramid::{Band, Size};
use crate::steps::Steps;

pub(crate) struct Cpu;

impl Steps for Cpu {
    type Picture<'a> = CowSamples<'a>;
    type Pyramid<'a> = Vec<Level<'a>>;
    type Edges = Vec<EdgeMap>;
    type List<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn load<'a>(&self, frames: &'a [View]) -> Result<CowSamples<'a>> {
        frames[0].to_host()
    }

    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>> {
        Ok(shrink::shrink(dead_pixels::filled(picture), sizes.len()))
    }

    fn gradients(&self, pyramid: &Vec<Level>) -> Result<Vec<u32>> {
        Ok(pyramid.par_iter().flat_map_iter(gradients::histogram).collect())
    }

    fn edges(&self, pyramid: Vec<Level>, thresholds: &[Threshold]) -> Result<Vec<EdgeMap>> {
        let levels = pyramid.into_par_iter().zip(thresholds);
        Ok(levels.map(|(level, &threshold)| edges::edges(&level, threshold)).collect())
    }

    fn list(&self, levels: Vec<EdgeMap>) -> Result<Listing> {
        let mut listing = Listing::default();
        listing.items.reserve(levels.iter().map(EdgeMap::count).sum());
        for edges in &levels {
            for y in 0..edges.size.height as i32 {
                let start = listing.items.len() as u64;
                edges.visit(0..i32::MAX, y..y + 1, |x, _, edge| {
                    listing.items.push(Listed { x, edge })
                });
                listing.rows.push([start, listing.items.len() as u64]);
            }
        }
        Ok(listing)
    }

    fn centres(&self, edges: &Vec<EdgeMap>, bands: &[Band]) -> Result<Vec<Centre>> {
        let of_band = |(index, band): (usize, &Band)| {
            centres::centres(&edges[band.level as usize], band, index as u32)
        };
        Ok(bands.par_iter().enumerate().flat_map(of_band).collect())
    }

    fn radii(
        &self,
        edges: &Vec<EdgeMap>,
        bands: &[Band],
        centres: Vec<Centre>,
    ) -> Result<Vec<Outline>> {
        let around = |centre: Centre| {
            let band = bands[centre.band as usize];
            radii::radii(&edges[band.level as usize], band, centre)
        };
        Ok(centres.into_par_iter().flat_map_iter(around).collect())
    }

    fn upload_proposals(&self, mut proposals: Vec<Vec<Outline>>) -> Result<Vec<Outline>> {
        Ok(proposals.remove(0))
    }

    fn fit(&self, edges: &Vec<EdgeMap>, proposals: Vec<Outline>) -> Result<Vec<Vec<Fit>>> {
        Ok(vec![
            proposals.into_par_iter().filter_map(|proposal| fit::fit(edges, proposal)).collect(),
        ])
    }
}
