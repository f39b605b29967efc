// Guesses what each input and each load is used as. Its type says too little: Triton loads floats
// as integers, and machine code has no types.
#include "core/launch/prepare.h"
#include "core/wave/floats.h"

// A later one outranks an earlier one.
typedef uint8_t Use;
enum { USE_MOVED, USE_AS_INTEGER, USE_AS_FLOAT /* plus the format */ };
enum { SWEEPS = 4 };

typedef struct {
    const WaveProgram *program;
    Use *uses;
    Use of_lds;     // what is stored there is used as whatever is loaded from there
    Use *of_locals; // likewise, by object: unoptimised IR keeps each variable in one
} Inference;

static void note(Inference *inference, Reg reg, Use use) {
    inference->uses[reg] = MAX(inference->uses[reg], use);
}

static Use of_operands(const Inference *inference, const WaveInst *inst) {
    Use use = inference->uses[inst->result];
    switch (inst->op) {
    case OP_COPY:
    case OP_SELECT:
    case OP_READ_FIRST:
    case OP_READ_LANE:
    case OP_CHOICE:
    case OP_APPROXIMATE:
    case OP_DISPUTED:
    case OP_FEITHER:
    case OP_FBOUND:
    case OP_EXTRACT:
    case OP_CONCAT:
    case OP_ZEXT:
        return use;
    case OP_AND:
    case OP_OR:
    case OP_SHL:
    case OP_LSHR:
        return MAX(use, USE_AS_INTEGER);
    case OP_FFROM_SIGNED:
    case OP_FFROM_UNSIGNED:
        return USE_AS_INTEGER;
    default:
        return wave_ops[inst->op].properties & OP_IS_FLOAT ? USE_AS_FLOAT + (inst->imm & 0xff)
                                                           : USE_AS_INTEGER;
    }
}

static Use *use_of_memory(Inference *inference, Reg object) {
    unsigned id = inference->program->registers.at[object].value;
    return inference->program->registers.at[object].constant && wave_is_local(id)
               ? &inference->of_locals[id]
               : &inference->of_lds;
}

static void sweep_inst(Inference *inference, const WaveInst *inst) {
    if (inst->op == OP_LOAD || inst->op == OP_STORE) {
        const WaveAccess *access = &inference->program->accesses.at[inst->imm];
        note(inference, inst->in[1], USE_AS_INTEGER);
        if (access->plane != PLANE_DATA || access->space == SPACE_GLOBAL)
            return;
        Use *stored = use_of_memory(inference, inst->in[0]);
        if (inst->op == OP_LOAD)
            *stored = MAX(*stored, inference->uses[inst->result]);
        else
            note(inference, inst->in[3], *stored);
    } else if (inst->result) {
        Use use = of_operands(inference, inst);
        bool picks_lane = inst->op == OP_READ_LANE;
        for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
            note(inference, inst->in[i], picks_lane && i ? USE_AS_INTEGER : use);
    }
}

static WaveType element_type(WaveType given, unsigned bits, Use use) {
    if (given.kind == TYPE_FLOAT || (given.kind == TYPE_POINTER && given.width == 64))
        return given;
    if (use >= USE_AS_FLOAT && float_width(use - USE_AS_FLOAT) <= bits)
        return (WaveType){TYPE_FLOAT, float_width(use - USE_AS_FLOAT), use - USE_AS_FLOAT};
    unsigned most = given.width ? 64 : 32;
    return (WaveType){TYPE_INTEGER, MIN(bits & -bits, most), 0};
}

void infer_uses(Prepared *prepared) {
    WaveProgram *program = prepared->program;
    const WaveInterface *interface = program->interface;
    g_autofree Use *uses = g_new0(Use, program->registers.count);
    g_autofree Use *of_locals = g_new0(Use, UINT16_MAX + 1);
    Inference inference = {program, uses, USE_MOVED, of_locals};
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t position = program->nest->order.count; position--;) {
            const WaveBlock *block = &program->blocks.at[program->nest->order.at[position]];
            for (uint32_t at = block->insts.count; at--;)
                sweep_inst(&inference, &block->insts.at[at]);
        }
    prepared->input_types = g_new(WaveType, interface->inputs.count + 1);
    for (uint32_t index = 0; index < interface->inputs.count; index++)
        prepared->input_types[index] = interface->inputs.at[index].type;
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts) {
            if (inst->op == OP_LOAD || inst->op == OP_STORE) {
                WaveAccess *access = &program->accesses.at[inst->imm];
                access->type = element_type(access->type, 8 * access->bytes,
                                            uses[inst->op == OP_LOAD ? inst->result : 0]);
            } else if (inst->op == OP_INPUT && inst->imm % PART_COUNT == PART_VALUE) {
                WaveType *type = &prepared->input_types[inst->imm / PART_COUNT];
                WaveType used = element_type(*type, type->width, uses[inst->result]);
                *type = type->kind == TYPE_INTEGER && used.width == type->width ? used : *type;
            }
        }
}
