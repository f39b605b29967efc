// Surveys a function or a pair, then lowers each side.
#include "core/llvm/module.h"
#include "core/lower/claims.h"
#include "core/lower/emit.h"
#include "core/support/error.h"

#include <string.h>

const char *format_text(Pair *pair, const char *format, ...) {
    char buffer[128];
    va_list arguments;
    va_start(arguments, format);
    int length = g_vsnprintf(buffer, sizeof buffer, format, arguments);
    va_end(arguments);
    if (length < (int)sizeof buffer)
        return g_string_chunk_insert(pair->interface->strings, buffer);
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(pair->interface->strings, text);
}

static char *one_line(LLVMValueRef value) {
    char *text = value_text(value), *out = text;
    for (const char *in = text; *in; in++)
        if (!g_ascii_isspace(*in))
            *out++ = *in;
        else if (out > text && out[-1] != ' ')
            *out++ = ' ';
    *out = '\0';
    return g_strchomp(text);
}

char *lower_origin_text(const WaveOrigin *origin) {
    if (origin->text || !origin->handle)
        return g_strdup(origin->text ? origin->text : "");
    return one_line(origin->handle);
}

void unsupported(Lowering *l, const char *format, ...) {
    if (l->pair->failed)
        return;
    l->pair->failed = true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!l->current) {
        fail_with(l->pair->error, ERROR_UNSUPPORTED, "%s, in @%s", what, name_of(l->function));
        return;
    }
    g_autofree char *text = one_line(l->current->handle);
    fail_with(l->pair->error, ERROR_UNSUPPORTED, "%s, at `%s` in block %%%s of @%s", what, text,
              l->blocks.at[l->current->block].name, name_of(l->function));
}

void block_proof(Pair *pair, const char *reason) {
    if (!pair->result->blocks_proof)
        pair->result->blocks_proof = reason;
}

void block_refutation(Pair *pair, const char *reason) {
    if (!pair->result->blocks_refutation)
        pair->result->blocks_refutation = reason;
}

// Printing an instruction is slow, so only the reason that is kept gets its place.
static void give_reason(Lowering *l, const char **reason, const char *start, const char *what) {
    if (*reason)
        return;
    g_autofree char *text = l->current ? one_line(l->current->handle) : NULL;
    *reason = text ? format_text(l->pair, "%s %s, at `%s`", start, what, text)
                   : format_text(l->pair, "%s %s", start, what);
}

void doubt(Lowering *l, const char *what) {
    LoweredPair *result = l->pair->result;
    if (l->side == SOURCE)
        give_reason(l, &result->blocks_refutation, "the source may rely on", what);
    else
        give_reason(l, &result->blocks_proof, "the target may break", what);
}

void promise_with_key(Lowering *l, const char *key, const char *what) {
    if (l->side == SOURCE)
        g_hash_table_add(l->pair->promises, (char *)key);
    else if (!g_hash_table_contains(l->pair->promises, key))
        give_reason(l, &l->pair->result->blocks_proof, "only the target has", what);
}

void promise(Lowering *l, const char *what) {
    promise_with_key(l, what, what);
}

void exploitable_promise(Lowering *l, const char *what) {
    promise(l, what);
    if (l->side == SOURCE)
        doubt(l, what);
}

static Lowering *lowering_new(Pair *pair, Side side, LLVMValueRef function) {
    Lowering *l = ARENA_NEW(&pair->arena, Lowering, 1);
    l->pair = pair;
    l->layout = &pair->layout;
    l->side = side;
    l->function = function;
    return l;
}

static void lowering_clear(Lowering *l) {
    word_map_clear(&l->values);
    word_map_clear(&l->blocks_by_handle);
    VEC_FREE(l->locals);
    VEC_FREE(l->freed);
    if (l->nest)
        cycle_nest_free(l->nest);
}

static WaveProgram *lower_side(Lowering *l) {
    Pair *pair = l->pair;
    l->current = NULL;
    l->builder = wave_begin(pair->interface, name_of(l->function), pair->options.wave_size);
    l->no = constant(l, 1, 0);
    l->yes = constant(l, 1, 1);
    if (l->layout->is_amdgcn && l->side == SOURCE)
        exclude_missing_lanes(l);
    declare_locals(l);
    if (!pair->failed)
        lower_arguments(l);
    if (!pair->failed)
        lower_blocks(l);
    if (!pair->failed)
        return wave_finish(&l->builder);
    wave_abandon(&l->builder);
    return NULL;
}

static void survey_pair(Pair *pair, unsigned count) {
    for (unsigned i = 0; i < count && !pair->failed; i++)
        survey_function(pair->sides[i]);
    if (pair->failed)
        return;
    survey_heap(pair);
    for (unsigned i = 0; i < count; i++)
        survey_roots(pair->sides[i]);
    pair_locals(pair);
    for (unsigned i = 0; i < count; i++)
        survey_traffic(pair->sides[i]);
    for (bool again = true; again;) {
        again = false;
        for (unsigned i = 0; i < count; i++)
            again |= survey_undef(pair->sides[i]);
    }
    survey_claims(pair);
    for (unsigned i = 0; i < count; i++)
        pair->sides[i]->current = NULL;
    plan_arguments(pair);
    if (count == 2) {
        compare_signatures(pair);
        decide_convergence(pair);
    }
}

static bool lower_sides(WaveInterface *interface, const LLVMValueRef *functions, unsigned count,
                        const LowerOptions *options, LoweredPair *result, GError **error) {
    *result = (LoweredPair){0};
    Pair pair = {
        .interface = interface,
        .options = *options,
        .error = error,
        .result = result,
        .claims = g_hash_table_new(g_str_hash, g_str_equal),
        .promises = g_hash_table_new(g_str_hash, g_str_equal),
    };
    // The layouts agree, but the source's may be left implied.
    pair.layout = layout_of(LLVMGetGlobalParent(functions[count - 1]), &pair.arena);
    interface->pointer_width = MIN(64, 8 * LLVMPointerSize(pair.layout.data));
    for (unsigned i = 0; i < count; i++)
        pair.sides[i] = lowering_new(&pair, i, functions[i]);

    survey_pair(&pair, count);
    if (!pair.failed)
        result->source = lower_side(pair.sides[SOURCE]);
    if (!pair.failed && count == 2)
        result->target = lower_side(pair.sides[TARGET]);
    if (pair.failed)
        g_clear_pointer(&result->source, wave_program_free);

    for (unsigned i = 0; i < count; i++)
        lowering_clear(pair.sides[i]);
    word_map_clear(&pair.ranges);
    g_hash_table_unref(pair.claims);
    g_hash_table_unref(pair.promises);
    word_map_clear(&pair.addresses);
    layout_clear(&pair.layout);
    arena_clear(&pair.arena);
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
    if (!same_type(LLVMGlobalGetValueType(source), LLVMGlobalGetValueType(target)))
        return fail_with(error, ERROR_BAD_INPUT, "the signatures of @%s and @%s differ",
                         name_of(source), name_of(target));
    if (!same_layout(source, target))
        return fail_with(error, ERROR_UNSUPPORTED, "data layouts that differ, in @%s",
                         name_of(source));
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
