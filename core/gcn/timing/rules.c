#include "core/gcn/timing/rules.h"

#include "core/gcn/isa/target.h"

#define WRITES(classes, files) {.any = classes, 0, ROLE_WRITE, files}
#define READS(classes, files) {.any = classes, 0, ROLE_READ, files}
#define USES(classes, roles, files) {.any = classes, 0, roles, files}

const Rule timing_rules[] = {
#define RULE(id, ...) {__VA_ARGS__},
#define PAIR(name, processors, except, source, ...)                                                \
    {name, HAZARD_WAIT_STATES, processors, except, source, __VA_ARGS__},
#define SEQUENCE(...)
#define POLICY(...)
#include "core/gcn/timing/rules.def"
};

const unsigned timing_rule_count = G_N_ELEMENTS(timing_rules);

bool rule_applies(const Rule *rule, const Setup *setup) {
    return setup->features & rule->processors && !(setup->features & rule->except) &&
           (setup->may_replay || !(rule->flags & ONLY_WITH_XNACK)) &&
           (setup->replays || !(rule->flags & ONLY_XNACK_ON)) &&
           (setup->wave_size == 64 || !(rule->flags & ONLY_WAVE64));
}

Sequence sequence_for(Reach scope, uint32_t features) {
    static const struct {
        uint32_t processors;
        Reach scope;
        Sequence sequence;
    } rows[] = {
#define RULE(...)
#define PAIR(...)
#define SEQUENCE(processors, scope, ...) {processors, scope, {__VA_ARGS__}},
#define POLICY(...)
#include "core/gcn/timing/rules.def"
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (rows[i].scope == scope && rows[i].processors & features)
            return rows[i].sequence;
    return (Sequence){0};
}

const Policy *policy_for(uint32_t features, bool stores) {
    static const struct {
        uint32_t processors;
        Policy policies[2];
    } rows[] = {
#define RULE(...)
#define PAIR(...)
#define SEQUENCE(...)
#define POLICY(processors, ...) {processors, {__VA_ARGS__}},
#include "core/gcn/timing/rules.def"
    };
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(rows) && !(rows[i].processors & features))
        i++;
    return &rows[i].policies[stores];
}
