// amdgcn's intrinsics that involve one lane: ids, arithmetic, and the annotations of control flow.
#include "core/llvm/kinds.h"
#include "core/lower/emit.h"

#include <string.h>

enum { MAX_GROUP_SIZE = 1024 };

static WaveInput launch_input(const Operation *op) {
    const char *key = op->rule->intrinsic + strlen("amdgcn.");
    return (WaveInput){key, key, INPUT_ID, op->shape->types[0], .uniform = true};
}

static Scalars launch_id(Lowering *l, const Operation *op) {
    return one_scalar(l, read_input(l, launch_input(op)));
}

uint64_t required_group_size(Lowering *l, unsigned dimension) {
    return node_number(function_metadata_named(l->function, "reqd_work_group_size"), dimension);
}

static uint64_t flat_size_limit(Lowering *l) {
    const char *flat = string_attribute(l->function, "amdgpu-flat-work-group-size");
    const char *most = flat ? strchr(flat, ',') : NULL;
    uint64_t limit = most ? strtoull(most + 1, NULL, 10) : 0;
    return limit && limit < MAX_GROUP_SIZE ? limit : MAX_GROUP_SIZE;
}

static uint64_t group_size_limit(Lowering *l, unsigned dimension) {
    uint64_t required = required_group_size(l, dimension);
    return required ? MIN(required, MAX_GROUP_SIZE) : flat_size_limit(l);
}

void exclude_missing_lanes(Lowering *l) {
    uint64_t size =
        required_group_size(l, 0) * required_group_size(l, 1) * required_group_size(l, 2);
    size = size ? size : flat_size_limit(l);
    if (size < l->pair->options.wave_size)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, lane_id(l), size),
                     "a lane outside its group");
}

static bool casts_address_space(LLVMValueRef value) {
    if (opcode_of(value) == LLVMAddrSpaceCast)
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(value, i)) &&
            casts_address_space(LLVMGetOperand(value, i)))
            return true;
    return false;
}

// An id is needed only by the intrinsic of its name. The pointers into the launch's data also serve
// casts, traps and whatever has no model.
static bool may_need(const Value *value, const char *attribute, const char *input) {
    bool is_id = strstr(input, ".id") || strcmp(input, "dispatch.ptr") == 0;
    if (!LLVMIsACallInst(value->handle))
        return !is_id && casts_address_space(value->handle);
    LLVMValueRef callee = direct_callee(value->handle);
    if (!callee || !LLVMGetIntrinsicID(callee))
        return !callee || !string_attribute(callee, attribute);
    const char *name = value_name(callee);
    if (is_id)
        return g_str_has_suffix(name, input);
    return value->rule == &opaque_call_rule || casts_address_space(value->handle) ||
           strstr(name, "amdgcn.is.") ||
           (g_str_has_suffix(name, ".ptr") && !g_str_has_suffix(name, "dispatch.ptr"));
}

bool amdgpu_attribute_holds(Lowering *l, const char *key) {
    if (l->side == SOURCE)
        return false;
    bool counts_agprs = strcmp(key, "amdgpu-agpr-alloc") == 0;
    if (!g_str_has_prefix(key, "amdgpu-no-") && !counts_agprs)
        return strcmp(key, "amdgpu-waves-per-eu") == 0 || strcmp(key, "amdgpu-memory-bound") == 0 ||
               strcmp(key, "amdgpu-wave-limiter") == 0;
    g_autofree char *input =
        g_strdelimit(g_strdup(counts_agprs ? "agpr" : key + strlen("amdgpu-no-")), "-", '.');
    VEC_EACH (value, l->instructions)
        if (may_need(*value, key, input))
            return false;
    return true;
}

