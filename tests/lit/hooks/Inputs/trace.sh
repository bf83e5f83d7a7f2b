#!/usr/bin/env bash
set -euo pipefail
plugin=$1 include=$2 source=$3 program=$4
shift 4
clang-22 -c "-I$include" "$(dirname "$0")/trace.c" -o "$program.o"
clang-22 "-fplugin=$plugin" -fplugin-arg-acccluster-instrument "$@" "$source" "$program.o" -lm \
  -o "$program"
"$program"
