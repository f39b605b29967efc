; RUN: opt -S -passes=fix-irreducible %s > %t

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br i1 false, label %b2, label %b1

b1:
  br label %b2

b2:
  %v0 = phi i32 [ 0, %entry ], [ 0, %b2 ], [ 0, %b1 ]
  br i1 false, label %b1, label %b2
}
