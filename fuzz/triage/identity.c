#include "fuzz/triage/identity.h"

#include "core/gcn/isa/opcode.h"
#include "core/support/json.h"
#include "fuzz/finding/trial.h"
#include "fuzz/triage/repair.h"
#include "fuzz/triage/rewrite.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/reduce/blame.h"
#include "validator/reduce/crash.h"

#include <llvm/Config/llvm-config.h>

static const char *const BASELINE_NAMES[BASELINE_COUNT] = {"fails", "right", "other"};

typedef struct {
    Finding *finding;
    Subject subject;
    Sandbox *sandbox; // of the linked LLVM
    Outline program;
    Baseline baseline;
    char *right_output; // the linked LLVM's, for a regression
    Symptom symptom;
} Inquiry;

static void state(const Inquiry *inquiry, const char *key, json_t *value) {
    if (json_is_null(value) || (json_is_array(value) && !json_array_size(value)))
        json_decref(value);
    else
        json_object_set_new(inquiry->finding->evidence, key, value);
}

// States the first of `candidates`, a mask of Needs, that the program has.
static bool state_need(const Inquiry *inquiry, unsigned candidates) {
    unsigned needs = inquiry->program.needs & candidates;
    if (needs)
        state(inquiry, "needs", json_text(need_name(__builtin_ctz(needs))));
    return needs;
}

static json_t *opcodes_of(const Outline *outline, bool with_common) {
    json_t *opcodes = json_array();
    VEC_EACH (statement, outline->statements)
        if (statement->role != ROLE_CONTROL && (with_common || !statement->is_common))
            name_set_add(opcodes, statement->opcode);
    return opcodes;
}

static json_t *role_names(unsigned roles) {
    json_t *names = json_array();
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (roles >> role & 1)
            name_set_add(names, role_name(role));
    return names;
}

// Where the compiler does not say where it failed, the program must.
static void explain_fault(const Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    const char *message = finding->details ? finding->details : "";
    g_autofree char *cause = finding->kind == FINDING_HANG    ? NULL
                             : finding->kind == FINDING_CRASH ? crash_key(message)
                                                              : crash_broken_rule(message);
    g_autofree char *stated = crash_stated_cause(message);
    g_autofree char *stack = finding->kind == FINDING_CRASH ? crash_stack(message) : NULL;
    state(inquiry, "cause", json_text(stated || !stack ? cause : NULL));
    state(inquiry, "stack", json_text(stack));
    if (stack || (stated && inquiry->baseline == BASELINE_FAILS))
        return;
    finding->rewrite = json_pack("{so}", "program", opcodes_of(&inquiry->program, true));
    state(inquiry, "program", opcodes_of(&inquiry->program, true));
}

// What was done to instructions that are more than values. Tells whether there were any.
static bool state_effects(const Inquiry *inquiry, const Rewrite *rewrite) {
    const unsigned effects = ~(1u << ROLE_VALUE | 1u << ROLE_CONTROL);
    unsigned removed = rewrite->roles[EDIT_REMOVED] & effects;
    unsigned moved = rewrite->roles[EDIT_MOVED] & effects & ~(1u << ROLE_FREEZE);
    unsigned added = rewrite->roles[EDIT_ADDED] & effects & ~(1u << ROLE_FREEZE);
    // Moved, merged or copied, such a call is made with other lanes.
    if ((removed | moved | added) >> ROLE_CONVERGENT & 1) {
        state(inquiry, "regroups", role_names(1u << ROLE_CONVERGENT));
        return true;
    }
    unsigned around = 0;
    VEC_EACH (statement, inquiry->program.statements)
        around |= 1u << statement->role;
    state(inquiry, "removes", role_names(removed));
    state(inquiry, "adds", role_names(added));
    state(inquiry, "moves", role_names(moved));
    state(inquiry, "among", role_names(moved ? around & effects : 0));
    return removed || moved || added;
}

