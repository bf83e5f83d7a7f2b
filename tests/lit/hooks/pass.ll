; RUN: opt -load-pass-plugin %build/lib/acccluster-passes.so -passes=acccluster-instrument -S %s | FileCheck %s

@table = global [4 x i32] zeroinitializer
@literal = private constant [2 x i8] c"a\00"
; CHECK: @llvm.global_ctors = {{.*}} i32 100, ptr @acccluster.instrument.start

; A load or store calls its hook unless the address is in the probe's quiet range.
; CHECK-LABEL: define void @store(
; CHECK: [[LOUD:%[0-9]+]] = icmp uge i64
; CHECK-NEXT: br i1 [[LOUD]], {{.*}} !prof
; CHECK: call void @acccluster_v1_host_access(ptr {{.*}}, ptr %p, i64 8)
; CHECK: store double 1.0{{.*}}, ptr %p
define void @store(ptr %p) {
  store double 1.0, ptr %p
  ret void
}

; No clause can name a literal, nor a variable whose address goes nowhere.
; CHECK-LABEL: define i8 @unseen(
; CHECK-NOT: call
; CHECK: ret i8
define i8 @unseen(i64 %i) {
  %local = alloca [4 x i8]
  %first = load i8, ptr @literal
  %at = getelementptr i8, ptr %local, i64 %i
  store i8 %first, ptr %at
  ret i8 %first
}

; CHECK-LABEL: define void @escapes(
; CHECK: call void @acccluster_v1_allocated(ptr {{.*}}, ptr %local, i64 12)
; CHECK: call void @acccluster_v1_host_escape(ptr {{.*}}, ptr %local, ptr @elsewhere)
; CHECK-NEXT: call void @elsewhere(ptr %local)
; CHECK: call void @acccluster_v1_released(ptr {{.*}}, ptr %local)
; CHECK-NEXT: ret void
declare void @elsewhere(ptr)
define void @escapes() {
  %local = alloca [3 x i32]
  call void @elsewhere(ptr %local)
  ret void
}

; A program's own function is not the library's, though it has the name.
; CHECK-LABEL: define void @namesake(
; CHECK: call void @acccluster_v1_host_escape(ptr {{.*}}, ptr %p, ptr @read)
declare void @read(ptr)
define void @namesake(ptr %p) {
  call void @read(ptr %p)
  ret void
}

; Nothing may come between a call that must be a tail call and its return.
; CHECK-LABEL: define ptr @tail(
; CHECK: musttail call ptr @strdup(ptr %p)
; CHECK-NEXT: ret ptr
declare ptr @strdup(ptr)
define ptr @tail(ptr %p) {
  %copy = musttail call ptr @strdup(ptr %p)
  ret ptr %copy
}

; Once it has hooks, a function has effects.
; CHECK: define i32 @pure(ptr %p) {
define i32 @pure(ptr %p) memory(argmem: read) {
  %value = load i32, ptr %p
  ret i32 %value
}

; CHECK-LABEL: define internal void @acccluster.instrument.start(
; CHECK-NEXT: call void @acccluster_v1_unit(
; CHECK: call void @acccluster_v1_allocated(ptr {{.*}}, ptr @table, i64 16)
; CHECK-NEXT: ret void
