// What stands in the way of a verdict: constructs that are unsupported, and caveats that rule out
// a proof or a counterexample.
#include "core/llvm/module.h"
#include "core/lower/analysis/analysis.h"
#include "core/support/error.h"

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
        fail_with(l->pair->error, ERROR_UNSUPPORTED, "%s, in @%s", what, value_name(l->function));
        return;
    }
    g_autofree char *text = one_line(l->current->handle);
    fail_with(l->pair->error, ERROR_UNSUPPORTED, "%s, at `%s` in block %%%s of @%s", what, text,
              l->blocks.at[l->current->block].name, value_name(l->function));
}

void caveat(Lowering *l, CaveatKind kind, RulesOut rules_out, const char *what) {
    uint32_t origin = l->builder.origin;
    l->builder.origin = 0;
    if (l->current)
        wave_set_origin(&l->builder, (WaveOrigin){.handle = l->current->handle});
    wave_add_caveat(&l->builder, kind, rules_out, what);
    l->builder.origin = origin;
}

void pair_caveat(Pair *pair, CaveatKind kind, RulesOut rules_out, const char *what) {
    Lowering *l = pair->sides[pair->sides[TARGET] ? TARGET : SOURCE];
    const IrValue *current = g_steal_pointer(&l->current);
    caveat(l, kind, rules_out, what);
    l->current = current;
}

void doubt(Lowering *l, const char *what) {
    bool is_source = l->side == SOURCE;
    caveat(l, CAVEAT_PROMISE, is_source ? NO_WITNESS : NO_PROOF,
           format_text(l->pair, "the %s %s", is_source ? "source may rely on" : "target may break",
                       what));
}
