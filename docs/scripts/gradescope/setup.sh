#!/bin/sh
# Gradescope runs this once, when it builds the image. Beside it lie run_autograder, contest.toml and the Linux
# program `keeper`.
set -eu
source=$(dirname "$0")

# Each is a tool that the students' languages need, and its package.
missing=
for pair in python3:python3 cc:gcc javac:default-jdk-headless node:nodejs; do
  command -v "${pair%:*}" > /dev/null || missing="$missing ${pair#*:}"
done
if [ -n "$missing" ]; then
  apt-get update
  # shellcheck disable=SC2086 # One word for each package.
  apt-get install --yes $missing
fi

# A zip may have lost the right to run it.
chmod +x "$source/keeper"
"$source/keeper" --version
