target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i32:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias align 16 dereferenceable(2048) %a0, ptr addrspace(1) noalias align 16 dereferenceable(163840) %a1, ptr addrspace(1) noalias align 16 dereferenceable(512) %a2, i1 %a3, i32 %a4) #0 {
entry:
  %v0 = getelementptr [2560 x i32], ptr addrspace(1) null, i32 %a4
  %v1 = getelementptr i32, ptr addrspace(1) %a2, i32 8
  %v2 = load <4 x i32>, ptr addrspace(1) %v1, align 4
  %v3 = load <8 x i32>, ptr addrspace(1) %a2, align 4
  %v4 = load <16 x i32>, ptr addrspace(1) %v0, align 4
  %v5 = load <4 x i32>, ptr addrspace(1) %a1, align 4
  %v6 = load <16 x i32>, ptr addrspace(1) %a2, align 4
  %v7 = load <2 x i32>, ptr addrspace(1) %a0, align 4
  %v8 = load <16 x i32>, ptr addrspace(1) %a0, align 4
  br label %b1

b1:
  br i1 %a3, label %b1, label %b2

b2:
  store <16 x i32> %v8, ptr addrspace(1) null, align 4
  store <2 x i32> %v7, ptr addrspace(1) %a0, align 4
  store <16 x i32> %v6, ptr addrspace(1) null, align 4
  store <4 x i32> %v5, ptr addrspace(1) %a0, align 4
  store <16 x i32> %v4, ptr addrspace(1) null, align 4
  store <8 x i32> %v3, ptr addrspace(1) null, align 4
  store <4 x i32> %v2, ptr addrspace(1) null, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-max-num-workgroups"="1,1,1" "amdgpu-sched-strategy"="iterative-ilp" }
