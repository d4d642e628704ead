#!/usr/bin/env bash
# usage: dist.sh PROGRAM FOLDER
# Packs the program, its man pages, completions and docs as a .tar.gz and a .deb.
set -euo pipefail
program=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
cd "$(dirname "$0")/.."
umask 022

version=$("$program" --version | cut -d' ' -f2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/root
usr=$root/usr

install -D "$program" "$usr/bin/gpuvision"
"$program" man "$usr/share/man/man1"
gzip -9n "$usr"/share/man/man1/*
for script in bash:bash-completion/completions/gpuvision zsh:zsh/vendor-completions/_gpuvision \
  fish:fish/vendor_completions.d/gpuvision.fish; do
  "$program" completions "${script%%:*}" | install -D --mode 644 /dev/stdin "$usr/share/${script#*:}"
done
doc=$usr/share/doc/gpuvision
mkdir -p "$doc"
cp -r --no-preserve=mode README.md LICENSE-* docs testdata "$doc"
cp LICENSE-MIT "$doc/copyright"

# The crates that are linked in ask that their notices go with the program.
cargo tree --locked --package gpuvision --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
  grep -v ' (/\| (\*)$' | sort -u | while read -r crate release licence; do
  printf '\n==== %s %s: %s\n\n' "$crate" "$release" "$licence"
  find "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${release#v}" -maxdepth 2 -type f \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
done | gzip -9n >"$doc/third-party-licences.gz"

name=gpuvision-$version-$(uname -m)-linux
tar --create --gzip --owner 0 --group 0 --sort name --transform "s|^usr|$name|" \
  --file "$out/$name.tar.gz" --directory "$root" usr

glibc=$(objdump -T "$program" | grep -oP 'GLIBC_\K[\d.]+' | sort -V | tail -1)
mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<CONTROL
Package: gpuvision
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-The gpuvision developers}
Installed-Size: $(du -sk "$usr" | cut -f1)
Depends: libc6 (>= $glibc), libgcc-s1, libstdc++6, zlib1g
Section: science
Priority: optional
Description: six GPU algorithms for shell pipelines
 Clipped Voronoi cells, watershed segmentation, connected components and lane
 lines, measurements of regions, circle detection, and pictures from translucent
 shapes. Each also runs on the CPU; a GPU needs only the NVIDIA driver.
CONTROL
dpkg-deb --root-owner-group --build "$root" "$out"
