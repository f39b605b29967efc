#include "validator/launch/launcher.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/support/json.h"
#include "validator/launch/explain.h"
#include "validator/launch/search.h"
#include "validator/launch/witness.h"
#include "validator/witness.h"

// In steps: for a brief search; and for a full one, for each primitive of the pair, within limits.
enum { BRIEF_BUDGET = 600000, BUDGET_OF_A_PRIMITIVE = 40000, FULL_BUDGET = 40000000 };
enum { LEAST_KERNEL_BUDGET = 8000000, FUNCTION_BUDGET = 1500000 };
static const uint64_t witness_steps = UINT64_C(1) << 40;

static bool synchronizes(LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
             it = LLVMGetNextInstruction(it)) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(it);
            LLVMValueRef callee = opcode == LLVMCall ? direct_callee(it) : NULL;
            if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg ||
                ((opcode == LLVMLoad || opcode == LLVMStore) && LLVMGetOrdering(it)) ||
                (callee && (g_pattern_match_simple("llvm.amdgcn.*barrier*", value_name(callee)) ||
                            g_pattern_match_simple("llvm.amdgcn.*atomic*", value_name(callee)))))
                return true;
        }
    return false;
}

static bool has_float_licence(const WaveProgram *program) {
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts)
            if (inst->op == OP_APPROXIMATE && inst->imm & ~(LICENCE_FUNCTION | LICENCE_UNDEF |
                                                            LICENCE_STORED_UNDEF | LICENCE_ADDRESS))
                return true;
    return false;
}

bool launcher_applies(const Launcher *launcher, const WaveProgram *source,
                      const Evidence *evidence) {
    const CheckOptions *options = launcher->options;
    return options->steps & STEP_EXECUTE &&
           ((is_kernel(launcher->source) && options->launches) || synchronizes(launcher->source) ||
            ((evidence->withheld || options->launches) && has_float_licence(source)));
}

static unsigned count_loads(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    unsigned count = 0;
    VEC_EACH (it, instructions)
        count += LLVMIsALoadInst(*it) != NULL;
    return count;
}

bool launcher_goes_first(const Launcher *launcher) {
    return !launcher->target || launcher->options->launches != LAUNCH_FULLY ||
           count_loads(launcher->target) > count_loads(launcher->source);
}

// A function's callers give it no launch, so it gets the plainest that they may: all work-items
// call it alike. What a noalias or a byval argument points at is then for one of them alone.
// Returns false if its attributes then allow none.
static bool limit_group(WaveInterface *interface, const WaveProgram *source, bool synchronizes) {
    enum { THREADS = 3 };
    WaveGroup *group = &interface->group;
    if (source->wave_size == 1)
        group->limit = THREADS;
    if (source->is_kernel_code ||
        (synchronizes && !interface->objects_of_kind[OBJECT_NOALIAS].count))
        return true;
    if (group->least > 1)
        return !interface->objects_of_kind[OBJECT_NOALIAS].count;
    *group = (WaveGroup){.limit = 1, .code_object = group->code_object};
    for (unsigned axis = 0; axis < 3; axis++)
        group->most_groups[axis] = 1;
    return true;
}

typedef struct {
    LoweredPair pair;
    const CheckOptions *options;
    Search *search;
    Evidence *evidence;
    CheckResult *result;
} Inquiry;

static void withhold(Evidence *evidence, const char *why) {
    g_free(evidence->withheld);
    evidence->withheld = g_strdup(why);
}

// The witness is what its JSON gives when it is read back, so that it replays for the user.
static bool pronounce(const Inquiry *inquiry, const json_t *witness, DifferenceKind kind) {
    LaunchTrial *trial = inquiry->search->trial;
    g_autoptr(Launch) launch =
        launch_from_json(runner_program(trial->source), witness, false, NULL);
    if (!launch || !launch_trial_run(trial, launch, true) || trial->difference.kind != kind ||
        !launch_trial_confirm(trial, launch))
        return false;
    g_autoptr(GString) story = g_string_new(NULL);
    g_autoptr(json_t) facts = json_object();
    g_autofree char *summary = explain_launch(trial, launch, story, facts);
    g_autofree char *obstacle =
        trial->source_outcome->overlooked
            ? describe_overlooked(inquiry->pair.source, trial->source_outcome->overlooked)
            : obstacle_to_launch(&inquiry->pair, volume_of(launch->shape.group) > 1);
    if (obstacle) {
        g_autofree char *why = g_strconcat(summary, ", but ", obstacle, NULL);
        withhold(inquiry->evidence, why);
        inquiry->evidence->withholds_launch = true;
        return true;
    }
    Evidence *evidence = inquiry->evidence;
    CheckResult *result = inquiry->result;
    g_free(evidence->difference);
    evidence->difference = g_steal_pointer(&summary);
    evidence->difference_kind = kind;
    evidence->is_of_launch = true;
    g_free(result->explanation);
    result->explanation = inquiry->options->terse ? NULL : g_utf8_make_valid(story->str, -1);
    json_decref(result->witness);
    result->witness = json_deep_copy(witness);
    json_object_set(result->witness, "difference", facts);
    return true;
}

