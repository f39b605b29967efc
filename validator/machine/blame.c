// Names the pass inside llc that made the code wrong: by replaying the witness on the IR after each
// IR pass and on the MIR after each machine pass, and failing that by bisecting over the optional
// passes.
#include "validator/machine/machine.h"

#include "core/gcn/mir/translate.h"
#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "validator/machine/pair.h"
#include "validator/mir/culprit.h"

#include <string.h>

typedef struct {
    LLVMValueRef source;
    const char *name;
    CheckOptions replay;
    MachineCompiler *compile;
    void *context;
    char *ir_log;
    const Assembly *selected; // if not NULL, the MIR that selection gave, which is wrong
} Inquiry;

// If selection is true to its input, that input is wrong too. This sees through intrinsics such as
// rcp, which mean something only on a processor.
static bool agrees_with_selected(const Inquiry *inquiry, LLVMValueRef function) {
    CheckOptions alone = inquiry->replay;
    g_auto(CheckResult) result = {0};
    alone.steps = 0;
    return check_machine(function, inquiry->selected, &alone, &result, NULL) &&
           result.verdict == VERDICT_UNKNOWN && result.runs;
}

// Once llc has packed the variables in LDS into one, the two have no memory in common.
static bool has_packed_lds(LLVMModuleRef source, LLVMModuleRef dump) {
    for (LLVMValueRef it = LLVMGetFirstGlobal(dump); it; it = LLVMGetNextGlobal(it))
        if (opcode_name_matches("llvm.amdgcn.*.lds", value_name(it)) &&
            !LLVMGetNamedGlobal(source, value_name(it)))
            return true;
    return false;
}

// On the witness alone: a pass that is wrong for other inputs did not cause this difference.
static bool shows_difference(const Inquiry *inquiry, LLVMValueRef function) {
    const CheckOptions *options = &inquiry->replay;
    if (inquiry->selected)
        return agrees_with_selected(inquiry, function);
    if (has_packed_lds(LLVMGetGlobalParent(inquiry->source), LLVMGetGlobalParent(function)))
        return false;
    // The fault may lie in a callee, whose code the witness ran too.
    g_auto(WholeSource) before = whole_source(inquiry->source);
    g_auto(WholeSource) after = whole_source(function);
    if (witness_is_launch(options->witness)) {
        CheckOptions alone = *options;
        g_auto(CheckResult) result = {0};
        alone.steps = 0;
        return check_functions(before.function, after.function, &alone, &result, NULL) &&
               result.verdict == VERDICT_WRONG;
    }
    unsigned wave_size =
        options->wave_size ? options->wave_size : lower_wave_size(function, options->cpu);
    g_auto(MachinePair) checked = {.interface = wave_interface_new()};
    g_auto(Replay) replay = {0};
    return lower_pair(checked.interface, before.function, after.function,
                      &(LowerOptions){.wave_size = wave_size ? wave_size : 64}, &checked.pair,
                      NULL) &&
           machine_pair_replay(&checked, options->witness, &replay) && !replay.difference.doubt &&
           replay.difference.kind != DIFFERENCE_CALLS;
}

static bool dump_is_wrong(const Inquiry *inquiry, const char *text, size_t size) {
    LLVMModuleRef original = LLVMGetGlobalParent(inquiry->source);
    g_autoptr(GError) error = NULL;
    LLVMModuleRef module =
        module_parse_like(LLVMGetModuleContext(original), text, size, "dump", original, &error);
    // llc does not verify between its passes. Syntax that is only too new for us tells nothing.
    if (!module)
        return strstr(error->message, "error: invalid IR: ");
    LLVMValueRef function = LLVMGetNamedFunction(module, inquiry->name);
    bool is_wrong = function && !LLVMIsDeclaration(function) && shows_difference(inquiry, function);
    LLVMDisposeModule(module);
    return is_wrong;
}

