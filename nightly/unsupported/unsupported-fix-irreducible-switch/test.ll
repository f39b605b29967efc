; RUN: opt -S -passes=fix-irreducible %s > %t

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i32 %a1) {
entry:
  br i1 false, label %b1, label %b4

b1:
  switch i32 0, label %b4 [
    i32 0, label %b2
  ]

b2:
  br label %b3

b3:
  ret i32 0

b4:
  br label %b1
}
