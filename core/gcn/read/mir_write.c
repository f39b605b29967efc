// Edits the text of MIR, and writes it back without what llc prints but cannot read.
#include "core/gcn/read/mir.h"

#include "core/gcn/read/mir_syntax.h"

#include <string.h>

// Takes the text.
static void rewrite_operand(MirInstruction *instruction, unsigned index, char *text) {
    MirLine line;
    mir_split_line(*instruction->source, &line);
    MirSpan span = line.operands.at[index];
    VEC_FREE(line.operands);
    g_autofree char *old = *instruction->source;
    *instruction->source =
        g_strdup_printf("%.*s%s%s", (int)span.start, old, text, old + span.start + span.length);
    g_free(instruction->operands.at[index].text);
    instruction->operands.at[index].text = text;
}

static void drop_kills(MirInstruction *instruction, const MirRegister *reg) {
    VEC_EACH (operand, instruction->operands) {
        if (operand->reg != reg || !mir_has_flag(operand->text, "killed"))
            continue;
        GString *text = g_string_new(operand->text);
        g_string_replace(text, "killed ", "", 1);
        rewrite_operand(instruction, operand - instruction->operands.at,
                        g_string_free(text, false));
    }
}

void mir_copy_operand(MirFunction *function, MirInstruction *user, unsigned to, unsigned from) {
    const MirOperand *model = &user->operands.at[from];
    rewrite_operand(user, to, g_strdup(mir_skip_flags(model->text)));
    user->operands.at[to].reg = model->reg;
    user->operands.at[to].is_undef = false;
    VEC_EACH (block, function->blocks)
        VEC_EACH (instruction, block->instructions)
            drop_kills(*instruction, model->reg);
}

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
