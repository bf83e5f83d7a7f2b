#!/usr/bin/env bash
# Makes two hosts, runs a command, and prints "link N" for the bytes that crossed between them. The
# command enters a host with `ip netns exec $FIRST_HOST` or `$SECOND_HOST`, which are addresses too.
# With no command, it only makes the hosts.
#
# The hosts are network namespaces joined by a virtual cable. They are made inside namespaces of
# this script's own, so they cannot reach the machine's network and they vanish with the script.
set -euo pipefail
PATH+=:/usr/sbin:/sbin
first=10.0.0.1 second=10.0.0.2
[[ -v FIRST_HOST ]] ||
  FIRST_HOST=$first SECOND_HOST=$second exec unshare --map-root-user --net --mount bash "$0" "$@"

# ip keeps the namespaces' names under /run.
mount -t tmpfs none /run
ip netns add $first
ip netns add $second
# The launcher and UCX take one interface name for all hosts.
ip link add v0 netns $first type veth peer name v0 netns $second
for host in $first $second; do
  ip -n "$host" address add "$host/24" dev v0
  ip -n "$host" link set lo up
  ip -n "$host" link set v0 up
done

if (($#)); then
  # The kernel may take a second to notice the cable, and until then UCX ignores it.
  for host in $first $second; do
    until [[ $(ip -n "$host" link show v0) == *"state UP"* ]]; do sleep 0.05; done
  done
  "$@"
fi
received=$(ip netns exec $first cat /sys/class/net/v0/statistics/rx_bytes)
sent=$(ip netns exec $first cat /sys/class/net/v0/statistics/tx_bytes)
echo "link $((received + sent))"
