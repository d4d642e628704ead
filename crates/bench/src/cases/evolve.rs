//! Not built yet.

pub(super) fn run(_bench: &crate::Bench) -> anyhow::Result<()> {
    Ok(())
}
