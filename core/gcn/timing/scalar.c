#include "core/gcn/timing/scalar.h"

static uint64_t vector_bytes(const Issues *issues) {
    uint64_t bytes = 0;
    for (const Issue *at = issues->at; at < issues->at + issues->function->instructions.count; at++)
        bytes += at->events == EVENT_LOAD && at->spaces & IN_GLOBAL ? at->bytes : 0;
    return bytes;
}

// For each SGPR, the first instruction that writes it, or NO_NODE.
static void find_writers(const Issues *issues, uint32_t *writers) {
    for (unsigned i = 0; i < SGPR_COUNT; i++)
        writers[i] = NO_NODE;
    for (uint32_t i = issues->function->instructions.count; i-- > 0;)
        EACH_USE (use, issues, &issues->at[i])
            for (unsigned at = use->first;
                 use->roles & ROLE_WRITE && at < MIN(SGPR_COUNT, use->first + use->count); at++)
                writers[at] = i;
}

// The pointers that a kernel starts with are to its arguments and its dispatch, unless some
// arguments are preloaded.
static bool may_load_global(const Issues *issues, const uint32_t *writers, uint32_t index) {
    const MachineFunction *function = issues->function;
    const Instruction *load = &function->instructions.at[index];
    if (!g_str_has_prefix(load->opcode->name, "s_load_"))
        return false;
    Location base = load->operands[1].location;
    return base >= SGPR_COUNT || writers[base] < index || !function->descriptor.kind ||
           function->descriptor.settings.preload_length > 0;
}

void scalar_check(const Issues *issues, const Demands *demands, Violations *violations) {
    const MachineFunction *function = issues->function;
    if (!demands->acquired_load || vector_bytes(issues) == demands->counts[0].bytes)
        return;
    uint32_t writers[SGPR_COUNT];
    find_writers(issues, writers);
    // A block is read once, and once more if an acquire reaches its start.
    g_autofree uint32_t *acquires = g_new(uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        acquires[i] = NO_NODE;
    IndexVec queue = {0};
    VEC_EACH (index, function->order)
        VEC_PUSH(queue, *index);
    Violation violation = violation_new(&timing_rules[RULE_SCALAR_CACHE], NO_NODE, NO_NODE);
    for (uint32_t at = 0; at < queue.count && violation.second == NO_NODE; at++) {
        uint32_t index = queue.at[at], acquire = acquires[index];
        const CodeBlock *block = &function->blocks.at[index];
        for (uint32_t i = block->first; i < block->end && violation.second == NO_NODE; i++) {
            const Issue *issue = &issues->at[i];
            if (issue->invalidates || (demands->acquires_in_place && issue->events & EVENT_READS))
                acquire = i;
            else if (g_str_has_prefix(function->instructions.at[i].opcode->name, "s_dcache_inv"))
                acquire = NO_NODE;
            else if (acquire != NO_NODE && may_load_global(issues, writers, i))
                violation.second = i;
        }
        violation.first = acquire;
        VEC_EACH (next, function->graph->successors[index]) {
            if (acquire != NO_NODE && acquires[*next] == NO_NODE) {
                acquires[*next] = acquire;
                VEC_PUSH(queue, *next);
            }
        }
    }
    VEC_FREE(queue);
    violation.demanded_by = demands->acquired_load;
    if (violation.second != NO_NODE)
        violations_add(violations, violation);
}
