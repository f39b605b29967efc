// Follows one path from the entry, and notes for each register the variables that it comes from. A
// variable is an initial value, a loaded one, or one that a loop changes.
#include "core/gcn/timing/related.h"

#include "core/cfg/cycles.h"
#include "core/cfg/dominators.h"
#include "core/gcn/isa/target.h"
#include "core/gcn/timing/lanes.h"
#include "core/support/bits.h"

#include <string.h>

enum { VARIABLE_BITS = 8 * sizeof(Bits) };

typedef struct {
    Bits variables;  // a bit for each, which far-apart ones may share
    uint64_t number; // equal for equal computations; 0 for a variable not yet read
    bool loops;      // of such a variable: a loop changes it
} Lineage;

typedef struct {
    Lineage tested;
    bool is_set; // which way it went
    bool is_exec;
} BranchTest;

typedef struct {
    const Issues *issues;
    const CycleNest *nest;
    const bool *is_open; // for each block, whether the facts ever leave its branch undecided
    Lineage registers[LOCATION_HARDWARE];
    unsigned variable_count;
    uint64_t loads[VARIABLE_BITS]; // the number of the load that gave each variable
    Bits of_loops, tested;         // variables
    VEC(BranchTest) tests;
    bool is_between; // the first instruction has been passed
    bool is_suspect;
    bool tests_constants; // which the facts have lost, as in a spill
    Lanes lanes;
    LaneSample at_first, at_second;
} Tracer;

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 29) | 1;
}

// Two loads from one address are one variable. `load` is 0 for anything else.
static Lineage variable_for(Tracer *tracer, uint64_t load) {
    for (unsigned i = 0; load && i < VARIABLE_BITS; i++)
        if (tracer->loads[i] == load)
            return (Lineage){(Bits)1 << i, .number = load};
    unsigned index = ++tracer->variable_count % VARIABLE_BITS;
    tracer->loads[index] = load;
    return (Lineage){(Bits)1 << index, .number = load ? load : mix(0, tracer->variable_count)};
}

static void add_source(Tracer *tracer, Location first, unsigned count, Lineage *result) {
    for (unsigned i = first; i < MIN(first + count, LOCATION_HARDWARE); i++) {
        Lineage *source = &tracer->registers[i];
        if (!source->number) {
            bool loops = source->loops;
            *source = variable_for(tracer, 0);
            tracer->of_loops |= loops ? source->variables : 0;
        }
        result->variables |= source->variables;
        result->number = mix(result->number, source->number);
    }
}

// Nearly everything depends on exec, so it counts only for a branch.
static Lineage lineage_of(Tracer *tracer, uint32_t index) {
    const Instruction *instruction = &tracer->issues->function->instructions.at[index];
    const Issue *issue = &tracer->issues->at[index];
    bool is_branch = issue->classes & IS_BRANCH;
    Lineage result = {.number = mix(0, is_branch ? 0 : g_str_hash(instruction->opcode->name))};
    for (unsigned i = 0; !is_branch && i < instruction->operand_count; i++)
        if (instruction->operands[i].kind != OPERAND_REGISTER)
            result.number = mix(result.number, g_str_hash(instruction->operands[i].text) + i);
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (instruction->modifiers[i].value)
            result.number = mix(result.number, g_str_hash(instruction->modifiers[i].value));
    EACH_USE (use, tracer->issues, issue)
        if (use->roles & ROLE_READ && (is_branch || use->file != FILE_EXEC))
            add_source(tracer, use->first, use->count, &result);
    return result;
}

static void step(Tracer *tracer, uint32_t index) {
    const Issue *issue = &tracer->issues->at[index];
    Lineage result = lineage_of(tracer, index);
    lanes_step(&tracer->lanes, tracer->issues, index);
    // Lanes that come back end the condition that exec stood for.
    bool rejoins =
        g_str_has_prefix(tracer->issues->function->instructions.at[index].opcode->name, "s_or_");
    if (issue->classes & LEAVES)
        memset(tracer->registers, 0, sizeof tracer->registers);
    EACH_USE (use, tracer->issues, issue) {
        unsigned end = MIN(use->first + use->count, LOCATION_HARDWARE);
        for (unsigned i = use->first; use->roles & ROLE_WRITE && i < end; i++) {
            result.number = mix(result.number, 0);
            tracer->registers[i] = issue->counters ? variable_for(tracer, result.number)
                                   : rejoins && use->file == FILE_EXEC ? (Lineage){0}
                                                                       : result;
        }
    }
}

