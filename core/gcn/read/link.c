#include "core/gcn/read/link.h"

#include "core/gcn/isa/effects.h"
#include "core/support/error.h"

#include <string.h>

enum { LANES = 64 };

static bool is_named(const Instruction *instruction, const char *name) {
    return !strcmp(instruction->opcode->name, name);
}

// For each SGPR, the symbol of whose address or table entry it seems to hold the low half. That is
// a guess, which the lowering checks at each call.
typedef struct {
    const char *at[SGPR_COUNT];
} Symbols;

static const char *symbol_in(const Symbols *symbols, const Operand *operand) {
    if (operand->kind == OPERAND_SYMBOL)
        return operand->part == HALF_LOW ? operand->text : NULL;
    return operand->kind == OPERAND_REGISTER && operand->location < SGPR_COUNT
               ? symbols->at[operand->location]
               : NULL;
}

static void *lane_key(const Operand *vgpr, const Operand *lane) {
    return GUINT_TO_POINTER(vgpr->location * LANES + (uint32_t)lane->integer % LANES);
}

// `spills` has the same for the lanes of VGPRs.
static void follow(const MachineFunction *function, const Instruction *instruction,
                   Symbols *symbols, GHashTable *spills) {
    const Operand *operands = instruction->operands;
    const char *symbol = NULL;
    if (is_named(instruction, "v_writelane_b32"))
        g_hash_table_insert(spills, lane_key(&operands[0], &operands[2]),
                            (char *)symbol_in(symbols, &operands[1]));
    else if (is_named(instruction, "v_readlane_b32"))
        symbol = g_hash_table_lookup(spills, lane_key(&operands[1], &operands[2]));
    else if (is_named(instruction, "s_add_u32") || is_named(instruction, "s_add_co_u32"))
        symbol = operands[2].kind == OPERAND_SYMBOL ? symbol_in(symbols, &operands[2]) : NULL;
    else if (g_str_has_prefix(instruction->opcode->name, "s_mov_") ||
             (instruction->opcode->unit == UNIT_SMEM && operands[0].count == 2))
        symbol = symbol_in(symbols, &operands[1]);
    Effects effects = instruction_effects(instruction, function->features,
                                          function->wave_size ? function->wave_size : 32);
    for (const RegisterRange *def = effects.defs.at; def < effects.defs.at + effects.defs.count;
         def++)
        for (Location at = def->first; at < MIN(def->first + def->count, SGPR_COUNT); at++)
            symbols->at[at] = at == operands[0].location ? symbol : NULL;
}

// Sets `callee` of each block that ends in a call or a tail call. Tells whether any does.
static bool find_callees(MachineFunction *function) {
    bool has_symbols = false, has_calls = false;
    VEC_EACH (block, function->blocks)
        has_calls |= block->callee != NULL;
    if (function->is_mir)
        return has_calls;
    VEC_EACH (instruction, function->instructions)
        for (unsigned i = 0; i < instruction->operand_count; i++)
            has_symbols |= instruction->operands[i].kind == OPERAND_SYMBOL;
    if (!has_symbols)
        return false;
    g_autofree Symbols *at_end = g_new0(Symbols, function->blocks.count);
    g_autoptr(GHashTable) spills = g_hash_table_new(NULL, NULL);
    VEC_EACH (node, function->order) {
        CodeBlock *block = &function->blocks.at[*node];
        Symbols *symbols = &at_end[*node];
        bool is_first = true;
        VEC_EACH (before, function->graph->predecessors[*node]) {
            if (function->blocks.at[*before].position >= block->position)
                continue;
            for (unsigned i = 0; i < SGPR_COUNT; i++)
                symbols->at[i] = is_first || !g_strcmp0(symbols->at[i], at_end[*before].at[i])
                                     ? at_end[*before].at[i]
                                     : NULL;
            is_first = false;
        }
        for (uint32_t i = block->first; i < block->end; i++) {
            const Instruction *instruction = &function->instructions.at[i];
            if (is_named(instruction, "s_swappc_b64"))
                block->callee = symbol_in(symbols, &instruction->operands[1]);
            else if (is_named(instruction, "s_setpc_b64") && block->exit == LEAVES_PLAINLY)
                block->callee = symbol_in(symbols, &instruction->operands[0]);
            follow(function, instruction, symbols, spills);
        }
        has_calls |= block->callee != NULL;
    }
    return has_calls;
}

typedef struct {
    uint32_t from, to; // NO_NODE for the block past the end
} Edge;

typedef struct {
    MachineFunction *root;
    const Assembly *assembly;
    FunctionRequest request;
    InstructionVec instructions;
    const KnownCalls *known;
    CodeBlockVec blocks;
    VEC(Edge) edges;
    GError *error;
} Linker;

