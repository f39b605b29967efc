target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.fptoui.sat.i32.f32(float)

define i32 @saturate(float %x, i32 %y) {
  %low = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  %sum = add i32 %low, %y
  ret i32 %sum
}
