// Edits are to lines, and llc's verifier rejects those that leave the MIR invalid.
#include "validator/reduce/mir.h"

#include "core/gcn/read/mir.h"
#include "core/gcn/read/mir_syntax.h"
#include "core/support/error.h"
#include "validator/reduce/crash.h"

#include <string.h>

typedef struct {
    ValidationOptions options;
    ReducedMir *out;
    char *crash; // its key, or NULL for a wrong result
    json_t *witness;
    MirModule *module; // of out->before
} Reduction;

typedef VEC(const MirInstruction *) InstructionList;

static void set_text(char **field, const char *text) {
    char *copy = g_strdup(text);
    g_free(*field);
    *field = copy;
}

static const FunctionReport *first_wrong(const Validation *validation) {
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        if (report->result.verdict == VERDICT_WRONG)
            return report;
    }
    return NULL;
}

static void adopt(Reduction *r, const Validation *validation) {
    const FunctionReport *wrong = r->crash ? NULL : first_wrong(validation);
    const PassStage *stage = wrong ? &wrong->stage : &validation->faulty_stage;
    ReducedMir *out = r->out;
    set_text(&out->before, stage->before);
    set_text(&out->after, stage->after);
    set_text(&out->reason, wrong ? wrong->result.reason : r->crash);
    if (wrong) {
        json_decref(r->witness);
        r->options.check.witness = r->witness = json_incref(wrong->result.witness);
    }
    mir_free(r->module);
    r->module = mir_parse(out->before, strlen(out->before), "<MIR>", NULL);
}

// An edit may leave the source defined on little but the witness, which is not saved with the MIR.
static bool shows_without_witness(const Reduction *r, Input *input) {
    ValidationOptions options = r->options;
    options.check.witness = NULL;
    g_auto(Validation) validation = {0};
    return validate_inputs(input, NULL, &options, &validation, NULL) && first_wrong(&validation);
}

// Takes the lines over.
static bool try_lines(Reduction *r, GStrv lines) {
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (**line != '\1')
            g_string_append_printf(text, line[1] ? "%s\n" : "%s", *line);
    g_strfreev(lines);
    g_autoptr(Input) input = input_new("<MIR>", text, NULL);
    g_auto(Validation) validation = {0};
    r->out->trials++;
    if (!input || !validate_inputs(input, NULL, &r->options, &validation, NULL))
        return false;
    g_autofree char *crash = validation.fault ? crash_key(validation.fault->message) : NULL;
    if (r->crash ? g_strcmp0(crash, r->crash) != 0 : !first_wrong(&validation))
        return false;
    if (r->witness && !shows_without_witness(r, input))
        return false;
    adopt(r, &validation);
    return true;
}

static void drop_line(GStrv lines, unsigned index) {
    set_text(&lines[index], "\1");
}

static InstructionList list_instructions(const Reduction *r) {
    InstructionList list = {0};
    VEC_EACH (function, r->module->functions)
        VEC_EACH (block, (*function)->blocks)
            VEC_EACH (it, block->instructions)
                VEC_PUSH(list, *it);
    return list;
}

static unsigned count_instructions(const Reduction *r) {
    InstructionList list = list_instructions(r);
    g_free(list.at);
    return list.count;
}

static bool is_used(const InstructionList *all, const GStrv lines, const MirInstruction *definer) {
    VEC_EACH (defined, definer->operands)
        VEC_EACH (it, *all)
            VEC_EACH (operand, (*it)->operands)
                if (defined->is_definition && defined->reg && operand->reg == defined->reg &&
                    !operand->is_definition && *lines[(*it)->line - 1] != '\1' && *it != definer)
                    return true;
    return false;
}

static bool ends_block(const MirInstruction *instruction) {
    VEC_EACH (operand, instruction->operands)
        if (operand->block != NO_NODE)
            return !strstr(instruction->opcode, "PHI");
    return strstr(instruction->opcode, "RETURN") || strstr(instruction->opcode, "ENDPGM") ||
           strstr(instruction->opcode, "SETPC");
}

// Of those from `first` on, last first, it drops all whose virtual registers nothing reads any
// more.
static bool drop_range(Reduction *r, uint32_t first, uint32_t count) {
    InstructionList all = list_instructions(r);
    GStrv lines = g_strdupv(r->module->lines);
    bool has_dropped = false;
    for (uint32_t i = MIN(first + count, all.count); i-- > first;)
        if (!ends_block(all.at[i]) && !is_used(&all, lines, all.at[i])) {
            drop_line(lines, all.at[i]->line - 1);
            has_dropped = true;
        }
    VEC_FREE(all);
    if (!has_dropped)
        g_strfreev(lines);
    return has_dropped && try_lines(r, lines);
}

static bool drop_instructions(Reduction *r) {
    unsigned before = count_instructions(r);
    for (uint32_t size = MAX(before / 2, 1); size; size /= 2)
        for (uint32_t end = count_instructions(r); end; end -= MIN(size, end))
            drop_range(r, end - MIN(size, end), MIN(size, end));
    return count_instructions(r) < before;
}