// Besides the faulty edit, a rewrite holds what the pass rightly did to the code that makes the
// fault visible. That differs from program to program, so only the weightiest part is evidence.
static void state_main_edit(const Inquiry *inquiry, const Rewrite *rewrite) {
    const unsigned shapes = 1u << NEED_UNDEF | 1u << NEED_IRREDUCIBLE;
    bool alters_control = rewrite_alters_control(rewrite);
    if (!(alters_control && inquiry->program.needs & shapes) && state_effects(inquiry, rewrite))
        return;
    if (!alters_control) {
        if (!state_need(inquiry, 1u << NEED_UNDEF))
            state(inquiry, "program", opcodes_of(&inquiry->program, true));
        state(inquiry, "rewrite", rewrite_to_json(rewrite, false));
        return;
    }
    state(inquiry, "control", json_true());
    if (state_need(inquiry, shapes | 1u << NEED_SWITCH))
        return;
    if (rewrite->roles[EDIT_MOVED] & ~(1u << ROLE_CONTROL))
        state(inquiry, "moves", role_names(1u << ROLE_VALUE));
    else if (inquiry->symptom.branches_on_poison)
        state(inquiry, "branches_on_poison", json_true());
}

// Next to a right output, all of a difference is the bug's.
static void state_contrast(const Inquiry *inquiry, const Rewrite *contrast) {
    json_t *edits = rewrite_to_json(contrast, false);
    if (!json_object_size(edits))
        state(inquiry, "program", opcodes_of(&inquiry->program, true));
    if (rewrite_alters_control(contrast))
        state_need(inquiry, 1u << NEED_UNDEF | 1u << NEED_IRREDUCIBLE);
    state(inquiry, "rewrite", edits);
}

static void forget_callees(Outline *outline) {
    VEC_EACH (statement, outline->statements)
        if (g_str_has_prefix(statement->opcode, "llvm."))
            g_strlcpy(statement->opcode, "call", sizeof "call");
}

static void explain_pass(Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    Repair repair = repair_find(inquiry->sandbox, finding, &inquiry->subject);
    inquiry->symptom = repair.symptom;
    g_auto(Outline) right = outline_of_ir(inquiry->right_output ? inquiry->right_output : "");
    g_auto(Outline) output = outline_of_ir(finding->after);
    Outline *reference = inquiry->right_output ? &right : &inquiry->program;
    // Any callee can carry an attribute.
    if (repair.promise) {
        forget_callees(reference);
        forget_callees(&output);
    }
    g_auto(Rewrite) rewrite = rewrite_between(reference, &output);
    // New phis change the operands of whatever comes after them.
    finding->rewrite =
        rewrite_to_json(&rewrite, finding->is_regression || !rewrite_alters_control(&rewrite));
    state(inquiry, repair.is_invented ? "invents" : "keeps", json_text(repair.promise));
    if (inquiry->right_output && (!repair.promise || repair.is_invented)) {
        state_contrast(inquiry, &rewrite);
    } else if (repair.promise) {
        // Which instruction carries the promise is an accident, unless it is a checked sum.
        if (repair.rules_out_overflow)
            state_need(inquiry, 1u << NEED_OVERFLOW_CHECK);
        state(inquiry, "removes", role_names(rewrite.roles[EDIT_REMOVED] & 1u << ROLE_FREEZE));
    } else {
        state_main_edit(inquiry, &rewrite);
    }
}

static bool has_form(const char *mnemonic, const char *pattern) {
    return g_regex_match_simple(pattern, mnemonic, G_REGEX_RAW, 0);
}

// A reduced program returns the first value that is wrong, so the last unusual instruction that
// this depends on is the best guess at the culprit. Carries come with any wide sum. May be NULL.
static const char *last_unusual_instruction(const json_t *witness, bool counts_carries) {
    size_t i;
    json_t *step;
    json_array_foreach (json_object_get(json_object_get(witness, "difference"), "depends_on"), i,
                        step) {
        const char *mnemonic = json_is_string(step) ? json_string_value(step) : "s_nop";
        if (g_str_has_suffix(mnemonic, "_sdwa") ||
            (!mnemonic_is_common(mnemonic) &&
             (counts_carries || !has_form(mnemonic, "^[sv]_(add|sub)(c|b|rev|brev)?_(co_|u32)"))))
            return mnemonic;
    }
    return NULL;
}

