// Delta coding: each sample minus the one before it, in rows of 16. LLVM 22 gets the sign wrong.
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(64, 64)))

KERNEL void delta(const int *in, int *out) {
    int i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
    int previous = __builtin_amdgcn_update_dpp(0, in[i], /*row_shr:1*/ 0x111, 15, 15, true);
    out[i] = in[i] - previous;
}
