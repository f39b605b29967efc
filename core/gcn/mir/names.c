// From LLVM's names of opcodes to those of the assembler.
#include "core/gcn/isa/target.h"
#include "core/gcn/mir/translator.h"

#include <string.h>

bool has_word(const char *opcode, const char *word) {
    size_t length = strlen(word);
    for (const char *at = opcode; (at = strstr(at, word)); at++)
        if (at > opcode && at[-1] == '_' && (!at[length] || at[length] == '_'))
            return true;
    return false;
}

// LLVM writes most variants in lower case, and the ways of addressing in capitals.
static bool is_variant(const char *opcode, const char *word) {
    static const char *const addressing[] = {"IMM",   "SGPR",  "SADDR",  "ST",      "SVS", "OFFSET",
                                             "OFFEN", "IDXEN", "BOTHEN", "VBUFFER", "RTN"};
    if (g_ascii_islower(*word))
        return true;
    bool keeps_addressing = *opcode == 'V' || g_str_has_prefix(opcode, "DS_");
    for (size_t i = 0; !keeps_addressing && i < G_N_ELEMENTS(addressing); i++)
        if (g_str_equal(word, addressing[i]))
            return !g_str_has_prefix(opcode, "S_SENDMSG");
    return g_str_equal(word, "LDS") && g_str_has_prefix(opcode, "BUFFER_LOAD");
}

static const char *renamed(const Translator *t, const char *opcode, const char *name) {
    static const char *const names[][2] = {
        {"v_addc_u32", "v_addc_co_u32"},
        {"v_subb_u32", "v_subb_co_u32"},
        {"v_subbrev_u32", "v_subbrev_co_u32"},
        {"s_add_u64", "s_add_nc_u64"},
        {"s_sub_u64", "s_sub_nc_u64"},
        {"s_load_dwordx3", "s_load_b96"},
        {"s_buffer_load_dwordx3", "s_buffer_load_b96"},
        {"s_buffer_load_ubyte", "s_buffer_load_u8"},
        {"v_fma_mix_f16", "v_fma_mixlo_f16"},
        {"v_dot2c_f32_f16", "v_dot2acc_f32_f16"},
    };
    // gfx9 gave these names to new opcodes, which LLVM marks.
    static const char *const legacy[][2] = {{"v_mad_f16", "v_mad_legacy_f16"},
                                            {"v_mad_u16", "v_mad_legacy_u16"},
                                            {"v_mad_i16", "v_mad_legacy_i16"},
                                            {"v_fma_f16", "v_fma_legacy_f16"},
                                            {"v_div_fixup_f16", "v_div_fixup_legacy_f16"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i][0]))
            return names[i][1];
    for (size_t i = 0; t->out->features & GFX9 && i < G_N_ELEMENTS(legacy); i++)
        if (g_str_equal(name, legacy[i][0]) && !has_word(opcode, "gfx9"))
            return legacy[i][1];
    return name;
}

const char *assembly_name(Translator *t, const char *opcode) {
    char copy[96], name[96] = "", *rest = copy;
    g_strlcpy(copy, opcode, sizeof copy);
    for (char *word; (word = strsep(&rest, "_"));) {
        if (is_variant(opcode, word))
            continue;
        g_strlcat(name, *name ? "_" : "", sizeof name);
        g_strlcat(name, word, sizeof name);
    }
    for (char *at = name; *at; at++)
        *at = g_ascii_tolower(*at);
    // The variant that loads into half a register is the d16 opcode.
    if (g_str_has_prefix(name, "ds_read") && has_word(opcode, "t16") && !has_word(name, "d16"))
        g_strlcat(name, "_d16", sizeof name);
    return opcode_named(current_name(t, renamed(t, opcode, name)))->name;
}
