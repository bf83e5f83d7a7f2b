#!/usr/bin/env bash
# remote.sh COMMAND: under helpers/hosts.sh, runs a server on one host and the command on the other.
set -euo pipefail
rm -f remote.key remote.log
acc-serve keygen remote.key
mkfifo remote.log
ip netns exec "$SECOND_HOST" acc-serve --listen "tcp:$SECOND_HOST:7000" --keys remote.key 2>remote.log &
server=$!
trap 'kill $server' EXIT
# It prints a line once it listens.
exec 3<remote.log
read -r -t 60 -u 3
ACCCLUSTER_SERVER=tcp:$SECOND_HOST:7000 ACCCLUSTER_KEY_FILE=$PWD/remote.key \
  OCL_ICD_VENDORS=/nonexistent ip netns exec "$FIRST_HOST" "$@"
