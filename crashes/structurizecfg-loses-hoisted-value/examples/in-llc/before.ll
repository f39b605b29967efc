target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i32 %a0, i32 %a1) {
entry:
  switch i32 %a1, label %b3 [
    i32 1, label %b1
    i32 2, label %b2
  ]

b1:
  br label %b2

b2:
  %v0 = phi i64 [ 0, %entry ], [ 1, %b1 ]
  %v1 = zext i32 %a0 to i64
  br label %b4

b3:
  br label %b4

b4:
  %v2 = phi i64 [ %v1, %b2 ], [ 0, %b3 ]
  %v3 = phi i64 [ %v0, %b2 ], [ 0, %b3 ]
  %v4 = add i64 %v2, %v3
  ret i64 %v4
}
