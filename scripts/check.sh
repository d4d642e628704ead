#!/usr/bin/env bash
# usage: check.sh [tests] [memcheck] [bench]     (all three by default)
# Runs in a folder that `make gpu-bundle` made, on a host with an NVIDIA driver.
set -uo pipefail
cd "$(dirname "$0")" || exit
export GPUVISION=$PWD/gpuvision GPUVISION_TESTDATA=$PWD/testdata
steps=${*:-tests memcheck bench}
status=0

./gpuvision devices
for step in $steps; do
  case $step in
    tests) for tests in tests/*; do "$tests" --ignored || status=1; done ;;
    memcheck)
      # The command-line tests run every command on the GPU. Running out of memory is no finding.
      compute-sanitizer --target-processes all --report-api-errors no --error-exitcode 1 tests/cli --ignored || status=1 ;;
    bench) ./gpuvision-bench --peers peers || status=1 ;;
    *) echo "unknown step: $step" >&2; exit 2 ;;
  esac
done
exit $status
