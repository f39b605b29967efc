#!/usr/bin/env bash
# Runs one night of a campaign as a Slurm job array, one shard for each task:
#
#   sbatch --array=0-15 --cpus-per-task=8 --time=8:30:00 campaign.sbatch CONFIG DIR --time 8h
#
# DIR must be on a file system that the nodes share. Each shard starts from a copy of it. A last job
# then merges whichever shards there are into DIR, and writes DIR/report. Further arguments go to
# `wavecheck campaign`. Set WAVECHECK if the program is not on PATH.
#SBATCH --job-name=wavecheck
#SBATCH --requeue
set -euo pipefail

wavecheck=${WAVECHECK:-wavecheck}

if [[ ${1:-} == --merge ]]; then
    folder=$2 shards=$3
    "$wavecheck" merge "$shards"/shard-* --out "$folder" --remove
    "$wavecheck" report "$folder"
    rm -rf "$shards/merge-booked" "$shards"/.copy-*
    rmdir "$shards" 2>/dev/null || echo "what could not be merged is still in $shards" >&2
    exit
fi

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-N campaign.sbatch CONFIG DIR [FLAG...]" >&2
    exit 2
fi
config=$1 folder=$(realpath -m "$2")
shift 2
shards=$folder.shards-$SLURM_ARRAY_JOB_ID
shard=$shards/shard-$SLURM_ARRAY_TASK_ID
mkdir -p "$shards"

# Whichever task starts first books the merge, so that losing any one task loses only its shard.
if mkdir "$shards/merge-booked" 2>/dev/null; then
    sbatch --dependency="afterany:$SLURM_ARRAY_JOB_ID" --job-name=wavecheck-merge \
        ${SLURM_JOB_PARTITION:+"--partition=$SLURM_JOB_PARTITION"} \
        ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} "$0" --merge "$folder" "$shards"
fi

# A task that was requeued finds its copy, and resumes.
if [[ -d $folder && ! -d $shard ]]; then
    draft=$(mktemp -d "$shards/.copy-XXXXXX")
    cp -a "$folder/." "$draft"
    mv "$draft" "$shard"
fi

exec "$wavecheck" campaign "$config" --out "$shard" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$((SLURM_ARRAY_TASK_MAX + 1))" "$@"
