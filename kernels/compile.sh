#!/usr/bin/env bash
# Compiles each folder/stage.cu whose PTX is missing or stale. A PTX file opens with the hashes of
# what it was made from, which is how this script and the tests tell.
set -euo pipefail
cd "$(dirname "$0")"
nvcc=${NVCC:-nvcc}
ptxas=$(dirname "$(command -v "$nvcc")")/ptxas
"$nvcc" --version | grep -q 'release 12\.4' || { echo "the PTX is built with nvcc 12.4: set NVCC" >&2; exit 1; }

for source in */*.cu; do
  ptx=ptx/${source%.cu}.ptx
  if [[ -f $ptx ]] && sed -n 's|^// sha256 ||p' "$ptx" | sha256sum --check --status 2>/dev/null; then
    continue
  fi
  echo "nvcc $source"
  inputs=$("$nvcc" --options-file nvcc.flags -MM "$source" | grep -oP '(?<=\s)(\./)?\K\w+/\w+\.cuh?\b' | LC_ALL=C sort -u)
  code=$("$nvcc" --options-file nvcc.flags "$source" -o /dev/stdout)
  # PTX can be valid and still too much for the assembler, which would fail only on a user's GPU.
  for card in sm_75 sm_90; do
    "$ptxas" --disable-warnings --gpu-name $card --output-file /dev/null /dev/stdin <<<"$code"
  done
  mkdir -p "$(dirname "$ptx")"
  # shellcheck disable=SC2086 # one word a file
  { sha256sum nvcc.flags $inputs | sed 's|^|// sha256 |'; echo "$code"; } > "$ptx"
done
