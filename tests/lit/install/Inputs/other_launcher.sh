#!/usr/bin/env bash
# usage: other_launcher.sh RANKS PROGRAM
# Starts a program with the launcher of the MPI that the tests do not use. Installing that changes
# the machine's mpiexec, so where it is missing, this sets its variables for each process.
set -euo pipefail
if [[ $($MPIEXEC --version) == *HYDRA* ]]; then
  launcher=mpiexec.openmpi size=OMPI_COMM_WORLD_SIZE rank=OMPI_COMM_WORLD_RANK
else
  launcher=mpiexec.mpich size=PMI_SIZE rank=PMI_RANK
fi
if command -v $launcher >/dev/null; then
  exec $launcher -n "$1" "$2"
fi
status=0
for ((i = 0; i < $1; i++)); do
  env "$size=$1" "$rank=$i" "$2" || status=$?
done
exit $status
