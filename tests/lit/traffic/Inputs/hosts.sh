#!/usr/bin/env bash
# Runs a command on three ranks, the first on one host and the others on a second, and then prints
# "link N" for the bytes that crossed between them. With no command, it only makes the hosts.
#
# The hosts are network namespaces joined by a virtual cable. They are made inside namespaces of
# this script's own, so they cannot reach the machine's network and they vanish with the script.
set -euo pipefail
PATH+=:/usr/sbin:/sbin
script=$(realpath "$0")
first=10.0.0.1 second=10.0.0.2

case ${HOSTS_ROLE:-} in
"")
  HOSTS_ROLE=network exec unshare --map-root-user --net --mount bash "$script" "$@"
  ;;
ssh)
  # The launcher calls this as it would ssh: options, a host, and words for the host's shell.
  while [[ $1 == -* ]]; do shift; done
  exec ip netns exec "$1" bash -c "${*:2}"
  ;;
esac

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
  # Left to itself, UCX would notice that the hosts share their memory.
  HOSTS_ROLE=ssh ip netns exec $first "$MPIEXEC" -launcher ssh -launcher-exec "$script" -iface v0 \
    -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES v0 -hosts $first:1,$second:2 -n 3 "$@" </dev/null
fi
received=$(ip netns exec $first cat /sys/class/net/v0/statistics/rx_bytes)
sent=$(ip netns exec $first cat /sys/class/net/v0/statistics/tx_bytes)
echo "link $((received + sent))"
