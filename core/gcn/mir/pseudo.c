// Pseudo-instructions that move and compute values, each spelled as llc will expand it.
#include "core/gcn/mir/translator.h"
#include "core/support/bits.h"

#include <string.h>

static void copy(Translator *t) {
    emit_copy(t, def_at(t, 0), use_at(t, 0));
}

static void whole_copy(Translator *t) {
    emit_whole_copy(t, def_at(t, 0), use_at(t, 0));
}

static void undefined(Translator *t) {
    emit_undefined(t, def_at(t, 0));
}

// After register allocation it only tells of liveness.
static void keep_alive(Translator *t) {
    if (t->defs.count && location_is_virtual(def_at(t, 0).location))
        copy(t);
}

// The operand is "%subreg.sub1".
static Operand part_named_at(Translator *t, Operand whole, unsigned index) {
    const char *text = use_at(t, index).text;
    if (g_str_has_prefix(text, "%subreg."))
        return subregister(t, whole, text + strlen("%subreg."));
    reject(t, "a subregister that is given by its number");
    return whole;
}

static void sequence(Translator *t) {
    Operand whole = def_at(t, 0);
    uint64_t filled = 0; // by halves of dwords
    for (unsigned i = 0; i < t->uses.count; i += 2) {
        Operand part = part_named_at(t, whole, i + 1);
        emit_copy(t, part, use_at(t, i));
        filled |= (uint64_t)bits_ones(part.bits / 16)
                  << (2 * (part.location - whole.location) + part.low / 16) % 64;
    }
    for (unsigned low = 0; low < whole.bits; low += 32) {
        unsigned halves = filled >> low / 16 & 3;
        if (halves != 3)
            emit_undefined(t, field_of(t, whole, low + (halves == 1 ? 16 : 0), halves ? 16 : 32));
    }
}

static void insert(Translator *t) {
    copy(t);
    emit_copy(t, part_named_at(t, def_at(t, 0), 2), use_at(t, 1));
}

static void extract(Translator *t) {
    emit_copy(t, def_at(t, 0), part_named_at(t, use_at(t, 0), 1));
}

static Operand sized(Operand operand, unsigned bits) {
    operand.bits = operand.kind == OPERAND_INTEGER ? bits : operand.bits;
    return operand;
}

static void wide_arithmetic(Translator *t) {
    const char *opcode = t->at->opcode;
    PSEUDO(t,
           has_word(opcode, "ADD")   ? "add"
           : has_word(opcode, "SUB") ? "sub"
                                     : "mul",
           def_at(t, 0), sized(use_at(t, 0), 64), sized(use_at(t, 1), 64));
}

// The carries are lane masks, with all bits equal.
static void scalar_carry(Translator *t) {
    bool adds = strstr(t->at->opcode, "ADD");
    if (t->uses.count > 2) {
        Operand carry = use_at(t, 2);
        SPELL(t, carry.count == 2 ? "s_cmp_lg_u64 $0, 0" : "s_cmp_lg_u32 $0, 0", carry);
    }
    SPELL(t,
          t->uses.count > 2 ? (adds ? "s_addc_u32 $0, $1, $2" : "s_subb_u32 $0, $1, $2")
                            : (adds ? "s_add_u32 $0, $1, $2" : "s_sub_u32 $0, $1, $2"),
          def_at(t, 0), use_at(t, 0), use_at(t, 1));
    SPELL(t, def_at(t, 1).count == 2 ? "s_cselect_b64 $0, -1, 0" : "s_cselect_b32 $0, -1, 0",
          def_at(t, 1));
}

static void wide_select(Translator *t) {
    for (unsigned low = 0; low < 64; low += 32)
        SPELL(t, "v_cndmask_b32 $0, $1, $2, $3", field_of(t, def_at(t, 0), low, 32),
              field_of(t, use_at(t, 0), low, 32), field_of(t, use_at(t, 1), low, 32), use_at(t, 2));
}

static void wide_dpp(Translator *t) {
    Operand result = fresh_like(t, def_at(t, 0));
    emit_copy(t, result, use_at(t, 0));
    for (unsigned low = 0; low < 64; low += 32) {
        SPELL(t, "v_mov_b32_dpp $0, $1", field_of(t, result, low, 32),
              field_of(t, use_at(t, 1), low, 32));
        add_dpp_modifiers(t, integer_at(t, 2), integer_at(t, 3), integer_at(t, 4),
                          integer_at(t, 5));
    }
    emit_copy(t, def_at(t, 0), result);
}

