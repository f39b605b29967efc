target triple = "riscv64-unknown-linux-gnu"

define { i32, i32 } @f(i32 %a0, i1 %a1, { i32, i32 } %a2) {
b0:
  %v0 = and i32 %a0, 1
  %v1 = icmp ult i32 %v0, %a0
  %v2 = call i32 @pure.i32.pair({ i32, i32 } %a2)
  %v3 = call i32 @may_halt.i32.pair({ i32, i32 } %a2)
  %v4 = select i1 %v1, i32 %v2, i32 %v3
  %v5 = or i32 %v4, 1
  %v6 = sdiv i32 %v4, %v5
  %v7 = select i1 %a1, i32 %v3, i32 %v6
  call void @use.i32(i32 %v7)
  ret { i32, i32 } %a2
}

declare i32 @pure.i32.pair({ i32, i32 }) nounwind willreturn memory(none)
declare i32 @may_halt.i32.pair({ i32, i32 }) nounwind memory(none)
declare void @use.i32(i32)
