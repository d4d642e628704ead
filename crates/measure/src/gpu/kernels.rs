//! Typed wrappers of `kernels/measure`.

use gpuvision_cuda::{Buffer, Ptr, RankedSetRef, kernels};
use gpuvision_regions::Lattice;

use crate::contact::Contact;
use crate::surface::Entries;

kernels! {
    "measure/surface.ptx" {
        fn count_entries(lattice: Lattice, labels: &Buffer<u32>, entries: &mut Buffer<Entries>);
    }
    "measure/depths.ptx" {
        fn find_deepest(
            lattice: Lattice, labels: &Buffer<u32>, squares: &Buffer<f64>,
            deepest: &mut Buffer<f64>,
        );
    }
    "measure/contacts.ptx" {
        fn sum_contacts(
            lattice: Lattice, labels: &Buffer<u32>, squares: Ptr<f64>, table: &mut Buffer<Contact>,
            slots: u32, is_full: &mut Buffer<u32>,
        );
        fn record_taken(table: &Buffer<Contact>, slots: u32, taken: RankedSetRef);
        fn key_contacts(
            table: &Buffer<Contact>, slots: u32, taken: RankedSetRef, label_bits: u32,
            keys: &mut Buffer<u64>, order: &mut Buffer<u32>,
        );
        fn gather_contacts(
            table: &Buffer<Contact>, order: &Buffer<u32>, count: u32,
            contacts: &mut Buffer<Contact>,
        );
    }
}
