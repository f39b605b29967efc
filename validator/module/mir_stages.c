#include "validator/module/mir_stages.h"

#include "core/gcn/mir/header.h"
#include "core/gcn/mir/translate.h"
#include "core/llvm/compile.h"
#include "core/llvm/inspect.h"
#include "core/support/error.h"
#include "core/support/terminal.h"
#include "validator/mir/culprit.h"
#include "validator/mir/history.h"
#include "validator/mir/passes.h"
#include "validator/mir/stubs.h"

#include <string.h>

static LLVMModuleRef parse_text(const char *name, GString *text, LLVMContextRef context,
                                GError **error) {
    g_autoptr(Input) input = text ? input_new(name, text, error) : NULL;
    return input ? input_parse(input, context, NULL, error) : NULL;
}

static bool has_readable_ir(const Assembly *mir, const char *name, GError **error) {
    g_autofree char *embedded = mir_embedded_ir(assembly_mir(mir));
    if (!*g_strchug(embedded))
        return true;
    g_autofree char *place = g_strconcat(name, ", in its IR", NULL);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) tried = parse_text(place, g_string_new(embedded), context, error);
    return tried;
}

LLVMModuleRef mir_stub_module(const Assembly *mir, const char *name, LLVMContextRef context,
                              GError **error) {
    g_autofree char *place = g_strconcat(name, ", in its IR", NULL);
    return has_readable_ir(mir, name, error)
               ? parse_text(place, mir_stubs(mir, error), context, error)
               : NULL;
}

static bool is_wrong(const FunctionReport *report) {
    return report->result.verdict == VERDICT_WRONG;
}

// Against `module`, which is the source or stands for `before`. A function that has just gone wrong
// gets the pass's diff.
static bool check_step(Session *session, LLVMModuleRef module, const Assembly *before,
                       const Assembly *after, const PassStage *stage, GError **error) {
    const GPtrArray *reports = session->validation->functions;
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < reports->len; i++)
        if (is_wrong(reports->pdata[i]))
            g_hash_table_add(known, reports->pdata[i]);
    if (!session_check_assembly(session, module, after, stage, error))
        return false;
    for (unsigned i = 0; assembly_mir(after) && i < reports->len; i++) {
        FunctionReport *report = reports->pdata[i];
        if (!is_wrong(report) || g_hash_table_contains(known, report))
            continue;
        g_autofree char *story = report->result.explanation;
        g_autofree char *change =
            mir_describe_change(stage->pass ? stage->pass : "the second file", before, after,
                                report->name, report->result.witness, NULL);
        report->result.explanation = g_strconcat(story ? story : "", change, NULL);
    }
    return true;
}

bool validate_mir_pair(Session *session, const Input *first, const Input *second, GError **error) {
    const char *cpu = session->options.check.cpu;
    g_autoptr(Assembly) before = input_assembly(first, NULL, cpu, error);
    g_autoptr(LLVMModule) module =
        before ? mir_stub_module(before, first->name, session->context, error) : NULL;
    g_autoptr(Assembly) after =
        module ? input_assembly(second, module, cpu ? cpu : assembly_mir(before)->cpu, error)
               : NULL;
    if (!after || (assembly_mir(after) && !has_readable_ir(after, second->name, error)))
        return false;
    assembly_set_reference(after, before);
    g_auto(PassStage) stage = stage_new(NULL, NULL, "", first->text->str, second->text->str);
    return check_step(session, module, before, after, &stage, error);
}

bool validate_mir_passes(Session *session, const Input *input, GError **error) {
    const ValidationOptions *options = &session->options;
    g_auto(GStrv) steps = mir_passes_split(options->passes, error);
    g_autoptr(Assembly) before =
        steps ? input_assembly(input, NULL, options->check.cpu, error) : NULL;
    g_autoptr(LLVMModule) module =
        before ? mir_stub_module(before, input->name, session->context, error) : NULL;
    if (!module)
        return false;
    g_autofree char *text = g_strdup(input->text->str);
    for (unsigned i = 0; i < assembly_function_count(before); i++)
        session_report(session, assembly_function_name(before, i));
    for (char **step = steps; *step; step++) {
        g_autoptr(GError) problem = NULL;
        terminal_status("running %s", *step);
        g_autofree char *output =
            mir_passes_run(text, *step, options->llc_args, &options->toolchain, &problem);
        terminal_clear_status();
        g_auto(PassStage) stage = stage_new(*step, NULL, "", text, output);
        if (!output && problem->domain != COMPILER_ERROR) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
        if (!output) {
            session->validation->fault = g_steal_pointer(&problem);
            stage_assign(&session->validation->faulty_stage, &stage);
            return true;
        }
        g_autofree char *name = g_strdup_printf("<output of %s>", *step);
        g_autoptr(Assembly) after =
            mir_assembly(output, strlen(output), name, options->check.cpu, error);
        if (!after)
            return false;
        assembly_set_reference(after, before);
        session->shares_time = step[1] != NULL;
        if (!check_step(session, module, before, after, &stage, error))
            return false;
        assembly_set_reference(after, NULL);
        assembly_free(before);
        before = g_steal_pointer(&after);
        g_free(text);
        text = g_steal_pointer(&output);
    }
    return true;
}

