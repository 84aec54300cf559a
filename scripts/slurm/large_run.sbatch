#!/bin/bash
# Usage: sbatch [SBATCH_OPTION...] large_run.sbatch DECK [STRUTT_OPTION...]
#
# One run on many ranks. Five minutes before its time limit it checkpoints and queues itself again; after a preemption or
# a node's failure, Slurm queues it again. STRUTT names the program, and MAX_RESTARTS (20) bounds its own requeueing.
#SBATCH --job-name=strutt
#SBATCH --ntasks=16
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

stopping=0
trap 'stopping=1; scancel --signal=USR1 "$SLURM_JOB_ID"' USR1
srun --kill-on-bad-exit "${STRUTT:-strutt}" run --resume "$@" &
step=$!
wait "$step"
status=$?
if ((stopping)); then
  wait "$step" # the signal has ended the first wait
  status=$?
  # Work that cannot checkpoint is aborted, and Slurm may then kill a rank before it exits.
  if ((status > 128)); then status=4; fi
fi
if ((status != 4)); then exit "$status"; fi

if ((${SLURM_RESTART_COUNT:-0} >= ${MAX_RESTARTS:-20})); then
  echo "Not queued again after ${SLURM_RESTART_COUNT:-0} restart(s). Submit the same command to go on." >&2
  exit 4
fi
scontrol requeue "$SLURM_JOB_ID"