// If the block heads a loop, all that the loop writes becomes a variable.
static void enter_loop(Tracer *tracer, uint32_t header) {
    const MachineFunction *function = tracer->issues->function;
    uint32_t first = function->blocks.at[header].position, end = first;
    VEC_EACH (before, function->graph->predecessors[header])
        if (block_is_reachable(&function->blocks.at[*before]))
            end = MAX(end, function->blocks.at[*before].position + 1);
    for (uint32_t position = first; position < end; position++) {
        const CodeBlock *block = &function->blocks.at[function->order.at[position]];
        for (uint32_t i = block->first; i < block->end; i++)
            EACH_USE (use, tracer->issues, &tracer->issues->at[i])
                for (unsigned at = use->first; use->roles & ROLE_WRITE &&
                                               at < MIN(use->first + use->count, LOCATION_HARDWARE);
                     at++)
                    tracer->registers[at] = (Lineage){.loops = true};
    }
}

// Before the first instruction, only the same test with the other outcome counts. Nested tests of
// one variable are common there, and the code under them is seldom dead.
static bool may_contradict(const Tracer *tracer, const BranchTest *a, const BranchTest *b) {
    if (a->tested.number == b->tested.number)
        return a->is_set != b->is_set;
    // Different lanes may meet any two conditions.
    if (a->is_exec && b->is_exec && a->is_set && b->is_set)
        return false;
    // A test of a loop's own variable may go either way, on one trip or another.
    return tracer->is_between && a->tested.variables & b->tested.variables &&
           !(b->tested.variables & tracer->of_loops & ~tracer->tested);
}

static void add_test(Tracer *tracer, BranchTest test) {
    VEC_EACH (earlier, tracer->tests)
        tracer->is_suspect |= may_contradict(tracer, earlier, &test);
    tracer->tested |= test.tested.variables;
    VEC_PUSH(tracer->tests, test);
}

// A vector instruction takes part in a hazard only if some lane is on. Returns those to which it
// keeps, or none.
static LaneSample test_lanes(Tracer *tracer, uint32_t index) {
    BranchTest test = {{.number = mix(0, 0)}, .is_set = true, .is_exec = true};
    add_source(tracer, LOCATION_EXEC, tracer->issues->setup.wave_size / 32, &test.tested);
    if (!tracer->issues->at[index].is_masked)
        return (LaneSample){0};
    add_test(tracer, test);
    return lanes_active(&tracer->lanes, tracer->issues);
}

static void test_branch(Tracer *tracer, uint32_t from, uint32_t to) {
    const MachineFunction *function = tracer->issues->function;
    const CodeBlock *block = &function->blocks.at[from];
    if (!tracer->is_open[from] || block->first == block->end)
        return;
    const char *name = function->instructions.at[block->end - 1].opcode->name;
    bool takes_set = g_str_has_suffix(name, "nz") || g_str_has_suffix(name, "1");
    BranchTest test = {lineage_of(tracer, block->end - 1),
                       takes_set == (function->graph->successors[from].at[0] == to),
                       strstr(name, "exec")};
    if (test.tested.variables)
        add_test(tracer, test);
    else
        tracer->tests_constants |= tracer->is_between && !test.is_exec;
}

// The blocks from `last` back to the entry.
static IndexVec way_back(const MachineFunction *function, uint32_t last) {
    IndexVec way = {0};
    VEC_PUSH(way, last);
    while (last) {
        const IndexVec *predecessors = &function->graph->predecessors[last];
        VEC_EACH (before, *predecessors)
            if (function->blocks.at[*before].position < function->blocks.at[last].position)
                last = *before;
        VEC_PUSH(way, last);
    }
    return way;
}

// Of the tests before the path, only those count that every way to it must pass alike.
static void trace_approach(Tracer *tracer, const Dominators *tree, uint32_t last) {
    const MachineFunction *function = tracer->issues->function;
    IndexVec way = way_back(function, last);
    for (uint32_t i = way.count - 1; i > 0; i--) {
        const CodeBlock *block = &function->blocks.at[way.at[i]];
        uint32_t to = way.at[i - 1];
        for (uint32_t at = block->first; at < block->end; at++)
            step(tracer, at);
        if (function->graph->predecessors[to].count == 1 && dominates(tree, to, last))
            test_branch(tracer, way.at[i], to);
        enter_loop(tracer, to);
    }
    VEC_FREE(way);
}

