//! The files that `gpuvision evolve` writes.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Product {
    Svg,
    Png,
    Ppm,
    Gif,
    /// A frame of a GIF that the whole film shares.
    GifFrame,
    Json,
    Preview,
}

pub(super) const FORMATS: &[(&str, Product)] = &[
    ("svg", Product::Svg),
    ("png", Product::Png),
    ("ppm", Product::Ppm),
    ("gif", Product::Gif),
    ("json", Product::Json),
];
