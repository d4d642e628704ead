//! What an array's axes are, and which three of them a view has.

use gpuvision_samples::Axis::{self, Channel, Frame, X, Y, Z};

/// What an array must be, unless `axes` says otherwise.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// `(z, y, x)` or `(y, x)`.
    Volume,
    /// `(y, x, channel)` or `(y, x)`.
    Picture,
    /// `(z, y, x)`, or `(y, x)` as a picture of one channel.
    Mask,
    /// `(n, columns)`.
    Rows(usize),
    /// `(n,)`.
    List,
}

/// An array's axes and their lengths, in its own order.
#[derive(Clone)]
pub(crate) struct Layout {
    axes: Vec<(Axis, usize)>,
    /// Whether a view is `(y, x, channel)`, and not `(z, y, x)`.
    pub(crate) is_picture: bool,
}

impl Layout {
    /// By the shape alone, or else what that should be.
    pub(crate) fn usual(form: Form, shape: &[usize]) -> Result<Self, String> {
        let axes: &[Axis] = match (form, shape) {
            (Form::Volume | Form::Mask, [_, _, _]) => &[Z, Y, X],
            (Form::Picture, [_, _, 1..=4]) => &[Y, X, Channel],
            (Form::Volume | Form::Picture | Form::Mask, [_, _]) => &[Y, X],
            (Form::Rows(wanted), &[_, columns]) if columns == wanted => &[Y, X],
            (Form::List, [_]) => &[X],
            (Form::Volume | Form::Mask, _) => {
                return Err("(z, y, x) or (y, x); see `axes`".to_owned());
            }
            (Form::Picture, _) => {
                return Err("(y, x), or (y, x, channel) with 1 to 4 channels".to_owned());
            }
            (Form::Rows(wanted), _) => return Err(format!("(n, {wanted})")),
            (Form::List, _) => return Err("(n,)".to_owned()),
        };
        Ok(Self::new(form, axes, shape))
    }

    /// With the caller's axes, or else what is wrong with them.
    pub(crate) fn named(form: Form, axes: &[Axis], shape: &[usize]) -> Result<Self, String> {
        let layout = Self::new(form, axes, shape);
        let (slices, channels) = (layout.len(Z), layout.len(Channel));
        match layout.is_picture {
            _ if axes.len() != shape.len() => Err(format!("the array has {} axes", shape.len())),
            true if slices > 1 => Err("a picture has no z; for frames, write t".to_owned()),
            true if !(1..=4).contains(&channels) => {
                Err(format!("a picture has 1 to 4 channels, not {channels}"))
            }
            false if channels != 1 => Err(format!("there are {channels} channels; index one")),
            _ => Ok(layout),
        }
    }

    fn new(form: Form, axes: &[Axis], shape: &[usize]) -> Self {
        let is_picture =
            matches!(form, Form::Picture) || matches!(form, Form::Mask) && !axes.contains(&Z);
        Self { axes: axes.iter().copied().zip(shape.iter().copied()).collect(), is_picture }
    }

    pub(crate) fn position(&self, wanted: Axis) -> Option<usize> {
        self.axes.iter().position(|&(axis, _)| axis == wanted)
    }

    pub(crate) fn len(&self, axis: Axis) -> usize {
        self.position(axis).map_or(1, |position| self.axes[position].1)
    }

    pub(crate) fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|&(_, len)| len).collect()
    }

    pub(crate) fn letters(&self) -> String {
        self.axes.iter().map(|(axis, _)| axis.letter()).collect()
    }

    /// The pixels or voxels of one frame.
    pub(crate) fn points(&self) -> u64 {
        [Z, Y, X].map(|axis| self.len(axis) as u64).iter().product()
    }

    /// The axes of a view.
    pub(crate) fn viewed(&self) -> [Axis; 3] {
        if self.is_picture { [Y, X, Channel] } else { [Z, Y, X] }
    }

    /// Those of z, y and x that it has, in its order.
    pub(crate) fn spatial(&self) -> Vec<Axis> {
        self.without(Frame).without(Channel).axes.iter().map(|&(axis, _)| axis).collect()
    }

    pub(crate) fn without(&self, unwanted: Axis) -> Self {
        Self {
            axes: self.axes.iter().copied().filter(|&(axis, _)| axis != unwanted).collect(),
            ..*self
        }
    }

    /// The shape in which labels are computed, and the permutation that gives them the array's order.
    pub(crate) fn of_labels(&self) -> (Vec<usize>, Vec<usize>) {
        let own = self.without(Channel);
        let mut computed = own.clone();
        computed.axes.sort();
        (
            computed.shape(),
            own.axes.iter().filter_map(|&(axis, _)| computed.position(axis)).collect(),
        )
    }

    /// Two values in the order of its axes, as those of y and x.
    pub(crate) fn as_y_and_x<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.position(Y) < self.position(X) { [first, second] } else { [second, first] }
    }
}
