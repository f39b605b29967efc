// Surveys a function or a pair, then lowers each side.
#include "core/llvm/kinds.h"
#include "core/lower/function.h"
#include "core/support/error.h"

#include <string.h>

static Lowering *lowering_new(Pair *pair, Side side, LLVMValueRef function) {
    Lowering *l = ARENA_NEW(&pair->arena, Lowering, 1);
    l->pair = pair;
    l->layout = &pair->layout;
    l->side = side;
    l->function = function;
    l->builder = wave_begin(pair->interface, value_name(function), pair->options.wave_size);
    return l;
}

static void lowering_clear(Lowering *l) {
    wave_abandon(&l->builder);
    word_map_clear(&l->values);
    word_map_clear(&l->blocks_by_handle);
    word_map_clear(&l->distinct_nodes);
    word_map_clear(&l->whole_wave_columns);
    VEC_FREE(l->locals);
    VEC_FREE(l->freed);
    if (l->nest)
        cycle_nest_free(l->nest);
}

static void lower_side(Lowering *l) {
    Pair *pair = l->pair;
    l->current = NULL;
    l->no = constant(l, 1, 0);
    l->yes = constant(l, 1, 1);
    l->builder.program->is_kernel_code = l->layout->is_amdgcn && is_kernel(l->function);
    if (l->layout->is_amdgcn && l->side == SOURCE)
        describe_group(l);
    if (l->layout->is_amdgcn && !pair->sides[TARGET])
        find_whole_wave(l);
    declare_locals(l);
    if (!pair->failed)
        lower_arguments(l);
    if (!pair->failed)
        lower_blocks(l);
    if (!pair->failed && l->side == TARGET && l->layout->is_amdgcn)
        check_steering(l);
    l->current = NULL;
}

static void scan_pair(Pair *pair) {
    EACH_SIDE (l, pair)
        if (!pair->failed)
            scan_function(l);
    if (pair->failed)
        return;
    scan_heap(pair);
    if (pair->sides[TARGET] && pair->sides[SOURCE]->has_calls)
        find_summaries(pair);
    EACH_SIDE (l, pair)
        find_underlying_objects(l);
    pair_locals(pair);
    EACH_SIDE (l, pair)
        scan_memory_accesses(l);
    for (bool again = true; again;) {
        again = false;
        EACH_SIDE (l, pair)
            again |= scan_undef(l);
    }
    scan_claims(pair);
    EACH_SIDE (l, pair)
        l->current = NULL;
    plan_arguments(pair);
    if (pair->sides[TARGET]) {
        pair->interface->casts_to_pointers = pair->sides[SOURCE]->casts_to_pointers;
        compare_signatures(pair);
        decide_convergence(pair);
        compare_launch_data(pair);
    }
}

static void pair_clear(Pair *pair) {
    EACH_SIDE (l, pair)
        lowering_clear(l);
    VEC_EACH (module, pair->scratch_modules)
        LLVMDisposeModule(*module);
    VEC_FREE(pair->scratch_modules);
    VEC_FREE(pair->type_infos);
    word_map_clear(&pair->ranges);
    word_map_clear(&pair->addresses);
    g_hash_table_unref(pair->claims);
    layout_clear(&pair->layout);
    arena_clear(&pair->arena);
}

