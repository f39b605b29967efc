target triple = "amdgcn-amd-amdhsa"

define <2 x i16> @reversed(<2 x i16> inreg %pair) {
  %result = call <2 x i16> @llvm.bitreverse.v2i16(<2 x i16> %pair)
  ret <2 x i16> %result
}

define <2 x i32> @extended(<2 x i16> inreg %pair) {
  %result = sext <2 x i16> %pair to <2 x i32>
  ret <2 x i32> %result
}
