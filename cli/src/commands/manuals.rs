//! `gpuvision completions` and `gpuvision man`: the options, for shells and for `man`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use gpuvision_batch::Sink;

use crate::failure::About;

const EXIT_STATUS: &str = "\
1         A file could not be read or written, or memory ran out
2         Wrong usage
3         The GPU asked for is missing, too old, out of memory or has failed
130, 143  SIGINT, SIGTERM";

pub(super) fn completions(mut program: Command, shell: Shell) -> Result<()> {
    // Through a buffer, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "gpuvision", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub(super) fn man_pages(program: Command, folder: &Path) -> Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    for command in std::iter::once(&program).chain(program.get_subcommands()) {
        let page =
            Man::new(command.clone()).source(concat!("gpuvision ", env!("CARGO_PKG_VERSION")));
        let path = folder.join(page.get_filename());
        let mut file = Sink::create(&path).about(&path)?;
        write_page(&mut file, &page, command.clone()).and_then(|()| file.commit()).about(&path)?;
    }
    Ok(())
}

fn write_page(out: &mut dyn Write, page: &Man, mut command: Command) -> io::Result<()> {
    page.render_title(out)?;
    page.render_name_section(out)?;
    write_unfilled(
        out,
        "SYNOPSIS",
        command.render_usage().to_string().trim_start_matches("Usage: "),
    )?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    if command.has_subcommands() {
        page.render_subcommands_section(out)?;
    }
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    write_unfilled(out, "EXAMPLES", examples.trim_start_matches("Examples:\n"))?;
    write_unfilled(out, "EXIT STATUS", EXIT_STATUS)?;
    write_unfilled(out, "SEE ALSO", "The manual in share/doc/gpuvision/docs")
}

/// A section whose lines stay as they are, so that they can be pasted.
fn write_unfilled(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    let mut section = Roff::new();
    section.control("SH", [heading]).control("nf", []).text([roman(text)]).control("fi", []);
    section.to_writer(out)
}
