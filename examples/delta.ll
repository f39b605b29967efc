; delta.hip, as clang -O2 compiles it for gfx1030, without the attributes that do not matter here.
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @delta(ptr addrspace(1) noundef readonly captures(none) %in, ptr addrspace(1) noundef writeonly captures(none) %out) #0 {
entry:
  %0 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %mul = shl i32 %0, 6
  %1 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %add = add i32 %mul, %1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %idxprom
  %2 = load i32, ptr addrspace(1) %arrayidx, align 4
  %3 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %2, i32 273, i32 15, i32 15, i1 true)
  %sub = sub nsw i32 %2, %3
  %arrayidx4 = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom
  store i32 %sub, ptr addrspace(1) %arrayidx4, align 4
  ret void
}

attributes #0 = { convergent "amdgpu-flat-work-group-size"="64,64" }
