// The printed source is OpenCL C 1.2 under every schedule, whatever the program's names are.
// RUN: %stage opencl %s > %t.cl
// RUN: FileCheck %s < %t.cl
// RUN: clang-22 -x cl -cl-std=CL1.2 -fsyntax-only -w %t.cl -DACC_SCHEDULE=0 -DACC_GROUP_SIZE=1
// RUN: clang-22 -x cl -cl-std=CL1.2 -fsyntax-only -w %t.cl -DACC_SCHEDULE=1 -DACC_GROUP_SIZE=64 -DACC_PITCHED_0
// RUN: clang-22 -x cl -cl-std=CL1.2 -fsyntax-only -w %t.cl -DACC_SCHEDULE=2 -DACC_GROUP_SIZE=1
// RUN: acc-cc --dump-opencl -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: acc-cc --dump-opencl -ffp-contract=off -c %s -o %t.o 2>&1 | not grep 'fma('

// CHECK: #pragma OPENCL FP_CONTRACT OFF
// CHECK: void acc_iteration(
// CHECK: // line [[@LINE+9]]
// CHECK: fma(
// CHECK: kernel void acc_main(
// CHECK: barrier(
double dot(int half, const double *global, const double *local, double größe) {
  double kernel = 0;
#pragma acc parallel loop reduction(+:kernel)
  for (int constant = 0; constant < half; constant++)
    // OpenCL's keywords are ordinary names in C.
    kernel += global[constant] * local[constant] * größe;
  return kernel;
}
