// Memory objects, addresses, loads and stores. On amdgcn each lane writes only its own slice of an
// object, so that lanes do not race.
#include "fuzz/gen/generator.h"

static const Type STRIDES[] = {I8, I8, I16, I32, I32, I64};

static GenValue *with_room(GenValue *pointer, unsigned room) {
    pointer->room = room;
    pointer->alignment = 16;
    return pointer;
}

static void initialize(Generator *g, const GenValue *pointer) {
    for (unsigned offset = 0; offset < pointer->room; offset += 8) {
        const GenValue *at = pointer;
        if (offset)
            at = gen_emit(g, VOID, "getelementptr i8, $t, i32 $d", pointer, offset);
        gen_line(g, "store $t, $T $v, align 8", gen_constant(g, I64), pointer->type, at);
    }
}

void gen_memory_objects(Generator *g) {
    if (!gen_has(g, FEATURE_MEMORY | FEATURE_LOCALS))
        return;
    if (gen_chance(g, 70)) {
        unsigned words = 1 + gen_below(g, 2);
        GenValue *local =
            gen_emit(g, gen_is_gpu(g) ? PTR_PRIVATE : PTR, "alloca [$d x i64], align 16$s", words,
                     gen_is_gpu(g) ? ", addrspace(5)" : "");
        with_room(local, 8 * words);
        if (!gen_has(g, FEATURE_UNDEF) || gen_chance(g, 70))
            initialize(g, local);
    }
    if (g->entry == ENTRY_HOST || gen_chance(g, 50))
        return;
    if (g->entry == ENTRY_KERNEL) {
        gen_declare(g,
                    gen_format(g, "@lds = internal addrspace(3) global [$d x i64] undef, align 16",
                               2 * MAX(g->group_items, 64)));
        GenValue *slice =
            gen_emit(g, PTR_LDS, "getelementptr [2 x i64], ptr addrspace(3) @lds, $t", g->lane);
        initialize(g, g->lds = with_room(slice, 16));
    } else if (!gen_is_gpu(g)) {
        gen_declare(g, "@global = external global [4 x i32], align 16");
        gen_add_to_pool(g, with_room(gen_new_value(g, PTR, "@global"), 16));
    }
}

static const GenValue *existing_pointer(Generator *g, unsigned bytes, bool writes) {
    const GenValue *found[16];
    unsigned count = 0;
    const GenValue *invariants = g->restriction.invariant_pool;
    for (const GenValue *value = invariants ? pool_common(invariants, g->scope.pool)
                                            : g->scope.pool;
         value && count < G_N_ELEMENTS(found); value = value->previous)
        if (value->room >= bytes && !(writes && value->readonly) && gen_may_read(g, value))
            found[count++] = value;
    unsigned choice = gen_detail(g, count);
    return count ? found[choice] : NULL;
}

static const char *address_flags(Generator *g) {
    static const char *const FLAGS[] = {"inbounds ",     "inbounds ", "inbounds ",
                                        "inbounds nuw ", "nuw ",      "nusw "};
    const char *flags = RNG_PICK(&g->stream, FLAGS);
    return gen_detail_chance(g, MIN(2 * g->flag_percent, 80)) ? flags : "";
}

// Steps from `base` as far as leaves `bytes` in bounds.
static const GenValue *bounded_step(Generator *g, const GenValue *base, unsigned bytes) {
    Type element = GEN_PICK(g, STRIDES);
    unsigned stride = type_bytes(element), last = (base->room - bytes) / stride;
    if (!last)
        return base;
    const GenValue *index;
    unsigned reach, multiple = stride;
    if (gen_chance(g, 60)) {
        reach = 1 + gen_detail(g, MIN(last, 4));
        multiple *= reach & -reach;
        index = gen_integer(g, gen_is_gpu(g) ? I32 : I64, reach);
    } else {
        reach = last >= 3 ? 3 : 1;
        index = gen_small(g, reach);
        if (reach < last && gen_chance(g, 40)) {
            index = gen_emit(g, I32, "add $s$t, 1", gen_flag(g, "nsw "), index);
            reach++;
        }
        if (gen_chance(g, 60))
            index = gen_resize_to(g, index, I64, gen_chance(g, 50));
    }
    GenValue *pointer = gen_emit(g, base->type, "getelementptr $s$T, $t, $t", address_flags(g),
                                 element, base, index);
    pointer->room = base->room - reach * stride;
    pointer->alignment = MIN(base->alignment, multiple);
    pointer->readonly = base->readonly;
    return pointer;
}

