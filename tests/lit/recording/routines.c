// The routines of openacc.h are transfers at the lines that call them.
// RUN: acc-cc --instrument %s -o %t && rm -f %t.db
// RUN: env ACCCLUSTER_DB=%t.db ACCCLUSTER_STATS=%t.json %t
// RUN: python3 %S/Inputs/totals.py %t.db %t.json
// RUN: %query %t.db "SELECT place, name, uploaded_bytes, downloaded_bytes FROM transfers" \
// RUN:   "SELECT name, read_at, bytes_read FROM stale_reads" | FileCheck --match-full-lines %s
#include <assert.h>
#include <openacc.h>

int main(void) {
  int a[8] = {1, 2, 3, 4, 5, 6, 7, 8}, other[2] = {0};
  // CHECK: [[#@LINE+1]] a 32 0
  int *device = acc_copyin(a, sizeof a);
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < 8; i++)
    device[i] *= 2;
  // CHECK-NEXT: [[#@LINE+1]] a 0 8
  acc_update_self(a + 1, 2 * sizeof *a);
  // CHECK-NEXT: [[#@LINE+1]] a 0 4
  acc_memcpy_from_device(a + 3, device + 3, sizeof *a);
  // CHECK-NEXT: [[#@LINE+1]] a 0 8
  acc_memcpy_from_device(other, device + 6, sizeof other);
  // CHECK-NEXT: [[#@LINE+1]] a 4 0
  acc_memcpy_to_device(device, other, sizeof *other);
  assert(a[1] == 4 && a[2] == 6 && a[3] == 8 && other[1] == 16);
  int stale = a[4];
  // CHECK-NEXT: [[#@LINE+1]] a 0 32
  acc_copyout(a, sizeof a);
  assert(a[0] == 14 && stale == 5);
  // CHECK-NEXT: a [[#@LINE-4]] 4
  // CHECK-NOT: {{.+}}
}