static json_t *family_of(const char *mnemonic) {
    if (!mnemonic || g_str_has_suffix(mnemonic, "_sdwa"))
        return json_text(mnemonic ? "sdwa" : NULL);
    g_autoptr(GRegex) suffixes = g_regex_new("(_[biuf]\\d+|_e32|_e64)+$", G_REGEX_RAW, 0, NULL);
    g_autofree char *family = g_regex_replace_literal(suffixes, mnemonic, -1, 0, "", 0, NULL);
    return json_text(family);
}

// A division becomes a long sequence, which differs by processor, and works in floats or not.
static bool state_division(const Inquiry *inquiry, const char *culprit) {
    json_t *divisions = json_array();
    VEC_EACH (statement, inquiry->program.statements)
        if (statement->role == ROLE_DIVISION)
            name_set_add(divisions, statement->opcode);
    bool divides = json_array_size(divisions);
    state(inquiry, "program", divisions);
    if (divides)
        state(inquiry, "in_floats", json_boolean(culprit && has_form(culprit, "_f32")));
    return divides;
}

// Instruction selection does a little of everything, so naming it says as little as no pass.
static bool says_little(const char *pass) {
    return !pass ||
           opcode_name_matches("*-isel irtranslator legalizer *regbank* instruction-select", pass);
}

// Instructions that were only changed are mostly the users of what came or went. A pass that gives
// out registers or slots changes them all.
static bool state_machine_rewrite(const Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    json_t *rewrite = json_object_get(finding->extra, "mir_rewrite");
    if (!rewrite || says_little(finding->pass_at_fault))
        return false;
    finding->rewrite = json_deep_copy(rewrite);
    if (opcode_name_matches("greedy regallocfast virtregrewriter prologepilog",
                            finding->pass_at_fault))
        return true;
    json_t *edits = json_deep_copy(rewrite);
    if (json_object_size(edits) > 1)
        json_object_del(edits, "changed");
    state(inquiry, "rewrite", edits);
    return true;
}

static void state_culprit(const Inquiry *inquiry, const json_t *witness) {
    bool names_no_pass = says_little(inquiry->finding->pass_at_fault);
    const char *culprit = last_unusual_instruction(witness, names_no_pass);
    if (state_division(inquiry, culprit))
        return;
    g_autoptr(json_t) unusual = opcodes_of(&inquiry->program, false);
    // Many programs can lead to one instruction, but unrelated lowerings all end in v_perm.
    state(inquiry, "instruction", family_of(culprit));
    if (culprit && g_str_has_prefix(culprit, "v_perm_"))
        state(inquiry, "program", json_incref(unusual));
    else if (!culprit)
        state(inquiry, "program",
              opcodes_of(&inquiry->program, names_no_pass && !json_array_size(unusual)));
}

static void explain_regression_of_llc(const Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    g_auto(Outline) right = outline_of_assembly(inquiry->right_output);
    g_auto(Outline) output = outline_of_assembly(finding->after);
    g_auto(Rewrite) contrast = rewrite_between(&right, &output);
    finding->rewrite = rewrite_to_json(&contrast, true);
    state_contrast(inquiry, &contrast);
    // Other instructions say more than a bisection, which may stop at a pass that only sets the
    // scene. Other operands say less.
    if (contrast.roles[EDIT_REMOVED] || contrast.roles[EDIT_ADDED])
        json_object_del(finding->evidence, "pass");
}

