//! What the command and the Python package share: the words of the options, and their checks.

use std::num::NonZeroU8;

use gpuvision_interface::{Mistake, Words, require};

use crate::{Background, Drawing, Effort, Look, Options, ShapeKind, Task};

const MAX_BLUR: f64 = 10_000.0;

pub const KINDS: Words<ShapeKind> = &[
    ("polygon", ShapeKind::Polygon),
    ("triangle", ShapeKind::Triangle),
    ("rectangle", ShapeKind::Rectangle),
    ("ellipse", ShapeKind::Ellipse),
    ("mixed", ShapeKind::Mixed),
    ("circle", ShapeKind::Circle),
    ("line", ShapeKind::Line),
    ("curve", ShapeKind::Curve),
];

pub const EFFORTS: Words<Effort> =
    &[("fast", Effort::Fast), ("default", Effort::Default), ("max", Effort::Max)];

/// The options that a user gave. The others come from the effort, or from a drawing that is resumed.
#[derive(Clone)]
pub struct Given {
    pub shapes: Option<u32>,
    pub kind: Option<ShapeKind>,
    pub alpha: Option<Alpha>,
    pub stroke_width: Option<Pen>,
    pub palette: Option<Palette>,
    pub background: Option<Background>,
    pub effort: Effort,
    pub generations: Option<u32>,
    pub population: Option<u32>,
    pub size: Option<u32>,
    pub seed: u64,
}

impl Given {
    pub fn options(&self, resumed: Option<&Drawing>) -> Result<Options, Mistake> {
        let mut options = Options::with_effort(self.effort);
        if let Some(drawing) = resumed {
            options.resume_from(drawing.clone());
        }
        options.shapes = self.shapes.unwrap_or(options.shapes);
        options.kind = self.kind.unwrap_or(options.kind);
        options.alpha = self.alpha.map_or(options.alpha, |alpha| alpha.0);
        options.stroke_width = self.stroke_width.map_or(options.stroke_width, |pen| pen.0);
        options.palette = self.palette.clone().map_or(options.palette, |palette| palette.0);
        options.background = self.background.unwrap_or(options.background);
        options.generations = self.generations.unwrap_or(options.generations);
        options.population = self.population.unwrap_or(options.population);
        options.size = self.size.unwrap_or(options.size);
        options.seed = self.seed;
        let is_used =
            self.stroke_width.is_none_or(|pen| pen.0.is_none()) || options.kind.is_stroke();
        require(is_used, r#"`stroke_width` is for `shape="line"` or `shape="curve"`"#)?;
        options.check().map(|()| options)
    }
}

/// Bytes that were converted to a wider type come out all white or all black.
pub fn warning(&Task { scale: [greatest, white], .. }: &Task) -> Option<String> {
    let is_off_scale = greatest > 4.0 * white || (greatest > 0.0 && greatest < white / 255.0);
    is_off_scale.then(|| {
        format!("its values reach {greatest}, but white is {white} in this type; rescale them")
    })
}

pub fn look(blur: f64) -> Result<Look, Mistake> {
    require((0.0..=MAX_BLUR).contains(&blur), &format!("`blur` must be from 0 to {MAX_BLUR}"))?;
    Ok(Look { blur, size: None })
}

/// One opacity for all shapes, or `None` for each its own.
#[derive(Clone, Copy)]
pub struct Alpha(Option<NonZeroU8>);

pub fn alpha(text: &str) -> Result<Alpha, &'static str> {
    match text.parse::<f64>() {
        Ok(share) if share > 0.0 && share <= 1.0 => {
            Ok(Alpha(NonZeroU8::new((255.0 * share).round().max(1.0) as u8)))
        }
        _ if text == "auto" => Ok(Alpha(None)),
        _ => Err("expected auto, or a number over 0 and up to 1"),
    }
}

/// One width for all strokes, or `None` for each its own.
#[derive(Clone, Copy)]
pub struct Pen(Option<f64>);

pub fn pen(text: &str) -> Result<Pen, &'static str> {
    match text.parse::<f64>() {
        Ok(width) if width > 0.0 && width.is_finite() => Ok(Pen(Some(width))),
        _ if text == "auto" => Ok(Pen(None)),
        _ => Err("expected auto, or a number over 0"),
    }
}

/// The colours that shapes may take, or none for any.
#[derive(Clone)]
pub struct Palette(Vec<[u8; 3]>);

pub fn palette(text: &str) -> Result<Palette, &'static str> {
    match text.split(',').map(|it| colour(it.trim())).collect() {
        Some(colours) => Ok(Palette(colours)),
        None if text == "auto" => Ok(Palette(Vec::new())),
        None => Err("expected auto, or colours as in #rrggbb,#rrggbb"),
    }
}

pub fn background(text: &str) -> Result<Background, &'static str> {
    match text {
        "auto" => Ok(Background::Auto),
        "none" => Ok(Background::Clear),
        _ => colour(text).map(Background::Colour).ok_or("expected auto, none or #rrggbb"),
    }
}

fn colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    (digits.len() == 6 && !digits.starts_with('+')).then_some(colour)
}
