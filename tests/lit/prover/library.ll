; The loop inside a library function ends, whether or not its caller must make progress.
; RUN: validate %s --passes function-attrs | FileCheck %s
; CHECK: @copy: proved

; Taking a thread's own address of a variable does not make that address significant.
; RUN: validate %s --passes globalopt

@last = external thread_local global i64

define void @copy(ptr noundef %to, ptr noundef %from, i64 noundef %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  %own = call ptr @llvm.threadlocal.address.p0(ptr @last)
  store i64 %size, ptr %own
  ret void
}
