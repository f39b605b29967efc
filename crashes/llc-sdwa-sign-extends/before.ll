target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

define i32 @f(i32 %a0) {
entry:
  %v0 = trunc i32 %a0 to i8
  br label %b3

b1:
  %v1 = zext i8 %v0 to i32
  %v2 = add i32 %v1, 1
  ret i32 %v2

b2:
  ret i32 0

b3:
  %v3 = icmp slt i8 0, %v0
  %v4 = xor i1 %v3, true
  %v5 = xor i1 %v4, true
  br i1 %v5, label %b2, label %b1
}
