#include "core/gcn/timing/violation.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/timing/waits.h"

#include <stdlib.h>
#include <string.h>

// Of hazards, and of doubts. More would only slow the report of the first.
enum { MOST_KEPT = 64, LONGEST_NOP = 8 };

Violation violation_new(const Rule *rule, uint32_t first, uint32_t second) {
    Violation violation = {rule, rule->flags & DISPUTED, first, .second = second};
    memset(violation.waits, NO_WAIT, QUEUE_COUNT);
    return violation;
}

static bool needs_more(const Violation *violation, const Violation *than) {
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
        if (violation->waits[queue] < than->waits[queue] && than->waits[queue] != NO_WAIT)
            return true;
    return violation->missing > than->missing;
}

void violations_add(Violations *violations, Violation violation) {
    unsigned alike = 0;
    VEC_EACH (known, *violations) {
        alike += known->is_doubt == violation.is_doubt;
        if (known->second != violation.second || known->is_doubt != violation.is_doubt ||
            strcmp(known->rule->name, violation.rule->name) != 0 ||
            known->rule->cure != violation.rule->cure)
            continue;
        if (needs_more(&violation, known)) {
            Violation lesser = *known;
            *known = violation;
            violation = lesser;
        }
        for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
            known->waits[queue] = MIN(known->waits[queue], violation.waits[queue]);
        known->caches |= violation.caches;
        alike = MOST_KEPT;
        break;
    }
    if (alike < MOST_KEPT)
        VEC_PUSH(*violations, violation);
    else
        VEC_FREE(violation.blocks);
}

static int by_place(const void *left, const void *right) {
    const Violation *a = left, *b = right;
    return a->is_doubt != b->is_doubt ? a->is_doubt - b->is_doubt
           : a->second != b->second   ? (a->second < b->second ? -1 : 1)
                                      : (a->rule > b->rule) - (a->rule < b->rule);
}

void violations_sort(Violations *violations) {
    if (violations->count)
        qsort(violations->at, violations->count, sizeof *violations->at, by_place);
    uint32_t kept = 0;
    VEC_EACH (violation, *violations) {
        bool follows = false;
        for (const Violation *earlier = violations->at; earlier < violations->at + kept; earlier++)
            follows |= earlier->first == violation->first &&
                       (earlier->rule == violation->rule ||
                        (earlier->rule->kind == HAZARD_MISSING_WAIT &&
                         violation->rule->kind == HAZARD_MISSING_WAIT));
        if (follows)
            VEC_FREE(violation->blocks);
        else
            violations->at[kept++] = *violation;
    }
    violations->count = kept;
}

void violations_clear(Violations *violations) {
    VEC_EACH (violation, *violations)
        VEC_FREE(violation->blocks);
    VEC_FREE(*violations);
}

static const char *spell_scope(unsigned bits, uint32_t features) {
    static const char *const spellings[][4] = {
        {"", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_SYS"},
        {"", "sc0", "sc1", "sc0 sc1"},
        {"", "glc", "glc dlc", ""}};
    return spellings[features & GFX12 ? 0 : features & HAS_CDNA3 ? 1 : 2][bits];
}

static void spell_cache_operation(GString *text, unsigned caches, bool invalidates,
                                  uint32_t features) {
    g_string_append(text, text->len ? "; " : "");
    if (features & (GFX12 | HAS_CDNA3))
        g_string_append_printf(text, "%s_%s %s", features & GFX12 ? "global" : "buffer",
                               invalidates        ? "inv"
                               : features & GFX12 ? "wb"
                                                  : "wbl2",
                               spell_scope(g_bit_storage(caches), features));
    else if (!invalidates)
        g_string_append(text, "buffer_wbl2");
    else if (features & GFX9)
        g_string_append(text, caches & CACHE_SYSTEM ? "buffer_invl2; buffer_wbinvl1_vol"
                                                    : "buffer_wbinvl1_vol");
    else
        g_string_append(text,
                        caches & CACHE_AGENT ? "buffer_gl1_inv; buffer_gl0_inv" : "buffer_gl0_inv");
}

char *violation_cure(const Violation *violation, uint32_t features) {
    if (violation->rule->cure || violation->policy)
        return g_strdup(violation->policy ? violation->policy : violation->rule->cure);
    GString *text = g_string_new(spell_scope(violation->scope_bits, features));
    for (int left = violation->missing; left > 0; left -= LONGEST_NOP)
        g_string_append_printf(text, "%ss_nop %d", text->len ? "; " : "",
                               MIN(left, LONGEST_NOP) - 1);
    bool invalidates = violation->rule == &timing_rules[RULE_INVALIDATE];
    if (violation->caches && !invalidates)
        spell_cache_operation(text, violation->caches, false, features);
    wait_spell(text, violation->waits, features);
    if (violation->caches && invalidates)
        spell_cache_operation(text, violation->caches, true, features);
    return g_string_free(text, FALSE);
}