static void reduction(Translator *t) {
    const char *rest = t->at->opcode + strlen("WAVE_REDUCE_");
    g_autofree char *kind = g_strndup(rest, strcspn(rest, "_"));
    reduce_wave(t, kind, def_at(t, 0), use_at(t, 0));
}

static void relative_address(Translator *t) {
    Operand low = use_at(t, 0), high = use_at(t, 1), address = def_at(t, 0);
    if (low.kind != OPERAND_SYMBOL || high.kind != OPERAND_SYMBOL) {
        reject(t, "an address that is no symbol's");
        return;
    }
    // Up to LLVM 17, the operands already count the distance from the program counter.
    if (high.integer == low.integer) {
        low.integer += 4;
        high.integer += 12;
    }
    Operand first = field_of(t, address, 0, 32), second = field_of(t, address, 32, 32);
    SPELL(t, "s_getpc_b64 $0", address);
    SPELL(t, "s_add_u32 $0, $0, $1", first, low);
    SPELL(t, "s_addc_u32 $0, $0, $1", second, high);
}

static void set_m0(Translator *t) {
    emit_copy(t, fixed_register(LOCATION_M0, 1), use_at(t, 0));
}

static void static_lds_size(Translator *t) {
    emit_copy(t, def_at(t, 0), literal(lds_address(t, NULL), 32));
}

static void fence(Translator *t) {
    emit_pseudo(t, "fence", NULL, 0);
    const char *text = strstr(t->place.text, t->at->opcode);
    VEC_LAST(t->out->instructions).arguments = text;
}

// Elements of a vector, by an index in a register

static Operand is_index(Translator *t, Operand index, int64_t value) {
    Operand holds = fresh_register(t, !is_vector_register(index), 1);
    PSEUDO(t, "eq", holds, sized(index, 32), literal(value, 32));
    return holds;
}

// `first` is the dword that index 0 stands for. Any other index gives an undefined value.
static void read_element(Translator *t, Operand to, Operand vector, Operand index, int64_t first) {
    Operand result = fresh_like(t, to);
    emit_undefined(t, result);
    for (unsigned dword = 0; dword + to.count <= vector.count; dword++)
        PSEUDO(t, "select", result, is_index(t, index, dword - first),
               field_of(t, vector, 32 * dword, to.bits), result);
    emit_copy(t, to, result);
}

static void write_element(Translator *t, Operand vector, Operand value, Operand index,
                          int64_t first) {
    Operand kept = fresh_register(t, !is_vector_register(vector), 32 * MAX(value.count, 1));
    Operand place = fresh_register(t, !is_vector_register(index), 32);
    emit_copy(t, kept, value);
    emit_copy(t, place, index);
    for (unsigned dword = 0; dword + kept.count <= vector.count; dword++) {
        Operand element = field_of(t, vector, 32 * dword, kept.bits);
        PSEUDO(t, "select", element, is_index(t, place, dword - first), kept, element);
    }
}

// These give the element that index 0 stands for by LLVM's number for its subregister. That
// changes between releases, but for sub0, which comes after hi16 and lo16.
static int64_t dword_of_subregister(Translator *t, unsigned index) {
    enum { SUB0 = 3 };
    if (integer_at(t, index) != SUB0)
        reject(t, "an index from another element than the first");
    return 0;
}

static void indirect_source(Translator *t) {
    read_element(t, def_at(t, 0), use_at(t, 0), use_at(t, 1), integer_at(t, 2));
}

static void indirect_destination(Translator *t) {
    copy(t);
    write_element(t, def_at(t, 0), use_at(t, 3), use_at(t, 1), integer_at(t, 2));
}

static void indexed_read(Translator *t) {
    read_element(t, def_at(t, 0), use_at(t, 0), use_at(t, 1), dword_of_subregister(t, 2));
}

static void indexed_write(Translator *t) {
    bool by_m0 = has_word(t->at->opcode, "MOVREL");
    copy(t);
    write_element(t, def_at(t, 0), use_at(t, 1),
                  by_m0 ? fixed_register(LOCATION_M0, 1) : use_at(t, 2),
                  dword_of_subregister(t, by_m0 ? 2 : 3));
}

