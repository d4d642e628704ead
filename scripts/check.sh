#!/usr/bin/env bash
# usage: check.sh [tests] [memcheck] [racecheck] [initcheck] [synccheck] [bench]     (all by default)
# Runs in a folder that `make gpu-bundle` made, on a host with an NVIDIA driver.
set -uo pipefail
cd "$(dirname "$0")" || exit
export GPUVISION=$PWD/gpuvision GPUVISION_TESTDATA=$PWD/testdata
steps=${*:-tests memcheck racecheck initcheck synccheck bench}
status=0

./gpuvision devices
for step in $steps; do
  case $step in
    tests) for tests in tests/*; do "$tests" --ignored || status=1; done ;;
    memcheck | racecheck | initcheck | synccheck)
      # The test of a full GPU leaves no room for the sanitizer, and running out of memory is no finding.
      for tests in tests/*; do
        [[ $tests == */full_gpu ]] || compute-sanitizer --tool "$step" --target-processes all \
          --report-api-errors no --error-exitcode 1 "$tests" --ignored || status=1
      done ;;
    bench) ./gpuvision-bench --peers peers || status=1 ;;
    *) echo "unknown step: $step" >&2; exit 2 ;;
  esac
done
exit $status
