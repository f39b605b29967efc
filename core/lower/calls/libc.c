// The functions of the C library that have a model, on targets that have a C library.
#include "core/lower/calls/calls.h"

#include <string.h>

enum { MAX_WRITTEN_OUT = 32 };

static Scalar magnitude(Lowering *l, const Operation *op G_GNUC_UNUSED, const Scalar *in) {
    return absolute_value(l, in[0], l->yes);
}

static Scalar first_set(Lowering *l, const Operation *op, const Scalar *in) {
    Reg a = in[0].value, position = binary_with(l, OP_ADD, unary(l, OP_TRAILING_ZEROS, a), 1);
    return scalar_of(l, op->type, resize(l, pick(l, equals(l, a, 0), a, position), op->type.width));
}

static Scalar last_set(Lowering *l, const Operation *op, const Scalar *in) {
    Reg a = in[0].value;
    Reg length =
        binary(l, OP_SUB, constant_like(l, a, in[0].type.width), unary(l, OP_LEADING_ZEROS, a));
    return scalar_of(l, op->type, resize(l, length, op->type.width));
}

static Scalar is_digit(Lowering *l, const Operation *op, const Scalar *in) {
    Reg holds = binary_with(l, OP_ULT, binary_with(l, OP_SUB, in[0].value, '0'), 10);
    return scalar_of(l, op->type, resize(l, holds, op->type.width));
}

static Scalar is_ascii(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type,
                     resize(l, binary_with(l, OP_ULT, in[0].value, 128), op->type.width));
}

static Scalar to_ascii(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, binary_with(l, OP_AND, in[0].value, 127));
}

static Scalar byte_at(Lowering *l, Site site, Reg offset) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(l->function)));
    return sample_bytes(l, load_value(l, site_at(l, site, offset), byte).at[0]);
}

// `order` holds the sign of the first difference so far, or 0.
static Scalar compare_next(Lowering *l, Scalar order, const Site *sites, Reg offset) {
    Scalar a = byte_at(l, sites[0], offset), b = byte_at(l, sites[1], offset);
    Reg sign = pick(l, binary(l, OP_ULT, a.value, b.value), constant_like(l, order.value, ~(Bits)0),
                    resize(l, differ(l, a.value, b.value), order.type.width));
    Reg is_open = equals(l, order.value, 0);
    poison_if(l, &order, both(l, is_open, either(l, a.poison, b.poison)));
    if (a.from_undef || b.from_undef)
        order.from_undef =
            either(l, order.from_undef, both(l, is_open, either(l, a.from_undef, b.from_undef)));
    order.value = pick(l, is_open, sign, order.value);
    return order;
}

static void assign_order(Lowering *l, Scalar variables, Scalar order) {
    wave_assign(&l->builder, variables.value, order.value);
    wave_assign(&l->builder, variables.poison, order.poison);
    if (variables.from_undef)
        wave_assign(&l->builder, variables.from_undef, order.from_undef ? order.from_undef : l->no);
}

static Scalar compare_in_loop(Lowering *l, Scalar order, const Site *sites, Reg count) {
    Scalar so_far = order;
    so_far.value = wave_variable(&l->builder, order.type.width);
    so_far.poison = wave_variable(&l->builder, 1);
    so_far.from_undef = l->current->undef ? wave_variable(&l->builder, 1) : 0;
    assign_order(l, so_far, order);
    CountedLoop loop = begin_loop(l, count);
    assign_order(l, so_far, compare_next(l, so_far, sites, loop.done));
    end_loop(l, &loop);
    order.value = unary(l, OP_COPY, so_far.value);
    order.poison = unary(l, OP_COPY, so_far.poison);
    order.from_undef = so_far.from_undef ? unary(l, OP_COPY, so_far.from_undef) : 0;
    return order;
}

// LLVM turns a short comparison into one load, which also sees poison after the first difference.
static void doubt_late_poison(Lowering *l, const Site *sites, Reg count) {
    const char *reason = "poison among the bytes of a comparison";
    Bits known;
    if (l->side != SOURCE || !l->pair->sides[TARGET] ||
        !wave_is_constant(&l->builder, count, &known) || !known || known > MAX_WIDTH / 8)
        return;
    Reg poison = either(l, load_plane(l, &sites[0], PLANE_POISON, known),
                        load_plane(l, &sites[1], PLANE_POISON, known));
    undefined_if(l, disputed(l, l->no, is_nonzero(l, poison), reason), reason);
}

