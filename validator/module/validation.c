// Picks what to check from the kinds of the files and from the options.
#include "validator/module/validation.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/mir/dumps.h"
#include "core/llvm/compile.h"
#include "core/llvm/layout.h"
#include "core/support/error.h"
#include "validator/hazard/hazard.h"
#include "validator/module/dumps.h"
#include "validator/module/mir_stages.h"
#include "validator/module/stages.h"
#include "validator/module/two_codes.h"

static bool is_amdgcn(LLVMModuleRef module) {
    return g_str_has_prefix(LLVMGetTarget(module), "amdgcn");
}

static bool require_amdgcn(const Input *input, LLVMModuleRef module, GError **error) {
    return is_amdgcn(module) ||
           fail_with(error, ERROR_BAD_INPUT,
                     "%s: error: only amdgcn assembly can be checked, but the triple is '%s'",
                     input->name, LLVMGetTarget(module));
}

static bool check_cpu(const Session *session, LLVMModuleRef module, GError **error) {
    const Toolchain *toolchain = &session->options.toolchain;
    // Another LLVM may know processors that the linked one does not.
    return !toolchain->cpu || toolchain->opt || toolchain->llc ||
           target_check_cpu(LLVMGetTarget(module), toolchain->cpu, error);
}

// Functions that no stage touches need a report too.
static void report_all(Session *session, LLVMModuleRef module) {
    g_auto(FunctionPairs) functions = match_definitions(module);
    VEC_EACH (function, functions)
        session_report(session, function->name);
}

static bool warn_of_hazards(Session *session, LLVMModuleRef module, GError **error) {
    if (session->options.hazards == HAZARDS_OFF || !is_amdgcn(module))
        return true;
    g_auto(FunctionPairs) functions = match_definitions(module);
    return session_check_hazards(session, &functions, error);
}

static bool states_layout(const Input *input) {
    g_autofree char *layout =
        module_stated(input->text->str, input->text->len, "target datalayout");
    return layout;
}

static bool validate_two_modules(Session *session, const Input *first, const Input *second,
                                 GError **error) {
    // The side that has a layout lends it to the other.
    bool swapped = !states_layout(first) && states_layout(second);
    g_autoptr(LLVMModule) lender =
        input_parse(swapped ? second : first, session->context, NULL, error);
    g_autoptr(LLVMModule) other =
        lender ? input_parse(swapped ? first : second, session->context, lender, error) : NULL;
    if (!other)
        return false;
    if (!*LLVMGetTarget(lender))
        LLVMSetTarget(lender, LLVMGetTarget(other));
    LLVMModuleRef before = swapped ? other : lender, after = swapped ? lender : other;
    g_auto(FunctionPairs) defined = match_definitions(after);
    if (!defined.count)
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: there is no function to check",
                         second->name);
    if (layouts_mean_the_same(before, after, first->text->str))
        LLVMSetDataLayout(after, LLVMGetDataLayoutStr(before));
    g_auto(PassStage) stage = stage_new(NULL, NULL, NULL, first->text->str, second->text->str);
    return check_cpu(session, before, error) &&
           stages_check_modules(session, before, after, &stage, error) &&
           warn_of_hazards(session, after, error);
}

static bool validate_assembly(Session *session, const Input *first, LLVMModuleRef module,
                              const Input *second, GError **error) {
    g_autoptr(Assembly) assembly =
        input_assembly(second, module, session->options.check.cpu, error);
    g_auto(PassStage) stage = stage_new(NULL, NULL, "", first->text->str, second->text->str);
    return assembly && session_check_assembly(session, module, assembly, &stage, error);
}

static bool validate_code_alone(Session *session, const Input *input, GError **error) {
    g_autoptr(Assembly) assembly = input_assembly(input, NULL, session->options.check.cpu, error);
    if (assembly && session->options.hazards == HAZARDS_OFF)
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: nothing to check: it is machine code, and hazards are off; "
                         "give the LLVM IR that it was made from first",
                         input->name);
    session->validation->hazards_alone = true;
    return assembly && session_check_timing(session, assembly, error);
}

