// Finds the rule of an instruction, and applies it to each element.
#include "core/lower/emit.h"

#include <string.h>

enum { MAX_OPCODE = 127 };

typedef struct {
    const Rule *by_opcode[MAX_OPCODE + 1];
    GHashTable *by_intrinsic;
} RuleIndex;

static void index_rule(RuleIndex *index, const Rule *rule) {
    if (!rule->intrinsic) {
        index->by_opcode[rule->opcode] = rule;
        return;
    }
    char name[64];
    int length = g_snprintf(name, sizeof name, "llvm.%s", rule->intrinsic);
    unsigned id = LLVMLookupIntrinsicID(name, length);
    size_t found_length;
    // An LLVM that lacks it may find an overloaded intrinsic whose name is a prefix.
    if (id && LLVMIntrinsicGetName(id, &found_length) && found_length == (size_t)length)
        g_hash_table_insert(index->by_intrinsic, GUINT_TO_POINTER(id), (void *)rule);
}

static void *index_rules(void *unused G_GNUC_UNUSED) {
    static const Rule *const tables[] = {
        integer_rules, float_rules, vector_rules,  pointer_rules, memory_rules, transfer_rules,
        event_rules,   local_rules, control_rules, hint_rules,    lane_rules,   amdgcn_rules,
    };
    RuleIndex *index = g_new0(RuleIndex, 1);
    index->by_intrinsic = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Rule *rule = tables[i]; rule->each || rule->whole; rule++)
            index_rule(index, rule);
    return index;
}

const Rule *rule_for(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode) {
    static GOnce once = G_ONCE_INIT;
    const RuleIndex *index = g_once(&once, index_rules, NULL);
    if (opcode != LLVMCall)
        return (unsigned)opcode <= MAX_OPCODE ? index->by_opcode[opcode] : NULL;
    LLVMValueRef callee = direct_callee(handle);
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    const Rule *rule = id ? g_hash_table_lookup(index->by_intrinsic, GUINT_TO_POINTER(id))
                          : library_rule(l, handle);
    if (!rule || (g_str_has_prefix(rule->intrinsic, "amdgcn.") && !l->layout->is_amdgcn))
        return &opaque_call_rule;
    return rule;
}

const Rule *find_rule(const Rule *table, unsigned opcode, const char *intrinsic) {
    for (const Rule *rule = table; rule->each || rule->whole; rule++)
        if (opcode ? rule->opcode == opcode : g_strcmp0(rule->intrinsic, intrinsic) == 0)
            return rule;
    return NULL;
}

bool is_intrinsic(const Value *value, const char *name) {
    return value->rule->intrinsic && strcmp(value->rule->intrinsic, name) == 0;
}

Scalars new_scalars(Lowering *l, uint32_t count) {
    return (Scalars){ARENA_NEW(&l->pair->arena, Scalar, count), count};
}

Scalars one_scalar(Lowering *l, Scalar scalar) {
    Scalars scalars = new_scalars(l, 1);
    scalars.at[0] = scalar;
    return scalars;
}

Scalars poison_of(Lowering *l, const Shape *shape) {
    Scalars scalars = new_scalars(l, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        WaveType type = shape->types[i];
        scalars.at[i] = (Scalar){
            .value = wave_unobservable(&l->builder, type.width),
            .poison = l->yes,
            .object = type.kind == TYPE_POINTER ? wave_unobservable(&l->builder, OBJECT_WIDTH) : 0,
            .type = type,
        };
    }
    return scalars;
}

Scalars operand(Lowering *l, const Operation *op, unsigned index) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    if (!is_call(op->rule))
        return value_sample(l, handle);
    Attributes attributes = attributes_of(l->layout, op->handle, index + 1);
    return value_passed(l, handle, &attributes);
}

static Scalars under_attributes(Lowering *l, const Operation *op, unsigned index, Scalars scalars,
                                AttributeFlags implied) {
    Attributes attributes = attributes_of(l->layout, op->handle, index + 1);
    attributes.flags |= implied;
    constrain(l, LLVMGetOperand(op->handle, index), scalars, &attributes);
    return scalars;
}

Scalars moved_operand(Lowering *l, const Operation *op, unsigned index) {
    Scalars scalars = value_as_is(l, LLVMGetOperand(op->handle, index));
    return is_call(op->rule) ? under_attributes(l, op, index, scalars, 0) : scalars;
}

Scalars defined_operand(Lowering *l, const Operation *op, unsigned index, const char *reason) {
    Scalars scalars = value_defined(l, LLVMGetOperand(op->handle, index), reason);
    return is_call(op->rule) ? under_attributes(l, op, index, scalars, ATTR_NOUNDEF) : scalars;
}

uint64_t immediate(const Operation *op, unsigned index) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(op->handle, index));
}

// A scalar operand serves every element.
static Scalars apply_to_each(Lowering *l, Operation *op) {
    unsigned count = data_operand_count(op->handle);
    Scalars *operands = ARENA_NEW(&l->pair->arena, Scalars, count);
    Scalar *in = new_scalars(l, count).at;
    uint32_t elements = 1;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = operand(l, op, i);
        elements = MAX(elements, operands[i].count);
    }
    Scalars result = new_scalars(l, op->shape->count);
    for (uint32_t at = 0; at < result.count; at++) {
        for (unsigned i = 0; i < count; i++)
            in[i] = operands[i].at[at % operands[i].count];
        op->type = op->shape->types[at];
        op->field = at / elements;
        Scalar own = op->rule->each(l, op, in), *scalar = &result.at[at];
        *scalar = own;
        scalar->poison = l->no;
        for (unsigned i = 0; i < count; i++)
            inherit(l, scalar, in[i]);
        poison_if(l, scalar, own.poison);
    }
    return result;
}

Scalars apply_rule(Lowering *l, const Value *value) {
    Operation op = {
        .handle = value->handle,
        .rule = value->rule,
        .shape = value->shape,
        .flags = value->flags,
    };
    Scalars result = op.rule->each ? apply_to_each(l, &op) : op.rule->whole(l, &op);
    if (l->pair->failed)
        return poison_of(l, op.shape);
    if (!value->is_constant)
        constrain_result(l, value, result);
    return result;
}

void name_scalars(Lowering *l, Scalars scalars) {
    for (uint32_t i = 0; i < scalars.count; i++) {
        Scalar *it = &scalars.at[i];
        it->value = emit(l, OP_NAMED, it->type.width, i, it->value, it->poison);
        if (!wave_is_constant(&l->builder, it->poison, NULL))
            it->poison = emit(l, OP_NAMED_POISON, 1, i, it->poison, it->value);
    }
}
