target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@shared = addrspace(3) global [64 x i32] poison

define i32 @look(i32 %i) {
  %m = and i32 %i, 3
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %m
  %v = load i32, ptr addrspace(4) %p
  ret i32 %v
}

define amdgpu_kernel void @share(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %m = and i32 %id, 63
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %m
  store volatile i32 %n, ptr addrspace(3) %p
  ret void
}

define i32 @stack(i32 %i, i32 %x) {
  %a = alloca [64 x i32], addrspace(5)
  %m = and i32 %i, 63
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %m
  store volatile i32 %x, ptr addrspace(5) %p
  %v = load volatile i32, ptr addrspace(5) %p
  ret i32 %v
}

define i32 @address() {
  %a = alloca i8, addrspace(5)
  %b = alloca i32, align 64, addrspace(5)
  store volatile i8 1, ptr addrspace(5) %a
  store volatile i32 1, ptr addrspace(5) %b
  %v = ptrtoint ptr addrspace(5) %a to i32
  ret i32 %v
}

define i32 @callee(i32 %x) noinline {
  %y = add i32 %x, 5
  ret i32 %y
}

define i32 @caller(i32 %x) {
  %y = call i32 @callee(i32 %x)
  %z = xor i32 %y, %x
  ret i32 %z
}
