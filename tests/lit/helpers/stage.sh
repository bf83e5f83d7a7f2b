#!/usr/bin/env bash
# Runs one of the plugin's passes under opt, on the front end's output for a C file.
#
#     // RUN: %stage footprints %s [OPT FLAGS] | FileCheck %s
set -euo pipefail
build=$1 stage=$2 source=$3
shift 3
"$build/bin/acc-cc" -O1 -S -emit-llvm -fno-discard-value-names -Xclang -disable-llvm-passes \
  "$source" -o - |
  opt -load-pass-plugin "$build/lib/acccluster-passes.so" "-passes=acccluster-$stage" \
    -disable-verify "${@:--disable-output}" 2>&1