// The launch is the source's, and it is the same wherever in the function the id is read.
static Scalars work_item_id(Lowering *l, const Operation *op) {
    WaveInput input = launch_input(op);
    input.kind = op->rule->detail == 0 ? INPUT_WORKITEM_X : INPUT_ID;
    input.uniform = false;
    input.span = group_size_limit(l->pair->sides[SOURCE], op->rule->detail);
    if (group_size_limit(l, op->rule->detail) < input.span)
        pair_caveat(l->pair, CAVEAT_LAUNCH, NO_PROOF,
                    "the target allows fewer work-items in a group");
    uint32_t block = enter_prologue(l);
    Scalar id = read_input(l, input);
    wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, id.value, input.span),
                 "a work-item outside its group");
    l->builder.block = block;
    return one_scalar(l, id);
}

// `detail` is the least size of what it points at.
static Scalars launch_pointer(Lowering *l, const Operation *op) {
    enum { ALIGNMENT = 16 };
    WaveInput input = launch_input(op);
    WaveObject object = {.key = input.key,
                         .name = input.key,
                         .kind = OBJECT_GLOBAL,
                         .constant = true,
                         .size = op->rule->detail,
                         .alignment = ALIGNMENT};
    const WaveObject *added = wave_add_object(l->pair->interface, object);
    if (!added || input.type.kind != TYPE_POINTER) {
        unsupported(l, "this pointer to the launch's data");
        return poison_of(l, op->shape);
    }
    input.object = added->id;
    input.dereferenceable = object.size;
    input.alignment = ALIGNMENT;
    uint32_t block = enter_prologue(l);
    Scalar pointer = read_input(l, input);
    Reg base = emit(l, OP_OBJECT_BASE, 64, 0, pointer.object, 0);
    // The input only gives machine code the same pointer.
    if (l->pair->options.for_machine_code)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, differ(l, flat_address(l, pointer), base),
                     "a launch pointer that is not the start of its data");
    else
        pointer.value = resize(l, base, pointer.type.width);
    l->builder.block = block;
    return one_scalar(l, pointer);
}

static Scalar wave_front_size(Lowering *l, const Operation *op, const Scalar *in G_GNUC_UNUSED) {
    l->pair->interface->reads_wave_size = true;
    return scalar_of(l, op->type, constant(l, op->type.width, l->pair->options.wave_size));
}

static Scalar is_in_space(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, is_in_aperture(l, in[0].value, op->rule->detail));
}

static Scalar multiply_24(Lowering *l, const Operation *op, const Scalar *in) {
    bool is_signed = op->rule->primitive == OP_SEXT;
    Reg a = wave_resize(&l->builder, slice(l, in[0].value, 0, 24), 64, is_signed);
    Reg b = wave_resize(&l->builder, slice(l, in[1].value, 0, 24), 64, is_signed);
    Reg product = binary_with(l, OP_LSHR, binary(l, OP_MUL, a, b), op->rule->detail);
    return scalar_of(l, op->type, resize(l, product, op->type.width));
}

static Scalar extract_field(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp shift = op->rule->primitive;
    unsigned width = op->type.width;
    Reg offset = binary_with(l, OP_AND, resize(l, in[1].value, width), width - 1);
    Reg size = binary_with(l, OP_AND, resize(l, in[2].value, width), width - 1);
    Reg rest = binary(l, OP_SUB, constant(l, width, width), size);
    Reg field =
        binary(l, shift, binary(l, OP_SHL, binary(l, shift, in[0].value, offset), rest), rest);
    return scalar_of(l, op->type, field);
}

static Scalar align_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg bits = binary_with(l, OP_SHL, binary_with(l, OP_AND, resize(l, in[2].value, 64), 3), 3);
    return scalar_of(l, op->type,
                     resize(l, binary(l, OP_LSHR, join(l, in[0].value, in[1].value), bits), 32));
}

// A selector names a byte (0 to 7), the sign of an odd byte (8 to 11), zero (12) or ones.
static Scalar permute_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg bytes = join(l, in[0].value, in[1].value), result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg selector = resize(l, slice(l, in[2].value, low, 8), 64);
        Reg byte = resize(l, binary(l, OP_LSHR, bytes, binary_with(l, OP_MUL, selector, 8)), 8);
        Reg sign_at = binary_with(l, OP_SUB, binary_with(l, OP_MUL, selector, 16), 8 * 16 - 15);
        Reg fill = pick(l, is_at_least(l, selector, 12), is_at_least(l, selector, 13),
                        resize(l, binary(l, OP_LSHR, bytes, sign_at), 1));
        result =
            join(l, pick(l, is_at_least(l, selector, 8), resize_signed(l, fill, 8), byte), result);
    }
    return scalar_of(l, op->type, result);
}

