#!/usr/bin/env bash
# The whole gate on eight GPUs. From a folder that every node sees, with ulpgate on the PATH:
#   sbatch slurm.sbatch [arguments of ulpgate run]
# If the job is cut off, submit it again: each rank goes on from where it was.
#SBATCH --job-name=ulpgate
#SBATCH --ntasks=8
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=8
#SBATCH --time=30
set -uo pipefail
mkdir -p shards

# A red shard must not end the others.
srun --kill-on-bad-exit=0 --wait=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  ulpgate run --effort full --shard auto --resume --out shards/report.json "$@"
status=$?
((status <= 1)) || exit "$status"

ulpgate merge shards/report*.json --out report.json
merged=$?
# Or the next job would take these results for its own.
((merged > 1)) || rm shards/report*.json
exit $((merged > status ? merged : status))
