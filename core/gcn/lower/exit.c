// Returns: the results, and what an ordinary function owes its caller.
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

enum { SHADER_RESULT_SGPRS = 44 };

typedef struct {
    unsigned sgprs, vgprs;
} Taken;

static Reg next_dword(Machine *m, Taken *taken, const Part *part) {
    if (part->in_sgpr ? taken->sgprs == SHADER_RESULT_SGPRS : taken->vgprs == VGPR_COUNT)
        gcn_unsupported(m, "so large a result");
    else
        return read_registers(m, part->in_sgpr ? taken->sgprs++ : LOCATION_VGPR + taken->vgprs++,
                              1);
    return constant(m, 32, 0);
}

// All the dwords that hold the scalar, from its low bit up.
static Reg result_bits(Machine *m, Taken *taken, const Part *part) {
    if (m->signature->result_bytes) {
        Reg address = constant(m, 32, m->memory->stack.start + part->bit_offset / 8);
        return load_bytes(m, (Pointer){SPACE_PRIVATE, .address = address},
                          (part->type.width + 7) / 8);
    }
    if (part->in_high_half) {
        --*(part->in_sgpr ? &taken->sgprs : &taken->vgprs);
        return field(m, next_dword(m, taken, part), 16, 16);
    }
    Reg value = next_dword(m, taken, part);
    while (width_of(m, value) < part->type.width)
        value = join_halves(m, next_dword(m, taken, part), value);
    return value;
}

// Code with no IR is taken to return v0.
static PartVec result_parts(const Machine *m) {
    static Part v0 = {.type = {TYPE_INTEGER, 32, 0}};
    if (m->has_source || m->signature->convention == CONVENTION_KERNEL)
        return m->signature->results;
    return (PartVec){&v0, 1, 1};
}

void begin_results(Machine *m) {
    PartVec parts = result_parts(m);
    VEC_EACH (part, parts) {
        WaveScalar result = {wave_variable(&m->builder, part->type.width), constant(m, 1, 0),
                             .type = part->type};
        if (part->extension)
            result.poison = wave_variable(&m->builder, 1);
        if (part->type.kind == TYPE_POINTER)
            result.object = constant(m, OBJECT_WIDTH, OBJECT_NONE);
        VEC_PUSH(m->builder.program->results, result);
    }
}

// A result that is not extended as zeroext or signext promises counts as poison.
static void assign_results(Machine *m) {
    PartVec parts = result_parts(m);
    Taken taken = {0};
    for (uint32_t i = 0; i < parts.count && !m->error; i++) {
        const Part *part = &parts.at[i];
        const WaveScalar *result = &m->builder.program->results.at[i];
        m->issue->reads.count = 0;
        Reg bits = result_bits(m, &taken, part), value = field(m, bits, 0, part->type.width);
        wave_assign(&m->builder, result->value, value);
        if (part->extension) {
            Reg extended = resize(m, value, width_of(m, bits), part->extension == EXTEND_SIGN);
            wave_assign(&m->builder, result->poison, bit_not(m, binary(m, OP_EQ, bits, extended)));
        }
        trace_write(m, WRITE_RESULT, i, value);
    }
    m->boundary->result_vgprs = taken.vgprs;
}

void gcn_return(Machine *m) {
    if (m->signature->convention == CONVENTION_FUNCTION) {
        if (exec_mask(m) != m->entry_exec)
            fault_if(m, bit_not(m, binary(m, OP_EQ, exec_mask(m), m->entry_exec)),
                     "exec is not restored");
        VEC_PUSH(m->boundary->returns, m->node);
    } else if (m->options->for_pair_proof && !m->code->is_bare && m->signature->results.count) {
        fault_if(m, bit_not(m, binary(m, OP_EQ, exec_mask(m), m->entry_exec)),
                 "exec is not restored for the epilog");
    }
    // Every launched lane's result counts, active or not.
    write_location(m, LOCATION_EXEC, m->entry_exec);
    assign_results(m);
}

static void check_unchanged(Machine *m, Location location, Reg lanes, const char *what) {
    Reg now = read_location(m, location), before = entry_value(m, location);
    if (now == before)
        return;
    g_autofree char *name = location_name(location, 1);
    fault_if(m, both(m, lanes, bit_not(m, binary(m, OP_EQ, now, before))), "%s %s is not restored",
             what, name);
}

// For each VGPR and AGPR, whether it may have been written in lanes that were not launched.
static bool *find_widely_written(Machine *m) {
    bool *is_written = g_new0(bool, LOCATION_SHADOW);
    if (!m->boundary->wide_writes.count)
        return is_written;
    state_finish(m);
    g_autofree bool *is_confined = find_confined_masks(m);
    VEC_EACH (write, m->boundary->wide_writes)
        is_written[write->location] |= !write->mask || !is_confined[write->mask];
    VEC_EACH (write, m->boundary->wide_writes)
        is_written[write->location] &= write->mask || !m->signature->writes_lanes;
    return is_written;
}

// Where the callers are known, each is checked with what the function really spoils.
static bool must_keep(const Machine *m, Location location) {
    bool is_ordinary =
        location < SGPR_COUNT ? location > FRAME_POINTER : !location_is_scalar(location);
    return convention_saves(m->function, m->boundary->scratch_access, location) &&
           location - LOCATION_VGPR >= m->boundary->result_vgprs &&
           !(is_ordinary && m->signature->has_known_callers);
}

static void check_return(Machine *m, const bool *is_widely_written) {
    for (Location location = 0; location < LOCATION_SHADOW; location++) {
        if (!location_is_touched(m, location))
            continue;
        if (must_keep(m, location))
            check_unchanged(m, location, constant(m, 1, 1), "callee-saved");
        else if (is_widely_written[location] && location >= LOCATION_AGPR)
            // AMDGPUUsage promises this only of VGPRs, and llc at -O0 does not keep them.
            wave_add_caveat(
                &m->builder, CAVEAT_ABI, NO_PROOF,
                "inactive lanes of an AGPR are written, which the convention leaves open");
        else if (is_widely_written[location])
            check_unchanged(m, location, bit_not(m, m->launched), "an inactive lane of");
        else if (location < 4 && !m->boundary->scratch_access &&
                 read_location(m, location) != entry_value(m, location))
            wave_add_caveat(&m->builder, CAVEAT_ABI, NO_PROOF,
                            "s[0:3] are not restored, which only code for flat scratch may do");
    }
}

void check_callee_saved(Machine *m) {
    if (!m->boundary->returns.count)
        return;
    g_autofree bool *is_widely_written = find_widely_written(m);
    VEC_EACH (node, m->boundary->returns) {
        state_enter(m, *node);
        begin_instruction(m, &m->code->instructions.at[m->code->blocks.at[*node].end - 1]);
        check_return(m, is_widely_written);
    }
}
