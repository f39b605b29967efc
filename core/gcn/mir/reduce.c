// llvm.amdgcn.wave.reduce on integers, until finalize-isel makes a loop of it.
#include "core/gcn/mir/translator.h"

typedef struct {
    const char *kind, *primitive;
    bool selects;  // the primitive compares
    bool is_max;   // and the greater stays
    bool is_count; // a value counts each time that it comes
} Reduction;

static const Reduction reductions[] = {
    {"umin", "ult", .selects = true},  {"umax", "ult", .selects = true, .is_max = true},
    {"min", "slt", .selects = true},   {"max", "slt", .selects = true, .is_max = true},
    {"and", "and", .is_count = false}, {"or", "or", .is_count = false},
    {"add", "add", .is_count = true},  {"sub", "sub", .is_count = true},
    {"xor", "xor", .is_count = true},
};

static void combine(Translator *t, const Reduction *how, Operand total, Operand next) {
    if (!how->selects) {
        PSEUDO(t, how->primitive, total, total, next);
        return;
    }
    Operand is_less = fresh_register(t, true, 32);
    is_less.bits = 1;
    PSEUDO(t, how->primitive, is_less, total, next);
    PSEUDO(t, "select", total, is_less, how->is_max ? next : total, how->is_max ? total : next);
}

// Inactive lanes get the value that the total starts with, which changes nothing.
static void reduce(Translator *t, const Reduction *how, Operand result, Operand value) {
    Operand total = fresh_register(t, true, result.bits), next = fresh_like(t, total);
    Operand lanes = fresh_register(t, false, result.bits);
    value.bits = value.kind == OPERAND_INTEGER ? result.bits : value.bits;
    emit_whole_copy(t, lanes, value);
    for (unsigned low = 0; low < result.bits; low += 32) {
        Operand dword = field_of(t, lanes, low, 32), start = field_of(t, total, low, 32);
        if (how->is_count)
            emit_copy(t, start, literal(0, 32));
        else
            SPELL(t, "v_readfirstlane_b32 $0, $1", start, dword);
        PSEUDO(t, "blend", dword, dword, start);
    }
    for (unsigned lane = 0; lane < t->wave_size; lane++) {
        for (unsigned low = 0; low < result.bits; low += 32)
            SPELL(t, "v_readlane_b32 $0, $1, $2", field_of(t, next, low, 32),
                  field_of(t, lanes, low, 32), literal(lane, 32));
        combine(t, how, total, next);
    }
    emit_copy(t, result, total);
}

void reduce_wave(Translator *t, const char *kind, Operand result, Operand value) {
    for (size_t i = 0; i < G_N_ELEMENTS(reductions); i++)
        if (!g_ascii_strcasecmp(kind, reductions[i].kind) &&
            (result.bits == 32 || result.bits == 64)) {
            reduce(t, &reductions[i], result, value);
            return;
        }
    reject(t, "a reduction of that kind or type");
}
