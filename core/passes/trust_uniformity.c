// wc-trust-uniformity: reads every value that LLVM's analysis calls uniform from the first active
// lane, as an SGPR would hold it. The function stays the same exactly if the analysis is right, so
// validating or fuzzing this pass checks the analysis.
#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/llvm/target.h"
#include "core/llvm/uniformity.h"
#include "core/passes/pass.h"

#include <errno.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OWN_ANALYSIS };

static void run_printer(LLVMValueRef function) {
    TargetSpec spec = {target_triple_of(LLVMGetGlobalParent(function), NULL), NULL, NULL,
                       LLVMCodeGenLevelDefault, false};
    LLVMTargetMachineRef machine = target_machine(&spec, NULL);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
#if LLVM_VERSION_MAJOR >= 20
    LLVMErrorRef failure = LLVMRunPassesOnFunction(function, "print<uniformity>", machine, options);
#else
    LLVMErrorRef failure =
        LLVMRunPasses(LLVMGetGlobalParent(function), "print<uniformity>", machine, options);
#endif
    g_assert(machine && !failure);
    LLVMDisposePassBuilderOptions(options);
}

// LLVM prints it on descriptor 2.
static char *uniformity_report(LLVMValueRef function) {
    int saved = dup(STDERR_FILENO), capture = memfd_create("uniformity", MFD_CLOEXEC);
    if (saved < 0 || capture < 0 || dup2(capture, STDERR_FILENO) < 0)
        g_error("cannot capture LLVM's uniformity report: %s", g_strerror(errno));
    run_printer(function);
    dup2(saved, STDERR_FILENO);
    close(saved);
    off_t size = lseek(capture, 0, SEEK_END);
    char *report = g_malloc0(size + 1);
    if (pread(capture, report, size, 0) != size)
        g_error("cannot read LLVM's uniformity report: %s", g_strerror(errno));
    close(capture);
    return report;
}

// The report lists each block's instructions in order, on lines that start with one of two
// prefixes, unless all are uniform.
static GHashTable *divergent_to_llvm(LLVMValueRef function) {
    static const char divergent_prefix[] = "  DIVERGENT: ", uniform_prefix[] = "             ";
    g_autofree char *report = uniformity_report(function);
    g_autofree char *title =
        g_strdup_printf("UniformityInfo for function '%s':\n", value_name(function));
    const char *section = strstr(report, title);
    g_assert(section);
    g_auto(GStrv) lines = g_strsplit(section + strlen(title), "\n", -1);
    GHashTable *divergent = g_hash_table_new(NULL, NULL);
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    LLVMValueRef next = NULL;
    for (char **line = lines; *line && block && !g_str_has_prefix(*line, "UniformityInfo");
         line++) {
        if (g_str_equal(*line, "DEFINITIONS")) {
            next = LLVMGetFirstInstruction(block);
        } else if (g_str_equal(*line, "TERMINATORS")) {
            g_assert(LLVMIsATerminatorInst(next));
            next = NULL;
            block = LLVMGetNextBasicBlock(block);
        } else if (next && g_str_has_prefix(*line, divergent_prefix)) {
            g_hash_table_add(divergent, next);
            next = LLVMGetNextInstruction(next);
        } else if (next && g_str_has_prefix(*line, uniform_prefix)) {
            next = LLVMGetNextInstruction(next);
        }
    }
    return divergent;
}

static bool fits_readfirstlane(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64) ||
           kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static void excuse(GHashTable *excused, ValueList *pending, LLVMValueRef value) {
    if (g_hash_table_add(excused, value))
        VEC_PUSH(*pending, value);
}

static void excuse_phis_after(const FunctionCfg *cfg, LLVMValueRef branch, GHashTable *excused,
                              ValueList *pending) {
    g_autofree bool *after = g_new0(bool, cfg->graph->count);
    graph_mark_reached(cfg->graph->successors, cfg_node_of(cfg, branch), NO_NODE, after);
    for (uint32_t node = 0; node < cfg->graph->count; node++) {
        g_auto(ValueList) phis = block_phis(cfg->blocks.at[node]);
        VEC_EACH (phi, phis)
            if (after[node])
                excuse(excused, pending, *phi);
    }
}

// The uniform values that may differ between lanes through undef, poison or a free choice alone.
static GHashTable *excused_values(const FunctionCfg *cfg, const ValueList *instructions,
                                  GHashTable *divergent) {
    GHashTable *excused = g_hash_table_new(NULL, NULL);
    g_auto(ValueList) pending = {0};
    VEC_EACH (value, *instructions)
        if (phi_undefined_entries(*value) ||
            (LLVMIsAFreezeInst(*value) && !fits_readfirstlane(*value)))
            excuse(excused, &pending, *value);
    while (pending.count) {
        LLVMValueRef value = VEC_POP(pending);
        if (g_hash_table_contains(divergent, value))
            continue;
        if (LLVMIsATerminatorInst(value))
            excuse_phis_after(cfg, value, excused, &pending);
        g_auto(ValueList) users = value_users(value);
        VEC_EACH (user, users)
            excuse(excused, &pending, *user);
    }
    return excused;
}

static void read_from_first_lane(LLVMValueRef value) {
    g_autoptr(EditBuilder) builder = edit_builder_before(
        LLVMIsAPHINode(value) ? block_first_non_phi(LLVMGetInstructionParent(value))
                              : LLVMGetNextInstruction(value));
    LLVMValueRef first =
        edit_build_intrinsic(builder, "llvm.amdgcn.readfirstlane", LLVMTypeOf(value), value);
    edit_name_after(first, value, ".uniform");
    LLVMReplaceAllUsesWith(value, first);
    LLVMSetOperand(first, 0, value);
}

static bool run(LLVMValueRef function, const unsigned *options) {
    if (!function_is_amdgcn(function))
        return false;
    g_autoptr(Uniformity) own = uniformity_new(function);
    g_autoptr(GHashTable) divergent =
        options[OWN_ANALYSIS] ? g_hash_table_ref(own->divergent) : divergent_to_llvm(function);
    g_auto(ValueList) instructions = function_instructions(function);
    g_autoptr(GHashTable) excused = excused_values(own->cfg, &instructions, divergent);
    bool changed = false;
    VEC_EACH (value, instructions) {
        if (!fits_readfirstlane(*value) || !LLVMGetFirstUse(*value) ||
            LLVMIsATerminatorInst(*value) || g_hash_table_contains(divergent, *value) ||
            g_hash_table_contains(excused, *value))
            continue;
        read_from_first_lane(*value);
        changed = true;
    }
    return changed;
}

const BuiltinPass pass_trust_uniformity = {
    .name = "wc-trust-uniformity",
    .summary = "Reads what LLVM calls uniform from the first lane, to check that analysis.",
    .options = {[OWN_ANALYSIS] = {"own-analysis", true, false,
                                  "Trust wavecheck's analysis instead of LLVM's"}},
    .run = run,
};
