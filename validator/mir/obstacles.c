#include "validator/mir/obstacles.h"

#include "core/gcn/isa/opcode.h"

#include <string.h>

// Before registers are allocated, si-insert-waitcnts and the hazard recognizer are still to come.
static bool relies_on_waits(const MirFunction *function) {
    if (g_hash_table_size(function->registers))
        return false;
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            if (opcode_name_matches("S_WAIT* S_NOP V_NOP* !*_soft !*_lds_direct", (*it)->opcode))
                return true;
    return false;
}

// LLVM's tests write `S_NOP 0, implicit %1` for a use that must keep its value.
static bool has_pretended_use(const MirFunction *function) {
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            if (g_str_equal((*it)->opcode, "S_NOP") && (*it)->operands.count > 1)
                return true;
    return false;
}

static unsigned count_flag(const MirFunction *function, const char *flag) {
    unsigned count = 0;
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            count += strstr(*(*it)->source, flag) != NULL;
    return count;
}

static bool adds_flag(const MirFunction *before, const MirFunction *after) {
    static const char *const flags[] = {" nnan ",     " ninf ",     " nsz ",      " arcp ",
                                        " afn ",      " contract ", " reassoc ",  " nuw ",
                                        " nsw ",      " exact ",    " disjoint ", " nneg ",
                                        " samesign ", " inbounds ", " nusw "};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (count_flag(after, flags[i]) > count_flag(before, flags[i]))
            return true;
    return false;
}

// Without the addresses that llc prints for some metadata, or a dump's debug location.
static char *memory_operands(const MirInstruction *instruction) {
    const char *text = strstr(*instruction->source, " :: (");
    if (!text || g_str_equal(instruction->opcode, "BUNDLE") ||
        g_str_has_prefix(instruction->opcode, "SI_SPILL_") || strstr(text, ".kernarg."))
        return NULL;
    GString *kept = g_string_new(NULL);
    while (*text && *text != ';')
        if (g_str_has_prefix(text, "<0x"))
            text += strcspn(text, ">");
        else
            g_string_append_c(kept, *text++);
    return g_strchomp(g_string_free(kept, false));
}

static bool adds_memory_operand(const MirFunction *before, const MirFunction *after) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH (block, before->blocks)
        VEC_EACH (it, block->instructions) {
            char *text = memory_operands(*it);
            if (text)
                g_hash_table_add(known, text);
        }
    VEC_EACH (block, after->blocks)
        VEC_EACH (it, block->instructions) {
            g_autofree char *text = memory_operands(*it);
            if (text && !g_hash_table_contains(known, text))
                return true;
        }
    return false;
}

const char *mir_proof_obstacle(const MirFunction *before, const MirFunction *after) {
    return relies_on_waits(before)              ? "the waits of MIR are not checked"
           : has_pretended_use(before)          ? "an S_NOP stands for a use"
           : adds_flag(before, after)           ? "the target adds a flag"
           : adds_memory_operand(before, after) ? "the target has a new memory operand"
                                                : NULL;
}