// Such a move names one element, which may be `undef`, and has the vector as an implicit operand.
static void relative_move(Translator *t) {
    const char *opcode = t->at->opcode;
    bool writes = strstr(opcode, "MOVRELD") || has_word(opcode, "write");
    Operand element, vector = {0}, other;
    const MirOperand *named = writes ? t->at->operands.at : explicit_use(t->at, 0);
    if (!named || !named_register(t, named, &element)) {
        reject(t, "too few operands");
        return;
    }
    VEC_EACH (operand, t->at->operands)
        if (is_implicit(operand) && named_register(t, operand, &other) &&
            element.location - other.location < other.count && other.count > vector.count)
            vector = other;
    Operand last = use_at(t, t->uses.count - 1), m0 = fixed_register(LOCATION_M0, 1);
    if (has_word(opcode, "indirect")) // s_set_gpr_idx_on has said what is indexed
        SPELL(t, "v_mov_b32 $0, $1", writes ? element : def_at(t, 0), writes ? last : element);
    else if (!vector.count)
        reject(t, "an index into no vector");
    else if (writes)
        write_element(t, vector, last, m0, element.location - vector.location);
    else
        read_element(t, def_at(t, 0), vector, m0, element.location - vector.location);
}

// Whole-wave mode

static void set_inactive(Translator *t) {
    bool has_modifiers = t->uses.count > 2;
    Operand active = use_at(t, has_modifiers), idle = use_at(t, has_modifiers ? 3 : 1);
    if (has_modifiers && (integer_at(t, 0) || integer_at(t, 2)))
        reject(t, "source modifiers");
    else if (has_modifiers && t->has_whole_wave && use_at(t, 4).kind == OPERAND_REGISTER)
        SPELL(t, "v_cndmask_b32 $0, $1, $2, $3", def_at(t, 0), idle, active, use_at(t, 4));
    else
        for (unsigned low = 0; low < def_at(t, 0).bits; low += 32)
            PSEUDO(t, "blend", field_of(t, def_at(t, 0), low, 32), field_of(t, active, low, 32),
                   field_of(t, idle, low, 32));
}

static void enter_whole_wave(Translator *t) {
    SPELL(t, "s_or_saveexec_bW $0, $1", def_at(t, 0), use_at(t, 0));
}

// Inline assembly

// A descriptor starts each group: "1966090 /* regdef:VGPR_32 */", or in a dump "$0:[regdef:...]".
static bool is_descriptor(const MirOperand *operand) {
    return strstr(operand->text, "/*") || strstr(operand->text, ":[");
}

// `unset` gains the results that hold no input, and OPERAND_NONE for the others.
static void read_asm_operands(Translator *t, OperandVec *operands, OperandVec *unset) {
    const MirOperand *all = t->at->operands.at;
    for (unsigned i = 1; i + 1 < t->at->operands.count; i++) {
        if (!is_descriptor(&all[i]) || is_descriptor(&all[i + 1]) ||
            strstr(all[i].text, "clobber") || strstr(all[i].text, "attdialect"))
            continue;
        const char *tied = strstr(all[i].text, "tiedto:$");
        Operand operand = read_operand(t, &all[i + 1]);
        uint64_t result = tied ? g_ascii_strtoull(tied + strlen("tiedto:$"), NULL, 10) : 0;
        if (tied && result < operands->count) {
            emit_copy(t, operands->at[result], operand);
            operand = operands->at[result];
            if (result < unset->count)
                unset->at[result].kind = OPERAND_NONE;
        } else if (all[i + 1].is_definition && location_is_virtual(operand.location) &&
                   t->mir->is_ssa) {
            emit_undefined(t, operand);
        }
        if (all[i + 1].is_definition)
            VEC_PUSH(*unset, reads_register(t, operand) ? (Operand){OPERAND_NONE, .text = "read"}
                                                        : operand);
        VEC_PUSH(*operands, operand);
    }
}

static void inline_assembly(Translator *t) {
    const char *quoted = t->at->operands.count ? t->at->operands.at[0].text : "";
    g_autoptr(GString) text = g_string_new(quoted + strspn(quoted, "&"));
    if (*text->str == '"')
        g_string_erase(g_string_truncate(text, 1 + strcspn(text->str + 1, "\"")), 0, 1);
    else
        g_string_truncate(text, strcspn(text->str, " "));
    g_string_replace(text, "\\0A", "\n", 0);
    g_string_replace(text, "\\09", " ", 0);
    OperandVec operands = {0}, unset = {0};
    read_asm_operands(t, &operands, &unset);
    uint32_t emitted = t->out->instructions.count;
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, ";")] = '\0';
        if (!*g_strstrip(*line))
            continue;
        emit_spelled(t, *line, operands.at, operands.count);
        if (VEC_LAST(t->out->instructions).opcode->traits & (BRANCHES | NEVER_FALLS | CALLS) ||
            strstr(*line, "::") || strstr(*line, "_mir_"))
            reject(t, "inline assembly that branches or issues two instructions at once");
    }
    // As in "; def $0", whose register need not keep what it held.
    if (emitted == t->out->instructions.count)
        VEC_EACH (result, unset)
            liveness_forget(t, *result);
    VEC_FREE(unset);
    VEC_FREE(operands);
}

