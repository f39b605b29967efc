target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i32:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdpal"

define i1 @f(i1 %a0, i1 inreg %a1, ptr addrspace(1) inreg %a2) {
entry:
  br i1 %a1, label %b1, label %b3

b1:
  %v0 = phi i1 [ %v2, %b4 ], [ %a1, %entry ]
  br i1 %a0, label %b2, label %b4

b2:
  br label %b3

b3:
  %v1 = phi i1 [ false, %entry ], [ %v0, %b2 ]
  br label %b4

b4:
  %v2 = phi i1 [ false, %b1 ], [ %v1, %b3 ]
  br i1 true, label %b5, label %b1

b5:
  store i32 0, ptr addrspace(1) %a2, align 8
  ret i1 %v2
}