static unsigned comparison_count(const Lowering *l) {
    unsigned count = 0;
    VEC_EACH (value, l->instructions)
        count += has_property(*value, RULE_COMPARES);
    return count;
}

// Any number of the right sign will do, and for bcmp any that is not 0.
static Scalars compare_memory(Lowering *l, const Operation *op) {
    bool has_sign = op->rule->detail;
    Reg count = transfer_length(l, op);
    Site sites[] = {transfer_site(l, op, 0, count, ACCESS_READ),
                    transfer_site(l, op, 1, count, ACCESS_READ)};
    Scalar order = scalar_of(l, op->shape->types[0], constant(l, op->shape->types[0].width, 0));
    Bits known;
    if (wave_is_constant(&l->builder, count, &known) && known <= MAX_WRITTEN_OUT)
        for (unsigned i = 0; i < known; i++)
            order = compare_next(l, order, sites, constant(l, 64, i));
    else
        order = compare_in_loop(l, order, sites, count);
    doubt_late_poison(l, sites, count);
    Reg exact = order.value;
    Reg other = choice(l, CHOICE_FREEZE, LLVMCall, order.value, is_nonzero(l, order.value));
    Reg fits = is_nonzero(l, other);
    if (has_sign)
        fits = both(l, fits, binary(l, OP_EQ, is_negative(l, other), is_negative(l, order.value)));
    order.value = pick(l, fits, other, order.value);
    if (l->side == TARGET && comparison_count(l) > 1)
        order.value = disputed(l, order.value, both(l, fits, differ(l, other, exact)),
                               "whether two comparisons of memory agree");
    return one_scalar(l, order);
}

static Scalars string_length(Lowering *l, const Operation *op) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, 0);
    check_call_allows(l, op, 0, ACCESS_READ);
    Scalar pointer = defined_operand(l, op, 0, "strlen of poison or undef").at[0];
    CountedLoop loop = begin_loop(l, constant(l, 64, ~(Bits)0));
    pointer.value = binary(l, OP_ADD, pointer.value, resize(l, loop.done, pointer.type.width));
    Site site =
        open_site(l, (AccessRequest){handle, pointer, constant(l, 64, 1), 1, ACCESS_READ, l->yes});
    Scalar byte = byte_at(l, site, constant(l, 64, 0));
    undefined_if(l, either(l, byte.poison, byte.from_undef), "strlen over poison or undef");
    uint32_t go_on = wave_new_block(&l->builder, NULL);
    wave_branch(&l->builder, equals(l, byte.value, 0), loop.exit, go_on);
    l->builder.block = go_on;
    end_loop(l, &loop);
    WaveType type = op->shape->types[0];
    return one_scalar(l, scalar_of(l, type, resize(l, loop.done, type.width)));
}

typedef struct {
    const char *name;
    // The result, then the parameters: void, int, long (any integer), size_t, pointer.
    const char *signature;
    Rule rule;
} LibraryFunction;

#define COMPUTE(name, signature, handler)                                                          \
    {                                                                                              \
        name, signature, {                                                                         \
            LLVMCall, name, handler, .properties = RULE_REPEATABLE                                 \
        }                                                                                          \
    }
#define RUN(name, signature, handler, variant, kinds)                                              \
    {                                                                                              \
        name, signature, {                                                                         \
            LLVMCall, name, NULL, handler, 0, variant, (kinds) | RULE_SETTLES                      \
        }                                                                                          \
    }