static void explain_llc(const Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    if (inquiry->right_output) {
        explain_regression_of_llc(inquiry);
        return;
    }
    if (!finding->pass_at_fault)
        state(inquiry, "selector", json_text(finding_selector(finding)));
    g_auto(TrialResult) trial = {0};
    sandbox_try(inquiry->sandbox, finding->before, finding->after, &inquiry->subject, &trial);
    if (witness_shows_overwrite(trial.result.witness)) {
        state(inquiry, "sgpr_overwrite", json_true());
        state_need(inquiry, 1u << NEED_IRREDUCIBLE | 1u << NEED_CONVERGENT);
        return;
    }
    if (state_machine_rewrite(inquiry))
        return;
    finding->rewrite = json_pack("{so}", "program", opcodes_of(&inquiry->program, true));
    // If such a cycle or type is lowered wrongly, any operation may show it, each in its own way.
    if (state_need(inquiry, 1u << NEED_IRREDUCIBLE) ||
        (says_little(finding->pass_at_fault) &&
         state_need(inquiry, 1u << NEED_ODD_WIDTH | 1u << NEED_UNIFORM_VECTOR)))
        return;
    state_culprit(inquiry, trial.result.witness);
}

// Most of both instructions is an accident. A compiler that has a rule overlooks a case of it: an
// operation with no operands, a register that is not named, or the way round a loop. One that
// breaks it only where the linked LLVM does not may lack the rule altogether.
static void explain_timing(const Inquiry *inquiry) {
    const json_t *hazard = json_array_get(inquiry->finding->hazards, 0);
    const char *first = text_or_empty(json_object_get(hazard, "first"), "text");
    const char *second = text_or_empty(json_object_get(hazard, "second"), "text");
    const char *name = text_or_empty(hazard, "register");
    state(inquiry, "rule", json_text(hazard_rule(inquiry->finding->hazards)));
    if (inquiry->baseline != BASELINE_FAILS)
        return;
    state(inquiry, "case",
          json_text(has_form(first, "^(buffer|global)_(wb|inv|gl._inv)") ? "cache-operation"
                    : g_str_has_prefix(name, "exec") && !has_form(second, "^\\S+ exec")
                        ? "implicit-exec"
                    : json_is_true(json_object_get(hazard, "back_edge")) ? "back-edge"
                                                                         : NULL));
}

static void ask_linked(Inquiry *inquiry) {
    g_auto(TrialResult) failure = {0};
    g_auto(TrialResult) trial = {0};
    finding_to_trial(inquiry->finding, &failure);
    sandbox_try(inquiry->sandbox, inquiry->finding->before, NULL, &inquiry->subject, &trial);
    if (failure.fault == FAULT_CRASH)
        failure_retry_crash(inquiry->finding->before, &inquiry->subject, &trial);
    inquiry->baseline = baseline_of(&failure, &trial);
    // An older release has not regressed, and its output differs in much that is no bug.
    Finding *finding = inquiry->finding;
    finding->is_regression = inquiry->baseline == BASELINE_RIGHT && finding->compiler &&
                             g_ascii_strtoull(finding->compiler, NULL, 10) >= LLVM_VERSION_MAJOR;
    if (finding->is_regression)
        inquiry->right_output = g_steal_pointer(&trial.after);
}

// Unless `asks_linked`, the linked LLVM is known to fail on it.
static void examine(Finding *finding, bool asks_linked) {
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Inquiry inquiry = {finding, finding_subject(finding, &(Toolchain){0}), sandbox,
                       .program = outline_of_ir(finding->before)};
    if (asks_linked && (finding->passes || (finding->llc_args && *finding->llc_args)))
        ask_linked(&inquiry);
    g_clear_pointer(&finding->rewrite, json_decref);
    finding->evidence =
        json_pack("{ss ss ss}", "kind", finding_kind_name(finding->kind), "tool",
                  finding->llc_args ? "llc" : "opt", "linked", BASELINE_NAMES[inquiry.baseline]);
    state(&inquiry, "pass", json_text(finding->pass_at_fault));
    if (finding->kind > FINDING_HAZARD)
        explain_fault(&inquiry);
    else if (hazard_rule(finding->hazards))
        explain_timing(&inquiry);
    else if (!finding->after)
        state(&inquiry, "program", opcodes_of(&inquiry.program, true));
    else if (finding->llc_args)
        explain_llc(&inquiry);
    else
        explain_pass(&inquiry);
    if (!finding->signature)
        finding->signature = signature_of(finding, &inquiry.symptom);
    outline_clear(&inquiry.program);
    g_free(inquiry.right_output);
}

