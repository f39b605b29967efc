// c = a * b in tiles of 16 x 16, for a of m x k and b of k x n. Each size is a multiple of 16.
#define TILE 16

static void barrier_of_group(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void product(global const float *a, global const float *b, global float *c, int n, int k) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
    int column = __builtin_amdgcn_workgroup_id_x() * TILE + x;
    int row = __builtin_amdgcn_workgroup_id_y() * TILE + y;
    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        tile_a[y][x] = a[row * k + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier_of_group();
        for (int i = 0; i < TILE; i++)
            sum += tile_a[y][i] * tile_b[i][x];
        barrier_of_group();
    }
    c[row * n + column] = sum;
}
