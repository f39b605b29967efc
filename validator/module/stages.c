#include "validator/module/stages.h"

#include "core/gcn/read/mir.h"
#include "core/llvm/cfg.h"
#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/terminal.h"
#include "validator/module/dumps.h"
#include "validator/module/symbols.h"

#include <llvm-c/TargetMachine.h>

static const double compile_seconds = 60, bytes_compiled_a_second = 2e4;
static const uint64_t compile_memory = UINT64_C(8) << 30;

typedef char *Compiler(const GString *input, const char *arguments, const Toolchain *toolchain,
                       GError **error);

typedef struct {
    Compiler *compiler;
    const GString *input;
    const char *arguments;
    const Toolchain *toolchain;
} Compilation;

// The reply's first byte tells an output from each kind of error.
enum { REPLY_OUTPUT = '=', REPLY_BAD_INPUT = '?', REPLY_FIRST_FAULT = '0' };

static int compile_in_child(void *context, GString *reply) {
    const Compilation *job = context;
    GError *error = NULL;
    char *output = job->compiler(job->input, job->arguments, job->toolchain, &error);
    int kind = output                            ? REPLY_OUTPUT
               : error->domain == COMPILER_ERROR ? REPLY_FIRST_FAULT + error->code
                                                 : REPLY_BAD_INPUT;
    g_string_append(g_string_append_c(reply, (char)kind), output ? output : error->message);
    return 0;
}

static GString *compile(const Session *session, Compiler *compiler, const Input *input,
                        const char *arguments, GError **error) {
    const Toolchain *toolchain = &session->options.toolchain;
    g_autoptr(GString) respelt = input->printed_here ? g_string_new(input->text->str) : NULL;
    if (respelt)
        toolchain_respell(compiler == compile_text ? toolchain->llc : toolchain->opt, respelt);
    const GString *original = input->bitcode ? input->bitcode : input->text;
    // The time limit is the child's, which covers any program that it starts.
    Toolchain untimed = *toolchain;
    untimed.timeout = 0;
    Compilation job = {compiler, respelt ? respelt : original, arguments, &untimed};
    ProcessLimits limits = {.timeout = toolchain->timeout, .memory = compile_memory};
    if (limits.timeout <= 0)
        limits.timeout = compile_seconds + (double)input->text->len / bytes_compiled_a_second;
    g_auto(ProcessResult) result = {0};
    if (!process_call(compile_in_child, &job, &limits, &result, error))
        return NULL;
    const char *reply = result.output->str;
    if (!process_succeeded(&result))
        toolchain_fail(compiler == compile_text ? "llc" : "opt", &result, error);
    else if (*reply == REPLY_OUTPUT)
        return g_string_erase(g_steal_pointer(&result.output), 0, 1);
    else if (*reply == REPLY_BAD_INPUT)
        fail_with(error, ERROR_BAD_INPUT, "%s", reply + 1);
    else
        g_set_error_literal(error, COMPILER_ERROR, *reply - REPLY_FIRST_FAULT, reply + 1);
    return NULL;
}

// Takes `problem` over. Succeeds if it is the compiler's fault.
static bool record_fault(Session *session, GError *problem, const PassStage *stage,
                         GError **error) {
    if (problem->domain != COMPILER_ERROR) {
        g_propagate_error(error, problem);
        return false;
    }
    session->validation->fault = problem;
    stage_assign(&session->validation->faulty_stage, stage);
    return true;
}

static bool check_triples(LLVMModuleRef before, LLVMModuleRef after, GError **error) {
    char *was = LLVMNormalizeTargetTriple(LLVMGetTarget(before));
    char *is = LLVMNormalizeTargetTriple(LLVMGetTarget(after));
    bool same = g_str_equal(was, is) ||
                fail_with(error, ERROR_BAD_INPUT, "the target triple changed from '%s' to '%s'",
                          LLVMGetTarget(before), LLVMGetTarget(after));
    LLVMDisposeMessage(was);
    LLVMDisposeMessage(is);
    return same;
}

bool stages_check_modules(Session *session, LLVMModuleRef before, LLVMModuleRef after,
                          const PassStage *stage, GError **error) {
    if (!check_triples(before, after, error))
        return false;
    g_auto(FunctionPairs) pairs = match_modules(before, after);
    if (!session_check_pairs(session, &pairs, stage, error))
        return false;
    session_check_symbols(session, before, after, &pairs, stage);
    return true;
}

