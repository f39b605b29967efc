// The scalar ALU, and the instructions that steer the wave without branching.
#include "core/gcn/lower/table.h"
#include "core/gcn/mir/translator.h"

#include <string.h>

static Operand word(Translator *t, const char *text) {
    return (Operand){OPERAND_WORD, .text = g_string_chunk_insert(t->out->strings, text)};
}

// The ISA, "S_GETREG_B32": a register, the first bit and the size less one.
static Operand hardware_register(Translator *t, int64_t packed) {
    enum { MODE = 1, MEMORY_BASES = 15, FLAT_SCRATCH_LOW = 20, FLAT_SCRATCH_HIGH = 21 };
    int id = (int)(packed & 63);
    const char *name = id == MODE                ? "HW_REG_MODE"
                       : id == MEMORY_BASES      ? "HW_REG_SH_MEM_BASES"
                       : id == FLAT_SCRATCH_LOW  ? "HW_REG_FLAT_SCR_LO"
                       : id == FLAT_SCRATCH_HIGH ? "HW_REG_FLAT_SCR_HI"
                                                 : "another";
    g_autofree char *text = g_strdup_printf("hwreg(%s, %d, %d)", name, (int)(packed >> 6 & 31),
                                            (int)(packed >> 11 & 31) + 1);
    return word(t, text);
}

static Operand indexed_operands(Translator *t, int64_t mode) {
    g_autofree char *text =
        g_strconcat("gpr_idx(", mode & 1 ? "SRC0," : "", mode & 2 ? "SRC1," : "",
                    mode & 4 ? "SRC2," : "", mode & 8 ? "DST" : "", ")", NULL);
    return word(t, text);
}

// Those with an operand that the assembler spells in words.
static bool translate_worded(Translator *t, const char *name) {
    enum { DEALLOC_VGPRS = 3, GET_REALTIME = 131 };
    if (g_str_equal(name, "s_getreg_b32"))
        SPELL(t, "s_getreg_b32 $0, $1", def_at(t, 0), hardware_register(t, integer_at(t, 0)));
    else if (g_str_has_prefix(name, "s_setreg_"))
        SPELL(t, "s_setreg_b32 $0, $1", hardware_register(t, integer_at(t, 1)), use_at(t, 0));
    else if (g_str_equal(name, "s_set_gpr_idx_on"))
        SPELL(t, "s_set_gpr_idx_on $0, $1", use_at(t, 0), indexed_operands(t, integer_at(t, 1)));
    else if (g_str_equal(name, "s_sendmsg") && integer_at(t, 0) == DEALLOC_VGPRS)
        SPELL(t, "s_sendmsg $0", word(t, "sendmsg(MSG_DEALLOC_VGPRS)"));
    else if (g_str_equal(name, "s_sendmsg_rtn_b64") && integer_at(t, 0) == GET_REALTIME)
        SPELL(t, "s_sendmsg_rtn_b64 $0, $1", def_at(t, 0),
              word(t, "sendmsg(MSG_RTN_GET_REALTIME)"));
    else
        return false;
    return true;
}

bool translate_scalar(Translator *t) {
    const char *name = assembly_name(t, t->at->opcode);
    const Row *row = table_find(opcode_named(name), t->out->features);
    if (!row)
        return false;
    read_operands(t);
    if (translate_worded(t, name))
        return true;
    // s_addk_i32 and s_mulk_i32 have their tied source first, and the others last, or not at all.
    unsigned first = 0, end = t->uses.count;
    if (row->flags & ACCUMULATES && !g_str_has_prefix(name, "s_cmov") && end) {
        Operand kept = use_at(t, row->flags & SHORT_IMMEDIATE ? first++ : --end);
        emit_copy(t, def_at(t, 0), kept);
    }
    begin_real(t, name, t->defs.count);
    VEC_EACH (def, t->defs)
        add_operand(t, *def);
    for (unsigned i = first; i < end; i++)
        add_source(t, row, i - first, use_at(t, i));
    return true;
}
