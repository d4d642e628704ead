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
algorithms=(lloyd watershed lanecc hough evolve)
# The checker sees one crate at a time. So what the algorithms hand on from internal crates is checked
# in those, and an enum that has moved to one is checked in cli/tests/cli/released.rs.
internal=(cuda samples)
handed_on='Device|DeviceError|Timings|Rect|RoiError|Samples'
moved='enum gpuvision_watershed::Connectivity,'
crates=("${algorithms[@]}" "${internal[@]}")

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

# Prints a line for each broken item. Before 1.0, a new minor version would be leave to break any.
broken() {
  local report
  report=$("$checker" semver-checks --release-type minor --color never \
    --baseline-rustdoc "$work/released/gpuvision_$1.json" \
    --current-rustdoc "$work/current/gpuvision_$1.json" 2>"$work/log") ||
    (($? == 100)) || { cat "$work/log" >&2 && exit 1; }
  awk '/^--- / { rule = $3 } /^Failed in:/ { on = 1; next } /^$/ { on = 0 } on { print rule $0 }' <<<"$report"
}

code=0
for crate in "${crates[@]}"; do
  items=$(broken "$crate")
  if [[ " ${internal[*]} " == *" $crate "* ]]; then
    items=$(grep -wE "$handed_on" <<<"$items" || true)
  fi
  items=$(grep -vF "$moved" <<<"$items" || true)
  echo "gpuvision-$crate: ${items:-nothing is broken}"
  [[ -z $items ]] || code=1
done
exit "$code"
