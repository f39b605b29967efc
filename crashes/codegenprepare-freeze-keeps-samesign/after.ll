target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define <2 x i1> @f(i32 %a0) {
entry:
  %v1.frozen = freeze i32 %a0
  %v0 = icmp samesign uge i32 %v1.frozen, 0
  br i1 %v0, label %select.end, label %select.false

select.false:                                     ; preds = %entry
  br label %select.end

select.end:                                       ; preds = %entry, %select.false
  ret <2 x i1> zeroinitializer
}
