#!/bin/sh
# Usage: golden.sh RECORD BOT
# Passes if the bot plays the record's games move for move. If not, it shows how the score changed, and leaves
# the new record beside the old one. The first run writes the record, unless the bot faults.
set -eu
golden=${1:?name the golden record} bot=${2:?name the bot}

play() {
  keeper run "$bot" --seed golden --games 200 --out "$golden.new"
}

has_faults() {
  keeper report "$1" --format json | grep -q '"faults":[1-9]'
}

if [ ! -e "$golden" ]; then
  play
  mv "$golden.new" "$golden"
  echo "Wrote $golden: commit it, and run this again." >&2
  exit 1
fi

status=0
keeper verify "$golden" "$bot" || status=$?
[ "$status" -le 1 ] || exit "$status"
if [ "$status" -eq 0 ]; then
  has_faults "$golden" || exit 0
  echo "$golden has faults, so to match it proves nothing. Mend the bot, and delete that file." >&2
  exit 1
fi
rm -f "$golden.new"
play > /dev/null || [ -e "$golden.new" ] || exit 2
keeper diff "$golden" "$golden.new" || true
if has_faults "$golden.new"; then
  echo "The bot faults: mend that first." >&2
else
  echo "If the change is meant: mv $golden.new $golden" >&2
fi
exit 1