typedef struct Frame {
    const MachineFunction *function;
    uint32_t call, continuation; // an instruction and a block; NO_NODE if it returns from the root
    const struct Frame *caller;
} Frame;

static void adopt_doubts(Linker *linker, const MachineFunction *callee) {
    MachineFunction *root = linker->root;
    if (root->wave_size && callee->wave_size && root->wave_size != callee->wave_size)
        fail_with(&linker->error, ERROR_UNSUPPORTED, "a call to %s, which has another wave size",
                  callee->name);
    if (!root->wave_size)
        linker->request.wave_size = root->wave_size = callee->wave_size;
    root->guesses_wave_size |= callee->guesses_wave_size;
    root->guesses_symbols |= callee->guesses_symbols;
    root->has_open_callee |= block_is_reachable(&VEC_LAST(callee->blocks));
    if (!root->unassembled)
        root->unassembled = callee->unassembled;
}

// NULL if the file lacks it.
static const MachineFunction *read_callee(Linker *linker, const char *name) {
    GPtrArray *callees = linker->root->callees;
    for (unsigned i = 0; i < callees->len; i++)
        if (!strcmp(((MachineFunction *)callees->pdata[i])->name, name))
            return callees->pdata[i];
    if (!assembly_defines(linker->assembly, name))
        return NULL;
    linker->request.name = name;
    MachineFunction *callee =
        machine_function_read(linker->assembly, &linker->request, &linker->error);
    if (!callee)
        return NULL;
    g_ptr_array_add(callees, callee);
    adopt_doubts(linker, callee);
    find_callees(callee);
    return callee;
}

static bool is_too_deep(Linker *linker, const Frame *frame, const char *name) {
    unsigned depth = 0, repeats = 0;
    for (; frame; frame = frame->caller, depth++)
        repeats += !strcmp(frame->function->name, name);
    linker->root->recurses |= repeats > 0;
    return repeats >= RECURSION_DEPTH || depth >= DEEPEST_STACK;
}

static uint32_t add_copy(Linker *linker, const Frame *frame);