void finding_check_regression(Finding *finding) {
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Inquiry inquiry = {finding, finding_subject(finding, &(Toolchain){0}), .sandbox = sandbox};
    ask_linked(&inquiry);
    g_free(inquiry.right_output);
}

static void keep_blame(Finding *finding, const MachineBlame *blame) {
    if (!blame->mir_after)
        return;
    finding->mir_before = g_strdup(blame->mir_before);
    finding->mir_after = g_strdup(blame->mir_after);
    g_autofree char *story = finding->details;
    finding->details = g_strconcat(story ? story : "", blame->change, NULL);
    json_object_set_new(finding->extra, "pass_instance", json_integer(blame->instance));
    if (blame->rewrite)
        json_object_set(finding->extra, "mir_rewrite", blame->rewrite);
}

static bool is_wrong_assembly(const Finding *finding) {
    return finding->kind == FINDING_WRONG && finding->llc_args;
}

// Release 0.1.0 named llc's pass by bisection, which often stops at another pass than a replay.
static void blame_anew(Finding *finding) {
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Subject subject = finding_subject(finding, &(Toolchain){0});
    g_auto(TrialResult) trial = {0};
    sandbox_try(sandbox, finding->before, NULL, &subject, &trial);
    if (trial.fault != FAULT_WRONG)
        return;
    g_auto(MachineBlame) blame = blame_back_end(finding->before, &subject, &trial);
    g_free(finding->pass_at_fault);
    finding->pass_at_fault = g_strdup(blame.pass);
    if (!json_is_object(finding->extra)) {
        json_decref(finding->extra);
        finding->extra = json_object();
    }
    keep_blame(finding, &blame);
}

void finding_examine(Finding *finding) {
    if (finding->evidence)
        return;
    if (is_wrong_assembly(finding) && *finding->llc_args && !finding->passes)
        blame_anew(finding);
    examine(finding, true);
}

void finding_from_reduced(const Reduced *reduced, const Toolchain *toolchain, Finding *finding) {
    Subject subject = {reduced->passes, reduced->llc_args, .toolchain = *toolchain};
    finding_from_trial(reduced->before, &subject, &reduced->trial, finding);
    finding->pass_at_fault = g_strdup(reduced->pass_at_fault);
    finding->extra =
        json_pack("{si si si}", "instructions_before", reduced->instructions_before, "instructions",
                  reduced->instructions_after, "trials", reduced->trials);
    keep_blame(finding, &reduced->blame);
    examine(finding, reduced->baseline != BASELINE_FAILS);
}

bool findings_are_comparable(const Finding *one, const Finding *other) {
    if (one->is_unreduced || other->is_unreduced || one->kind != other->kind ||
        !one->llc_args != !other->llc_args)
        return false;
    // For wrong assembly, only the evidence has the pass that is named today.
    bool needs_no_pass =
        is_wrong_assembly(one) || (one->llc_args && (one->is_regression || other->is_regression));
    return needs_no_pass || !g_strcmp0(one->pass_at_fault, other->pass_at_fault);
}

bool findings_are_one_bug(const Finding *one, const Finding *other) {
    return one->evidence && json_equal(one->evidence, other->evidence);
}

bool finding_clears_linked(const Finding *finding) {
    return g_str_equal(text_or_empty(finding->evidence, "linked"), BASELINE_NAMES[BASELINE_RIGHT]);
}