static bool lower_sides(WaveInterface *interface, const LLVMValueRef *functions, unsigned count,
                        const LowerOptions *options, LoweredPair *result, GError **error) {
    *result = (LoweredPair){0};
    Pair pair = {
        .interface = interface,
        .options = *options,
        .error = error,
        .rule_for = rule_for,
        .opaque_call = &opaque_call_rule,
        .claims = g_hash_table_new(g_str_hash, g_str_equal),
    };
    // The layouts agree, but the source's may be left implied.
    pair.layout = layout_of(LLVMGetGlobalParent(functions[count - 1]), &pair.arena);
    pair.layout.splits_fat_pointers = pair.layout.is_amdgcn && options->for_machine_code;
    pair.layout.splits_wide_integers = !pair.layout.big_endian && !options->for_machine_code;
    interface->pointer_width = MIN(64, 8 * LLVMPointerSize(pair.layout.data));
    for (unsigned i = 0; i < count; i++)
        pair.sides[i] = lowering_new(&pair, i, functions[i]);

    scan_pair(&pair);
    EACH_SIDE (l, &pair)
        if (!pair.failed)
            lower_side(l);
    relate_alias_classes(&pair);
    result->differs_only_in_caveats = count == 2 && !pair.failed && changes_only_needs(&pair);
    EACH_SIDE (l, &pair)
        if (!pair.failed)
            *(l->side == SOURCE ? &result->source : &result->target) = wave_finish(&l->builder);
    pair_clear(&pair);
    return !pair.failed;
}

WaveProgram *lower_function(WaveInterface *interface, LLVMValueRef function,
                            const LowerOptions *options, GError **error) {
    LoweredPair result;
    lower_sides(interface, &function, 1, options, &result, error);
    return result.source;
}

bool lower_pair(WaveInterface *interface, LLVMValueRef source, LLVMValueRef target,
                const LowerOptions *options, LoweredPair *pair, GError **error) {
    *pair = (LoweredPair){0};
    if (!same_type(LLVMGlobalGetValueType(source), LLVMGlobalGetValueType(target))) {
        g_autofree char *before = type_text(LLVMGlobalGetValueType(source));
        g_autofree char *after = type_text(LLVMGlobalGetValueType(target));
        return fail_with(error, ERROR_BAD_INPUT, "the signatures of @%s and @%s differ: %s and %s",
                         value_name(source), value_name(target), before, after);
    }
    if (!same_layout(source, target))
        return fail_with(error, ERROR_UNSUPPORTED, "data layouts that differ, in @%s",
                         value_name(source));
    return lower_sides(interface, (LLVMValueRef[]){source, target}, 2, options, pair, error);
}

unsigned lower_wave_size(LLVMValueRef function, const char *cpu) {
    if (!g_str_has_prefix(LLVMGetTarget(LLVMGetGlobalParent(function)), "amdgcn"))
        return 1;
    const char *features = string_attribute(function, "target-features");
    if (features && strstr(features, "+wavefrontsize32"))
        return 32;
    if (features && strstr(features, "+wavefrontsize64"))
        return 64;
    const char *own_cpu = string_attribute(function, "target-cpu");
    if (own_cpu && *own_cpu)
        cpu = own_cpu;
    if (!cpu || !*cpu || g_str_has_prefix(cpu, "generic"))
        return 0;
    // From gfx10 on, waves have 32 lanes unless a feature says otherwise.
    return g_str_has_prefix(cpu, "gfx1") ? 32 : 64;
}

static bool has_convergent_call(LLVMValueRef function) {
    unsigned kind = attribute_kind("convergent");
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
             it = LLVMGetNextInstruction(it)) {
            LLVMValueRef callee = LLVMIsACallInst(it) ? LLVMGetCalledValue(it) : NULL;
            if (callee && (LLVMGetCallSiteEnumAttribute(it, LLVMAttributeFunctionIndex, kind) ||
                           (LLVMIsAFunction(callee) &&
                            LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind))))
                return true;
        }
    return false;
}

// ConvergentOperations holds on every target. Where the callees are opaque, one size is as good as
// another.
unsigned lower_pair_wave_size(LLVMValueRef source, LLVMValueRef target, const char *cpu) {
    enum { ANY_WAVE = 32 };
    unsigned size = lower_wave_size(source, cpu);
    size = size ? size : lower_wave_size(target, cpu);
    return size == 1 && (has_convergent_call(source) || has_convergent_call(target)) ? ANY_WAVE
                                                                                     : size;
}
