; Each lane unpacks, scales and repacks its own word.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.umin.i32(i32, i32)

define amdgpu_kernel void @scale(ptr addrspace(1) noalias %words, i32 %factor) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %words, i32 %id
  %word = load i32, ptr addrspace(1) %slot, align 4
  %shifted = lshr i32 %word, 8
  %green = and i32 %shifted, 255
  %narrow = and i32 %factor, 65535
  %product = mul i32 %green, %narrow
  %clamped = call i32 @llvm.umin.i32(i32 %product, i32 255)
  %placed = shl i32 %clamped, 8
  %others = and i32 %word, -65281
  %result = or i32 %others, %placed
  store i32 %result, ptr addrspace(1) %slot, align 4
  ret void
}
