#!/usr/bin/env bash
# usage: check.sh [tests] [python] [repeat] [memcheck] [initcheck] [synccheck] [racecheck] [bench]   (all by default)
# Runs in a folder that `make gpu-bundle` made, on a host with an NVIDIA driver. The step `python`
# needs NumPy, SciPy, Dask with distributed, zarr and pytest, and tries whichever of CuPy, PyTorch and JAX are installed.
set -uo pipefail
cd "$(dirname "$0")" || exit
export GPUVISION=$PWD/gpuvision GPUVISION_TESTDATA=$PWD/testdata PYTHONPATH=$PWD/python${PYTHONPATH:+:$PYTHONPATH}
steps=${*:-tests python repeat memcheck initcheck synccheck racecheck bench}
status=0

# The test of a full GPU leaves no room for another test or for a sanitizer.
mapfile -t sharing < <(find tests -type f ! -name 'full_gpu-*' | sort)

# Running out of memory is no finding. The tests go one at a time, since they share a memory pool, and initcheck
# may take a buffer for unwritten once the pool has promised it to another stream.
sanitize() {
  compute-sanitizer --target-processes all --report-api-errors no --error-exitcode 1 --tool "$@" \
    --test-threads 1 || status=1
}

./gpuvision devices
for step in $steps; do
  case $step in
    tests) for tests in tests/*; do "$tests" --ignored || status=1; done ;;
    python) python3 -m pytest --quiet python-tests || status=1 ;;
    repeat)
      for _ in {1..20}; do printf '%s\n' "${sharing[@]}"; done |
        xargs --max-procs 3 -I {} env {} --ignored --quiet || status=1 ;;
    memcheck | initcheck | synccheck) for tests in "${sharing[@]}"; do sanitize "$step" "$tests" --ignored; done ;;
    racecheck)
      # It is too slow for more than tiny jobs. lanecc/connect.cu says why its tiles' races are no fault.
      for tests in "${sharing[@]}"; do
        [[ $("$tests" --ignored --list tiny) != *': test'* ]] ||
          sanitize racecheck --kernel-name-exclude kns=_in_tiles "$tests" --ignored tiny
      done ;;
    bench) ./gpuvision-bench --peers peers || status=1 ;;
    *) echo "unknown step: $step" >&2; exit 2 ;;
  esac
done
exit $status
