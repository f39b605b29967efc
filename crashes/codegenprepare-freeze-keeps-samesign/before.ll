target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define <2 x i1> @f(i32 %a0) {
entry:
  %v0 = icmp samesign uge i32 %a0, 0
  %v1 = select i1 %v0, <2 x i1> zeroinitializer, <2 x i1> zeroinitializer
  ret <2 x i1> %v1
}
