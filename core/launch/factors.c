// Under reassoc a compiler multiplies a product's constants together. If that leaves the normal
// range, neither side's run shows it, and the result has no bounds.
#include "core/launch/prepare.h"
#include "core/wave/floats.h"

#include <math.h>

enum { UNROLLED_TRIPS = 8 };

// The binary logarithms of the least and the greatest product of some of a value's constants.
typedef struct {
    double least, most;
} Factors;

static Factors of_factor(const WaveProgram *program, const Factors *known, const WaveInst *inst,
                         unsigned index) {
    const WaveRegister *info = &program->registers.at[inst->in[index]];
    if (!info->constant)
        return known[inst->in[index]];
    double size = log2(fabs(float_to_double(inst->imm & 0xff, (uint64_t)info->value)));
    return isfinite(size) ? (Factors){fmin(size, 0), fmax(size, 0)} : (Factors){0};
}

static Factors either(Factors a, Factors b) {
    return (Factors){fmin(a.least, b.least), fmax(a.most, b.most)};
}

static Factors of_product(const WaveProgram *program, const Factors *known, const WaveInst *inst) {
    Factors a = of_factor(program, known, inst, 0), b = of_factor(program, known, inst, 1);
    return inst->op == OP_FDIV ? (Factors){a.least - b.most, a.most - b.least}
                               : (Factors){a.least + b.least, a.most + b.most};
}

static Factors of_result(const WaveProgram *program, const Factors *known, const WaveInst *inst) {
    switch (inst->op) {
    case OP_FMUL:
    case OP_FDIV:
        return of_product(program, known, inst);
    case OP_FMA:
        return either(of_product(program, known, inst), known[inst->in[2]]);
    case OP_FADD:
    case OP_FEITHER:
        return either(known[inst->in[0]], known[inst->in[1]]);
    case OP_SELECT:
        return either(known[inst->in[1]], known[inst->in[2]]);
    case OP_COPY:
    case OP_CHOICE:
    case OP_APPROXIMATE:
    case OP_NAN_PICK:
    case OP_FNEG:
    case OP_FABS:
        return known[inst->in[0]];
    default:
        return (Factors){0};
    }
}

static bool stays_normal(Factors factors, FloatFormat format) {
    double limit = -log2(float_to_double(format, 2 * float_quiet_bit(format)));
    return factors.least >= -limit && factors.most <= limit + 1;
}

void unbound_extreme_products(WaveProgram *program) {
    g_autofree Factors *known = g_new0(Factors, program->registers.count);
    for (int trip = 0; trip < (program->nest->cycles.count ? UNROLLED_TRIPS : 1); trip++)
        VEC_EACH (index, program->nest->order)
            VEC_EACH (inst, program->blocks.at[*index].insts) {
                if (!inst->result)
                    continue;
                Factors *own = &known[inst->result];
                *own = either(*own, of_result(program, known, inst));
                if (gives_rounded_float(inst->op) && !stays_normal(*own, inst->imm & 0xff))
                    inst->in[3] |= LICENCE_UNBOUNDED;
            }
}