static bool is_outside(const Linker *linker, const char *name) {
    GPtrArray *names = linker->known->outside;
    return names && g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_edge(Linker *linker, uint32_t from, uint32_t to) {
    VEC_PUSH(linker->edges, (Edge){from, to});
}

static uint32_t add_block(Linker *linker, CodeBlock block) {
    block.position = NO_NODE;
    VEC_PUSH(linker->blocks, block);
    return linker->blocks.count - 1;
}

// Connects a block that ends in a call, a tail call or a return. `next` follows a call.
static void link_exit(Linker *linker, const Frame *frame, uint32_t node, uint32_t next) {
    CodeBlock *block = &linker->blocks.at[node];
    bool jumps = is_named(&linker->instructions.at[block->end - 1], "s_setpc_b64");
    block->calls_outside |= block->callee && is_outside(linker, block->callee);
    linker->root->calls_unknown_code |= block->calls_outside;
    const MachineFunction *callee =
        block->callee && !block->calls_outside ? read_callee(linker, block->callee) : NULL;
    if (callee && !is_too_deep(linker, frame, callee->name)) {
        block->exit = LEAVES_TO_CALLEE;
        add_edge(linker, node,
                 add_copy(linker, jumps ? &(Frame){callee, frame->call, frame->continuation, frame}
                                        : &(Frame){callee, block->end - 1, next, frame}));
        return;
    }
    if (callee)
        block->exit = LEAVES_TOO_DEEP;
    if (!jumps) {
        add_edge(linker, node, next);
    } else if (frame->call != NO_NODE && (!block->callee || block->calls_outside)) {
        block->exit = LEAVES_TO_CALLER;
        block->call = frame->call;
        add_edge(linker, node, frame->continuation);
    }
}

// Moves the block's last instruction behind a chain of tests, with a copy for each place that it
// may lead to. An old llc returns through any registers, so a jump may be a return.
static void link_indirect(Linker *linker, const Frame *frame, uint32_t node, uint32_t next) {
    uint32_t last = --linker->blocks.at[node].end;
    const GPtrArray *names = linker->known->pointees;
    linker->blocks.at[node].callee = NULL;
    for (int i = is_named(&linker->instructions.at[last], "s_setpc_b64") ? -1 : 0;
         i < (int)names->len && !linker->error; i++) {
        const char *name =
            i < 0 ? NULL : g_string_chunk_insert(linker->root->strings, names->pdata[i]);
        uint32_t test = add_block(
            linker, (CodeBlock){.first = last, last, .exit = LEAVES_BY_TEST, name, frame->call});
        uint32_t taken = add_block(
            linker, (CodeBlock){.first = last, last + 1, .callee = name, .is_tested = true});
        add_edge(linker, node, test);
        add_edge(linker, test, taken);
        link_exit(linker, frame, taken, next);
        node = test;
    }
    uint32_t other = add_block(linker, (CodeBlock){.first = last, last + 1, .calls_outside = true});
    add_edge(linker, node, other);
    link_exit(linker, frame, other, next);
}

// False if the block keeps its own successors.
static bool link_block(Linker *linker, const Frame *frame, uint32_t node, uint32_t next) {
    enum { USUAL_RETURN_ADDRESS = 30 };
    const CodeBlock *block = &linker->blocks.at[node];
    if (block->end == block->first || block->exit != LEAVES_PLAINLY)
        return false;
    const Instruction *last = &linker->instructions.at[block->end - 1];
    bool jumps = is_named(last, "s_setpc_b64");
    if (!jumps && !is_named(last, "s_swappc_b64"))
        return false;
    // The symbol may be that of a table which the address was loaded from.
    bool is_known = block->callee ? is_outside(linker, block->callee) ||
                                        assembly_defines(linker->assembly, block->callee)
                                  : jumps && last->operands[0].location == USUAL_RETURN_ADDRESS;
    (is_known || !linker->known->has_indirect ? link_exit : link_indirect)(linker, frame, node,
                                                                           next);
    return true;
}

// Each function on the stack has virtual registers of its own.
static void add_instruction(Linker *linker, const Frame *frame, Instruction instruction) {
    while ((frame = frame->caller))
        for (unsigned i = 0; i < instruction.operand_count; i++)
            if (location_is_virtual(instruction.operands[i].location))
                instruction.operands[i].location += VIRTUAL_DEPTH;
    VEC_PUSH(linker->instructions, instruction);
}

// Returns the first block of the copy.
static uint32_t add_copy(Linker *linker, const Frame *frame) {
    const MachineFunction *function = frame->function;
    uint32_t start = linker->instructions.count, first = linker->blocks.count;
    uint32_t past_end = function->blocks.count - 1;
    if (start + function->instructions.count > MOST_LINKED && frame->caller) {
        fail_with(&linker->error, ERROR_UNSUPPORTED,
                  "calls that expand to more than %d instructions", MOST_LINKED);
        return NO_NODE;
    }
    VEC_EACH (instruction, function->instructions)
        add_instruction(linker, frame, *instruction);
    for (uint32_t node = 0; node < past_end; node++) {
        CodeBlock block = function->blocks.at[node];
        block.first += start;
        block.end += start;
        add_block(linker, block);
    }
    for (uint32_t node = 0; node < past_end && !linker->error; node++) {
        uint32_t next = node + 1 == past_end ? NO_NODE : first + node + 1;
        if (!block_is_reachable(&function->blocks.at[node]) ||
            !link_block(linker, frame, first + node, next))
            VEC_EACH (successor, function->graph->successors[node])
                add_edge(linker, first + node,
                         *successor == past_end ? NO_NODE : first + *successor);
    }
    return first;
}

static void replace_code(Linker *linker) {
    MachineFunction *root = linker->root;
    uint32_t end = linker->instructions.count, past_end = linker->blocks.count;
    VEC_PUSH(linker->blocks, (CodeBlock){.first = end, .end = end, .position = NO_NODE});
    VEC_FREE(root->instructions);
    VEC_FREE(root->blocks);
    root->instructions = linker->instructions;
    root->blocks = linker->blocks;
    graph_free(root->graph);
    root->graph = graph_new(root->blocks.count);
    VEC_EACH (edge, linker->edges)
        graph_add_edge(root->graph, edge->from, edge->to == NO_NODE ? past_end : edge->to);
    machine_function_order_blocks(root);
}

bool machine_function_link(MachineFunction *function, const Assembly *assembly,
                           FunctionRequest request, const KnownCalls *known, GError **error) {
    if (!find_callees(function) && !known->has_indirect)
        return true;
    function->callees = g_ptr_array_new_with_free_func((GDestroyNotify)machine_function_free);
    request.cpu = function->target.cpu;
    request.home = function->object;
    request.wave_size = function->wave_size;
    Linker linker = {function, assembly, .request = request, .known = known};
    add_copy(&linker, &(Frame){function, NO_NODE, NO_NODE, NULL});
    if (linker.error) {
        VEC_FREE(linker.instructions);
        VEC_FREE(linker.blocks);
        g_propagate_error(error, linker.error);
    } else {
        replace_code(&linker);
    }
    VEC_FREE(linker.edges);
    return !linker.error;
}
