#include "core/gcn/timing/policy.h"

#include <string.h>

// Bytes of global memory that the code loads, or that it stores.
typedef struct {
    uint64_t all, marked;
    uint64_t streamed; // of the marked, those with slc, as a nontemporal access has it
    uint32_t unmarked; // an instruction, or NO_NODE
} Tally;

// `policy` is like "glc dlc" or "scope:SCOPE_SYS".
static bool has_policy(const Instruction *instruction, char **policy) {
    for (; *policy; policy++) {
        const char *value = strchr(*policy, ':');
        g_autofree char *name = g_strndup(*policy, strcspn(*policy, ":"));
        int index = instruction_find_modifier(instruction, name);
        if (index < 0 || (value && g_strcmp0(instruction->modifiers[index].value, value + 1)))
            return false;
    }
    return true;
}

static Tally tally_code(const Issues *issues, unsigned event, const char *policy) {
    enum { WIDEST_FORMAT = 16 };
    g_auto(GStrv) modifiers = g_strsplit(policy, " ", 0);
    Tally tally = {.unmarked = NO_NODE};
    for (uint32_t i = 0; i < issues->function->instructions.count; i++) {
        const Instruction *instruction = &issues->function->instructions.at[i];
        const Issue *issue = &issues->at[i];
        if (issue->events != event || !(issue->spaces & IN_GLOBAL))
            continue;
        unsigned bytes = issue->bytes ? issue->bytes : WIDEST_FORMAT;
        bool is_marked = has_policy(instruction, modifiers);
        tally.all += bytes;
        tally.marked += is_marked ? bytes : 0;
        tally.streamed +=
            is_marked && instruction_find_modifier(instruction, "slc") >= 0 ? bytes : 0;
        tally.unmarked = is_marked ? tally.unmarked : MIN(tally.unmarked, i);
    }
    return tally;
}

static void report(Violations *violations, RuleId rule, const Tally *tally, const Share *share,
                   const char *policy, bool is_certain) {
    Violation violation = violation_new(&timing_rules[rule], tally->unmarked, tally->unmarked);
    violation.is_doubt |= !is_certain;
    violation.demanded_by = share->by;
    violation.policy = policy;
    violations_add(violations, violation);
}

static void check_volatile(const Issues *issues, const AccessCounts *counts, unsigned event,
                           const char *policy, Violations *violations) {
    uint64_t needed = counts->volatiles.bytes;
    if (!needed || !*policy)
        return;
    Tally tally = tally_code(issues, event, policy);
    // If the code does just what the volatile accesses do, each of its instructions is one.
    bool is_certain = counts->bytes == needed && tally.all == needed && tally.marked < needed;
    if (tally.marked - tally.streamed < needed + counts->alike_atomics)
        report(violations, RULE_VOLATILE_BITS, &tally, &counts->volatiles, policy, is_certain);
}

// llc may drop such an access or make it scalar, so the hint is missed only if it has gone to the
// rest.
static void check_nontemporal(const Issues *issues, const AccessCounts *counts, unsigned event,
                              const char *policy, Violations *violations) {
    uint64_t needed = counts->nontemporal.bytes;
    if (!needed)
        return;
    Tally tally = tally_code(issues, event, policy);
    if (tally.marked < needed && tally.all - tally.marked > counts->bytes - needed)
        report(violations, RULE_NONTEMPORAL_BITS, &tally, &counts->nontemporal, policy, false);
}

void policy_check(const Issues *issues, const Demands *demands, Violations *violations) {
    for (unsigned stores = 0; stores < 2; stores++) {
        const Policy *policy = policy_for(issues->setup.features, stores);
        unsigned event = stores ? EVENT_STORE : EVENT_LOAD;
        const AccessCounts *counts = &demands->counts[stores];
        check_volatile(issues, counts, event, policy->of_volatile, violations);
        check_nontemporal(issues, counts, event, policy->of_nontemporal, violations);
    }
}
