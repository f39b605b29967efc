#include "core/wave/verify.h"

typedef struct {
    const WaveProgram *program;
    bool *defined; // by what comes earlier in the order of execution
    IndexVec regs;
} Verifier;

bool wave_widths_fit(const WaveProgram *program, const WaveInst *inst, unsigned width) {
    unsigned a = wave_width(program, inst->in[0]), b = wave_width(program, inst->in[1]),
             c = wave_width(program, inst->in[2]);
    const WaveOpInfo *info = &wave_ops[inst->op];
    if (info->operands != !!a + !!b + !!c || (info->properties & OP_IS_TEST && width != 1))
        return false;
    switch (inst->op) {
    case OP_SELECT:
        return a == 1 && b == width && c == width;
    case OP_FEITHER:
        return a == width && b == width && c == 1;
    case OP_ZEXT:
    case OP_SEXT:
        return a <= width;
    case OP_EXTRACT:
        return inst->imm + width <= a;
    case OP_CONCAT:
        return a + b == width;
    case OP_CHOICE:
    case OP_APPROXIMATE:
    case OP_DISPUTED:
    case OP_NAMED:
        return a == width && b == 1;
    case OP_BALLOT:
        return a == 1 && width == 64;
    case OP_READ_LANE:
        return a == width && b == 32;
    case OP_OBJECT_BASE:
    case OP_OBJECT_SIZE:
        return a == OBJECT_WIDTH && width == 64;
    case OP_OBJECT_AT:
        return a == 64 && width == OBJECT_WIDTH;
    case OP_LOAD:
        return a == OBJECT_WIDTH && b == 64 && c == 1;
    default:
        return !(info->properties & OP_IS_PURE) || !b ||
               (a == b && (info->properties & OP_IS_TEST || a == width));
    }
}

static bool is_register(const WaveProgram *program, Reg reg) {
    return reg && reg < program->registers.count;
}

static bool has_width(const WaveProgram *program, Reg reg, unsigned width) {
    return is_register(program, reg) && wave_width(program, reg) == width;
}

static bool scalars_fit(const WaveProgram *program, const WaveScalarVec *scalars) {
    VEC_EACH (scalar, *scalars)
        if (!has_width(program, scalar->value, scalar->type.width) ||
            !has_width(program, scalar->poison, 1) ||
            (scalar->object && !has_width(program, scalar->object, OBJECT_WIDTH)))
            return false;
    return true;
}

// How many entries the table has that the primitive's `imm` indexes.
static uint32_t table_size(const WaveProgram *program, WaveOp op) {
    switch (op) {
    case OP_INPUT:
        return wave_input_imm(program->interface->inputs.count, PART_VALUE);
    case OP_LOAD:
    case OP_STORE:
        return program->accesses.count;
    case OP_CALL:
        return program->calls.count;
    case OP_REACHED:
        return program->stretches.count;
    case OP_DISPUTED:
    case OP_UNDEFINED_IF:
    case OP_EXCLUDE_IF:
    case OP_UNSURE_IF:
    case OP_OVERLOOK_IF:
        return program->reasons.count;
    default:
        return UINT32_MAX;
    }
}

static bool holds_access(const WaveProgram *program, const WaveInst *inst, Reg cells) {
    WaveAccess access = program->accesses.at[inst->imm];
    return has_width(program, inst->in[0], OBJECT_WIDTH) && has_width(program, inst->in[1], 64) &&
           has_width(program, inst->in[2], 1) &&
           has_width(program, cells, access.bytes * wave_cell_width(access.plane));
}

static bool is_well_typed(const WaveProgram *program, const WaveInst *inst) {
    switch (inst->op) {
    case OP_LOAD:
        return holds_access(program, inst, inst->result);
    case OP_STORE:
        return holds_access(program, inst, inst->in[3]);
    case OP_CALL:
        return program->calls.at[inst->imm].callee < program->interface->callees.count &&
               scalars_fit(program, &program->calls.at[inst->imm].arguments) &&
               scalars_fit(program, &program->calls.at[inst->imm].results);
    case OP_FORGET:
    case OP_BARRIER:
    case OP_FENCE:
    case OP_ATOMIC:
    case OP_ATOMIC_END:
    case OP_REACHED:
        return true;
    case OP_COPY:
        return has_width(program, inst->result, wave_width(program, inst->in[0]));
    default:
        return wave_ops[inst->op].properties & OP_IS_EFFECT
                   ? has_width(program, inst->in[0], 1)
                   : wave_widths_fit(program, inst, wave_width(program, inst->result));
    }
}