static const char *zero_for(const char *class_name) {
    bool is_wide = strstr(class_name, "_64");
    if (!is_wide && !strstr(class_name, "_32"))
        return NULL;
    return *class_name == 's' ? (is_wide ? "S_MOV_B64 0" : "S_MOV_B32 0")
           : is_wide          ? "V_MOV_B64_PSEUDO 0, implicit $exec"
                              : "V_MOV_B32_e32 0, implicit $exec";
}

static char *replace_word(const char *line, const char *word, const char *other) {
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strconcat("(killed )?", escaped, "(?![\\w-])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, line, -1, 0, other, 0, NULL);
}

// Its users read `source` instead, which then lives longer.
static bool bypass(Reduction *r, const MirInstruction *instruction, const MirRegister *source) {
    InstructionList all = list_instructions(r);
    GStrv lines = g_strdupv(r->module->lines);
    VEC_EACH (it, all) {
        char **line = &lines[(*it)->line - 1];
        g_autofree char *old = *line, *alive = replace_word(old, source->name, source->name);
        *line = replace_word(alive, instruction->operands.at[0].reg->name, source->name);
    }
    drop_line(lines, instruction->line - 1);
    VEC_FREE(all);
    return try_lines(r, lines);
}

// The module is another one after a success.
static bool simplify(Reduction *r, const MirInstruction *instruction) {
    const MirOperand *result = instruction->operands.at;
    if (!instruction->operands.count || !result->is_definition || !result->reg ||
        !result->reg->class_name || ends_block(instruction))
        return false;
    bool reads_registers = false;
    VEC_EACH (operand, instruction->operands) {
        if (operand->is_definition || !operand->reg)
            continue;
        reads_registers = true;
        if (!g_strcmp0(operand->reg->class_name, result->reg->class_name) &&
            operand->reg != result->reg && bypass(r, instruction, operand->reg))
            return true;
    }
    const char *zero = zero_for(result->reg->class_name);
    if (!zero || !reads_registers)
        return false;
    GStrv lines = g_strdupv(r->module->lines);
    g_autofree char *line = g_strdup_printf("    %s = %s", mir_skip_flags(result->text), zero);
    set_text(&lines[instruction->line - 1], line);
    return try_lines(r, lines);
}

static bool simplify_instructions(Reduction *r) {
    bool has_changed = false;
    for (uint32_t index = count_instructions(r); index--;) {
        InstructionList all = list_instructions(r);
        if (index < all.count && simplify(r, all.at[index])) {
            has_changed = true;
            drop_range(r, 0, index);
        }
        VEC_FREE(all);
    }
    return has_changed;
}

// Without the IR's first line, the file does not claim to hold all of its functions.
static void drop_functions(Reduction *r) {
    for (uint32_t i = r->module->functions.count; i-- && r->module->functions.count > 1;) {
        const MirFunction *function =
            r->module->functions.at[MIN(i, r->module->functions.count - 1)];
        if (!function->first || !g_strcmp0(function->name, r->out->function))
            continue;
        GStrv lines = g_strdupv(r->module->lines);
        for (uint32_t line = function->first - 1; line < function->end; line++)
            drop_line(lines, line);
        if (lines[function->end] && g_str_has_prefix(lines[function->end], "..."))
            drop_line(lines, function->end);
        if (strstr(lines[r->module->first_ir], "; ModuleID"))
            drop_line(lines, r->module->first_ir);
        try_lines(r, lines);
    }
}

bool reduce_mir(const Input *input, const ValidationOptions *options, ReducedMir *reduced,
                GError **error) {
    Reduction r = {*options, .out = reduced};
    r.options.check.steps = STEPS_WITHOUT_SOLVER;
    r.options.check.terse = true;
    g_auto(Validation) validation = {0};
    if (!validate_inputs((Input *)input, NULL, &r.options, &validation, error))
        return false;
    const FunctionReport *wrong = first_wrong(&validation);
    if (!wrong && !validation.fault)
        return fail_with(error, ERROR_BAD_INPUT, "the program does not fail: nothing to reduce");
    r.crash = wrong ? NULL : crash_key(validation.fault->message);
    r.options.passes = reduced->pass =
        g_strdup(wrong ? wrong->stage.pass : validation.faulty_stage.pass);
    r.options.function = reduced->function = wrong ? g_strdup(wrong->name) : NULL;
    r.options.check.timeout = MIN(options->check.timeout, 1);
    adopt(&r, &validation);
    reduced->instructions_before = count_instructions(&r);
    drop_functions(&r);
    drop_instructions(&r);
    while (simplify_instructions(&r) && drop_instructions(&r))
        continue;
    reduced->instructions_after = count_instructions(&r);
    g_free(r.crash);
    json_decref(r.witness);
    mir_free(r.module);
    return true;
}

void reduced_mir_clear(ReducedMir *reduced) {
    char *owned[] = {reduced->pass, reduced->function, reduced->before, reduced->after,
                     reduced->reason};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    *reduced = (ReducedMir){0};
}
