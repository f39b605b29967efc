; Each work-item puts its element in LDS, waits for the others, and takes the one from the far end.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [128 x float] poison, align 4

define amdgpu_kernel void @reverse(ptr addrspace(1) %data, float %scale) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i32 %id
  %own = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %id
  %x = load float, ptr addrspace(1) %element
  store float %x, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 127, %id
  %other = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %mirror
  %y = load float, ptr addrspace(3) %other
  %scaled = fmul contract float %y, %scale
  %sum = fadd contract float %scaled, %x
  store float %sum, ptr addrspace(1) %element
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="128,128" }