static Input *run_pipeline(const Session *session, const Input *input, const char *passes,
                           GError **error) {
    terminal_status("running %s", passes);
    GString *text = compile(session, pipeline_run_text, input, passes, error);
    terminal_clear_status();
    g_autofree char *name = g_strdup_printf("<output of %s>", passes);
    Input *output = text ? input_new(name, text, error) : NULL;
    if (output)
        output->printed_here = !session->options.toolchain.opt || pipeline_has_builtin(passes);
    return output;
}

// No pass changes the layout, but each LLVM spells it its own way.
static LLVMModuleRef parse_output(const Input *output, LLVMModuleRef source, GError **error) {
    LLVMModuleRef module = input_parse(output, LLVMGetModuleContext(source), source, error);
    if (module)
        LLVMSetDataLayout(module, LLVMGetDataLayoutStr(source));
    return module;
}

// A context never frees its types and metadata, so each stage has its own.
static bool check_stage(Session *session, const Input *before, const Input *after,
                        LLVMModuleRef like, const PassStage *stage, GError **error) {
    if (g_string_equal(before->text, after->text))
        return true;
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) source = input_parse(before, context, like, error);
    g_autoptr(LLVMModule) target = source ? parse_output(after, source, error) : NULL;
    return target && stages_check_modules(session, source, target, stage, error);
}

// Sets *last to the output of the last pass, unless the compiler fails.
static bool run_each_pass(Session *session, const Input *input, LLVMModuleRef like, GStrv steps,
                          Input **last, GError **error) {
    g_autoptr(Input) current = NULL;
    for (char **step = steps; *step; step++) {
        const Input *before = current ? current : input;
        GError *problem = NULL;
        g_autoptr(Input) after = run_pipeline(session, before, *step, &problem);
        g_autofree char *pass = pipeline_pass_name(*step);
        g_auto(PassStage) stage =
            stage_new(pass, *step, NULL, before->text->str, after ? after->text->str : NULL);
        if (!after)
            return record_fault(session, problem, &stage, error);
        if (!check_stage(session, before, after, like, &stage, error))
            return false;
        g_clear_pointer(&current, input_free);
        current = g_steal_pointer(&after);
    }
    *last = g_steal_pointer(&current);
    return true;
}

static bool calls_any(LLVMValueRef caller, const FunctionPairs *callees) {
    VEC_EACH (callee, *callees) {
        g_auto(ValueList) users = callee->target ? value_users(callee->target) : (ValueList){0};
        VEC_EACH (user, users)
            if (LLVMIsAInstruction(*user) &&
                LLVMGetBasicBlockParent(LLVMGetInstructionParent(*user)) == caller)
                return true;
    }
    return false;
}

// A step's verdict may rest on the callees that the steps gave, so it does not carry over to a
// caller of one that need not refine those. `open` is the start of `all`, and grows.
static void add_callers(FunctionPairs *open, const FunctionPairs *all) {
    for (uint32_t i = open->count; i < all->count; i++) {
        FunctionPair pair = all->at[i];
        if (!pair.source || !pair.target || !calls_any(pair.target, open))
            continue;
        all->at[i] = all->at[open->count];
        all->at[open->count] = pair;
        i = open->count++;
    }
}

// Passes that run together share analyses and the order of uses, so they can give another result
// than they do one by one. Where they do, the whole pipeline is checked too.
static bool check_whole_pipeline(Session *session, LLVMModuleRef module, LLVMModuleRef stepwise,
                                 LLVMModuleRef whole, const PassStage *stage, GError **error) {
    g_auto(FunctionPairs) pairs = match_modules(module, whole);
    session_check_symbols(session, module, whole, &pairs, stage);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs.count; i++) {
        FunctionPair pair = pairs.at[i];
        const char *name = pair.new_name ? pair.new_name : pair.name;
        LLVMValueRef counterpart = LLVMGetNamedFunction(stepwise, name);
        bool has_counterpart = counterpart && !LLVMIsDeclaration(counterpart);
        if (!pair.source ||
            (pair.target ? has_counterpart && same_function(counterpart, pair.target)
                         : !has_counterpart))
            continue;
        pairs.at[i] = pairs.at[kept];
        pairs.at[kept++] = pair;
    }
    FunctionPairs differing = {pairs.at, kept, kept};
    if (!session_bridge_pairs(session, stepwise, &differing, stage, error))
        return false;
    add_callers(&differing, &pairs);
    return session_check_pairs(session, &differing, stage, error);
}

