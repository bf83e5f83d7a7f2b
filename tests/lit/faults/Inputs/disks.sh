#!/usr/bin/env bash
# disks.sh COMMAND...: runs the command where the folder full/ has no room and read-only/ cannot be
# written, by root either. Both go when it ends. With no command, it tries whether that can be done.
set -euo pipefail

if [[ ${1-} != --inside ]]; then
  exec unshare --map-root-user --mount bash "$0" --inside "$@"
fi
shift
if (($# == 0)); then
  exec mount -t tmpfs -o size=4k none /tmp
fi
mkdir -p full read-only
mount -t tmpfs -o size=4k none full
mount -t tmpfs -o size=4k,ro none read-only
head -c 4096 /dev/zero >full/ballast
exec "$@"
