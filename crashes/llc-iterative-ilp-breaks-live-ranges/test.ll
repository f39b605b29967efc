; RUN: llc -mcpu=gfx900 < %s > %t

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) noalias align 16 dereferenceable(163840) %a0, ptr addrspace(1) noalias align 16 dereferenceable(512) %a1, ptr addrspace(1) %a2, <16 x i32> %a3, <3 x i32> %a4, <4 x i32> %a5, <4 x i32> %a6, <4 x i32> %a7, <3 x i32> %a8, <8 x i32> %a9, <4 x i32> %a10, <2 x i32> %a11, <2 x i32> %a12) #1 {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr [2560 x i32], ptr addrspace(1) %a0, i32 %v0
  %v2 = getelementptr i32, ptr addrspace(1) %a1, i32 33
  %v3 = load <4 x i32>, ptr addrspace(1) %v2, align 4
  %v4 = getelementptr i32, ptr addrspace(1) %a1, i32 37
  %v5 = load <4 x i32>, ptr addrspace(1) %v4, align 4
  %v6 = load i32, ptr addrspace(1) null, align 1
  store i32 %v6, ptr addrspace(3) null, align 4
  fence syncscope("workgroup") release
  %v7 = getelementptr i32, ptr addrspace(1) %v1, i32 512
  store <16 x i32> %a3, ptr addrspace(1) %v7, align 4
  %v8 = getelementptr i32, ptr addrspace(1) %a0, i32 612
  store <4 x i32> %a10, ptr addrspace(1) %v8, align 4
  %v9 = getelementptr i32, ptr addrspace(1) %a0, i32 628
  store <2 x i32> %a12, ptr addrspace(1) %v9, align 4
  %v10 = getelementptr i32, ptr addrspace(1) %a0, i32 636
  store <4 x i32> %v5, ptr addrspace(1) %v10, align 4
  %v11 = getelementptr i32, ptr addrspace(1) %a0, i32 652
  store <4 x i32> %v3, ptr addrspace(1) %v11, align 4
  %v12 = getelementptr i32, ptr addrspace(1) %a0, i32 668
  store <3 x i32> %a4, ptr addrspace(1) %v12, align 4
  %v13 = getelementptr i32, ptr addrspace(1) %a0, i32 680
  store <4 x i32> %a5, ptr addrspace(1) %v13, align 4
  %v14 = getelementptr i32, ptr addrspace(1) %a0, i32 696
  store <2 x i32> %a11, ptr addrspace(1) %v14, align 4
  store <4 x i32> %a6, ptr addrspace(1) %a1, align 4
  store <4 x i32> %a7, ptr addrspace(1) %a2, align 4
  store <3 x i32> %a8, ptr addrspace(1) %a0, align 4
  store <8 x i32> %a9, ptr addrspace(1) null, align 4
  ret void
}

attributes #1 = { convergent "amdgpu-flat-work-group-size"="64,64" "amdgpu-max-num-workgroups"="1,1,1" "amdgpu-num-sgpr"="48" "amdgpu-num-vgpr"="40" "amdgpu-sched-strategy"="iterative-ilp" }
