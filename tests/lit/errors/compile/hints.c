// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -ferror-limit=0 %s 2>&1 | FileCheck %s --implicit-check-not=error:
void f(int n, double *a, double (*m)[8]) {
// CHECK: :[[@LINE+1]]:31: error: expected 'partition' or 'broadcast'
#pragma acc update self(a[0:n{partiton}])
// CHECK: :[[@LINE+1]]:30: error: expected 'partition' or 'broadcast'
#pragma acc update self(a[0:n{}])
// CHECK: :[[@LINE+1]]:31: error: expected 'partition' or 'broadcast'
#pragma acc update self(a[0:n:2])
// CHECK: :[[@LINE+1]]:47: error: only one dimension of an array can have a hint
#pragma acc update self(m[0:n{partition}][0:8{partition}])
// CHECK: :[[@LINE+1]]:46: error: only one dimension of an array can have a hint
#pragma acc update self(m[0:n:broadcast][0:8:partition])
// CHECK: :[[@LINE+1]]:31: error: a hint goes inside the brackets
#pragma acc update self(a[0:n]{partition})
// CHECK: :[[@LINE+1]]:28: error: a hint comes last in its brackets
#pragma acc update self(a[0{partition}:n])
// CHECK: :[[@LINE+1]]:29: error: a hint follows a subarray's length
#pragma acc update self(a[n{partition}])
// CHECK: :[[@LINE+1]]:36: error: a hint belongs in a data clause, not in 'private'
#pragma acc parallel private(a[0:n{partition}])
  ;
// CHECK: :[[@LINE+1]]:31: error: 'in_pattern' describes a loop
#pragma acc data copy(a[0:n]) in_pattern(a[0])
  ;
// CHECK: :[[@LINE+1]]:22: error: expected arrays and offsets
#pragma acc parallel in_pattern
  ;
// CHECK: :[[@LINE+1]]:33: error: expected an array
#pragma acc parallel in_pattern()
  ;
// CHECK: :[[@LINE+1]]:34: error: expected offsets in brackets
#pragma acc parallel in_pattern(a)
  ;
// CHECK: :[[@LINE+1]]:38: error: expected an offset
#pragma acc parallel in_pattern(a[-1:])
  ;
// CHECK: :[[@LINE+1]]:37: error: expected an offset
#pragma acc parallel in_pattern(a[1,,2])
  ;
// CHECK: :[[@LINE+1]]:38: error: offsets are one range 'lo:hi' or a list 'a,b,c'
#pragma acc parallel in_pattern(a[0:1:2])
  ;
// CHECK: :[[@LINE+1]]:37: error: expected '[', ',' or ')'
#pragma acc parallel in_pattern(a[0]+1)
  ;
// CHECK: :[[@LINE+1]]:33: error: use of undeclared identifier 'missing'
#pragma acc parallel in_pattern(missing[0])
  ;
// CHECK: :[[@LINE+1]]:35: error: array subscript is not an integer
#pragma acc parallel in_pattern(a[0.5])
  ;
// CHECK: :[[@LINE+1]]:37: error: expected 'partition' or 'broadcast'
#pragma acc update self(a[0:(n + 1){Partiton}])
// CHECK: :[[@LINE+1]]:26: error: this '[' has no partner
#pragma acc update self(a[0:n{partition})
// CHECK: :[[@LINE+1]]:37: error: this ']' has no partner
#pragma acc parallel in_pattern(a[0]])
  ;
}
