"""Prints a module with a function for each ordering, scope and address space of atomics and fences.

    litmus.py [kernel|function] [SCOPE...]
"""
import sys

kind = "amdgpu_kernel " if sys.argv[1] == "kernel" else ""
scopes = sys.argv[2:] or ["wavefront", "workgroup", "agent", "system", "workgroup-one-as", "agent-one-as"]
print('target triple = "amdgcn-amd-amdhsa"')
print("declare i32 @llvm.amdgcn.workitem.id.x()\ndeclare void @llvm.amdgcn.s.barrier()")


def function(name, space, middle):
    """Plain accesses of both memories stand on each side, so that every wait has something to do."""
    print(f"""define {kind}void @"{name.replace("-", "_")}"(ptr addrspace({space}) %flags, ptr addrspace(1) %data, ptr addrspace(3) %tile) {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %flag = getelementptr i32, ptr addrspace({space}) %flags, i32 %id
  %mine = getelementptr i16, ptr addrspace(1) %data, i32 %id
  %next = getelementptr i16, ptr addrspace(1) %mine, i32 999
  %slot = getelementptr i16, ptr addrspace(3) %tile, i32 %id
  store i16 1, ptr addrspace(1) %mine
  store i16 2, ptr addrspace(3) %slot
  {middle.replace("FLAG", f"ptr addrspace({space}) %flag")}
  %seen = load i16, ptr addrspace(1) %next
  store i16 %seen, ptr addrspace(3) %slot
  ret void
}}""")


for scope in scopes:
    sync = "" if scope == "system" else f'syncscope("{scope}") '
    for space in 0, 1, 3:
        for order in "monotonic", "acquire", "release", "acq_rel", "seq_cst":
            name = f"{order}.{scope}.{space}"
            if order not in ("release", "acq_rel"):
                function("load." + name, space, f"%v = load atomic i32, FLAG {sync}{order}, align 4")
            if order not in ("acquire", "acq_rel"):
                function("store." + name, space, f"store atomic i32 1, FLAG {sync}{order}, align 4")
            function("add." + name, space, f"%v = atomicrmw add FLAG, i32 %id {sync}{order}")
        function(f"swap.{scope}.{space}", space, f"%v = cmpxchg FLAG, i32 0, i32 1 {sync}release acquire")
        function(f"fences.{scope}.{space}", space,
                 f"fence {sync}release\n  %v = atomicrmw xchg FLAG, i32 1 {sync}monotonic\n  fence {sync}acquire")
    function(f"barrier.{scope}", 1, f"fence {sync}release\n  call void @llvm.amdgcn.s.barrier()\n  fence {sync}acquire")
