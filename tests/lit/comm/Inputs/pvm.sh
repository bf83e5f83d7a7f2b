#!/usr/bin/env bash
# Runs each of the given programs under a PVM daemon of its own making. With none, it only makes
# the place for that.
#
# The daemon opens sockets and refuses to run as root, so it gets a network namespace with nothing
# but a loopback device, and an ordinary user.
set -euo pipefail
PATH+=:/usr/sbin:/sbin

if [[ ! -v PVM_IS_APART ]]; then
  own_user=(--map-current-user --keep-caps)
  ((EUID)) || own_user=()
  PVM_IS_APART=1 exec unshare --net "${own_user[@]}" bash "$0" "$@"
fi
ip link set lo up
as_user=(setpriv --inh-caps=-all --ambient-caps=-all)
((EUID)) || as_user+=(--reuid=nobody --regid=nogroup --clear-groups)
"${as_user[@]}" true
(($#)) || exit 0

# That user may be unable to reach the build directory, TMPDIR or HOME.
PVM_TMP=$(mktemp -d -p /tmp)
export PVM_TMP HOME=$PVM_TMP
cp "$@" "$PVM_TMP"
((EUID)) || chown -R nobody "$PVM_TMP"
cd "$PVM_TMP"
mkfifo ready
"${as_user[@]}" pvmd -nlocalhost </dev/null >ready &
daemon=$!
trap 'kill $daemon; wait $daemon || true; rm -r "$PVM_TMP"' EXIT
# It prints its address once it listens.
exec 3<ready
read -r -t 30 -u 3
for program in "$@"; do
  "${as_user[@]}" timeout 60 "./${program##*/}"
done
