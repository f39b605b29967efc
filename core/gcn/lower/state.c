// Gives each location an SSA value in each block. Blocks are lowered in reverse postorder, and a
// value is looked up in the predecessors when it is first read. A loop's header assumes that what
// the loop does not seem to write stays the same; state_finish() checks that.
#include "core/gcn/lower/state.h"

#include "core/gcn/abi/convention.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"

#include <string.h>

enum { REWRITTEN_WORDS = LOCATION_SLOT / 64 + 1 };

// A value that depends on the edge by which a block was entered, or that is assumed not to.
typedef struct {
    uint32_t node;
    Location location;
    int lane;     // -1, or the one lane of the location that it holds
    Reg variable; // 0 for an assumption
    Reg value;
} Phi;

typedef struct {
    uint32_t wave_block;
    IndexVec values;     // by cell; 0 if not yet known
    uint64_t *rewritten; // of a loop's header: a bit for each location that the loop may write
    WordMap rewritten_virtuals;
} BlockState;

struct Locations {
    BlockState *blocks;
    IndexVec cells; // for each location: its index in BlockState.values, plus one
    WordMap virtual_cells;
    uint32_t cell_count;
    VEC(Phi) phis;
    uint32_t connected_phis;
    bool has_entered_loop;
};

static uint32_t position_of(const Machine *m, uint32_t node) {
    return m->code->blocks.at[node].position;
}

// A shadow changes with its SGPR, and all stack slots share one bit.
static unsigned rewritten_bit(Location location) {
    return location >= LOCATION_SLOT     ? LOCATION_SLOT
           : location >= LOCATION_SHADOW ? location - LOCATION_SHADOW
                                         : location;
}

static void mark(uint64_t *rewritten, Location first, unsigned count) {
    for (unsigned bit = first; bit < first + count; bit++)
        rewritten[bit / 64] |= (uint64_t)1 << bit % 64;
}

static void mark_writes(uint64_t *rewritten, WordMap *virtuals, const Instruction *instruction) {
    uint32_t traits = instruction->opcode->traits;
    for (unsigned i = 0; i < instruction->output_count; i++) {
        const Operand *output = &instruction->operands[i];
        if (!location_is_virtual(output->location))
            mark(rewritten, output->location, output->count);
        else
            for (unsigned dword = 0; dword < output->count; dword++)
                word_map_set(virtuals, output->location + dword, virtuals);
    }
    if (traits & WRITES_EXEC)
        mark(rewritten, LOCATION_EXEC, 1);
    if (traits & STORES)
        mark(rewritten, LOCATION_SLOT, 1);
    mark(rewritten, LOCATION_SCC, 1);
}

static void mark_spoiled(const Machine *m, uint64_t *rewritten, const CodeBlock *block) {
    const OutsideCallee *callee =
        block->calls_outside ? gcn_outside_callee(m->function, block->callee) : NULL;
    for (Location location = 0; callee && location < LOCATION_SHADOW; location++)
        mark(rewritten, location, convention_spoils(m->function, &callee->signature, location));
    mark(rewritten, LOCATION_SLOT, callee != NULL);
}

// Walks back from the edges that return to the header.
static uint64_t *find_rewritten(const Machine *m, uint32_t header) {
    const MachineFunction *function = m->code;
    uint64_t *rewritten = g_new0(uint64_t, REWRITTEN_WORDS);
    g_autofree bool *seen = g_new0(bool, function->blocks.count);
    IndexVec work = {0};
    VEC_PUSH(work, header);
    seen[header] = true;
    while (work.count) {
        uint32_t node = VEC_POP(work);
        for (uint32_t i = function->blocks.at[node].first; i < function->blocks.at[node].end; i++)
            mark_writes(rewritten, &m->locations->blocks[header].rewritten_virtuals,
                        &function->instructions.at[i]);
        mark_spoiled(m, rewritten, &function->blocks.at[node]);
        VEC_EACH (from, function->graph->predecessors[node])
            if (!seen[*from] && position_of(m, *from) != NO_NODE &&
                position_of(m, *from) > position_of(m, header)) {
                seen[*from] = true;
                VEC_PUSH(work, *from);
            }
    }
    VEC_FREE(work);
    // Calls move the frame and copy the scratch descriptor, but put both back.
    if (function->callees)
        rewritten[0] &= ~(SCRATCH_DESCRIPTOR_SGPRS | UINT64_C(1) << STACK_POINTER |
                          UINT64_C(1) << FRAME_POINTER);
    return rewritten;
}

void state_begin(Machine *m) {
    const MachineFunction *function = m->code;
    m->locations = g_new0(struct Locations, 1);
    m->locations->blocks = g_new0(BlockState, function->blocks.count);
    VEC_EACH (node, function->order) {
        BlockState *block = &m->locations->blocks[*node];
        if (*node)
            block->wave_block = wave_new_block(&m->builder, function->blocks.at[*node].label);
        VEC_EACH (from, function->graph->predecessors[*node])
            if (!block->rewritten && position_of(m, *from) != NO_NODE &&
                position_of(m, *from) >= position_of(m, *node))
                block->rewritten = find_rewritten(m, *node);
    }
}

