#include "fuzz/finding/trial.h"

#include "core/llvm/compile.h"
#include "core/llvm/dialect.h"

// The witness mostly decides at once. The solver is for one that rests on the source's choices.
static const double solver_seconds = 1, compiler_seconds = 10;

static const Fault FAULTS[FINDING_KIND_COUNT] = {FAULT_WRONG, FAULT_HAZARD, FAULT_CRASH,
                                                 FAULT_INVALID_IR, FAULT_HANG};

static FindingKind kind_of(Fault fault) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (FAULTS[kind] == fault)
            return kind;
    return FINDING_CRASH;
}

const char *finding_selector(const Finding *finding) {
    g_auto(LlcArgs) args = {0};
    llc_args_parse(finding->llc_args, &(Toolchain){0}, &args, NULL);
    return args.global_isel ? "global-isel" : "dag";
}

// A fuzzer's job gives its AMD processor to programs for the host too, where LLVM ignores it.
const char *finding_cpu(const Finding *finding) {
    g_autofree char *triple =
        module_stated(finding->before, strlen(finding->before), "target triple");
    bool is_for_host = triple && *triple && !g_str_has_prefix(triple, "amdgcn");
    return is_for_host && finding->cpu && g_str_has_prefix(finding->cpu, "gfx") ? NULL
                                                                                : finding->cpu;
}

// Where the programs on a stack were installed means nothing to the reader of a report.
static char *without_folders(const char *message) {
    g_autoptr(GRegex) regex =
        g_regex_new("(^|[( ])\\.{0,2}/[^ (\\n]*/", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, message, -1, 0, "\\1", 0, NULL);
}

void finding_from_trial(const char *text, const Subject *subject, const TrialResult *trial,
                        Finding *finding) {
    const Toolchain *toolchain = &subject->toolchain;
    *finding = (Finding){
        .kind = kind_of(trial->fault),
        .passes = g_strdup(subject->passes),
        .opt_args = g_strdup(subject->passes ? toolchain->opt_args : NULL),
        .llc_args = g_strdup(subject->llc_args),
        .cpu = g_strdup(toolchain->cpu),
        .features = g_strdup(toolchain->features),
        .function = g_strdup(trial->function),
        .compiler = toolchain_version(subject->llc_args ? toolchain->llc : toolchain->opt, NULL),
        .reason = trial->message ? g_strndup(trial->message, strcspn(trial->message, "\n"))
                                 : g_strdup(trial->result.reason),
        .details =
            trial->message ? without_folders(trial->message) : g_strdup(trial->result.explanation),
        .witness = json_incref(trial->result.witness),
        .hazards = json_incref(trial->result.hazards),
        .before = g_strdup(text),
        .after = g_strdup(trial->after),
    };
}

void finding_to_trial(const Finding *finding, TrialResult *trial) {
    *trial = (TrialResult){.fault = FAULTS[finding->kind],
                           .message = g_strdup(finding->details ? finding->details : ""),
                           .result = {.witness = json_incref(finding->witness),
                                      .hazards = json_incref(finding->hazards)}};
}

Subject finding_subject(const Finding *finding, const Toolchain *toolchain) {
    Subject subject = {.passes = finding->passes,
                       .llc_args = finding->llc_args,
                       .toolchain = {finding->passes ? toolchain->opt : NULL,
                                     finding->llc_args ? toolchain->llc : NULL, finding->cpu,
                                     finding->features,
                                     toolchain->timeout > 0 ? toolchain->timeout : compiler_seconds,
                                     finding->opt_args},
                       .function = finding->kind <= FINDING_HAZARD ? finding->function : "",
                       .hazards = finding->kind == FINDING_HAZARD,
                       .check = CHECK_DEFAULTS};
    subject.check.timeout = solver_seconds;
    subject.check.witness = finding->witness;
    subject.check.skips_timing = finding->kind != FINDING_HAZARD;
    return subject;
}

bool finding_fails_under(const Finding *finding, const Toolchain *toolchain, TrialResult *trial) {
    Subject subject = finding_subject(finding, toolchain);
    subject.check.terse = true;
    if (!subject_find_version(&subject, NULL))
        return false;
    g_autoptr(GString) text = g_string_new(finding->before);
    dialect_restrict(text, subject.llvm_version);
    g_autoptr(Sandbox) sandbox = sandbox_new();
    g_auto(TrialResult) own = {0};
    trial = trial ? trial : &own;
    sandbox_try(sandbox, text->str, NULL, &subject, trial);
    if (finding->kind == FINDING_CRASH)
        failure_retry_crash(text->str, &subject, trial);
    return trial->fault == FAULTS[finding->kind];
}
