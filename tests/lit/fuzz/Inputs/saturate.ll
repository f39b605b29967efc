target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.fptoui.sat.i32.f32(float)

define i32 @saturate(float %x) {
  %low = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  ret i32 %low
}
