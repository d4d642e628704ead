//! The steps on the CPU.

mod contacts;
mod surface;

use bytemuck::Pod;
use gpuvision_cuda::{Gpu, Result, View};
use gpuvision_regions::{Frame, Lattice, Numbered, Scale, Shape, Span, Totals, cpu as regions};
use gpuvision_samples::CowSamples;

use crate::contact::Contact;
use crate::steps::Steps;
use crate::surface::Entries;

type Regions = gpuvision_regions::Regions<Vec<u32>>;

pub(crate) struct Cpu;

impl Steps for Cpu {
    type Samples<'a> = CowSamples<'a>;
    type Array<T> = Vec<T>;

    fn gpu(&self) -> Option<&Gpu> {
        None
    }

    fn load<'a>(&self, view: &'a View) -> Result<CowSamples<'a>> {
        view.to_host()
    }

    fn download<T: Pod>(&self, array: Vec<T>) -> Result<Vec<T>> {
        Ok(array)
    }

    fn number(&self, labels: CowSamples) -> Result<Numbered<Vec<u32>>> {
        Ok(regions::number(&labels))
    }

    fn shapes(&self, lattice: Lattice, regions: &Regions) -> Result<Vec<Shape>> {
        Ok(regions::shapes(lattice, regions))
    }

    fn brightness(
        &self,
        lattice: Lattice,
        regions: &Regions,
        samples: &CowSamples,
        scale: Scale,
    ) -> Result<(Vec<Span>, Vec<Totals>)> {
        Ok(regions::brightness(lattice, regions, samples, scale))
    }

    fn entries(&self, lattice: Lattice, regions: &Regions) -> Result<Vec<Entries>> {
        Ok(surface::entries(lattice, regions))
    }

    fn squares(&self, frame: Frame, labels: &Vec<u32>) -> Result<Vec<f64>> {
        Ok(regions::squared_distances(labels, frame.lattice.axes(frame.spacing)))
    }

    fn deepest(&self, lattice: Lattice, regions: &Regions, squares: &Vec<f64>) -> Result<Vec<f64>> {
        let deepen = |deepest: &mut f64, square: &f64| *deepest = deepest.max(*square);
        Ok(regions::tally(
            lattice,
            regions,
            &|deepest, _, _, run| squares[run].iter().for_each(|square| deepen(deepest, square)),
            deepen,
        ))
    }

    fn contacts(
        &self,
        lattice: Lattice,
        regions: &Regions,
        squares: Option<&Vec<f64>>,
    ) -> Result<Vec<Contact>> {
        Ok(contacts::contacts(lattice, &regions.labels, squares.map(Vec::as_slice)))
    }
}
