target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %o, i32 %x) {
e:
  %f.kernarg.segment = call nonnull align 16 dereferenceable(272) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %o.kernarg.offset = getelementptr inbounds i8, ptr addrspace(4) %f.kernarg.segment, i64 0
  %o.load = load ptr addrspace(1), ptr addrspace(4) %o.kernarg.offset, align 16, !invariant.load !0
  %x.kernarg.offset = getelementptr inbounds i8, ptr addrspace(4) %f.kernarg.segment, i64 8
  %x.load = load i32, ptr addrspace(4) %x.kernarg.offset, align 8, !invariant.load !0
  store i32 %x.load, ptr addrspace(1) %o.load, align 4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr() #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{}
