// Rewrites what llc prints after instruction selection but cannot read back.
#include "core/gcn/mir.h"

#include <string.h>

// The parser does not know memory model relaxation annotations. Dropping one only strengthens a
// fence.
static void drop_relaxation(GString *line, const MirOperand *operand) {
    g_autofree char *text = g_strconcat(", ", operand->text, NULL);
    g_string_replace(line, text, "", 1);
}

// Until finalize-isel, a placeholder stands for an entry function's scratch descriptor. The
// verifier, which the parser runs, allows it only in a COPY.
static void copy_scratch_descriptor(GString *line, const MirOperand *operand, unsigned number) {
    g_autofree char *name = g_strdup_printf("%%scratch_descriptor_%u", number);
    g_autofree char *copy = g_strdup_printf(
        "%.*s%s:sgpr_128 = COPY %s\n", (int)strspn(line->str, " "), line->str, name, operand->text);
    g_string_replace(line, operand->text, name, 1);
    g_string_prepend(line, copy);
}

static char *readable_line(const MirInstruction *instruction) {
    GString *line = g_string_new(*instruction->source);
    VEC_EACH (operand, instruction->operands) {
        if (g_str_has_prefix(operand->text, "mmra "))
            drop_relaxation(line, operand);
        else if (g_str_equal(operand->text, "$private_rsrc_reg") &&
                 !g_str_equal(instruction->opcode, "COPY"))
            copy_scratch_descriptor(line, operand, instruction->line);
    }
    return g_string_free(line, false);
}

char *mir_text_for_llc(const MirModule *module) {
    g_auto(GStrv) lines = g_strdupv(module->lines);
    VEC_EACH (function, module->functions) {
        VEC_EACH (block, (*function)->blocks) {
            VEC_EACH (instruction, block->instructions) {
                g_free(lines[(*instruction)->line - 1]);
                lines[(*instruction)->line - 1] = readable_line(*instruction);
            }
        }
    }
    return g_strjoinv("\n", lines);
}
