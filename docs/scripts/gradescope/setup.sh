#!/bin/sh
# Gradescope runs this once, when it builds the image. Beside it lie run_autograder, contest.toml and the Linux
# program `keeper`.
set -eu
source=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Each is a tool that the students' languages or this script need, and its package.
missing=
for pair in python3:python3 cc:gcc c++:g++ make:make javac:default-jdk-headless rustc:rustc curl:curl; do
  command -v "${pair%:*}" > /dev/null || missing="$missing ${pair#*:}"
done
if [ -n "$missing" ]; then
  apt-get update
  # shellcheck disable=SC2086 # One word for each package.
  DEBIAN_FRONTEND=noninteractive apt-get install --yes ca-certificates $missing
fi

# Gradescope's Ubuntu 22.04 has Node 12, which cannot read today's JavaScript.
if ! node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2> /dev/null; then
  releases=${NODE_RELEASES:-https://nodejs.org/dist}/latest-v24.x
  curl -fsSL "$releases/SHASUMS256.txt" | grep 'linux-x64\.tar\.gz$' > "$work/checksum"
  read -r _ archive < "$work/checksum"
  curl -fsSL "$releases/$archive" -o "$work/$archive"
  (cd "$work" && sha256sum --check checksum)
  tar -xzf "$work/$archive" -C /usr/local --strip-components 1 --no-same-owner
  hash -r
fi

# A zip may have lost the right to run it.
chmod +x "$source/keeper"

# If a language does not work, the image fails to build, and no student loses points for it.
for language in python c java javascript rust sh; do
  "$source/keeper" new "$language" "$work/bots/$language" > /dev/null
done
KEEPER_CACHE_DIR=$work/cache "$source/keeper" run "$work"/bots/* --pegs 2 --games 1 --move-time 1m --start-time 1m
