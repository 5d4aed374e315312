#!/bin/sh
# Usage: golden.sh RECORD BOT
# Passes if the bot plays the record's games move for move. If not, it shows how the score changed, and leaves
# the new record beside the old one. The first run writes the record.
set -eu
golden=${1:?name the golden record} bot=${2:?name the bot}

play() {
  keeper run "$bot" --seed golden --games 200 --out "$1"
}

if [ ! -e "$golden" ]; then
  play "$golden"
  echo "Wrote $golden: commit it, and run this again." >&2
  exit 1
fi

keeper verify "$golden" "$bot" && exit 0
play "$golden.new" > /dev/null || true
keeper diff "$golden" "$golden.new" || true
echo "If the change is meant: mv $golden.new $golden" >&2
exit 1
