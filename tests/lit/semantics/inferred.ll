; What passes infer of a callee is checked with its body, or against LLVM's table of the C library.
; RUN: not validate %s --passes inferattrs,function-attrs | FileCheck %s
; CHECK: @caller: proved
; CHECK: @compares: proved
; CHECK: @looks_up: proved

; A body that is not checked vouches for nothing.
; RUN: not validate %s --passes function-attrs --function caller | FileCheck %s --check-prefix=ALONE
; ALONE: unknown {{.*}} in the declaration of @callee, only the target has initializes

; A claim that the table does not make is not believed.
; RUN: sed 's/^declare i32 @strcmp(ptr, ptr)/& speculatable/' %s > %t.libc.ll
; RUN: not validate %s %t.libc.ll --function compares | FileCheck %s --check-prefix=CLAIM
; Nor do two functions vouch for each other.
; RUN: sed -E 's/^(define void @(ping|pong)\(\))/\1 willreturn/' %s > %t.cycle.ll
; RUN: not validate %s %t.cycle.ll --function ping | FileCheck %s --check-prefix=CLAIM
; CLAIM: unknown: {{.*(speculatable|willreturn|claims)}}

target triple = "x86_64-unknown-linux-gnu"
@table = constant [1 x ptr] [ptr @strcmp]
declare i32 @strcmp(ptr, ptr)

define void @callee(ptr %p, i32 %a) {
  store i32 %a, ptr %p
  ret void
}

define i32 @caller(i32 %a) {
  %p = alloca i32
  call void @callee(ptr %p, i32 %a)
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @compares(ptr %p, ptr %q) {
  %r = call i32 @strcmp(ptr %p, ptr %q)
  ret i32 %r
}

define ptr @looks_up() {
  %r = load ptr, ptr @table
  ret ptr %r
}

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  call void @ping()
  ret void
}
