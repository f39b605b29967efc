target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q) #0 {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %u = xor i32 %t, 1
  %z = icmp eq i32 %t, 0
  %ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
  %pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
  %a = alloca [6 x i32], align 4, addrspace(5)
  %i = load i32, ptr addrspace(1) %pt, align 4
  %m = and i32 %i, 3
  %x = getelementptr i32, ptr addrspace(5) %a, i32 %m
  store volatile i32 0, ptr addrspace(1) %ot, align 4
  store i32 %t, ptr addrspace(5) %x, align 4
  %y = getelementptr i8, ptr addrspace(5) %x, i32 1
  %v = load i8, ptr addrspace(5) %y, align 1
  %v2 = load i32, ptr addrspace(5) %x, align 4
  store i32 %v2, ptr addrspace(1) %ot, align 4
  store i8 %v, ptr addrspace(1) %pt, align 1
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx942" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) "target-cpu"="gfx942" }
