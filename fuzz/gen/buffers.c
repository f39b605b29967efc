// Accesses through a buffer resource and a fat pointer. Each lane keeps to its own part of the
// spare memory, and the resource may end before the last lanes' parts.
#include "core/gcn/isa/target.h"
#include "fuzz/gen/generator.h"

void gen_buffer_resource(Generator *g) {
    // The last word of a descriptor for raw 32-bit data that is checked against its size.
    int flags = g->processor.features & GFX9 ? 0x00027000 : 0x31027000;
    unsigned records =
        SPARE_BYTES * (gen_chance(g, 70) ? g->group_items : gen_below(g, g->group_items));
    gen_declare(g, "declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), "
                   "i16, i64, i32)");
    g->resource = gen_emit(
        g, VOID,
        "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1($t, i16 0, i64 $d, i32 $d)",
        g->spare_base, records, flags);
    g->fat_pointer =
        gen_emit(g, VOID, "addrspacecast ptr addrspace(8) $v to ptr addrspace(7)", g->resource);
}

static Type accessed_type(Type wanted) {
    return TYPES[wanted].bits % 8 || wanted == I24 || wanted == I48 || wanted == I128 ||
                   wanted == V2I8 || wanted == V4I8
               ? I32
               : wanted;
}

static const GenValue *own_offset(Generator *g, Type type) {
    int bytes = (int)type_bytes(type);
    const GenValue *offset =
        gen_emit(g, I32, "mul $s$t, $d", gen_chance(g, 50) ? "nuw " : "", g->lane, SPARE_BYTES);
    if (gen_chance(g, 30))
        offset = gen_emit(g, I32, "add $t, $v", offset,
                          gen_emit(g, I32, "mul $t, $d", gen_small(g, 7), bytes));
    return gen_emit(g, I32, "add $s$t, $d", gen_chance(g, 50) ? "nuw " : "", offset,
                    BUFFERED_AT + bytes * gen_detail(g, 6));
}

static const GenValue *own_fat_pointer(Generator *g, Type type) {
    return gen_emit(g, VOID, "getelementptr i8, ptr addrspace(7) $v, $t", g->fat_pointer,
                    own_offset(g, type));
}

// `data` may be NULL. The cache policy is a hint.
static GenValue *buffer_call(Generator *g, const char *operation, Type type, const GenValue *data) {
    const GenValue *offset = own_offset(g, type);
    Type result = g_str_equal(operation, "store") ? VOID : type;
    const char *name =
        gen_format(g, "$T @llvm.amdgcn.raw.ptr.buffer.$s.$m", result, operation, type);
    gen_declare(g, gen_format(g, "declare $s($s$sptr addrspace(8), i32, i32, i32)", name,
                              data ? TYPES[type].text : "", data ? ", " : ""));
    const char *call = gen_format(g, "call $s($sptr addrspace(8) $v, $t, i32 0, i32 $d)", name,
                                  data ? gen_format(g, "$t, ", data) : "", g->resource, offset,
                                  gen_chance(g, 20) ? 2 : 0);
    if (result != VOID)
        return gen_emit(g, type, "$s", call);
    gen_line(g, "$s", call);
    return NULL;
}

const GenValue *gen_buffer_load(Generator *g, Type wanted, unsigned depth G_GNUC_UNUSED) {
    if (g->restriction.uniform || g->restriction.invariant_pool)
        return NULL;
    Type type = accessed_type(wanted);
    GenValue *value = gen_chance(g, 60) ? buffer_call(g, "load", type, NULL)
                                        : gen_emit(g, type, "load $T, ptr addrspace(7) $v", type,
                                                   own_fat_pointer(g, type));
    value->divergent = true;
    return gen_convert(g, value, wanted);
}

static void buffer_atomic(Generator *g) {
    static const char *const OPERATIONS[][2] = {{"add", "add"},  {"sub", "sub"},   {"swap", "xchg"},
                                                {"smax", "max"}, {"umin", "umin"}, {"and", "and"},
                                                {"xor", "xor"}};
    const char *const *names = GEN_PICK(g, OPERATIONS);
    Type type = gen_chance(g, 75) ? I32 : I64;
    const GenValue *data = gen_defined_operand(g, type, 1);
    GenValue *old =
        gen_chance(g, 50) ? buffer_call(g, gen_format(g, "atomic.$s", names[0]), type, data) : NULL;
    if (!old) {
        const GenValue *pointer = own_fat_pointer(g, type);
        old = type == I32 && gen_chance(g, 30)
                  ? gen_compare_exchange(g, gen_format(g, "ptr addrspace(7) $v", pointer), data)
                  : gen_emit(g, type, "atomicrmw $s ptr addrspace(7) $v, $t $smonotonic", names[1],
                             pointer, data, gen_scope(g));
    }
    old->divergent = true;
}

void gen_buffer_store(Generator *g) {
    if (gen_chance(g, 25)) {
        buffer_atomic(g);
        return;
    }
    Type type = accessed_type(gen_type(g, KINDS_INT | KINDS_FLOAT));
    const GenValue *value = gen_defined_operand(g, type, g->expression_depth);
    if (gen_chance(g, 60))
        buffer_call(g, "store", type, value);
    else
        gen_line(g, "store $t, ptr addrspace(7) $v", value, own_fat_pointer(g, type));
}
