#!/bin/sh
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --time=8:00:00
#SBATCH --signal=B:TERM@30
# Usage: sbatch slurm.sh PLAN.toml DIR. Submit it again to resume what the time limit cut off.
exec cellsweep sweep "$1" --out "$2" --threads "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