// clang-format off
static const struct {
    const char *opcodes;
    void (*translate)(Translator *t);
} pseudos[] = {
    {"COPY PRED_COPY S_MOV_B64_IMM_PSEUDO V_MOV_B64_PSEUDO AV_MOV_B??_IMM_PSEUDO S_INVERSE_BALLOT_U?? "
     "STRICT_WWM EXIT_STRICT_WWM", copy},
    {"WWM_COPY", whole_copy},
    {"IMPLICIT_DEF INIT_UNDEF", undefined},
    {"KILL", keep_alive},
    {"REG_SEQUENCE", sequence},
    {"INSERT_SUBREG", insert},
    {"EXTRACT_SUBREG", extract},
    {"?_ADD_U64_PSEUDO ?_SUB_U64_PSEUDO S_MUL_?64_?32_PSEUDO", wide_arithmetic},
    {"S_UADDO_PSEUDO S_USUBO_PSEUDO S_ADD_CO_PSEUDO S_SUB_CO_PSEUDO", scalar_carry},
    {"V_CNDMASK_B64_PSEUDO", wide_select},
    {"V_MOV_B64_DPP_PSEUDO", wide_dpp},
    {"WAVE_REDUCE_*", reduction},
    {"SI_PC_ADD_REL_OFFSET", relative_address},
    {"SI_INIT_M0", set_m0},
    {"GET_GROUPSTATICSIZE", static_lds_size},
    {"ATOMIC_FENCE G_FENCE WAVE_BARRIER S_WAITCNT_lds_direct", fence},
    {"SI_INDIRECT_SRC_V*", indirect_source},
    {"SI_INDIRECT_DST_V*", indirect_destination},
    {"V_INDIRECT_REG_READ_GPR_IDX_*", indexed_read},
    {"?_INDIRECT_REG_WRITE_*", indexed_write},
    {"S_MOVREL?_B?? V_MOVRELS_B32_e32 V_MOVRELD_B32_e32 V_MOV_B32_indirect_*", relative_move},
    {"V_SET_INACTIVE_B??", set_inactive},
    {"ENTER_STRICT_WWM", enter_whole_wave},
    {"INLINEASM", inline_assembly},
    {"BUNDLE DBG_* CFI_INSTRUCTION LIFETIME_* ADJCALLSTACK* SCHED_*BARRIER IGLP_OPT FAKE_USE PSEUDO_PROBE "
     "SI_MASKED_UNREACHABLE EH_LABEL ANNOTATION_LABEL MEMBARRIER", NULL},
};
// clang-format on

static bool is_result(Translator *t, Operand named) {
    Operand result;
    VEC_EACH (operand, t->at->operands)
        if (operand->is_definition && !is_implicit(operand) &&
            named_register(t, operand, &result) && registers_overlap(result, named))
            return true;
    return false;
}

// What llc expands these into may leave anything in the SCC, VCC or M0 that they define.
static void spoil_temporaries(Translator *t) {
    static const char expanded[] =
        "?_*_U64_PSEUDO SI_INDIRECT_* ?_INDIRECT_* V_SET_INACTIVE_* ADJCALLSTACK* WAVE_REDUCE_*";
    Operand named;
    if (!opcode_name_matches(expanded, t->at->opcode))
        return;
    VEC_EACH (operand, t->at->operands)
        if (operand->is_definition && named_register(t, operand, &named) && !is_result(t, named) &&
            (named.location == LOCATION_SCC || named.location == LOCATION_M0 ||
             named.location - LOCATION_VCC < 2))
            emit_undefined(t, named);
}

bool translate_pseudo(Translator *t) {
    for (size_t i = 0; i < G_N_ELEMENTS(pseudos); i++) {
        if (!opcode_name_matches(pseudos[i].opcodes, t->at->opcode))
            continue;
        if (pseudos[i].translate && pseudos[i].translate != inline_assembly)
            read_operands(t);
        if (pseudos[i].translate)
            pseudos[i].translate(t);
        spoil_temporaries(t);
        return true;
    }
    return false;
}