static void check_mir_hazards(Session *session, const MirModule *mir) {
    if (session->options.hazards == HAZARDS_OFF)
        return;
    VEC_EACH (function, mir->functions) {
        g_auto(CheckResult) result = {0};
        hazard_check_mir(*function, &result);
        // Beside a check of the assembly, only a hazard has anything to add.
        bool counts = session->validation->hazards_alone || result.verdict == VERDICT_HAZARD;
        FunctionReport *report = counts ? session_report(session, (*function)->name) : NULL;
        if (report)
            session_record_hazards(session, report, &result, true);
    }
}

// Without a module to compare it with, checks its hazards alone.
static bool validate_mir(Session *session, LLVMModuleRef module, const Input *input,
                         GError **error) {
    const ValidationOptions *options = &session->options;
    g_autoptr(MirModule) mir = mir_parse(input->text->str, input->text->len, input->name, error);
    if (!mir)
        return false;
    session->validation->hazards_alone = !module;
    check_mir_hazards(session, mir);
    if (!module)
        return true;
    if (!options->start_after && !options->llc_args)
        return validate_assembly(session, session->original, module, input, error);
    if (!options->toolchain.cpu && !mir->cpu)
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: it names no processor; add --mcpu",
                         input->name);
    g_autofree char *cpu =
        g_shell_quote(options->toolchain.cpu ? options->toolchain.cpu : mir->cpu);
    g_autofree char *pass =
        g_shell_quote(options->start_after ? options->start_after : "amdgpu-isel");
    g_autofree char *arguments =
        g_strdup_printf("%s -mcpu=%s -x mir -start-after=%s -verify-machineinstrs",
                        options->llc_args ? options->llc_args : "", cpu, pass);
    g_autofree char *text = mir_text_for_llc(mir);
    g_autoptr(GString) resumable = g_string_new(text);
    return stages_run_llc(session,
                          &(Input){.kind = INPUT_MIR, .name = input->name, .text = resumable},
                          arguments, module, error);
}

static bool validate_compiler(Session *session, Input *input, LLVMModuleRef module,
                              GError **error) {
    const ValidationOptions *options = &session->options;
    g_autoptr(Input) output = NULL;
    g_autoptr(LLVMModule) result = NULL;
    if (options->llc_args && !require_amdgcn(input, module, error))
        return false;
    // An older opt would assume another layout than the one that the check does.
    if (options->toolchain.opt)
        input_assume(input, "target datalayout", LLVMGetDataLayoutStr(module));
    report_all(session, module);
    // A misspelt --function is reported without a wait for the compiler.
    if (options->function && !session->validation->functions->len)
        return true;
    if (options->passes && !stages_run_passes(session, input, module, &output, &result, error))
        return false;
    if (session->validation->fault)
        return true;
    if (!options->llc_args)
        return warn_of_hazards(session, result, error);
    // Once control flow has been annotated for the back end, the original says best what is meant.
    bool annotated = output && (LLVMGetNamedFunction(result, "llvm.amdgcn.end.cf.i64") ||
                                LLVMGetNamedFunction(result, "llvm.amdgcn.end.cf.i32"));
    return stages_run_llc(session, output ? output : input, options->llc_args,
                          output && !annotated ? result : module, error);
}

// Helpers that a pair calls need no note.
static void note_unpaired(Session *session, LLVMModuleRef module, const FunctionPairs *pairs) {
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    VEC_EACH (pair, *pairs) {
        g_hash_table_add(paired, pair->source);
        g_hash_table_add(paired, pair->target);
    }
    g_auto(FunctionPairs) functions = match_definitions(module);
    VEC_EACH (function, functions) {
        if (g_hash_table_contains(paired, function->source))
            continue;
        if (g_str_has_prefix(function->name, "src") || g_str_has_prefix(function->name, "tgt"))
            session_leave_open(session, function->name, "it has no partner, and was not checked",
                               &(PassStage){0});
        else if (!LLVMGetFirstUse(function->source))
            session_note(session, function->name, "is in no pair, and was not checked", NULL);
    }
}

static bool validate_one_module(Session *session, const Input *input, LLVMModuleRef module,
                                GError **error) {
    bool checks_hazards = session->options.hazards != HAZARDS_OFF && is_amdgcn(module);
    g_auto(FunctionPairs) pairs = match_src_tgt(module);
    if (pairs.count) {
        note_unpaired(session, module, &pairs);
        g_autofree char *sources = match_one_side(module, false),
                        *targets = match_one_side(module, true);
        g_auto(PassStage) stage = stage_new(NULL, NULL, NULL, sources, targets);
        return session_check_pairs(session, &pairs, &stage, error) &&
               (!checks_hazards || session_check_hazards(session, &pairs, error));
    }
    if (!checks_hazards)
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: nothing to check: it has no @src and @tgt, and %s; "
                         "give a second file, --passes or --llc-args",
                         input->name,
                         is_amdgcn(module) ? "hazards are off" : "only amdgcn code has hazards");
    session->validation->hazards_alone = true;
    return warn_of_hazards(session, module, error);
}

