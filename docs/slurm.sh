#!/bin/sh
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --time=8:00:00
#SBATCH --signal=B:TERM@30
# Usage: sbatch [--array=TASKS] slurm.sh PLAN.toml DIR [SHARDS] [FLAGS OF cellsweep sweep]
# Task I does shard I, and task 0 the last one. Submit all or some of the tasks again to resume them.
set -eu
plan=$1 folder=$2 task=$SLURM_ARRAY_TASK_ID
first=${SLURM_ARRAY_TASK_MIN:-1} last=${SLURM_ARRAY_TASK_MAX:-$task} count=${SLURM_ARRAY_TASK_COUNT:-1}
shift 2

is_number() { case $1 in '' | 0* | *[!0-9]*) return 1 ;; esac }

# Some of the tasks cannot tell how many there are in all, so the folder keeps the number.
record=$folder/.slurm-shards
recorded=$(cat -- "$record" 2>/dev/null || true)
shards=$((last + (first == 0)))
if is_number "${1-}"; then
    shards=$1
    shift
elif [ "$count" -eq "$shards" ] && [ "$count" -gt 1 ]; then
    : # An array without gaps, such as 1-8, does the whole sweep.
elif is_number "$recorded"; then
    shards=$recorded
elif [ "$count" -ne "$shards" ] && [ "$shards" -lt 4 ]; then
    # An array such as 3 or 1,3 is part of a larger one: at least of the default, 1-4.
    shards=4
fi
if [ "$task" -gt "$shards" ]; then
    echo "$folder has $shards shards, so task $task has nothing to do. A third argument sets another number." >&2
    exit 0
fi

set -- sweep "$plan" --out="$folder" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$((task == 0 ? shards : task))/$shards" "$@"
if [ "$shards" != "$recorded" ]; then
    # Only a sweep that can run leaves its number.
    cellsweep "$@" --dry-run >/dev/null
    mkdir -p -- "$folder"
    echo "$shards" >"$record.$task"
    mv -- "$record.$task" "$record"
fi
exec cellsweep "$@"