static const LibraryFunction functions[] = {
    COMPUTE("abs", "ii", magnitude),
    COMPUTE("labs", "ss", magnitude),
    COMPUTE("llabs", "ss", magnitude),
    COMPUTE("ffs", "ii", first_set),
    COMPUTE("ffsl", "il", first_set),
    COMPUTE("ffsll", "il", first_set),
    COMPUTE("fls", "ii", last_set),
    COMPUTE("flsl", "il", last_set),
    COMPUTE("flsll", "il", last_set),
    COMPUTE("isdigit", "ii", is_digit),
    COMPUTE("isascii", "ii", is_ascii),
    COMPUTE("toascii", "ii", to_ascii),
    RUN("memcmp", "ipps", compare_memory, true, RULE_COMPARES),
    RUN("bcmp", "ipps", compare_memory, false, RULE_COMPARES),
    RUN("strlen", "sp", string_length, 0, 0),
    RUN("memset", "ppis", lower_memset, 0, RULE_FILLS | RULE_GIVES_FIRST),
    RUN("memcpy", "ppps", lower_copy, false, RULE_COPIES | RULE_GIVES_FIRST),
    RUN("memmove", "ppps", lower_copy, true, RULE_COPIES | RULE_GIVES_FIRST),
    RUN("malloc", "ps", lower_malloc, 0, RULE_ALLOCATES),
    RUN("calloc", "pss", lower_calloc, 0, RULE_ALLOCATES),
    RUN("realloc", "pps", lower_realloc, 0, RULE_ALLOCATES | RULE_FREES),
    RUN("_Znwm", "ps", lower_malloc, ALLOCATION_THROWS, RULE_ALLOCATES),
    RUN("_Znam", "ps", lower_malloc, ALLOCATION_THROWS, RULE_ALLOCATES),
    RUN("free", "vp", lower_free, 0, RULE_FREES),
    RUN("_ZdlPv", "vp", lower_free, 0, RULE_FREES),
    RUN("_ZdaPv", "vp", lower_free, 0, RULE_FREES),
    RUN("_ZdlPvm", "vps", lower_free, 0, RULE_FREES),
    RUN("_ZdaPvm", "vps", lower_free, 0, RULE_FREES),
};

static bool fits_letter(const Layout *layout, LLVMTypeRef type, char letter) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (letter == 'v' || letter == 'p')
        return letter == 'v' ? kind == LLVMVoidTypeKind
                             : kind == LLVMPointerTypeKind && !LLVMGetPointerAddressSpace(type);
    unsigned width = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return letter == 's' ? width == 8 * LLVMPointerSize(layout->data)
                         : width == 32 || (letter == 'l' && width == 64);
}

static bool fits_signature(const Layout *layout, LLVMValueRef call, const char *signature) {
    bool fits = LLVMGetNumArgOperands(call) + 1 == strlen(signature) &&
                fits_letter(layout, LLVMTypeOf(call), signature[0]);
    for (unsigned i = 1; fits && signature[i]; i++)
        fits = fits_letter(layout, LLVMTypeOf(LLVMGetOperand(call, i - 1)), signature[i]);
    return fits;
}

// Those that set no errno mean what the intrinsic does.
static const Rule *math_rule(LLVMValueRef call, const char *name) {
    static const char *const intrinsics[] = {"fabs",  "copysign", "floor",     "ceil",     "trunc",
                                             "round", "rint",     "nearbyint", "roundeven"};
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) != type)
            return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(intrinsics); i++)
        if ((kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
            g_str_has_prefix(name, intrinsics[i]) &&
            count == 1U + (strcmp(intrinsics[i], "copysign") == 0) &&
            strcmp(name + strlen(intrinsics[i]), kind == LLVMFloatTypeKind ? "f" : "") == 0)
            return find_rule(float_rules, 0, intrinsics[i]);
    return NULL;
}

static const Rule *rule_by_name(const Lowering *l, LLVMValueRef call, const char *name) {
    for (const LibraryFunction *it = functions; it < functions + G_N_ELEMENTS(functions); it++)
        if (strcmp(it->name, name) == 0)
            return fits_signature(l->layout, call, it->signature) ? &it->rule : NULL;
    return math_rule(call, name);
}

// LLVM has attributes for each C function that the target's library has.
static bool is_in_library(const Lowering *l, LLVMValueRef callee) {
    return g_str_has_prefix(value_name(callee), "_Z") ||
           LLVMGetAttributeCountAtIndex(as_library_knows(l->pair, callee),
                                        LLVMAttributeFunctionIndex);
}

const Rule *library_rule(const Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    if (l->layout->is_amdgcn || l->pair->options.for_machine_code || !callee ||
        !LLVMIsDeclaration(callee) || LLVMGetLinkage(callee) == LLVMExternalWeakLinkage ||
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
        return NULL;
    const Rule *rule = rule_by_name(l, call, value_name(callee));
    return rule && may_be_builtin(l, call) && is_in_library(l, callee) ? rule : NULL;
}