// Dumps

static GString *module_at(const char *start) {
    const char *heading = strstr(start, "*** IR "),
               *end = heading ? heading : start + strlen(start);
    while (heading && end > start && end[-1] != '\n')
        end--;
    return g_string_new_len(start, end - start);
}

// What a dump lacks comes from selecting the last IR again.
static char *select_again(const Session *session, const char *log, GError **error) {
    g_autoptr(GString) last = module_at(g_strrstr(log, "; ModuleID"));
    g_autofree char *arguments =
        g_strdup_printf("%s %s -stop-after=finalize-isel",
                        session->options.llc_args ? session->options.llc_args : "",
                        strstr(log, "(irtranslator)")
                            ? "-global-isel -global-isel-abort=2 -start-before=irtranslator"
                            : "-start-before=amdgpu-isel");
    char *mir =
        compile_with_log(last, arguments, (const char *[]){NULL}, &session->options.toolchain);
    if (!mir)
        fail_with(error, ERROR_BAD_INPUT,
                  "%s: error: llc cannot select the last IR in it; give the same llc with --llc",
                  session->original->name);
    return mir;
}

// Each pass is run against the IR, which knows what may change, and proved against the one before.
static bool check_dumped_function(Session *session, LLVMModuleRef source, const MirLog *log,
                                  const char *name, GError **error) {
    const ValidationOptions all = session->options;
    MirChanges changes = mir_log_changes(log, name);
    g_autoptr(Assembly) before = NULL;
    g_autoptr(LLVMModule) stubs = NULL;
    bool is_good = true;
    session->options.function = name;
    session->shares_time = true;
    for (uint32_t i = 0; is_good && i < changes.count; i++) {
        g_autoptr(Assembly) after = mir_log_assembly(log, changes.at[i], all.check.cpu, error);
        g_auto(PassStage) stage = stage_new(changes.at[i]->pass, NULL, "", NULL, NULL);
        session->options.check.steps = all.check.steps & STEP_EXECUTE;
        session->keeps_only_wrong = i > 0;
        is_good = after && check_step(session, source, before, after, &stage, error) &&
                  (stubs || (stubs = mir_stub_module(after, session->original->name,
                                                     session->context, error)));
        session->keeps_only_wrong = false;
        session->options.check.steps = all.check.steps & ~STEP_EXECUTE;
        if (is_good && before) {
            assembly_set_reference(after, before);
            is_good = check_step(session, stubs, before, after, &stage, error);
            assembly_set_reference(after, NULL);
        }
        assembly_free(before);
        before = g_steal_pointer(&after);
    }
    session->options = all;
    VEC_FREE(changes);
    return is_good;
}

static void leave_unnamed_open(Session *session, LLVMModuleRef source) {
    g_auto(FunctionPairs) functions = match_definitions(source);
    VEC_EACH (function, functions)
        if (!*value_name(function->source))
            session_leave_unnamed(session, function->name, &(PassStage){0});
}

bool validate_machine_dumps(Session *session, const Input *input, GError **error) {
    const char *text = input->text->str, *first = strstr(text, "; ModuleID");
    const char *last = first ? g_strrstr(text, "; ModuleID") : NULL;
    const char *next = last ? strstr(last, "*** IR ") : NULL;
    if (!first || (next && strstr(next, "\ndefine ")))
        return fail_with(
            error, ERROR_BAD_INPUT,
            "%s: error: these dumps do not say how a function is called; run llc with "
            "-print-after-all -print-module-scope, or give MIR from -stop-before and -stop-after",
            input->name);
    g_autoptr(LLVMModule) source =
        parse_text(input->name, module_at(first), session->context, error);
    g_autofree char *headers = source ? select_again(session, text, error) : NULL;
    g_auto(MirLog) log = {0};
    if (!headers)
        return false;
    if (!mir_log_read(&log, g_strdup(text), headers))
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: no dump follows a machine pass; run llc with -print-after-all",
                         input->name);
    if (!machine_dumps_list_selection(&log.dumps))
        return fail_with(
            error, ERROR_BAD_INPUT,
            "%s: error: these dumps skip passes, so they do not say which stage they show; run "
            "llc with -print-after-all, or give MIR from -stop-before and -stop-after",
            input->name);
    leave_unnamed_open(session, source);
    VEC_EACH (function, log.headers->functions) {
        const char *wanted = session->options.function, *name = (*function)->name;
        if (*name && (!wanted || g_str_equal(wanted, name)) &&
            !check_dumped_function(session, source, &log, name, error))
            return false;
    }
    return true;
}
