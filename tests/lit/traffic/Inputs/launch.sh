#!/usr/bin/env bash
# Under helpers/hosts.sh, runs a command on three ranks: the first on one host, and the others on
# the second.
set -euo pipefail

if [[ -v AS_SSH ]]; then
  # The launcher calls this as it would ssh: options, a host, and words for the host's shell.
  while [[ $1 == -* ]]; do shift; done
  exec ip netns exec "$1" bash -c "${*:2}"
fi

# Left to itself, UCX would notice that the hosts share their memory.
AS_SSH=1 ip netns exec "$FIRST_HOST" "$MPIEXEC" -launcher ssh -launcher-exec "$(realpath "$0")" \
  -iface v0 -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES v0 \
  -hosts "$FIRST_HOST:1,$SECOND_HOST:2" -n 3 "$@" </dev/null