void state_enter(Machine *m, uint32_t node) {
    m->node = node;
    m->builder.block = wave_block_of(m, node);
    m->locations->has_entered_loop |= m->locations->blocks[node].rewritten != NULL;
}

uint32_t wave_block_of(const Machine *m, uint32_t node) {
    return m->locations->blocks[node].wave_block;
}

bool has_entered_loop(const Machine *m) {
    return m->locations->has_entered_loop;
}

void state_clear(Machine *m) {
    for (uint32_t node = 0; node < m->code->blocks.count; node++) {
        VEC_FREE(m->locations->blocks[node].values);
        g_free(m->locations->blocks[node].rewritten);
        word_map_clear(&m->locations->blocks[node].rewritten_virtuals);
    }
    word_map_clear(&m->locations->virtual_cells);
    g_free(m->locations->blocks);
    VEC_FREE(m->locations->cells);
    VEC_FREE(m->locations->phis);
    g_clear_pointer(&m->locations, g_free);
}

static Reg *virtual_cell(struct Locations *all, uint32_t node, Location location) {
    uint32_t index = GPOINTER_TO_UINT(word_map_get(&all->virtual_cells, location));
    if (!index)
        word_map_set(&all->virtual_cells, location, GUINT_TO_POINTER(index = ++all->cell_count));
    return index_entry(&all->blocks[node].values, index - 1);
}

// Good until the next call.
static Reg *cell(Machine *m, uint32_t node, Location location) {
    if (location_is_virtual(location))
        return virtual_cell(m->locations, node, location);
    uint32_t *index = index_entry(&m->locations->cells, location);
    if (!*index)
        *index = ++m->locations->cell_count;
    return index_entry(&m->locations->blocks[node].values, *index - 1);
}

bool location_is_touched(const Machine *m, Location location) {
    return location < m->locations->cells.count && m->locations->cells.at[location];
}

Reg garbage(Machine *m, const char *name, unsigned width, bool uniform) {
    uint32_t block = m->builder.block;
    name = wave_intern(&m->builder, name);
    // The source's keys never look like a register or an offset.
    uint32_t index = wave_add_input(m->interface, (WaveInput){.key = name,
                                                              .name = name,
                                                              .kind = INPUT_GARBAGE,
                                                              .type = {TYPE_INTEGER, width, 0},
                                                              .uniform = uniform});
    m->builder.block = 0;
    Reg value = wave_input(&m->builder, index, PART_VALUE);
    m->builder.block = block;
    return value;
}

static unsigned location_width(const Machine *m, Location location) {
    return location == LOCATION_EXEC ? m->wave_size : location == LOCATION_SCC ? 1 : 32;
}

// No difference may rest on it.
static Reg open_value(Machine *m, Location location) {
    uint32_t block = m->builder.block;
    unsigned width = location_width(m, location);
    m->builder.block = 0;
    Reg value = wave_emit(&m->builder, OP_CHOICE, width, wave_choice_imm(CHOICE_FREEZE, 0),
                          constant(m, width, 0), constant(m, 1, 1), 0);
    if (location_is_scalar(location))
        value = binary(m, OP_READ_LANE, value, constant(m, 32, 0));
    m->builder.block = block;
    return value;
}

Reg undefined_value(Machine *m, Location location, uint32_t line) {
    // A witness gives zero for what it does not list, and zero is too often harmless.
    static const uint32_t conspicuous = 0xbad5eed5;
    unsigned width = location_width(m, location);
    if (m->options->for_pair_proof)
        return wave_emit(&m->builder, OP_CHOICE, width, wave_choice_imm(CHOICE_UNDEF, 0),
                         constant(m, width, 0), constant(m, 1, 1), 0);
    if (m->options->is_reference)
        return open_value(m, location);
    g_autofree char *name = location_name(location, 1);
    g_autofree char *key = g_strdup_printf(line ? "%s at line %u" : "%s", name, line);
    Reg value = garbage(m, key, width, location_is_scalar(location));
    uint32_t block = m->builder.block;
    m->builder.block = 0;
    value = with_constant(m, OP_XOR, value, m->code->inverts_garbage ? ~conspicuous : conspicuous);
    m->builder.block = block;
    return value;
}

static Reg unset_virtual(Machine *m, Location location) {
    uint32_t block = m->builder.block;
    m->builder.block = 0;
    Reg value = undefined_value(m, location, 0);
    m->builder.block = block;
    return value;
}

static Reg unset_value(Machine *m, Location location) {
    if (location_unshadowed(location) != location)
        return entry_value(m, location_unshadowed(location));
    if (location_is_virtual(location))
        return unset_virtual(m, location);
    if (m->options->is_reference && !m->code->is_bare)
        return open_value(m, location);
    g_autofree char *name = location_name(location, 1);
    Reg value = garbage(m, name, location_width(m, location), location_is_scalar(location));
    provenance(m, value)->is_unset = true;
    return value;
}

