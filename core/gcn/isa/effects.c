#include "core/gcn/isa/effects.h"

#include "core/gcn/isa/target.h"

#include <string.h>

static void add(RegisterRanges *ranges, bool when, Location first, unsigned count) {
    if (when)
        ranges->at[ranges->count++] = (RegisterRange){first, count};
}

static bool has_modifier(const Instruction *instruction, const char *name, const char *value) {
    int index = instruction_find_modifier(instruction, name);
    return index >= 0 && (!value || !strcmp(instruction->modifiers[index].value, value));
}

// Whether the first type in the name, or the only one, has 16 bits.
static bool has_short_result(const char *name) {
    static const char *const wide[] = {"_pk", "v_cmp", "v_pack_", "v_wmma_", "v_mul_hi", "v_sad_"};
    for (size_t i = 0; i < G_N_ELEMENTS(wide); i++)
        if (strstr(name, wide[i]))
            return g_str_has_prefix(name, "v_sat_pk_") || g_str_has_prefix(name, "v_ashr_pk_");
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        const char *bits = at + 1 + strspn(at + 1, "bfiu");
        if (bits > at + 1 && g_ascii_isdigit(*bits))
            return g_str_has_prefix(bits, "16");
    }
    return false;
}

// gfx9 clears the other half, but for the opcodes that it added with op_sel.
static bool keeps_other_half(const char *name, uint32_t features) {
    static const char *const keepers[] = {
        "v_mad",        "v_mac_",      "v_fma_f16",  "v_div_fixup_f16", "v_min3_",
        "v_max3_",      "v_med3_",     "v_add_i16",  "v_sub_i16",       "v_ashr_pk",
        "v_bitop3_b16", "v_minimum3_", "v_maximum3_"};
    bool keeps = !(features & GFX9);
    for (size_t i = 0; !keeps && i < G_N_ELEMENTS(keepers); i++)
        keeps = g_str_has_prefix(name, keepers[i]) && !strstr(name, "legacy");
    return keeps && has_short_result(name);
}

static bool reads_output(const Instruction *instruction, uint32_t features) {
    const Opcode *opcode = instruction->opcode;
    bool is_vector = !location_is_scalar(instruction->operands[0].location);
    // A buffer's or a scalar atomic returns the old value in place of its data.
    if (opcode->traits & STORES)
        return opcode->unit == UNIT_SMEM ||
               (opcode->unit == UNIT_VMEM && !g_str_has_prefix(opcode->name, "global_"));
    if (opcode->traits & READS_OUTPUT || (is_vector && instruction->encoding == ENCODING_DPP))
        return true;
    if (instruction->encoding == ENCODING_SDWA)
        return is_vector && !has_modifier(instruction, "dst_unused", "UNUSED_PAD") &&
               !has_modifier(instruction, "dst_unused", "UNUSED_SEXT");
    if (features & GFX11 && opcode->unit == UNIT_MATRIX)
        return !strstr(opcode->name, "32_16x");
    return is_vector && (opcode->unit == UNIT_VALU || opcode->unit == UNIT_TRANS) &&
           keeps_other_half(opcode->name, features);
}

static unsigned counters_of(const Instruction *instruction) {
    const Opcode *opcode = instruction->opcode;
    const char *name = opcode->name;
    bool returns = instruction->output_count || !(opcode->traits & STORES);
    switch (opcode->unit) {
    case UNIT_SMEM:
        return strstr(name, "prefetch") ? 0 : COUNTER_SCALAR;
    case UNIT_CONTROL:
        return g_str_has_prefix(name, "s_sendmsg") || strstr(name, "barrier_s") ? COUNTER_SCALAR
                                                                                : 0;
    case UNIT_LDS:
        return COUNTER_LDS;
    case UNIT_EXPORT:
        return COUNTER_EXPORT;
    case UNIT_FLAT:
        return COUNTER_LDS | (returns ? COUNTER_LOAD : COUNTER_STORE);
    case UNIT_VMEM:
        if (strstr(name, "bvh"))
            return COUNTER_BVH;
        if (g_str_has_prefix(name, "image_sample") || g_str_has_prefix(name, "image_gather") ||
            g_str_has_prefix(name, "image_get_lod") || g_str_has_prefix(name, "image_msaa"))
            return COUNTER_SAMPLE;
        return returns && !g_str_has_prefix(name, "global_wb") ? COUNTER_LOAD : COUNTER_STORE;
    default:
        return 0;
    }
}

Effects instruction_effects(const Instruction *instruction, uint32_t features, unsigned wave_size) {
    Effects effects = {.counters = counters_of(instruction)};
    const Opcode *opcode = instruction->opcode;
    uint32_t traits = opcode->traits;
    unsigned mask = wave_size / 32;
    if (wave_size == 32 && !strcmp(opcode->name, "v_permlane64_b32")) // it does nothing
        return effects;
    if (features & GFX12 &&
        (!strcmp(opcode->name, "ds_append") || !strcmp(opcode->name, "ds_consume")))
        traits &= ~READS_M0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            continue;
        bool is_output = i < instruction->output_count;
        bool is_read =
            !is_output || (i ? traits & READS_OUTPUT : reads_output(instruction, features));
        // A compare-and-swap gives back half of its data.
        bool is_halved = is_output && is_read && strstr(opcode->name, "cmpswap");
        add(&effects.defs, is_output, operand->location, operand->count >> is_halved);
        add(&effects.uses, is_read, operand->location, operand->count);
    }
    effects.named_defs = effects.defs.count;
    effects.named_uses = effects.uses.count;
    bool is_vector = opcode->unit >= UNIT_VALU && !(traits & (ONCE_A_WAVE | FREE_SYNTAX));
    // The halves of a dual issue do not print it.
    bool hides_vcc =
        instruction->operand_count == 3 && g_str_has_prefix(opcode->name, "v_cndmask_");
    bool is_to_lds = traits & TO_LDS || has_modifier(instruction, "lds", NULL);
    bool may_be_scratch = opcode->unit == UNIT_FLAT || strstr(opcode->name, "scratch_");
    add(&effects.uses, is_vector || traits & READS_EXEC, LOCATION_EXEC, mask);
    add(&effects.uses, hides_vcc || traits & READS_VCC, LOCATION_VCC, mask);
    add(&effects.uses, traits & READS_SCC, LOCATION_SCC, 1);
    add(&effects.uses, is_to_lds || traits & READS_M0 || has_modifier(instruction, "gds", NULL),
        LOCATION_M0, 1);
    add(&effects.uses, traits & READS_MODE, LOCATION_MODE, 1);
    add(&effects.uses, may_be_scratch && !(features & ARCHITECTED_SCRATCH), LOCATION_FLAT_SCRATCH,
        2);
    add(&effects.defs, traits & WRITES_EXEC, LOCATION_EXEC, mask);
    add(&effects.defs, traits & WRITES_SCC, LOCATION_SCC, 1);
    add(&effects.defs, traits & WRITES_M0, LOCATION_M0, 1);
    const char *selected = traits & WRITES_MODE && instruction->operand_count
                               ? strstr(instruction->operands[0].text, "FLAT_SCR_")
                               : NULL;
    add(&effects.defs, traits & WRITES_MODE,
        selected ? LOCATION_FLAT_SCRATCH + (strstr(selected, "_HI") != NULL) : LOCATION_MODE, 1);
    return effects;
}
