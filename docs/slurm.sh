#!/bin/sh
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --time=8:00:00
#SBATCH --signal=B:TERM@30
# Usage: sbatch [--array=TASKS] slurm.sh PLAN.toml DIR [SHARDS]
# Task I does shard I, and task 0 the last one. Submit all or some of the tasks again to resume them.
set -eu
plan=$1 folder=$2 task=$SLURM_ARRAY_TASK_ID
first=${SLURM_ARRAY_TASK_MIN:-1} last=${SLURM_ARRAY_TASK_MAX:-$task} count=${SLURM_ARRAY_TASK_COUNT:-1}

# Some of the tasks cannot tell how many there are in all, so the folder keeps the number from the first submission.
record=$folder/.slurm-shards
shards=${3:-$(cat -- "$record" 2>/dev/null || true)}
if [ -z "$shards" ]; then
    shards=$((last + (first == 0)))
    # An array that starts late or has gaps, such as 3 or 1,3, is part of a larger one: at least of the default, 1-4.
    if [ "$count" -ne "$shards" ] && [ "$shards" -lt 4 ]; then
        shards=4
    fi
fi
mkdir -p -- "$folder"
echo "$shards" >"$record.$task"
mv -- "$record.$task" "$record"

if [ "$task" -gt "$shards" ]; then
    echo "$folder has $shards shards, so task $task has nothing to do. A third argument sets another number." >&2
    exit 0
fi
exec cellsweep sweep "$plan" --out="$folder" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$((task == 0 ? shards : task))/$shards"
