#include "core/launch/prepare.h"

#include "core/support/rng.h"
#include "core/support/word_map.h"

#include <string.h>

#define EACH_BLOCK(block, program)                                                                 \
    for (uint32_t at_##block = 0; at_##block < (program)->nest->order.count; at_##block++)         \
        for (WaveBlock *block = &(program)->blocks.at[(program)->nest->order.at[at_##block]];      \
             block; block = NULL)

// Licences for which the natural value is one that a target may give.
#define FLOAT_LICENCES (~(uint32_t)(LICENCE_UNDEF | LICENCE_STORED_UNDEF | LICENCE_ADDRESS))

typedef struct {
    WaveProgram *program;
    bool keeps_licences, regroups, in_atomic;
    Reg *stand_ins;
    WordMap known; // of the block: its pure primitives, by their hash
} Simplifier;

static void rename_scalars(WaveScalarVec *scalars, const Reg *names) {
    VEC_EACH (scalar, *scalars)
        *scalar = (WaveScalar){names[scalar->value], names[scalar->poison], names[scalar->object],
                               scalar->type};
}

static void rename_operands(WaveProgram *program, WaveInst *inst, const Reg *names) {
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        inst->in[i] = names[inst->in[i]];
    if (inst->op == OP_CALL)
        rename_scalars(&program->calls.at[inst->imm].arguments, names);
}

static bool is_copy(const Simplifier *simplifier, const WaveInst *inst) {
    switch (inst->op) {
    case OP_NAMED:
    case OP_NAMED_POISON:
    case OP_PASS_POISON:
    case OP_COPY:
        return true;
    case OP_FEITHER:
    case OP_FBOUND:
        return !simplifier->keeps_licences;
    case OP_CHOICE:
        return !simplifier->keeps_licences && (inst->imm & 0xff) != CHOICE_TOLERANCE;
    case OP_APPROXIMATE:
        return !simplifier->keeps_licences && !(inst->imm & ~FLOAT_LICENCES);
    default:
        return false;
    }
}

static bool is_variable(const Simplifier *simplifier, Reg reg) {
    return simplifier->program->registers.at[reg].variable;
}

static void replace(Simplifier *simplifier, Reg reg, Reg by) {
    WaveRegister *registers = simplifier->program->registers.at;
    registers[by].outlives_mask |= registers[reg].outlives_mask;
    simplifier->stand_ins[reg] = by;
}

// An earlier primitive of the block that gives the same, or else `inst` itself.
static const WaveInst *find_equal(Simplifier *simplifier, WaveInst *inst) {
    bool repeats = wave_ops[inst->op].properties & OP_IS_PURE || inst->op == OP_OBJECT_BASE ||
                   inst->op == OP_OBJECT_SIZE || inst->op == OP_OBJECT_WRITABLE ||
                   inst->op == OP_OBJECT_AT || inst->op == OP_INPUT || inst->op == OP_LANE_ID;
    if (!repeats || simplifier->in_atomic || is_variable(simplifier, inst->result) ||
        is_variable(simplifier, inst->in[0]) || is_variable(simplifier, inst->in[1]) ||
        is_variable(simplifier, inst->in[2]))
        return inst;
    unsigned width = wave_width(simplifier->program, inst->result);
    uint64_t hash = hash_combine(inst->op | width << 8 | (uint64_t)inst->imm << 32,
                                 inst->in[0] | (uint64_t)inst->in[1] << 32);
    hash = hash_combine(hash, inst->in[2] | (uint64_t)inst->in[3] << 32);
    const WaveInst *known = word_map_get(&simplifier->known, hash);
    if (known && known->op == inst->op && known->imm == inst->imm &&
        !memcmp(known->in, inst->in, sizeof inst->in) &&
        wave_width(simplifier->program, known->result) == width)
        return known;
    word_map_set(&simplifier->known, hash, inst);
    return inst;
}

// A licence is about the operation just before it, whose unrounded result it may use.
static void attach_licences(const Simplifier *simplifier, WaveBlock *block) {
    uint32_t atomic = 0;
    for (WaveInst *inst = block->insts.at; inst < block->insts.at + block->insts.count; inst++) {
        atomic = inst->op == OP_ATOMIC ? inst->imm : inst->op == OP_ATOMIC_END ? 0 : atomic;
        // LLVM regroups float atomics, and looks for reassoc only on the outermost operation.
        if (gives_rounded_float(inst->op) &&
            (simplifier->regroups || (inst->op == OP_FADD && atomic >> 16 == OP_FADD)))
            inst->in[3] = LICENCE_REASSOC;
        if (inst->op != OP_APPROXIMATE || inst == block->insts.at ||
            inst->imm & (~FLOAT_LICENCES | LICENCE_FUNCTION) ||
            !simplifier->program->registers.at[inst->in[1]].constant ||
            !gives_rounded_float(inst[-1].op) || inst[-1].result != inst->in[0])
            continue;
        inst[-1].in[3] |= inst->imm;
        *inst = (WaveInst){OP_COPY, inst->result, {inst->in[0]}, 0, inst->origin};
    }
}

static void simplify_block(Simplifier *simplifier, WaveBlock *block) {
    if (simplifier->keeps_licences)
        attach_licences(simplifier, block);
    uint32_t kept = 0;
    VEC_EACH (original, block->insts) {
        WaveInst *inst = &block->insts.at[kept];
        *inst = *original;
        rename_operands(simplifier->program, inst, simplifier->stand_ins);
        simplifier->in_atomic =
            inst->op == OP_ATOMIC || (simplifier->in_atomic && inst->op != OP_ATOMIC_END);
        // An instruction that is not correctly rounded has no natural value.
        if (inst->op == OP_APPROXIMATE && inst->imm & LICENCE_HARDWARE &&
            !simplifier->keeps_licences) {
            inst->op = OP_CHOICE;
            inst->imm = wave_choice_imm(CHOICE_TOLERANCE, 0);
        }
        if (is_copy(simplifier, inst))
            *inst = (WaveInst){OP_COPY, inst->result, {inst->in[0]}, 0, inst->origin};
        const WaveInst *equal = NULL;
        if (inst->op == OP_COPY && !is_variable(simplifier, inst->result) &&
            !is_variable(simplifier, inst->in[0]))
            replace(simplifier, inst->result, inst->in[0]);
        else if ((equal = find_equal(simplifier, inst)) != inst)
            replace(simplifier, inst->result, equal->result);
        else
            kept++;
    }
    block->insts.count = kept;
    block->condition = simplifier->stand_ins[block->condition];
    word_map_clear(&simplifier->known);
}

static void simplify(WaveProgram *program, bool keeps_licences) {
    g_autofree Reg *stand_ins = g_new(Reg, program->registers.count);
    for (Reg reg = 0; reg < program->registers.count; reg++)
        stand_ins[reg] = reg;
    Simplifier simplifier = {program, keeps_licences, .stand_ins = stand_ins};
    EACH_BLOCK (block, program)
        VEC_EACH (inst, block->insts)
            simplifier.regroups |= inst->op == OP_APPROXIMATE && inst->imm & LICENCE_REASSOC;
    EACH_BLOCK (block, program)
        simplify_block(&simplifier, block);
    rename_scalars(&program->results, stand_ins);
}

static bool has_effect(const WaveProgram *program, const WaveInst *inst, bool in_atomic) {
    if (inst->op == OP_CALL)
        return !program->calls.at[inst->imm].promise;
    return wave_ops[inst->op].properties & OP_IS_EFFECT ||
           (inst->op == OP_LOAD && (in_atomic || program->accesses.at[inst->imm].alias_class));
}

static void drop_dead_code(WaveProgram *program) {
    g_autofree bool *needed = g_new0(bool, program->registers.count);
    IndexVec regs = {0};
    for (int drops = 0; drops < 2; drops++) {
        EACH_BLOCK (block, program) {
            uint32_t kept = 0;
            bool in_atomic = false;
            VEC_EACH (inst, block->insts) {
                in_atomic = inst->op == OP_ATOMIC || (in_atomic && inst->op != OP_ATOMIC_END);
                bool stays = has_effect(program, inst, in_atomic);
                if (stays && !drops)
                    wave_append_reads(program, inst, &regs);
                if (stays || !drops || needed[inst->result])
                    block->insts.at[kept++] = *inst;
            }
            block->insts.count = kept;
            for (wave_append_exit_reads(program, block, &regs); regs.count;)
                needed[VEC_POP(regs)] = true;
        }
        if (!drops)
            wave_mark_sources(program, needed);
    }
    VEC_FREE(regs);
}

// Backwards through the logic of flags, from each condition to the comparisons behind it.
static uint32_t number_comparisons(WaveProgram *program) {
    g_autofree bool *steers = g_new0(bool, program->registers.count);
    uint32_t count = 0;
    for (uint32_t position = program->nest->order.count; position--;) {
        WaveBlock *block = &program->blocks.at[program->nest->order.at[position]];
        steers[block->condition] |= block->exit == EXIT_BRANCH;
        for (uint32_t at = block->insts.count; at--;) {
            WaveInst *inst = &block->insts.at[at];
            bool is_flag = inst->result && wave_width(program, inst->result) == 1;
            bool on_flags = inst->in[0] && wave_width(program, inst->in[0]) == 1;
            if (inst->op == OP_SELECT && !is_flag)
                steers[inst->in[0]] = true;
            if (!is_flag || !steers[inst->result] || !(wave_ops[inst->op].properties & OP_IS_PURE))
                continue;
            if (on_flags)
                steers[inst->in[0]] = steers[inst->in[1]] = steers[inst->in[2]] = true;
            else if (wave_ops[inst->op].properties & OP_IS_TEST && inst->in[1])
                inst->in[3] = ++count;
        }
    }
    return count;
}

typedef struct {
    WaveProgram *program;
    Reg *names;
    uint32_t *homes;     // the one block that has it, plus one; UINT32_MAX if there are several
    uint32_t *last_uses; // in that block
    __typeof__(((WaveProgram *)0)->registers) registers;
    IndexVec spare[MAX_WIDTH + 1], dying, regs;
} Allocator;

static void note_homes(Allocator *allocator, uint32_t block, uint32_t at) {
    while (allocator->regs.count) {
        Reg reg = VEC_POP(allocator->regs);
        uint32_t *home = &allocator->homes[reg];
        *home = !*home || *home == block + 1 ? block + 1 : UINT32_MAX;
        allocator->last_uses[reg] = at;
    }
}

static bool is_temporary(const Allocator *allocator, Reg reg) {
    const WaveRegister *info = &allocator->program->registers.at[reg];
    return !info->constant && !info->variable && allocator->homes[reg] != UINT32_MAX;
}

static void assign_name(Allocator *allocator, Reg reg) {
    WaveRegister info = allocator->program->registers.at[reg];
    IndexVec *spare = &allocator->spare[info.width];
    if (!reg || allocator->names[reg])
        return;
    if (is_temporary(allocator, reg) && spare->count) {
        allocator->names[reg] = VEC_POP(*spare);
        return;
    }
    if (is_temporary(allocator, reg))
        info = (WaveRegister){.width = info.width, .variable = true};
    allocator->names[reg] = allocator->registers.count;
    VEC_PUSH(allocator->registers, info);
}

// Each lane runs an atomic by itself, so what one has finished with, the next still needs.
static void allocate_block(Allocator *allocator, WaveBlock *block) {
    WaveProgram *program = allocator->program;
    bool in_atomic = false;
    for (uint32_t at = 0; at < block->insts.count; at++) {
        WaveInst *inst = &block->insts.at[at];
        in_atomic = inst->op == OP_ATOMIC || (in_atomic && inst->op != OP_ATOMIC_END);
        wave_append_reads(program, inst, &allocator->regs);
        for (wave_append_writes(program, inst, &allocator->regs); allocator->regs.count;) {
            Reg reg = VEC_POP(allocator->regs);
            assign_name(allocator, reg);
            if (is_temporary(allocator, reg) && allocator->last_uses[reg] == at) {
                allocator->last_uses[reg] = UINT32_MAX;
                VEC_PUSH(allocator->dying, reg);
            }
        }
        rename_operands(program, inst, allocator->names);
        inst->result = allocator->names[inst->result];
        if (inst->op == OP_CALL)
            rename_scalars(&program->calls.at[inst->imm].results, allocator->names);
        while (!in_atomic && allocator->dying.count) {
            Reg reg = VEC_POP(allocator->dying);
            VEC_PUSH(allocator->spare[wave_width(program, reg)], allocator->names[reg]);
        }
    }
    for (wave_append_exit_reads(program, block, &allocator->regs); allocator->regs.count;)
        assign_name(allocator, VEC_POP(allocator->regs));
    block->condition = allocator->names[block->condition];
}

static void find_steering(const Allocator *allocator, IndexVec *steering) {
    const WaveProgram *program = allocator->program;
    g_autofree bool *steers = g_new0(bool, program->registers.count);
    EACH_BLOCK (block, program)
        steers[block->condition] |=
            block->exit == EXIT_BRANCH &&
            program->nest->innermost[block - program->blocks.at] != NO_CYCLE;
    wave_mark_sources(program, steers);
    EACH_BLOCK (block, program)
        VEC_EACH (inst, block->insts)
            if (program->nest->innermost[block - program->blocks.at] != NO_CYCLE &&
                (inst->op == OP_CALL ||
                 ((inst->op == OP_LOAD || inst->op == OP_CHOICE) && steers[inst->result])))
                return;
    for (Reg reg = 1; reg < program->registers.count; reg++)
        if (steers[reg] && !program->registers.at[reg].constant && allocator->homes[reg] &&
            !is_temporary(allocator, reg))
            VEC_PUSH(*steering, reg);
}

// Values that live within one block share registers, which keeps a wave in the processor's cache.
static void share_registers(WaveProgram *program, IndexVec *steering) {
    uint32_t count = program->registers.count;
    g_autofree uint32_t *tables = g_new0(uint32_t, 3 * (size_t)count);
    Allocator allocator = {program, tables, tables + count,
                           .last_uses = tables + 2 * (size_t)count};
    VEC_PUSH(allocator.registers, program->registers.at[0]);
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        for (uint32_t at = 0; at < block->insts.count; at++) {
            wave_append_reads(program, &block->insts.at[at], &allocator.regs);
            wave_append_writes(program, &block->insts.at[at], &allocator.regs);
            note_homes(&allocator, *index, at);
        }
        wave_append_exit_reads(program, block, &allocator.regs);
        note_homes(&allocator, *index, UINT32_MAX);
    }
    if (program->is_machine_code)
        find_steering(&allocator, steering);
    EACH_BLOCK (block, program)
        allocate_block(&allocator, block);
    VEC_EACH (reg, *steering)
        *reg = allocator.names[*reg];
    rename_scalars(&program->results, allocator.names);
    VEC_FREE(program->registers);
    program->registers = allocator.registers;
    for (unsigned width = 0; width <= MAX_WIDTH; width++)
        VEC_FREE(allocator.spare[width]);
    VEC_FREE(allocator.dying);
    VEC_FREE(allocator.regs);
}

Prepared launch_prepare(WaveProgram *program, bool keeps_licences) {
    Prepared prepared = {.program = program};
    simplify(program, keeps_licences);
    drop_dead_code(program);
    infer_uses(&prepared);
    prepared.comparisons = keeps_licences ? number_comparisons(program) : 0;
    hoist_invariants(program);
    defer_unlikely_arms(program);
    share_registers(program, &prepared.steering);
    EACH_BLOCK (block, program)
        VEC_EACH (inst, block->insts) {
            prepared.has_floats |= wave_ops[inst->op].properties & OP_IS_FLOAT ||
                                   inst->op == OP_APPROXIMATE || inst->op == OP_FEITHER;
            prepared.has_atomics |= inst->op == OP_ATOMIC;
            prepared.has_barriers |= inst->op == OP_BARRIER;
        }
    return prepared;
}
