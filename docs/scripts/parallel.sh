#!/bin/sh
# Usage: parallel.sh SHARDS RECORD ARGUMENTS-OF-KEEPER-RUN...
# Plays a run as shards under GNU parallel, and joins them. The arguments must give a seed.
set -eu
shards=${1:?give the number of shards} record=${2:?name the record}
shift 2

mkdir -p "$record.shards"
# The commands are read as lines, so that parallel takes nothing in an argument for one of its own {} patterns.
quoted=$(printf '%s\0' "$@" | parallel -0 --jobs 1 --shellquote | tr '\n' ' ')
folder=$(printf '%s\0' "$record.shards" | parallel -0 --shellquote)
for part in $(seq "$shards"); do
  printf '%s\n' "keeper run --shard $part/$shards --out $folder/$part.jsonl --resume --allow-faults $quoted"
done | parallel --halt soon,fail=1 > /dev/null

keeper merge "$record.shards"/*.jsonl --out "$record"
rm -r "$record.shards"
