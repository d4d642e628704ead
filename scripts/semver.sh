#!/usr/bin/env bash
# usage: semver.sh CARGO-SEMVER-CHECKS COMMIT
# Checks that what the algorithm crates made public at that commit is still there.
set -euo pipefail
checker=$(realpath "$1")
cd "$(dirname "$0")/.."
work=$PWD/target/semver

rm -rf "$work/source"
mkdir -p "$work/source"
git archive "$2" | tar --extract --touch --directory "$work/source"
crates=()
for crate in lloyd watershed lanecc measure hough evolve; do
  if [[ -d $work/source/crates/$crate ]]; then crates+=("$crate"); fi
done

# The checker would build each crate outside its workspace, without the patch that `cust` needs.
describe() {
  RUSTC_BOOTSTRAP=1 CARGO_PROFILE_DEV_OPT_LEVEL=0 \
    RUSTDOCFLAGS='-Z unstable-options --output-format json --document-private-items --document-hidden-items --cap-lints allow' \
    cargo doc --quiet --locked --no-deps --lib --manifest-path "$1/Cargo.toml" --target-dir "$work" \
    "${crates[@]/#/--package=gpuvision-}"
  rm -rf "${work:?}/$2"
  mv "$work/doc" "$work/$2"
}
describe "$work/source" released
describe . current

# Before 1.0 it would take a new minor version for leave to break anything.
code=0
for crate in "${crates[@]}"; do
  echo "gpuvision-$crate"
  "$checker" semver-checks --release-type minor --baseline-rustdoc "$work/released/gpuvision_$crate.json" \
    --current-rustdoc "$work/current/gpuvision_$crate.json" || code=1
done
exit "$code"