// Sums and extensions, as the subscripts of a source language give.
static const GenValue *subscript(Generator *g, Type type, unsigned depth) {
    unsigned form = depth ? gen_below(g, 10) : 0;
    if (form < 3)
        return gen_variable_operand(g, type, form == 2);
    if (form < 6) {
        Type from = type == I64 ? I32 : gen_chance(g, 50) ? I64 : I8;
        const GenValue *inner = subscript(g, from, depth - 1);
        if (TYPES[from].bits > TYPES[type].bits)
            return gen_emit(g, type, "trunc $s$t to $T",
                            gen_flag(g, gen_chance(g, 50) ? "nuw " : "nsw "), inner, type);
        return gen_resize_to(g, inner, type, gen_detail_chance(g, 65));
    }
    const GenValue *left = subscript(g, type, depth - 1);
    const GenValue *right =
        gen_chance(g, 50) ? gen_constant(g, type) : subscript(g, type, depth - 1);
    const char *flag = gen_flag(g, gen_chance(g, 70) ? "nsw " : "nuw ");
    return gen_emit(g, type, "$s $s$t, $v", gen_chance(g, 75) ? "add" : "sub", flag, left, right);
}

static const GenValue *step(Generator *g, const GenValue *base, Type element,
                            const GenValue *index) {
    GenValue *pointer = gen_emit(g, base->type, "getelementptr $s$T, $t, $t", address_flags(g),
                                 element, base, index);
    pointer->opcode = "getelementptr";
    pointer->left = base;
    pointer->right = index;
    pointer->stride = element;
    return pointer;
}

// The same array as an earlier address, at a subscript that builds on that one's.
static const GenValue *neighbour(Generator *g, const GenValue *earlier) {
    const GenValue *offset = gen_operand(g, earlier->right->type, 0);
    const char *flag = gen_flag(g, "nsw ");
    return step(g, earlier->left, earlier->stride,
                gen_emit(g, offset->type, "$s $s$t, $v", gen_chance(g, 80) ? "add" : "mul", flag,
                         earlier->right, offset));
}

const GenValue *gen_pointer(Generator *g, Type type, unsigned depth) {
    const GenValue *earlier = gen_chance(g, 35) ? gen_computed(g, type, "getelementptr") : NULL;
    if (earlier)
        return neighbour(g, earlier);
    const GenValue *base = gen_variable_operand(g, type, depth);
    Type element =
        STRIDES[GEN_PICK(g, g->operators) % 2 ? 3 : gen_detail(g, G_N_ELEMENTS(STRIDES))];
    Type index_type = gen_chance(g, 85) ? I64 : I32;
    const GenValue *index = subscript(g, index_type, 1 + gen_below(g, 3));
    if (gen_chance(g, 85))
        return step(g, base, element, index);
    const char *flags = address_flags(g);
    return gen_emit(g, type, "getelementptr $s[4 x $T], $t, $t, $t", flags, element, base, index,
                    subscript(g, I64, 1));
}