bool stages_run_passes(Session *session, const Input *input, LLVMModuleRef module, Input **output,
                       LLVMModuleRef *result, GError **error) {
    const char *passes = session->options.passes;
    g_auto(GStrv) steps =
        pipeline_split(passes, LLVMGetTarget(module), &session->options.toolchain, error);
    if (!steps)
        return false;
    // The whole comes first, so that a misspelt pass is reported at once.
    g_autoptr(GError) problem = NULL;
    g_autoptr(Input) whole = run_pipeline(session, input, passes, &problem);
    bool is_single = g_strv_length(steps) == 1;
    g_autofree char *name = is_single ? pipeline_pass_name(*steps) : g_strdup(passes);
    g_auto(PassStage) stage =
        stage_new(name, passes, NULL, input->text->str, whole ? whole->text->str : NULL);
    g_autoptr(Input) last = NULL;
    if (!is_single && (whole || problem->domain == COMPILER_ERROR)) {
        session->shares_time = true;
        if (!run_each_pass(session, input, module, steps, &last, error))
            return false;
    }
    if (session->validation->fault)
        return true;
    if (!whole)
        return record_fault(session, g_steal_pointer(&problem), &stage, error);
    if (!(*result = parse_output(whole, module, error)))
        return false;
    *output = g_steal_pointer(&whole);
    session->shares_time = session->options.llc_args != NULL;
    if (!last)
        return stages_check_modules(session, module, *result, &stage, error);
    if (g_string_equal(last->text, (*output)->text))
        return true;
    g_autoptr(LLVMModule) stepwise = parse_output(last, module, error);
    return stepwise && check_whole_pipeline(session, module, stepwise, *result, &stage, error);
}

bool stages_run_llc(Session *session, const Input *input, const char *llc_args,
                    LLVMModuleRef module, GError **error) {
    GError *problem = NULL;
    g_autoptr(GString) text = compile(session, compile_text, input, llc_args, &problem);
    // The stage starts from the user's IR, which is what a finding holds.
    g_auto(PassStage) stage =
        stage_new("llc", session->options.passes, input->kind == INPUT_MIR ? "" : llc_args,
                  session->original->text->str, text ? text->str : NULL);
    if (!text)
        return record_fault(session, problem, &stage, error);
    if (mir_detect(text->str, text->len) || !assembly_detect(text->str, text->len))
        return fail_with(error, ERROR_BAD_INPUT,
                         "llc printed no assembly; its arguments must not stop it early, or name "
                         "an output file or another file type");
    g_autoptr(Assembly) assembly =
        assembly_read(text->str, text->len, "<output of llc>", session->options.check.cpu, error);
    return assembly && session_check_assembly(session, module, assembly, &stage, error) &&
           (session->options.check.terse ||
            session_blame_llc(session, module, input->text, llc_args, error));
}

static const char *pass_between(const Dump *before, const Dump *after) {
    return after->moment == DUMP_AFTER     ? after->pass
           : before->moment == DUMP_BEFORE ? before->pass
                                           : "a pass that was not dumped";
}

// For the pass that ran before the first dump, or after the last.
static void report_unseen_pass(Session *session, const Dump *dump) {
    const char *side = dump->moment == DUMP_AFTER ? "before" : "after";
    g_autofree char *why =
        g_strdup_printf("no dump shows the module %s %s, so that run of it is not checked; add "
                        "-print-%s",
                        side, dump->pass, side);
    session_leave_open(session, dump->function ? dump->function : WHOLE_MODULE, why,
                       &(PassStage){0});
}

bool stages_check_dumps(Session *session, const GPtrArray *dumps, GError **error) {
    for (unsigned i = 1; i < dumps->len; i++) {
        const Dump *before = dumps->pdata[i - 1], *after = dumps->pdata[i];
        g_auto(PassStage) stage = stage_new(pass_between(before, after), NULL, NULL,
                                            before->module->text->str, after->module->text->str);
        session->shares_time = i + 1 < dumps->len;
        if (!check_stage(session, before->module, after->module, NULL, &stage, error))
            return false;
    }
    const Dump *first = dumps->pdata[0], *last = dumps->pdata[dumps->len - 1];
    if (first->moment == DUMP_AFTER)
        report_unseen_pass(session, first);
    if (last->moment == DUMP_BEFORE)
        report_unseen_pass(session, last);
    return true;
}
