target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %0 = zext nneg i32 %id to i64
  %pa = getelementptr [8 x half], ptr addrspace(1) %in, i64 %0
  %a = load half, ptr addrspace(1) %pa, align 2, !noundef !0
  %1 = zext nneg i32 %id to i64
  %pb.split = getelementptr [8 x half], ptr addrspace(1) %in, i64 %1
  %pb = getelementptr i8, ptr addrspace(1) %pb.split, i64 2
  %b = load half, ptr addrspace(1) %pb, align 2, !noundef !0
  %2 = zext nneg i32 %id to i64
  %pc.split = getelementptr [8 x half], ptr addrspace(1) %in, i64 %2
  %pc = getelementptr i8, ptr addrspace(1) %pc.split, i64 4
  %c = load half, ptr addrspace(1) %pc, align 2, !noundef !0
  %3 = zext nneg i32 %id to i64
  %pd.split = getelementptr [8 x half], ptr addrspace(1) %in, i64 %3
  %pd = getelementptr i8, ptr addrspace(1) %pd.split, i64 6
  %d = load half, ptr addrspace(1) %pd, align 2, !noundef !0
  %4 = zext nneg i32 %id to i64
  %pe.split = getelementptr [8 x half], ptr addrspace(1) %in, i64 %4
  %pe = getelementptr i8, ptr addrspace(1) %pe.split, i64 8
  %e = load half, ptr addrspace(1) %pe, align 2, !noundef !0
  %5 = fmul reassoc nsz arcp half %b, %c
  %6 = fmul reassoc nsz arcp half %5, %d
  %7 = fmul reassoc nsz arcp half %6, %e
  %r = fdiv reassoc nsz arcp half %a, %7
  %8 = zext nneg i32 %id to i64
  %po = getelementptr half, ptr addrspace(1) %out, i64 %8
  store half %r, ptr addrspace(1) %po, align 2
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{}