// From "Convert irreducible control-flow into natural loops (fix-irreducible) ***".
static char *pass_in_title(const char *title) {
    const char *end = strstr(title, " ***");
    g_autofree char *name = g_strndup(title, end ? (size_t)(end - title) : strcspn(title, "\n"));
    const char *open = strrchr(name, '(');
    return open && g_str_has_suffix(name, ")") ? g_strndup(open + 1, strlen(open) - 2)
                                               : g_strdup(name);
}

static char *dump_ir(const Inquiry *inquiry) {
    // A region pass dumps only its region, so its work shows in the dump before the next pass.
    // The filter hides a module pass's work until then too, so it is left out if it can be.
    unsigned definitions = 0;
    for (LLVMValueRef it = LLVMGetFirstFunction(LLVMGetGlobalParent(inquiry->source)); it;
         it = LLVMGetNextFunction(it))
        definitions += !LLVMIsDeclaration(it);
    g_autoptr(GString) filter = g_string_new("-filter-print-funcs");
    g_auto(ValueList) involved = function_with_callees(inquiry->source);
    VEC_EACH (it, involved)
        g_string_append_printf(filter, "%c%s", it == involved.at ? '=' : ',', value_name(*it));
    // A kernel stays comparable only while it has its arguments.
    const char *arguments[] = {"-print-before-all",
                               "-print-after-all",
                               "-print-module-scope",
                               "-amdgpu-ir-lower-kernel-arguments=0",
                               "-stop-after=finalize-isel",
                               definitions > involved.count ? filter->str : NULL,
                               NULL};
    return inquiry->compile(inquiry->context, arguments);
}

static char *blame_ir_pass(const Inquiry *inquiry) {
    static const char mark[] = "*** IR Dump ", after[] = "After ";
    const char *log = inquiry->ir_log, *previous = "", *last_pass = NULL;
    size_t previous_size = 0;
    for (const char *title = log ? strstr(log, mark) : NULL, *next; title; title = next) {
        const char *text = title + strcspn(title, "\n");
        next = strstr(text, mark);
        size_t size = next ? (size_t)(next - text) : strlen(text);
        if (g_str_has_prefix(text, "\n# Machine code"))
            break;
        if (g_str_has_prefix(title + strlen(mark), after))
            last_pass = title + strlen(mark) + strlen(after);
        while (size && text[size - 1] != '\n')
            size--;
        // After a module pass, the filter leaves the function alone, without its declarations.
        if (!g_str_has_prefix(text, "\n; ModuleID"))
            continue;
        if ((size != previous_size || memcmp(text, previous, size) != 0) &&
            dump_is_wrong(inquiry, text, size))
            return last_pass ? pass_in_title(last_pass) : NULL;
        previous = text;
        previous_size = size;
    }
    return NULL;
}

static char *compile_up_to(const Inquiry *inquiry, int64_t limit) {
    g_autofree char *flag = g_strdup_printf("-opt-bisect-limit=%" G_GINT64_FORMAT, limit);
    return inquiry->compile(inquiry->context, (const char *[]){flag, NULL});
}

// VERDICT_UNSUPPORTED if there is no code to judge.
static Verdict verdict_up_to(const Inquiry *inquiry, int64_t limit) {
    g_autofree char *log = compile_up_to(inquiry, limit);
    const char *end = log ? strstr(log, "BISECT: ") : NULL;
    g_autoptr(Assembly) assembly =
        end ? assembly_parse(log, end - log, "llc's output", inquiry->replay.cpu, NULL) : NULL;
    g_auto(CheckResult) result = {0};
    if (!assembly || !check_machine(inquiry->source, assembly, &inquiry->replay, &result, NULL))
        return VERDICT_UNSUPPORTED;
    return result.verdict;
}

typedef struct {
    int64_t number;
    const char *name;
} OptionalPass;

typedef VEC(OptionalPass) OptionalPassVec;

