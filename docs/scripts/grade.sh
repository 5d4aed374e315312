#!/bin/sh
# Usage: grade.sh SUBMISSIONS RESULTS [options of keeper run]
# Scores every file and folder in SUBMISSIONS. If it is stopped, the same command goes on from there.
set -eu
submissions=${1:?name the folder of submissions} results=${2:?name a folder for the results}
shift 2

mkdir -p "$results"
if [ ! -s "$results/seed" ]; then
  (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' > "$results/seed")
fi

keeper run --seed-file "$results/seed" --games 1000 --jobs auto \
  --sandbox --memory 512M --move-time 2s --allow-faults \
  --out "$results/record.jsonl" --resume --logs "$results/logs" \
  "$@" -- "$submissions"/*

keeper report "$results/record.jsonl" --format csv --out "$results/grades.csv"
keeper report "$results/record.jsonl" --format html --public --out "$results/index.html"
