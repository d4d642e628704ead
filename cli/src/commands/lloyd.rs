//! `gpuvision lloyd`.

/// Not built yet
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