const GenValue *gen_pointer_compare(Generator *g, Type type, unsigned depth) {
    static const char *const PREDICATES[] = {"eq", "eq", "ne", "ult"};
    const GenValue *left = gen_variable_operand(g, PTR, depth);
    const GenValue *right = gen_chance(g, 20) ? gen_constant(g, PTR) : gen_operand(g, PTR, depth);
    return gen_emit(g, type, "icmp $s $t, $v", GEN_PICK(g, PREDICATES), left, right);
}

static const GenValue *address(Generator *g, unsigned bytes, bool writes) {
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    const GenValue *pointer;
    if (gen_has(g, FEATURE_POINTERS) && gen_chance(g, 30)) {
        pointer = gen_variable_operand(g, PTR, 1);
    } else {
        pointer = existing_pointer(g, bytes, writes);
        if (pointer && gen_chance(g, 35))
            pointer = bounded_step(g, pointer, bytes);
    }
    g->restriction = outer;
    return pointer;
}

static unsigned alignment(Generator *g, const GenValue *pointer, unsigned bytes) {
    unsigned natural = MIN(pointer->alignment, bytes & -bytes);
    if (!gen_wants_attribute(g))
        return natural;
    return gen_detail_chance(g, 50) ? 1 : pointer->alignment;
}

static const char *load_metadata(Generator *g, Type type) {
    bool limited = gen_wants_attribute(g);
    int high = 2 + (int)gen_detail(g, 14);
    const char *defined = gen_detail_chance(g, g->attribute_percent / 2) ? ", !noundef !{}" : "";
    if (limited && TYPES[type].kind == KIND_INT)
        return gen_format(g, ", !range !{$T 0, $T $d}$s", type, type, high, defined);
    return limited && type == PTR ? gen_format(g, ", !nonnull !{}$s", defined) : defined;
}

const GenValue *gen_load(Generator *g, Type type, unsigned depth G_GNUC_UNUSED) {
    const GenValue *pointer = TYPES[type].bits % 8 ? NULL : address(g, type_bytes(type), false);
    if (!pointer)
        return NULL;
    unsigned align = alignment(g, pointer, type_bytes(type));
    GenValue *value =
        gen_emit(g, type, "load $T, $t, align $d$s", type, pointer, align, load_metadata(g, type));
    value->divergent |= pointer->type == PTR_PRIVATE;
    return value;
}

void gen_store(Generator *g) {
    Type type = gen_type(g, KINDS_ANY & ~KINDS_BOOL);
    if (TYPES[type].bits % 8)
        type = I32;
    const GenValue *value = gen_operand(g, type, g->expression_depth);
    const GenValue *pointer = address(g, type_bytes(type), true);
    if (pointer)
        gen_line(g, "store $t, $t, align $d", value, pointer,
                 alignment(g, pointer, type_bytes(type)));
}

void gen_copy(Generator *g) {
    unsigned bytes = 1u << gen_detail(g, 5);
    const GenValue *to = address(g, bytes, true);
    const GenValue *from = gen_chance(g, 60) ? address(g, bytes, false) : NULL;
    if (!to)
        return;
    const char *name = from ? gen_format(g, "llvm.memmove.$m.$m.i64", to->type, from->type)
                            : gen_format(g, "llvm.memset.$m.i64", to->type);
    if (!from)
        from = gen_operand(g, I8, 0);
    gen_call(
        g,
        (Call){
            name, VOID, {to, from, gen_integer(g, I64, bytes), gen_integer(g, I1, 0)}, NULL, true});
}

void gen_observe(Generator *g, const GenValue *value) {
    enum { PLACE_BYTES = 16, PLACES = (BUFFERED_AT - OBSERVED_AT) / PLACE_BYTES };
    if (TYPES[value->type].bits % 8)
        value = gen_convert(g, value, I64);
    const GenValue *at = gen_emit(g, VOID, "getelementptr i8, $t, i32 $d", g->spare,
                                  OBSERVED_AT + PLACE_BYTES * (g->observed++ % PLACES));
    gen_line(g, "store $t, ptr addrspace(1) $v, align 16", value, at);
}