// A buffer that is cut down may make a pointer that is never used poison, so it may stay whole.
static void pronounce_launch(const Inquiry *inquiry, Launch *launch) {
    LaunchTrial *trial = inquiry->search->trial;
    const Prepared *source = runner_program(trial->source);
    if (!launch_trial_run(trial, launch, true))
        return;
    DifferenceKind kind = trial->difference.kind;
    // Explaining asks for the whole of the element that differs.
    g_autoptr(GString) story = g_string_new(NULL);
    g_autoptr(json_t) facts = json_object();
    g_free(explain_launch(trial, launch, story, facts));
    g_autoptr(json_t) small = launch_to_json(launch, source, trial->source);
    g_autoptr(json_t) whole = launch_to_json(launch, source, NULL);
    if (!pronounce(inquiry, small, kind) && !pronounce(inquiry, whole, kind))
        withhold(inquiry->evidence, "a launch showed a difference that its witness does not");
}

static bool try_given(const Inquiry *inquiry, double deadline) {
    Search *search = inquiry->search;
    LaunchTrial *trial = search->trial;
    g_autoptr(GError) error = NULL;
    g_autoptr(Launch) launch =
        launch_from_json(runner_program(trial->source), inquiry->options->witness,
                         inquiry->options->witness_is_users, &error);
    g_autoptr(GString) note = g_string_new("on the given launch, ");
    trial->step_limit = inquiry->options->witness_is_users ? witness_steps : FULL_BUDGET;
    trial->deadline = deadline;
    bool differs = launch && search_try(search, launch);
    trial->deadline = 0;
    if (differs) {
        pronounce_launch(inquiry, launch);
        return true;
    }
    if (!inquiry->options->witness_is_users)
        return false;
    if (!launch) {
        check_result_refuse_witness(inquiry->result, error);
        return false;
    }
    if (trial->race_matters) {
        describe_race(g_string_append(note, "the source has a race: "), trial->source, launch,
                      &trial->source_outcome->race);
    } else if (trial->source_outcome->end) {
        describe_launch_end(g_string_append(note, "the source "), trial->source, launch,
                            trial->source_outcome);
    } else if (trial->target_outcome->end) {
        describe_launch_end(g_string_append(note, "the target "), trial->target, launch,
                            trial->target_outcome);
    } else {
        g_string_append(note, trial->is_compared && !trial->difference.kind
                                  ? "both sides agree"
                                  : "what the source stores is not fixed");
    }
    check_result_note(inquiry->result, note->str);
    return false;
}

static void search_launches(const Inquiry *inquiry) {
    Search *search = inquiry->search;
    const LoweredPair *pair = &inquiry->pair;
    uint64_t size = (uint64_t)pair->source->size + pair->target->size;
    search->budget = inquiry->options->launches != LAUNCH_FULLY ? BRIEF_BUDGET
                     : !pair->source->is_kernel_code
                         ? FUNCTION_BUDGET
                         : CLAMP(size * BUDGET_OF_A_PRIMITIVE, LEAST_KERNEL_BUDGET, FULL_BUDGET);
    Recipe recipe;
    if (search_run(search, &recipe)) {
        if (!inquiry->options->terse)
            shrink_recipe(search, &recipe, search->trial->difference.kind);
        g_autoptr(Launch) launch = recipe_launch(&search->needs, &recipe);
        pronounce_launch(inquiry, launch);
    } else if (search->overlooked) {
        g_autofree char *what = describe_overlooked(inquiry->pair.source, search->overlooked);
        g_autofree char *note = g_strdup_printf("%u launches agree that do not count, since %s",
                                                search->overlooked_runs, what);
        check_result_note(inquiry->result, note);
    } else if (search_source_fault(search)) {
        check_result_note(inquiry->result, search_source_fault(search));
    }
    if (search->failed_confirmations && !inquiry->evidence->withheld)
        withhold(inquiry->evidence, "a difference rests on the last bit of an approximate "
                                    "instruction, such as v_rcp");
}

bool refute_by_launches(const Launcher *launcher, double deadline, Evidence *evidence,
                        CheckResult *result) {
    const CheckOptions *options = launcher->options;
    g_autoptr(WaveInterface) interface = wave_interface_new();
    Inquiry inquiry = {.options = options, .evidence = evidence, .result = result};
    if (!launcher->lower(launcher, interface, &inquiry.pair))
        return false;
    bool can_launch = limit_group(interface, inquiry.pair.source, synchronizes(launcher->source));
    g_auto(LaunchTrial) trial = launch_trial_begin(inquiry.pair);
    g_auto(Search) search = {0};
    if (!can_launch || !search_begin(&search, &trial, options->seed) ||
        interface->pointer_width != 64)
        return false;
    inquiry.search = &search;
    search.deadline = deadline;
    if (!(witness_is_launch(options->witness) && try_given(&inquiry, deadline)) &&
        options->steps & STEP_EXECUTE)
        search_launches(&inquiry);
    result->runs += search.runs;
    if (options->measures_coverage)
        coverage_report(&search.coverage[0], &search.coverage[1], result);
    return evidence->is_of_launch;
}
