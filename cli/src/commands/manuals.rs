//! `gpuvision completions` and `gpuvision man`: the options, for shells and for `man`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;

use crate::failure::About;

pub(super) fn completions(mut program: Command, shell: Shell) -> Result<()> {
    // Through a buffer, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "gpuvision", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub(super) fn man_pages(program: Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(program, folder))
        .about(folder)
}
