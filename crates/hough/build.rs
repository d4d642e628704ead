//! Gives the host the kernels' constants, so that each is written once.

use std::path::Path;
use std::{env, fs, io};

const SOURCE: &str = "../../kernels/hough/constants.cuh";

/// A line of the form `constexpr TYPE NAME = VALUE;`, in Rust.
fn translated(line: &str) -> Option<String> {
    let (kind, rest) = line.strip_prefix("constexpr ")?.split_once(' ')?;
    let (name, value) = rest.split_once(" = ")?;
    let (kind, value) = (kind.replace("float", "f32"), value.split(';').next()?.replace('f', ""));
    Some(format!("pub(crate) const {name}: {kind} = {value};\n"))
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let constants: String = fs::read_to_string(SOURCE)?.lines().filter_map(translated).collect();
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("constants.rs"), constants)
}
