//! What a PTX file declares.

use std::collections::BTreeMap;

/// Each kernel's name, and the size in bytes of each of its parameters.
pub fn entries(ptx: &str) -> BTreeMap<&str, Vec<usize>> {
    ptx.split(".entry ")
        .skip(1)
        .filter_map(|entry| {
            let (name, rest) = entry.split_once('(')?;
            let (parameters, _) = rest.split_once(')')?;
            Some((name, parameters.split(',').filter_map(parameter_size).collect()))
        })
        .collect()
}

/// The size of `.param .u32 name` or `.param .align 8 .b8 name[24]`.
fn parameter_size(declaration: &str) -> Option<usize> {
    let mut words = declaration.split_whitespace().rev();
    let (name, element) = (words.next()?, words.next()?);
    let bits: usize = element.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    let count = match name.split_once('[') {
        Some((_, count)) => count.trim_end_matches(']').parse().ok()?,
        None => 1,
    };
    Some(bits / 8 * count)
}

#[cfg(test)]
mod tests {
    #[test]
    fn scalars_and_structs_have_their_sizes() {
        let ptx = ".visible .entry f(\n.param .u64 f_0,\n.param .f32 f_1,\n.param .align 4 .b8 f_2[12]\n)\n{}\n\
                   .visible .entry g()\n{}";
        assert_eq!(super::entries(ptx), [("f", vec![8, 4, 12]), ("g", vec![])].into());
    }
}
