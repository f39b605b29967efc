target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define amdgpu_kernel void @k(ptr addrspace(1) noalias writeonly captures(none) %out, ptr addrspace(1) noalias readonly captures(none) %in) local_unnamed_addr #0 {
entry:
  %id = tail call i32 @llvm.amdgcn.workitem.id.x()
  %0 = zext nneg i32 %id to i64
  %pa = getelementptr [8 x float], ptr addrspace(1) %in, i64 %0
  %a = load float, ptr addrspace(1) %pa, align 4, !noundef !0
  %pb = getelementptr i8, ptr addrspace(1) %pa, i64 4
  %b = load float, ptr addrspace(1) %pb, align 4, !noundef !0
  %pc = getelementptr i8, ptr addrspace(1) %pa, i64 8
  %c = load float, ptr addrspace(1) %pc, align 4, !noundef !0
  %x = tail call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  %r = fsub reassoc nsz float %x, %c
  %po = getelementptr float, ptr addrspace(1) %out, i64 %0
  store float %r, ptr addrspace(1) %po, align 4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{}