// Fields of `detail` bits are multiplied and summed; the last operand asks to saturate.
static Scalars dot_product(Lowering *l, const Operation *op) {
    bool is_signed = op->rule->primitive == OP_SEXT;
    unsigned each = op->rule->detail;
    Scalar a = regroup(l, operand(l, op, 0), op->shape).at[0],
           b = regroup(l, operand(l, op, 1), op->shape).at[0];
    Scalar result = operand(l, op, 2).at[0];
    Reg sum = wave_resize(&l->builder, result.value, 64, is_signed);
    for (unsigned low = 0; low < 32; low += each)
        sum = binary(l, OP_ADD, sum,
                     binary(l, OP_MUL,
                            wave_resize(&l->builder, slice(l, a.value, low, each), 64, is_signed),
                            wave_resize(&l->builder, slice(l, b.value, low, each), 64, is_signed)));
    if (immediate(op, 3)) {
        sum = combine_integers(l, OP_SLT, false, sum,
                               constant(l, 64, is_signed ? INT32_MAX : UINT32_MAX));
        sum = combine_integers(l, OP_SLT, true, sum, constant(l, 64, (Bits)INT32_MIN));
    }
    result.value = resize(l, sum, 32);
    inherit(l, &result, a);
    inherit(l, &result, b);
    return one_scalar(l, result);
}

static Scalar sum_of_distances(Lowering *l, const Operation *op, const Scalar *in) {
    Reg sum = in[2].value;
    for (unsigned low = 0, each = op->rule->detail; low < 32; low += each) {
        Reg a = slice(l, in[0].value, low, each), b = slice(l, in[1].value, low, each);
        Reg distance =
            pick(l, binary(l, OP_ULT, a, b), binary(l, OP_SUB, b, a), binary(l, OP_SUB, a, b));
        sum = binary(l, OP_ADD, sum, resize(l, distance, 32));
    }
    return scalar_of(l, op->type, sum);
}

// The low bit of each byte of the third operand rounds up.
static Scalar average_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg sum = resize(l, slice(l, in[2].value, low, 1), 9);
        for (unsigned i = 0; i < 2; i++)
            sum = binary(l, OP_ADD, sum, resize(l, slice(l, in[i].value, low, 8), 9));
        result = join(l, slice(l, sum, 1, 8), result);
    }
    return scalar_of(l, op->type, result);
}

static Scalar test_class(Lowering *l, const Operation *op, const Scalar *in) {
    Reg holds = l->no;
    for (unsigned bit = 0; bit < 10; bit++)
        holds = either(l, holds,
                       both(l, slice(l, in[1].value, bit, 1), is_in_classes(l, in[0], 1U << bit)));
    return scalar_of(l, op->type, holds);
}

// The masks of if, else, if.break and loop only tell each lane which way to go, so each lane keeps
// just its own bit. That is right as long as nothing else looks at them.
static bool only_steers(Lowering *l, LLVMValueRef mask, GHashTable *seen) {
    if (!g_hash_table_add(seen, mask))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(mask); use; use = LLVMGetNextUse(use)) {
        const Value *user = value_of(l, LLVMGetUser(use));
        if (!user->rule || user->rule->properties & RULE_STEERS)
            continue;
        bool is_field = user->rule->opcode == LLVMExtractValue;
        if (is_field && LLVMGetIndices(user->handle)[0] == 0)
            continue;
        if ((!is_field && user->rule->opcode != LLVMPHI) || !only_steers(l, user->handle, seen))
            return false;
    }
    return true;
}

enum { STEER_IF, STEER_ELSE, STEER_BREAK, STEER_LOOP };

