#!/usr/bin/env bash
# usage: gpu-bundle.sh FOLDER [CARGO OPTIONS]
# Gathers the release program, the wheel, the benchmark, the samples and the tests that use a GPU.
set -euo pipefail
bundle=$(realpath --canonicalize-missing "$1")
shift
cd "$(dirname "$0")/.."

tests=$(cargo test --release --locked --no-run --test '*' --message-format json-render-diagnostics "$@")
rm -rf "$bundle"/{tests,python,python-tests}
mkdir -p "$bundle/tests"
for program in $(grep -oP '"executable":"\K[^"]+/deps/[^"]+' <<<"$tests"); do
  if [[ $("$program" --ignored --list) == *': test'* ]]; then
    # With its hash, since two crates may have tests of one name.
    strip "$program" -o "$bundle/tests/$(basename "$program")"
  fi
done
for program in gpuvision gpuvision-bench; do strip "target/release/$program" -o "$bundle/$program"; done
.tools/python/bin/pip install --quiet --no-deps --no-index --find-links dist --target "$bundle/python" gpuvision
cp -r crates/python/tests "$bundle/python-tests"
cp -r testdata crates/bench/peers scripts/check.sh "$bundle"
echo "Copy $bundle to a GPU host and run its check.sh"
