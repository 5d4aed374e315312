#!/bin/sh
# Usage: sbatch --wait --array=1-SHARDS slurm.sh ARGUMENTS-OF-KEEPER-RUN...
# Each task of the array plays one shard into shards/. The arguments must give a seed.
#SBATCH --job-name=keeper
#SBATCH --output=keeper-%A-%a.log
#SBATCH --requeue
set -eu

mkdir -p shards
exec keeper run --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --out "shards/$SLURM_ARRAY_TASK_ID.jsonl" --resume --allow-faults "$@"