static Scalars steer(Lowering *l, const Operation *op) {
    unsigned kind = op->rule->detail;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (kind != STEER_LOOP && !only_steers(l, op->handle, seen))
        unsupported(l, "a saved exec mask that is used as a number");
    Scalars result = new_scalars(l, op->shape->count);
    Scalar first = operand(l, op, 0).at[0];
    Reg taken = is_nonzero(l, first.value);
    if (kind == STEER_BREAK) {
        Scalar earlier = operand(l, op, 1).at[0];
        taken = either(l, taken, is_nonzero(l, earlier.value));
        inherit(l, &first, earlier);
    }
    for (uint32_t i = 0; i < result.count; i++) {
        WaveType type = op->shape->types[i];
        result.at[i] = scalar_of(l, type, resize(l, i ? invert(l, taken) : taken, type.width));
        inherit(l, &result.at[i], first);
    }
    return result;
}

#define LAUNCH(name, handler, detail) {0, "amdgcn." name, NULL, handler, 0, detail, RULE_SETTLES}
#define COMPUTE(name, handler, primitive, detail)                                                  \
    {0, "amdgcn." name, handler, NULL, primitive, detail, RULE_REPEATABLE}
#define DOT(name, extension, bits)                                                                 \
    {0, "amdgcn." name, NULL, dot_product, extension, bits, RULE_REPEATABLE}
#define STEER(name, handler, kind) {0, "amdgcn." name, NULL, handler, 0, kind, RULE_STEERS}

const Rule amdgcn_rules[] = {
    LAUNCH("workitem.id.x", work_item_id, 0),
    LAUNCH("workitem.id.y", work_item_id, 1),
    LAUNCH("workitem.id.z", work_item_id, 2),
    LAUNCH("workgroup.id.x", launch_id, 0),
    LAUNCH("workgroup.id.y", launch_id, 0),
    LAUNCH("workgroup.id.z", launch_id, 0),
    LAUNCH("dispatch.id", launch_id, 0),
    LAUNCH("dispatch.ptr", launch_pointer, 64),
    LAUNCH("implicitarg.ptr", launch_pointer, 256),
    LAUNCH("kernarg.segment.ptr", launch_pointer, 256),
    LAUNCH("queue.ptr", launch_pointer, 256),
    COMPUTE("wavefrontsize", wave_front_size, 0, 0),
    COMPUTE("is.shared", is_in_space, 0, SPACE_LDS),
    COMPUTE("is.private", is_in_space, 0, SPACE_PRIVATE),
    COMPUTE("mul.u24", multiply_24, OP_ZEXT, 0),
    COMPUTE("mul.i24", multiply_24, OP_SEXT, 0),
    COMPUTE("mulhi.u24", multiply_24, OP_ZEXT, 32),
    COMPUTE("mulhi.i24", multiply_24, OP_SEXT, 32),
    COMPUTE("ubfe", extract_field, OP_LSHR, 0),
    COMPUTE("sbfe", extract_field, OP_ASHR, 0),
    COMPUTE("alignbyte", align_bytes, 0, 0),
    COMPUTE("perm", permute_bytes, 0, 0),
    COMPUTE("sad.u8", sum_of_distances, 0, 8),
    COMPUTE("sad.u16", sum_of_distances, 0, 16),
    COMPUTE("lerp", average_bytes, 0, 0),
    DOT("udot2", OP_ZEXT, 16),
    DOT("sdot2", OP_SEXT, 16),
    DOT("udot4", OP_ZEXT, 8),
    DOT("sdot4", OP_SEXT, 8),
    DOT("udot8", OP_ZEXT, 4),
    DOT("sdot8", OP_SEXT, 4),
    COMPUTE("class", test_class, 0, 0),
    STEER("if", steer, STEER_IF),
    STEER("else", steer, STEER_ELSE),
    STEER("if.break", steer, STEER_BREAK),
    STEER("loop", steer, STEER_LOOP),
    STEER("end.cf", no_result, 0),
    // It follows the exit that an `unreachable` was merged into.
    STEER("unreachable", no_result, 0),
    {0},
};
