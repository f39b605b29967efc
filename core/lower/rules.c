// Finds the rule of an instruction.
#include "core/lower/function.h"
#include "core/lower/ir/stand_in.h"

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
        integer_rules,    float_rules,     vector_rules, pointer_rules, memory_rules,
        transfer_rules,   event_rules,     local_rules,  control_rules, hint_rules,
        lane_rules,       amdgcn_rules,    launch_rules, barrier_rules, steering_rules,
        whole_wave_rules, unwinding_rules,
    };
    RuleIndex *index = g_new0(RuleIndex, 1);
    index->by_intrinsic = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Rule *rule = tables[i]; rule->each || rule->whole; rule++)
            index_rule(index, rule);
    return index;
}

static const Rule *usual_rule(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode) {
    static GOnce once = G_ONCE_INIT;
    const RuleIndex *index = g_once(&once, index_rules, NULL);
    const Rule *fat = l->layout->splits_fat_pointers ? fat_pointer_rule(l, handle, opcode) : NULL;
    if (fat)
        return fat;
    if (opcode != LLVMCall)
        return (unsigned)opcode <= MAX_OPCODE ? index->by_opcode[opcode] : NULL;
    if (unwinding_rule(handle))
        return unwinding_rule(handle);
    if (l->pair->options.for_machine_code && needs_stand_in(handle))
        return &bodiless_call_rule;
    if (l->pair->options.for_machine_code && LLVMIsAInlineAsm(LLVMGetCalledValue(handle)))
        return &inline_assembly_rule;
    LLVMValueRef callee = direct_callee(handle);
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    const Rule *modelled = id && l->pair->options.model ? modelled_rule(l, handle) : NULL;
    if (modelled)
        return modelled;
    const Rule *rule = id ? g_hash_table_lookup(index->by_intrinsic, GUINT_TO_POINTER(id))
                          : library_rule(l, handle);
    if (!rule || (g_str_has_prefix(rule->intrinsic, "amdgcn.") && !l->layout->is_amdgcn))
        return &opaque_call_rule;
    return rule;
}

static bool has_wide_integer(const Lowering *l, LLVMValueRef handle) {
    bool has_one = shape_of(l->layout, LLVMTypeOf(handle))->is_wide;
    for (unsigned i = 0, count = data_operand_count(handle); i < count && !has_one; i++)
        has_one = shape_of(l->layout, LLVMTypeOf(LLVMGetOperand(handle, i)))->is_wide;
    return has_one;
}

const Rule *rule_for(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode) {
    const Rule *rule = usual_rule(l, handle, opcode);
    if (!rule || !has_wide_integer(l, handle))
        return rule;
    rule = wide_rule(handle, rule);
    return !rule && opcode == LLVMCall ? &opaque_call_rule : rule;
}
