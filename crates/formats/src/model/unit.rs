//! Units of length, as files spell them.

const IN_METRES: [(&[&str], f64); 6] = [
    (&["m", "meter", "metre"], 1.0),
    (&["cm", "centimeter", "centimetre"], 1e-2),
    (&["mm", "millimeter", "millimetre"], 1e-3),
    (&["um", "\u{b5}m", "\u{3bc}m", "micron", "microns", "micrometer", "micrometre"], 1e-6),
    (&["nm", "nanometer", "nanometre"], 1e-9),
    (&["\u{c5}", "\u{212b}", "angstrom"], 1e-10),
];

fn metres(unit: &str) -> Option<f64> {
    IN_METRES.iter().find(|(names, _)| names.contains(&unit)).map(|&(_, metres)| metres)
}

/// How many of `to` make one `from`, if both are known or they are the same.
pub(crate) fn factor(from: &str, to: &str) -> Option<f64> {
    if from == to { Some(1.0) } else { Some(metres(from)? / metres(to)?) }
}
