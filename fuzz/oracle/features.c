#include "fuzz/oracle/features.h"

#include "core/llvm/effects.h"
#include "core/llvm/flags.h"
#include "core/llvm/uniformity.h"
#include "core/support/rng.h"
#include "core/support/word_map.h"
#include "fuzz/oracle/board.h"

enum { FEATURE_REWRITE = 1, FEATURE_EXCHANGE, FEATURE_CYCLE, FEATURE_SHAPE, FEATURE_MNEMONIC };

static void add(Features *features, uint64_t kind, uint64_t hash) {
    VEC_PUSH(*features, hash_combine(kind, hash) % FEATURE_SPACE);
}

static uint64_t value_kind(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value))
        return LLVMIsUndef(value) ? 1 : LLVMIsAConstant(value) ? 2 : 3;
    return LLVMIsABinaryOperator(value) ? 4 : 5 + LLVMGetInstructionOpcode(value);
}

// An instruction as far as it is likely to matter to a pass.
static uint64_t instruction_shape(LLVMValueRef instruction) {
    uint64_t shape = hash_combine(LLVMGetInstructionOpcode(instruction),
                                  LLVMGetTypeKind(LLVMTypeOf(instruction)));
    shape = hash_combine(shape, 2 * instruction_flags(instruction) + LLVMHasMetadata(instruction));
    if (!LLVMIsACallInst(instruction))
        return shape;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    shape =
        hash_combine(shape, LLVMGetCallSiteAttributeCount(instruction, LLVMAttributeReturnIndex));
    shape = hash_combine(
        shape, effects_may_read(instruction) | effects_may_write(instruction) << 1 |
                   effects_may_stop(instruction) << 2 | effects_convergent(instruction) << 3);
    return hash_combine(shape, LLVMIsAFunction(callee) ? LLVMGetIntrinsicID(callee) : 0);
}

// An instruction with its block and operands: what changes when it is moved or rewired.
typedef struct Placed {
    uint64_t context, shape, kind;
    bool is_matched;
    struct Placed *twin; // an earlier one with the same context
} Placed;
typedef VEC(Placed) PlacedVec;

static PlacedVec placed_instructions(LLVMValueRef function) {
    PlacedVec all = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        const char *name = LLVMGetBasicBlockName(block);
        uint64_t place = hash_text(name, strlen(name));
        for (LLVMValueRef value = LLVMGetFirstInstruction(block); value;
             value = LLVMGetNextInstruction(value)) {
            Placed placed = {.shape = instruction_shape(value), .kind = value_kind(value)};
            placed.context = hash_combine(place, placed.shape);
            for (int i = 0, count = LLVMGetNumOperands(value); i < count; i++)
                placed.context = hash_combine(placed.context, value_kind(LLVMGetOperand(value, i)));
            VEC_PUSH(all, placed);
        }
    }
    return all;
}

static void match(PlacedVec source, PlacedVec target) {
    WordMap latest = {0};
    word_map_reserve(&latest, source.count);
    VEC_EACH (placed, source) {
        placed->twin = word_map_get(&latest, placed->context);
        word_map_set(&latest, placed->context, placed);
    }
    VEC_EACH (placed, target) {
        Placed *same = word_map_get(&latest, placed->context);
        if (!same || same->is_matched)
            continue;
        same->is_matched = placed->is_matched = true;
        if (same->twin)
            word_map_set(&latest, placed->context, same->twin);
    }
    word_map_clear(&latest);
}

void features_of_rewrite(LLVMValueRef source, LLVMValueRef target, Features *features) {
    enum { FEW = 4 };
    PlacedVec sides[2] = {placed_instructions(source), placed_instructions(target)};
    match(sides[0], sides[1]);
    unsigned unmatched[2] = {0};
    uint64_t kinds[2][FEW];
    for (unsigned side = 0; side < 2; side++) {
        VEC_EACH (placed, sides[side]) {
            if (placed->is_matched)
                continue;
            add(features, FEATURE_REWRITE, placed->shape + side);
            if (unmatched[side] < FEW)
                kinds[side][unmatched[side]] = placed->kind;
            unmatched[side]++;
        }
    }
    // Only in a small change does it mean anything that one instruction went and another came.
    if (unmatched[0] <= FEW && unmatched[1] <= FEW)
        for (unsigned i = 0; i < unmatched[0]; i++)
            for (unsigned j = 0; j < unmatched[1]; j++)
                add(features, FEATURE_EXCHANGE, hash_combine(kinds[0][i], kinds[1][j]));
    VEC_FREE(sides[0]);
    VEC_FREE(sides[1]);
}

static unsigned bucket(unsigned count) {
    return count < 3 ? count : 1 + g_bit_storage(MIN(count, 8));
}

static void add_cycles(const Graph *graph, const CycleNest *nest, const Uniformity *uniformity,
                       Features *features) {
    for (uint32_t index = 0; index < nest->cycles.count; index++) {
        const Cycle *cycle = &nest->cycles.at[index];
        unsigned exits = 0, latches = 0;
        bool leaves_apart = false;
        for (uint32_t position = cycle->first; position < cycle->end; position++) {
            uint32_t node = nest->order.at[position];
            VEC_EACH (next, graph->successors[node]) {
                bool leaves = !cycle_contains(nest, index, *next);
                exits += leaves;
                latches += *next == cycle->header;
                leaves_apart |= leaves && uniformity && branch_is_divergent(uniformity, node);
            }
        }
        add(features, FEATURE_CYCLE,
            MIN(cycle->depth, 3) | cycle->irreducible << 2 | leaves_apart << 3 |
                bucket(exits) << 4 | MIN(latches, 2) << 8);
    }
}

void features_of_shape(LLVMValueRef function, Features *features) {
    if (LLVMCountBasicBlocks(function) == 1)
        return;
    if (!function_is_amdgcn(function)) {
        g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
        g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
        add_cycles(cfg->graph, nest, NULL, features);
        return;
    }
    g_autoptr(Uniformity) uniformity = uniformity_new(function);
    const Graph *graph = uniformity->cfg->graph;
    add_cycles(graph, uniformity->nest, uniformity, features);
    unsigned forks[2] = {0};
    VEC_EACH (node, uniformity->nest->order)
        forks[branch_is_divergent(uniformity, *node)] += graph->successors[*node].count > 1;
    add(features, FEATURE_SHAPE,
        bucket(forks[0]) | bucket(forks[1]) << 4 | function_has_partly_undef_phi(function) << 8);
}

// Each mnemonic, with whether it has modifiers, literals and scalar operands.
void features_of_assembly(const char *assembly, const char *function, Features *features) {
    g_autofree char *label = g_strdup_printf("\n%s:", function);
    const char *line = strstr(assembly, label);
    for (; line && !g_str_has_prefix(line, "\n.Lfunc_end"); line = strchr(line + 1, '\n')) {
        if (line[1] != '\t' || !g_ascii_isalpha(line[2]))
            continue;
        const char *text = line + 2;
        size_t mnemonic = strcspn(text, " \n"), length = strcspn(text, ";\n");
        uint64_t hash = hash_text(text, mnemonic);
        static const char *const MARKS[] = {", s", ", 0x", ", -", "sel", "exec", "clamp", "|"};
        add(features, FEATURE_MNEMONIC, hash);
        for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++)
            if (memmem(text, length, MARKS[i], strlen(MARKS[i])))
                add(features, FEATURE_MNEMONIC, hash + 1 + i);
    }
}
