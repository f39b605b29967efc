#include "fuzz/finding/confirm.h"

#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/process.h"
#include "fuzz/finding/trial.h"
#include "validator/launch/hip.h"
#include "validator/reduce/sandbox.h"
#include "validator/witness.h"

#include <glib/gstdio.h>

static const double search_seconds = 4, limit_seconds = 30;

typedef struct {
    const Finding *finding;
    const char *before, *after; // the second is NULL if the compiler is to make it
    const Toolchain *toolchain;
    const char *folder;
} Candidate;

// The runtime cannot start a lone wave with any exec mask, so such a witness needs a launch.
static void find_launch(const Candidate *candidate, TrialResult *trial) {
    g_autoptr(json_t) any_launch = json_pack("{si}", "grid", 1);
    Subject subject = finding_subject(candidate->finding, candidate->toolchain);
    if (!candidate->after || !witness_is_launch(subject.check.witness))
        subject.check.witness = any_launch;
    subject.function = candidate->after ? subject.function : NULL;
    subject.check.steps = STEP_EXECUTE;
    subject.check.launches = LAUNCH_FULLY;
    subject.check.timeout = search_seconds;
    g_autoptr(Sandbox) sandbox = sandbox_new();
    if (subject_find_version(&subject, NULL))
        sandbox_try(sandbox, candidate->before, candidate->after, &subject, trial);
}

static bool append_instructions(const Candidate *candidate, const char *code, const char *cpu) {
    g_autofree char *path = g_build_filename(candidate->folder, "README.md", NULL), *page = NULL;
    if (!g_file_get_contents(path, &page, NULL, NULL))
        return false;
    g_autofree char *longer = g_strdup_printf(
        "%s\n## To confirm it on a GPU\n\n`%s` is the output for the kernel%s. `confirm.cpp` "
        "launches "
        "it, and prints the bytes that differ from what its IR means.\n\n```sh\n"
        "clang --target=amdgcn-amd-amdhsa -mcpu=%s%s %s -o confirm.hsaco\n"
        "hipcc confirm.cpp -o confirm && ./confirm confirm.hsaco\n```\n",
        page, code, candidate->after ? "" : " before it was reduced", cpu ? cpu : "native",
        candidate->finding->llc_args ? "" : " -nogpulib -O1 -Xclang -disable-llvm-passes", code);
    return file_write(path, longer, -1, NULL);
}

static int write_files(void *context, GString *reply G_GNUC_UNUSED) {
    const Candidate *candidate = context;
    g_auto(TrialResult) trial = {0};
    find_launch(candidate, &trial);
    const json_t *witness = trial.result.witness;
    bool is_code = candidate->finding->llc_args;
    // Poison and undefined behaviour in IR need not show on a GPU.
    if (trial.fault != FAULT_WRONG || !witness_is_launch(witness) ||
        !(is_code ||
          g_str_equal(text_or_empty(json_object_get(witness, "difference"), "kind"), "memory")))
        return 1;
    LLVMModuleRef module =
        module_parse(LLVMContextCreate(), candidate->before, strlen(candidate->before), "", NULL);
    LLVMValueRef kernel = module ? LLVMGetNamedFunction(module, trial.function) : NULL;
    g_autofree char *cpu = finding_processor(candidate->finding);
    g_autofree char *program =
        kernel && is_kernel(kernel) ? hip_program(kernel, cpu, witness) : NULL;
    const char *code = is_code ? "confirm.s" : "confirm.ll";
    return !(program &&
             file_write_in(candidate->folder, code,
                           candidate->after ? candidate->after : trial.after, NULL) &&
             file_write_in(candidate->folder, "confirm.cpp", program, NULL) &&
             append_instructions(candidate, code, cpu));
}

// In a child, since the finding may be someone else's and LLVM aborts on some input.
static bool try_candidate(Candidate candidate) {
    g_auto(ProcessResult) result = {0};
    return strstr(candidate.before, "amdgpu_kernel") &&
           process_call(write_files, &candidate, &(ProcessLimits){.timeout = limit_seconds},
                        &result, NULL) &&
           process_succeeded(&result);
}

void finding_save_confirmation(const Finding *finding, const char *original,
                               const Toolchain *toolchain, const char *folder) {
    static const char *const earlier[] = {"confirm.cpp", "confirm.s", "confirm.ll"};
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++) {
        g_autofree char *path = g_build_filename(folder, earlier[i], NULL);
        g_unlink(path);
    }
    if (finding->kind == FINDING_WRONG && finding->after &&
        !try_candidate((Candidate){finding, finding->before, finding->after, toolchain, folder}) &&
        (finding->passes || (finding->llc_args && *finding->llc_args)))
        try_candidate((Candidate){finding, original, NULL, toolchain, folder});
}