static bool holds_cure(const Tracer *tracer, const Cycle *cycle, const Violation *violation) {
    for (uint32_t position = cycle->first; position < cycle->end; position++) {
        const CodeBlock *block =
            &tracer->issues->function->blocks.at[tracer->nest->order.at[position]];
        for (uint32_t i = block->first; i < block->end; i++)
            for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
                if (violation->waits[queue] != NO_WAIT &&
                    tracer->issues->at[i].waits[queue] <= violation->waits[queue])
                    return true;
    }
    return false;
}

// Whether the path enters a loop at this place, and leaves it before the end of a trip that would
// wait. Then it matters whether the first trip can be the last.
static bool skips_waiting_loop(const Tracer *tracer, const Violation *violation, uint32_t place) {
    const IndexVec *path = &violation->blocks;
    uint32_t header = path->at[place], cycle = cycle_headed_by(tracer->nest, header);
    for (uint32_t i = place; cycle != NO_CYCLE && i < path->count; i++) {
        if (!cycle_contains(tracer->nest, cycle, path->at[i]))
            return holds_cure(tracer, &tracer->nest->cycles.at[cycle], violation);
        VEC_EACH (next, tracer->issues->function->graph->successors[path->at[i]])
            if (*next == header)
                return false;
    }
    return false;
}

static void trace_path(Tracer *tracer, const Violation *violation) {
    const CodeBlock *blocks = tracer->issues->function->blocks.at;
    const IndexVec *path = &violation->blocks;
    for (uint32_t i = 0; i < path->count && !tracer->is_suspect; i++) {
        const CodeBlock *block = &blocks[path->at[i]];
        bool is_last = i + 1 == path->count;
        for (uint32_t at = block->first; at < block->end; at++) {
            if (!i && at == violation->first)
                tracer->at_first = test_lanes(tracer, at);
            if (is_last && at == violation->second)
                tracer->at_second = test_lanes(tracer, at);
            step(tracer, at);
        }
        if (is_last)
            break;
        tracer->is_between = true;
        test_branch(tracer, path->at[i], path->at[i + 1]);
        // Round a back edge, the next trip's values follow from this one's.
        if (blocks[path->at[i + 1]].position > block->position &&
            !skips_waiting_loop(tracer, violation, i + 1))
            enter_loop(tracer, path->at[i + 1]);
    }
}

// Mesa's aco_insert_waitcnt.cpp: other lanes may use a register that is being loaded, but from
// gfx11 on only for another load.
static bool may_share_register(const Issues *issues, const Violation *violation) {
    RuleId rule = violation->rule - timing_rules;
    if (rule != RULE_READ_PENDING && rule != RULE_WRITE_PENDING && rule != RULE_LOADS_RACE)
        return false;
    Classes second = issues->at[violation->second].classes;
    return issues->setup.features & GFX11_UP ? second & IS_VMEM && rule != RULE_READ_PENDING
                                             : !(second & IS_DPP);
}

void related_tests_weigh(const Issues *issues, const Paths *paths, Violations *violations) {
    g_autofree bool *is_open = g_new0(bool, issues->function->blocks.count);
    VEC_EACH (node, paths->nodes)
        is_open[node->block] |= node->successors[0] != NO_NODE && node->successors[1] != NO_NODE;
    g_autoptr(Dominators) tree = dominators_new(issues->function->graph);
    g_autoptr(CycleNest) nest = cycle_nest_new(issues->function->graph);
    VEC_EACH (violation, *violations) {
        if (violation->is_doubt || !violation->blocks.count)
            continue;
        g_autofree Tracer *tracer = g_new0(Tracer, 1);
        tracer->issues = issues;
        tracer->nest = nest;
        tracer->is_open = is_open;
        tracer->lanes = lanes_at_entry();
        trace_approach(tracer, tree, violation->blocks.at[0]);
        trace_path(tracer, violation);
        // A flag may spare a wait. But no code counts on one for a few wait states.
        violation->is_doubt = tracer->is_suspect ||
                              (tracer->tests_constants && !violation->needed) ||
                              (may_share_register(issues, violation) &&
                               lanes_are_apart(tracer->at_first, tracer->at_second));
        VEC_FREE(tracer->tests);
    }
}