static const char *fault_of_shape(const WaveProgram *program, const WaveInst *inst) {
    if (inst->op >= OP_COUNT)
        return "there is no such primitive";
    const WaveOpInfo *info = &wave_ops[inst->op];
    for (unsigned i = 0; i < G_N_ELEMENTS(inst->in); i++)
        if (i < info->operands ? !is_register(program, inst->in[i]) : inst->in[i] != 0)
            return "it has the wrong operands";
    if (info->properties & OP_IS_EFFECT ? inst->result != 0 : !is_register(program, inst->result))
        return "it has the wrong result";
    if (inst->origin >= program->origins.count || inst->imm >= table_size(program, inst->op))
        return "an index is out of range";
    return is_well_typed(program, inst) ? NULL : "its widths do not fit";
}

// Empties `regs`.
static const char *fault_of_reads(Verifier *verifier) {
    const char *fault = NULL;
    while (verifier->regs.count) {
        Reg reg = VEC_POP(verifier->regs);
        const WaveRegister *info = &verifier->program->registers.at[reg];
        if (!info->constant && !info->variable && !verifier->defined[reg])
            fault = "it reads a register before its definition";
    }
    return fault;
}

static const char *fault_of_inst(Verifier *verifier, const WaveInst *inst) {
    const WaveProgram *program = verifier->program;
    const char *fault = fault_of_shape(program, inst);
    if (fault)
        return fault;
    wave_append_reads(program, inst, &verifier->regs);
    fault = fault_of_reads(verifier);
    for (wave_append_writes(program, inst, &verifier->regs); verifier->regs.count;) {
        Reg reg = VEC_POP(verifier->regs);
        const WaveRegister *info = &program->registers.at[reg];
        if (info->constant || (verifier->defined[reg] && !info->variable))
            fault = "it writes a register that is no variable";
        verifier->defined[reg] = true;
    }
    return fault;
}

static const char *fault_of_exit(Verifier *verifier, const WaveBlock *block) {
    const WaveProgram *program = verifier->program;
    for (unsigned i = 0; i < wave_target_count(block); i++)
        if (!block->targets[i] || block->targets[i] >= program->blocks.count)
            return "it leads to the entry, or to no block";
    if (block->exit == EXIT_BRANCH && !has_width(program, block->condition, 1))
        return "its condition is not one bit";
    if (block->exit == EXIT_RETURN && !scalars_fit(program, &program->results))
        return "the widths of the results do not fit";
    wave_append_exit_reads(program, block, &verifier->regs);
    return fault_of_reads(verifier);
}

static char *verify_block(Verifier *verifier, uint32_t index) {
    const WaveBlock *block = &verifier->program->blocks.at[index];
    for (uint32_t at = 0; at < block->insts.count; at++) {
        const char *fault = fault_of_inst(verifier, &block->insts.at[at]);
        if (fault)
            return g_strdup_printf("b%u, primitive %u: %s", index, at, fault);
    }
    const char *fault = fault_of_exit(verifier, block);
    return fault ? g_strdup_printf("b%u, exit: %s", index, fault) : NULL;
}

char *wave_verify(const WaveProgram *program) {
    VEC_EACH (caveat, program->caveats)
        if (!caveat->what || !caveat->rules_out || caveat->origin >= program->origins.count)
            return g_strdup("a caveat lacks its words, its effect or its place");
    g_autofree bool *defined = g_new0(bool, program->registers.count);
    Verifier verifier = {.program = program, .defined = defined};
    char *fault = NULL;
    for (uint32_t i = 0; i < program->nest->order.count && !fault; i++)
        fault = verify_block(&verifier, program->nest->order.at[i]);
    VEC_FREE(verifier.regs);
    return fault;
}
