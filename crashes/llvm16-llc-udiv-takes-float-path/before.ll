target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %a0) {
entry:
  %v0 = lshr i64 %a0, 32
  %v1 = udiv i64 %v0, 5
  ret i64 %v1
}
