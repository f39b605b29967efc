#include "core/gcn/lower/machine.h"

#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"
#include "core/support/error.h"

#include <string.h>

void machine_begin(Machine *m) {
    masks_begin(m);
    state_begin(m);
    m->issue = g_new0(struct Issue, 1);
    m->memory = g_new0(struct MemoryState, 1);
    m->boundary = g_new0(struct Boundary, 1);
}

void machine_clear(Machine *m) {
    state_clear(m);
    masks_clear(m);
    VEC_FREE(m->issue->reads);
    VEC_FREE(m->issue->mask_reads);
    VEC_FREE(m->boundary->arguments);
    VEC_FREE(m->boundary->returns);
    VEC_FREE(m->boundary->wide_writes);
    g_free(m->issue);
    g_free(m->memory);
    g_free(m->boundary);
}

void gcn_unsupported(Machine *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (m->instruction)
        fail_with(&m->error, ERROR_UNSUPPORTED, "%s in %s at line %u", what,
                  m->instruction->mnemonic, m->instruction->line);
    else
        fail_with(&m->error, ERROR_UNSUPPORTED, "%s", what);
}

void fault_if(Machine *m, Reg condition, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    wave_stop_if(&m->builder, OP_UNDEFINED_IF, condition, reason);
}

// Lanes of machine code cannot leave one by one.
void exclude_if(Machine *m, Reg condition, const char *reason) {
    wave_stop_if(&m->builder, OP_EXCLUDE_IF, bit_not(m, is_zero(m, whole_ballot(m, condition))),
                 reason);
}

void unsure_if(Machine *m, Reg condition, const char *reason) {
    wave_stop_if(&m->builder, OP_UNSURE_IF, bit_not(m, is_zero(m, whole_ballot(m, condition))),
                 reason);
}

static WaveOrigin current_origin(Machine *m) {
    if (!m->instruction)
        return (WaveOrigin){.text = m->node ? "(end of the code)" : "(entry)"};
    // The text of MIR belongs to its translation, which the program may outlive.
    const char *text = m->instruction->text;
    return (WaveOrigin){.text = m->code->is_mir && text ? wave_intern(&m->builder, text) : text,
                        .line = m->instruction->line};
}

void begin_instruction(Machine *m, const Instruction *instruction) {
    m->instruction = instruction;
    m->issue->used_modifiers = 0;
    m->issue->write_enable = 0;
    // The halves of a dual issue write together.
    if (!m->issue->pending.value)
        m->issue->reads.count = m->issue->mask_reads.count = 0;
    wave_set_origin(&m->builder, current_origin(m));
}

static IndexVec copy_of(const IndexVec *vec) {
    return (IndexVec){g_memdup2(vec->at, vec->count * sizeof *vec->at), vec->count, vec->count};
}

bool is_scalar_unit(const Instruction *instruction) {
    const Opcode *opcode = instruction->opcode;
    return opcode->unit < UNIT_VALU || opcode->traits & ONCE_A_WAVE ||
           !strcmp(opcode->name, "v_readfirstlane_b32");
}

void trace_write(Machine *m, GcnWriteKind kind, Location location, Reg value) {
    GcnTrace *trace = m->options->trace;
    if (!trace)
        return;
    unsigned width = width_of(m, value), count = (width + 31) / 32;
    g_autofree char *name = kind == WRITE_REGISTER  ? location_name(location, count)
                            : kind == WRITE_ADDRESS ? g_strdup("address")
                            : kind == WRITE_MEMORY  ? g_strdup("stored")
                                                    : g_strdup_printf("result %u", location);
    WaveOrigin origin = current_origin(m);
    origin.name = wave_intern(&m->builder, name);
    origin.type = (WaveType){TYPE_INTEGER, width, 0};
    origin.elements = 1;
    wave_set_origin(&m->builder, origin);
    wave_emit(&m->builder, OP_NAMED, width, 0, value, constant(m, 1, 0), 0);
    while (trace->count < m->builder.origin)
        VEC_PUSH(*trace, (GcnWrite){0});
    VEC_PUSH(*trace,
             (GcnWrite){kind, location, count,
                        kind == WRITE_REGISTER && m->instruction && is_scalar_unit(m->instruction),
                        copy_of(&m->issue->reads), copy_of(&m->issue->mask_reads)});
}

void gcn_trace_clear(GcnTrace *trace) {
    VEC_EACH (write, *trace) {
        VEC_FREE(write->reads);
        VEC_FREE(write->mask_reads);
    }
    VEC_FREE(*trace);
}

bool is_shared_with_source(const Machine *m, const Row *row) {
    const GPtrArray *rows = m->options->intrinsic_rows;
    for (unsigned i = 0; rows && i < rows->len; i++) {
        const Row *theirs = rows->pdata[i];
        if (theirs->form == row->form && theirs->compute == row->compute &&
            theirs->detail == row->detail)
            return true;
    }
    return false;
}