// Cuts up lines such as "BISECT: running pass (7) Early CSE on function (f)", leaving out those
// about other functions.
static OptionalPassVec optional_passes(char *log, const char *function) {
    static const char mark[] = "BISECT: running pass (";
    g_autofree char *own = g_strdup_printf(" on function (%s)", function);
    OptionalPassVec passes = {0};
    for (char *line = strstr(log, mark), *next; line; line = next) {
        char *end = line + strcspn(line, "\n"), *name;
        next = strstr(end, mark);
        *end = '\0';
        int64_t number = g_ascii_strtoll(line + strlen(mark), &name, 10);
        char *checked = g_strrstr(name, " on ");
        if (!checked || (g_str_has_prefix(checked, " on function (") && strcmp(checked, own) != 0))
            continue;
        *checked = '\0';
        VEC_PUSH(passes, (OptionalPass){number, name + strspn(name, ") ")});
    }
    return passes;
}

static char *blame_optional_pass(const Inquiry *inquiry) {
    g_autofree char *log = compile_up_to(inquiry, INT32_MAX - 1);
    if (!log)
        return NULL;
    OptionalPassVec passes = optional_passes(log, inquiry->name);
    // With the first `good` of them the code is right, and with the first `bad` it is wrong.
    uint32_t good = 0, bad = passes.count;
    bool can_tell = bad && verdict_up_to(inquiry, passes.at[bad - 1].number) == VERDICT_WRONG;
    while (can_tell && bad - good > 1) {
        uint32_t middle = good + (bad - good) / 2;
        Verdict verdict = verdict_up_to(inquiry, passes.at[middle - 1].number);
        can_tell = verdict != VERDICT_UNSUPPORTED;
        *(verdict == VERDICT_WRONG ? &bad : &good) = middle;
    }
    if (can_tell && !good)
        can_tell = verdict_up_to(inquiry, 0) == VERDICT_UNKNOWN;
    char *name = can_tell ? g_strdup(passes.at[bad - 1].name) : NULL;
    VEC_FREE(passes);
    return name;
}

static void look_before_selection(Inquiry *inquiry, MachineBlame *blame) {
    g_autoptr(Assembly) selected =
        mir_assembly(blame->mir_after, strlen(blame->mir_after), "MIR", inquiry->replay.cpu, NULL);
    inquiry->selected = selected;
    char *pass =
        selected && !agrees_with_selected(inquiry, inquiry->source) ? blame_ir_pass(inquiry) : NULL;
    inquiry->selected = NULL;
    if (!pass)
        return;
    machine_blame_clear(blame);
    blame->pass = pass;
}

MachineBlame machine_blame(LLVMValueRef source, const CheckOptions *options,
                           const CheckResult *wrong, MachineCompiler *compile, void *context) {
    Inquiry inquiry = {source, value_name(source), *options, .compile = compile,
                       .context = context};
    inquiry.replay.steps = STEP_EXECUTE;
    inquiry.replay.terse = inquiry.replay.skips_timing = true;
    inquiry.replay.launches = LAUNCH_IF_NEEDED;
    inquiry.replay.witness = wrong->witness;
    inquiry.replay.witness_is_users = false;
    inquiry.replay.after_runs = NULL;
    g_autofree char *log = inquiry.ir_log = dump_ir(&inquiry);
    MachineBlame blame = {.pass = blame_ir_pass(&inquiry)};
    bool shows_in_mir =
        !blame.pass && mir_find_culprit(source, &inquiry.replay, compile, context, &blame);
    if (blame.mir_after && !blame.mir_before)
        look_before_selection(&inquiry, &blame);
    // A bisection may stop at a pass that only sets the scene for the one that wrote that MIR.
    if (!blame.pass && !shows_in_mir)
        blame.pass = blame_optional_pass(&inquiry);
    return blame;
}

void machine_blame_clear(MachineBlame *blame) {
    g_free(blame->pass);
    g_free(blame->mir_before);
    g_free(blame->mir_after);
    g_free(blame->change);
    json_decref(blame->rewrite);
    *blame = (MachineBlame){0};
}