static bool validate_dumps(Session *session, const Input *input, GError **error) {
    g_autoptr(GPtrArray) dumps = dumps_split(input, error);
    if (!dumps)
        return false;
    if (dumps->len < 2)
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: it holds no two modules to compare",
                         input->name);
    const Dump *start = dumps->pdata[0];
    g_autoptr(LLVMModule) first = input_parse(start->module, session->context, NULL, error);
    if (first)
        report_all(session, first);
    return first && stages_check_dumps(session, dumps, error);
}

// Of several dumps in BEFORE the first counts, and of several in AFTER the last.
static bool pick_dump(Input *input, bool last, GError **error) {
    if (input->kind != INPUT_DUMPS)
        return true;
    g_autoptr(GPtrArray) dumps = dumps_split(input, error);
    if (!dumps || !dumps->len)
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: no dump holds a function",
                         input->name);
    const Dump *dump = dumps->pdata[last ? dumps->len - 1 : 0];
    g_string_assign(input->text, dump->module->text->str);
    input->lines_before = dump->module->lines_before;
    input->kind = INPUT_IR;
    return true;
}

static bool dispatch(Session *session, Input *first, Input *second, GError **error) {
    const ValidationOptions *options = &session->options;
    bool compiles = options->passes || options->llc_args;
    if (second && (options->passes || (options->llc_args && second->kind != INPUT_MIR)))
        return fail_with(error, ERROR_BAD_INPUT, "--passes and --llc-args take one file, not two");
    if (!second && !options->passes && first->kind != INPUT_MIR &&
        machine_dumps_detect(first->text->str))
        return validate_machine_dumps(session, first, error);
    if (!second && options->passes && first->kind == INPUT_MIR)
        return validate_mir_passes(session, first, error);
    if (second && first->kind == INPUT_MIR &&
        (second->kind == INPUT_MIR || second->kind == INPUT_ASSEMBLY))
        return validate_mir_pair(session, first, second, error);
    if (!second && !compiles && first->kind == INPUT_DUMPS)
        return validate_dumps(session, first, error);
    if (!second && !compiles && first->kind == INPUT_MIR)
        return validate_mir(session, NULL, first, error);
    if (!second && !compiles && first->kind == INPUT_ASSEMBLY)
        return validate_code_alone(session, first, error);
    if (!pick_dump(first, false, error) || (second && !pick_dump(second, true, error)))
        return false;
    if (second && first->kind == INPUT_ASSEMBLY && second->kind == INPUT_ASSEMBLY)
        return validate_two_codes(session, first, second, error);
    // A binary file may not even be that.
    g_autoptr(Assembly) code =
        first->object ? input_assembly(first, NULL, options->check.cpu, error) : NULL;
    if (first->object && !code)
        return false;
    if (first->kind != INPUT_IR)
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: this is %s; give the LLVM IR that it was made from first",
                         first->name, first->kind == INPUT_MIR ? "MIR" : "assembly");
    if (second && second->kind == INPUT_IR)
        return validate_two_modules(session, first, second, error);
    g_autoptr(LLVMModule) module = input_parse(first, session->context, NULL, error);
    if (!module || !check_cpu(session, module, error))
        return false;
    if (!second)
        return compiles ? validate_compiler(session, first, module, error)
                        : validate_one_module(session, first, module, error);
    return require_amdgcn(first, module, error) &&
           (second->kind == INPUT_MIR ? validate_mir(session, module, second, error)
                                      : validate_assembly(session, first, module, second, error));
}