// The value is a copy made at the top of the block, because the variable is assigned again before
// the branch that may leave the loop.
static Reg new_phi(Machine *m, uint32_t node, Location location, int lane) {
    uint32_t block = m->builder.block;
    m->builder.block = m->locations->blocks[node].wave_block;
    Reg variable = wave_variable(&m->builder, location_width(m, location));
    Reg value = unary(m, OP_COPY, variable);
    WaveBlock *top = &m->builder.program->blocks.at[m->builder.block];
    WaveInst copy = VEC_LAST(top->insts);
    g_assert(copy.result == value);
    memmove(top->insts.at + 1, top->insts.at, (top->insts.count - 1) * sizeof copy);
    top->insts.at[0] = copy;
    m->builder.block = block;
    VEC_PUSH(m->locations->phis, (Phi){node, location, lane, variable, value});
    provenance(m, value)->phi = m->locations->phis.count;
    return value;
}

static bool loop_may_write(const Machine *m, uint32_t header, Location location) {
    unsigned bit = rewritten_bit(location);
    VEC_EACH (broken, m->plan->broken_assumptions)
        if (broken->header == header && broken->location == location)
            return true;
    if (location_is_virtual(location))
        return word_map_get(&m->locations->blocks[header].rewritten_virtuals,
                            location_unshadowed(location));
    return m->locations->blocks[header].rewritten[bit / 64] >> bit % 64 & 1;
}

static Reg value_in(Machine *m, uint32_t node, Location location);

static Reg value_at_top(Machine *m, uint32_t node, Location location) {
    if (node == 0)
        return unset_value(m, location);
    bool is_header = m->locations->blocks[node].rewritten;
    if (is_header && loop_may_write(m, node, location))
        return new_phi(m, node, location, -1);
    Reg common = 0;
    VEC_EACH (from, m->code->graph->predecessors[node]) {
        if (position_of(m, *from) >= position_of(m, node))
            continue;
        Reg value = value_in(m, *from, location);
        if (common && value != common)
            return new_phi(m, node, location, -1);
        common = value;
    }
    if (is_header)
        VEC_PUSH(m->locations->phis, (Phi){node, location, -1, 0, common});
    return common;
}

// The latest value: at the end of a block that is finished.
static Reg value_in(Machine *m, uint32_t node, Location location) {
    Reg value = *cell(m, node, location);
    if (!value) {
        value = value_at_top(m, node, location);
        *cell(m, node, location) = value;
    }
    return value;
}

Reg entry_value(Machine *m, Location location) {
    return value_in(m, 0, location);
}

Reg read_location(Machine *m, Location location) {
    return value_in(m, m->node, location);
}

void write_location(Machine *m, Location location, Reg value) {
    g_assert(width_of(m, value) == location_width(m, location));
    *cell(m, m->node, location) = value;
}

Reg read_fixed_lane(Machine *m, Reg value, unsigned lane) {
    Provenance made = *provenance(m, value);
    for (; made.fresh && !made.fresh_mask; made = *provenance(m, value)) {
        if (made.fresh_lane == lane)
            return made.fresh;
        value = made.stale;
    }
    if (is_constant(m, value, NULL))
        return value;
    if (!made.phi)
        return binary(m, OP_READ_LANE, value, constant(m, 32, lane));
    Phi whole = m->locations->phis.at[made.phi - 1];
    if (whole.lane >= 0)
        return value;
    for (uint32_t i = made.phi; i < m->locations->phis.count; i++) {
        const Phi *phi = &m->locations->phis.at[i];
        if (phi->node == whole.node && phi->location == whole.location && phi->lane == (int)lane)
            return phi->value;
    }
    return new_phi(m, whole.node, whole.location, lane);
}

static void connect_phi(Machine *m, Phi phi, uint32_t from) {
    m->node = from;
    m->builder.block = m->locations->blocks[from].wave_block;
    Reg value = read_location(m, phi.location);
    if (phi.variable) {
        wave_assign(&m->builder, phi.variable,
                    phi.lane < 0 ? value : read_fixed_lane(m, value, phi.lane));
    } else if (value != phi.value) {
        VEC_PUSH(m->plan->broken_assumptions, (Assumption){phi.node, phi.location});
        m->must_restart = true;
    }
}

void state_finish(Machine *m) {
    // Connecting one phi may add others.
    for (; m->locations->connected_phis < m->locations->phis.count; m->locations->connected_phis++)
        VEC_EACH (
            from,
            m->code->graph->predecessors[m->locations->phis.at[m->locations->connected_phis].node])
            if (position_of(m, *from) != NO_NODE)
                connect_phi(m, m->locations->phis.at[m->locations->connected_phis], *from);
}
