//! A box from options and from a file, each of which may give a part.

use gpuvision_interface::{Mistake, require};

use super::frame::Point;
use crate::Lattice;

#[derive(Clone, Copy, Default)]
pub struct BoxParts {
    /// The origin and the vectors.
    pub shape: Option<(Point, [Point; 3])>,
    pub periodic: Option<[bool; 3]>,
}

impl BoxParts {
    /// From the values of `box`, `lattice` and `periodic`.
    pub fn of_options(
        ends: Option<&[f64]>,
        vectors: Option<&[f64]>,
        periodic: Option<&str>,
    ) -> Result<Self, Mistake> {
        require(ends.is_none() || vectors.is_none(), "give `box` or `lattice`, not both")?;
        let shape = ends.map(upright).or(vectors.map(slanted)).transpose()?;
        let parts = Self { shape, periodic: periodic.map(axes).transpose()? };
        let name = if ends.is_some() { "box" } else { "lattice" };
        let checked = parts.over(Self::default()).map_or(Ok(()), |lattice| lattice.check());
        checked.map(|()| parts).map_err(|cause| Mistake(format!("`{name}`: {cause}")))
    }

    pub fn is_empty(&self) -> bool {
        self.shape.is_none() && self.periodic.is_none()
    }

    /// The box of these parts and otherwise of a file's, if either has a shape.
    pub fn over(self, file: Self) -> Option<Lattice> {
        let periodic = self.periodic.or(file.periodic).unwrap_or_default();
        self.shape.or(file.shape).map(|(origin, vectors)| Lattice { origin, vectors, periodic })
    }
}

fn upright(ends: &[f64]) -> Result<(Point, [Point; 3]), Mistake> {
    let (low, high) = match *ends {
        [x, y, z] => ([0.0; 3], [x, y, z]),
        [x0, x1, y0, y1, z0, z1] => ([x0, y0, z0], [x1, y1, z1]),
        _ => return Err(Mistake("`box` takes 3 lengths, or the 2 ends along x, y and z".into())),
    };
    require((0..3).all(|axis| low[axis] < high[axis]), "each side of `box` must be longer than 0")?;
    let along = |axis| [0, 1, 2].map(|it| if it == axis { high[it] - low[it] } else { 0.0 });
    Ok((low, [0, 1, 2].map(along)))
}

fn slanted(numbers: &[f64]) -> Result<(Point, [Point; 3]), Mistake> {
    match numbers.as_chunks() {
        (&[a, b, c], []) => Ok(([0.0; 3], [a, b, c])),
        _ => Err(Mistake("`lattice` takes 9 numbers: three vectors, one after another".into())),
    }
}

fn axes(word: &str) -> Result<[bool; 3], Mistake> {
    let wraps = ['x', 'y', 'z'].map(|letter| word.contains(letter));
    let letters = wraps.iter().filter(|&&wraps| wraps).count();
    let is_known = word == "none" || letters > 0 && letters == word.len();
    require(is_known, "`periodic` takes none, or some of the letters x, y and z").map(|()| wraps)
}