// llc's arguments also say what the passes before it and the checker are to assume.
static bool adopt_target(ValidationOptions *options, const LlcArgs *args, GError **error) {
    unsigned asked = options->check.wave_size;
    if (asked == 32 && args->cpu && (gcn_target_features(args->cpu) & GFX9))
        return fail_with(error, ERROR_BAD_INPUT, "%s has no waves of 32 lanes", args->cpu);
    if (asked && args->wave_size && asked != args->wave_size)
        return fail_with(error, ERROR_BAD_INPUT, "--wave %u contradicts -mattr=%s", asked,
                         args->features);
    options->toolchain.cpu = options->check.cpu = args->cpu;
    options->toolchain.features = args->features;
    if (options->llc_args)
        options->check.llc_features = args->features ? args->features : "";
    options->check.skips_timing = options->hazards == HAZARDS_OFF;
    options->check.wave_size = asked ? asked : args->wave_size;
    return true;
}

static void assume_triple(Input *first, const Input *second, const LlcArgs *args) {
    bool is_machine_code = second && (second->kind == INPUT_ASSEMBLY || second->kind == INPUT_MIR);
    g_autofree char *theirs =
        second ? module_stated(second->text->str, second->text->len, "target triple") : NULL;
    const char *cpu = is_machine_code ? "gfx" : args->cpu;
    if (args->triple || theirs)
        input_assume(first, "target triple", theirs ? theirs : args->triple);
    else if (cpu)
        input_assume(first, "target triple",
                     target_triple_for_cpu(cpu, text_has_shaders(first->text->str)));
}

static void conclude(Validation *validation) {
    const char *fault = validation->fault ? validation->fault->message : NULL;
    for (unsigned i = 0; i < validation->functions->len; i++) {
        FunctionReport *report = validation->functions->pdata[i];
        CheckResult *result = &report->result;
        if (fault && verdict_is_worse(VERDICT_UNKNOWN, result->verdict)) {
            check_result_set(result, VERDICT_UNKNOWN, "%.*s", (int)strcspn(fault, "\n"), fault);
            stage_assign(&report->stage, &validation->faulty_stage);
        } else if (!result->reason) {
            check_result_set(result, VERDICT_PROVED, "no pass changed it");
        } else if (result->verdict == VERDICT_PROVED && report->changes > 1) {
            check_result_set(
                result, VERDICT_PROVED,
                "for each of the %u passes that changed it, and every input that is not undef",
                report->changes);
        }
    }
}

static void report_free(void *pointer) {
    FunctionReport *report = pointer;
    g_free(report->name);
    g_free(report->hazard_text);
    json_decref(report->steps);
    check_result_clear(&report->result);
    stage_clear(&report->stage);
    g_free(report);
}

static bool fail_for_lack_of_functions(const Session *session, GError **error) {
    const char *wanted = session->options.function;
    const GPtrArray *notes = session->validation->notes;
    return fail_with(error, ERROR_NO_FUNCTION, "%s: error: there is no function%s%s to check%s%s",
                     session->original->name, wanted ? " @" : "", wanted ? wanted : "",
                     notes->len ? ": " : "", notes->len ? (const char *)notes->pdata[0] : "");
}

bool validate_inputs(Input *first, Input *second, const ValidationOptions *options,
                     Validation *validation, GError **error) {
    *validation = (Validation){.functions = g_ptr_array_new_with_free_func(report_free),
                               .notes = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) reports = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    Session session = {*options, validation, reports, context, .original = first};
    g_auto(LlcArgs) args = {0};
    if (!llc_args_parse(options->llc_args ? options->llc_args : "", &options->toolchain, &args,
                        error) ||
        !adopt_target(&session.options, &args, error))
        return false;
    assume_triple(first, second, &args);
    for (const Input *input = first; input; input = input == first ? second : NULL)
        if (input->note)
            g_ptr_array_add(validation->notes, g_strconcat(input->name, ": ", input->note, NULL));
    if (options->llc_args && (*args.others || options->toolchain.llc) &&
        !compile_check(options->llc_args, &options->toolchain, error))
        return false;
    if (!dispatch(&session, first, second, error))
        return false;
    conclude(validation);
    return validation->functions->len || fail_for_lack_of_functions(&session, error);
}

void validation_clear(Validation *validation) {
    g_clear_pointer(&validation->functions, g_ptr_array_unref);
    g_clear_pointer(&validation->notes, g_ptr_array_unref);
    g_clear_error(&validation->fault);
    stage_clear(&validation->faulty_stage);
}

Verdict validation_verdict(const Validation *validation) {
    Verdict worst = VERDICT_PROVED;
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        if (verdict_is_worse(report->result.verdict, worst))
            worst = report->result.verdict;
    }
    return worst;
}
