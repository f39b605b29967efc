#include "core/gcn/timing/timing.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/timing/order.h"
#include "core/gcn/timing/policy.h"
#include "core/gcn/timing/related.h"
#include "core/gcn/timing/scalar.h"
#include "core/llvm/inspect.h"

#include <string.h>

enum { LARGEST_GROUP = 1024 };

typedef struct {
    const char *own, *given; // the function's "target-features" and llc's; either may be NULL
} Features;

static bool has_feature(Features features, const char *feature) {
    return (features.own && strstr(features.own, feature)) ||
           (features.given && strstr(features.given, feature));
}

static bool is_called(const MachineFunction *function, LLVMValueRef source) {
    if (function->descriptor.kind)
        return false;
    if (source) {
        enum { AMDGPU_GFX = 100 };
        unsigned convention = LLVMGetFunctionCallConv(source);
        return convention < LLVMX86StdcallCallConv || convention == AMDGPU_GFX;
    }
    VEC_EACH (block, function->blocks)
        if (block->end > block->first && block->exit == LEAVES_PLAINLY &&
            !strcmp(function->instructions.at[block->end - 1].opcode->name, "s_setpc_b64"))
            return true;
    return false;
}

static GroupMode group_mode(const MachineFunction *function, Features features) {
    const Settings *settings = &function->descriptor.settings;
    if (function->features & GFX9)
        return said_or(settings->tg_split, has_feature(features, "+tgsplit")) ? GROUPS_SPREAD
                                                                              : GROUPS_COMPACT;
    if (settings->wgp_mode != UNSAID)
        return settings->wgp_mode ? GROUPS_SPREAD : GROUPS_COMPACT;
    return has_feature(features, "+cumode")                              ? GROUPS_COMPACT
           : features.own || features.given || function->descriptor.kind ? GROUPS_SPREAD
                                                                         : GROUPS_UNSAID;
}

static unsigned group_size(LLVMValueRef source) {
    const char *sizes = string_attribute(source, "amdgpu-flat-work-group-size");
    return sizes && strchr(sizes, ',') ? strtoul(strchr(sizes, ',') + 1, NULL, 10) : LARGEST_GROUP;
}

static uint32_t count_updates(const Issues *issues) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < issues->function->instructions.count; i++)
        count += issues->at[i].events == EVENT_UPDATE;
    return count;
}

static bool loads_more(const Issues *issues, const Demands *demands) {
    int64_t bytes = 0;
    for (const Issue *at = issues->at; at < issues->at + issues->function->instructions.count; at++)
        bytes += at->events == EVENT_LOAD ? at->bytes * (1 + at->has_two_addresses) : 0;
    VEC_EACH (demand, demands->at)
        bytes -= demand->event == EVENT_LOAD ? demand->bytes : 0;
    return bytes > 0;
}

static Violations check_paths(const Issues *issues, const Paths *paths, const Demands *demands,
                              bool keeps_trails) {
    uint32_t count = issues->function->instructions.count;
    Violations violations = {0};
    g_autofree UnfinishedVec *unfinished =
        demands && demands->has_needs ? g_new0(UnfinishedVec, count + 1) : NULL;
    g_auto(Flow) flow = {issues,
                         paths,
                         &violations,
                         keeps_trails,
                         demands,
                         demands && demands->has_one_lds_object,
                         .unfinished = unfinished};
    flow_run(&flow);
    if (unfinished)
        order_check(&flow, demands);
    if (demands) {
        policy_check(issues, demands, &violations);
        scalar_check(issues, demands, &violations);
    }
    for (uint32_t i = 0; unfinished && i < count; i++)
        VEC_FREE(unfinished[i]);
    return violations;
}

// llc emits nothing for `unreachable`, so the code seems to go on into what lies next. Unless that
// is the end, it has a predecessor of its own.
static bool may_pass_unreachable(const MachineFunction *function, const Demands *demands,
                                 const IndexVec *path) {
    for (uint32_t i = 1; i < path->count; i++) {
        const CodeBlock *from = &function->blocks.at[path->at[i - 1]];
        bool calls = from->end > from->first &&
                     function->instructions.at[from->end - 1].opcode->traits & CALLS;
        bool joins = function->graph->predecessors[path->at[i]].count > 1 ||
                     path->at[i] + 1 == function->blocks.count;
        if (joins && (demands->has_dead_end || (demands->has_last_call && calls)))
            return true;
    }
    return false;
}

// The cache policy is checked with no regard to paths.
static void doubt_dead_code(const MachineFunction *function, const Paths *paths,
                            const Demands *demands, Violations *violations) {
    g_autofree bool *is_live = g_new0(bool, function->instructions.count + 1);
    VEC_EACH (node, paths->nodes) {
        const CodeBlock *block = &function->blocks.at[node->block];
        memset(is_live + block->first, true, block->end - block->first);
    }
    VEC_EACH (violation, *violations)
        violation->is_doubt |= (violation->second != NO_NODE && !is_live[violation->second]) ||
                               may_pass_unreachable(function, demands, &violation->blocks);
}

Timing timing_check(const MachineFunction *function, LLVMValueRef source, const char *given) {
    Features features = {source ? string_attribute(source, "target-features") : NULL, given};
    Setup setup = {function->features,
                   function->wave_size ? function->wave_size : 32,
                   function->target.xnack != FEATURE_OFF && !has_feature(features, "-xnack"),
                   function->features & HAS_SRAM_ECC && function->target.sram_ecc != FEATURE_OFF,
                   function->target.xnack == FEATURE_ON || has_feature(features, "+xnack"),
                   function->features & GFX9 && group_mode(function, features) == GROUPS_SPREAD,
                   is_called(function, source),
                   .shares_buffers = true};
    setup.has_epilog =
        !setup.is_called && (source ? !is_kernel(source) : !function->descriptor.kind);
    g_auto(Demands) demands = {0};
    if (source) {
        demands = demands_read(source, &setup, group_mode(function, features), group_size(source));
        setup.shares_buffers = demands.has_buffers;
    }
    g_auto(Issues) issues = issues_describe(function, setup);
    uint32_t updates = demands.idle_count ? count_updates(&issues) : demands.update_count;
    // llc may keep some idle updates and not others, and its copies of the rest may hide a loss.
    bool guesses_idle =
        updates + demands.idle_count > demands.update_count && demands.update_count > 1;
    if (updates < demands.update_count ||
        (guesses_idle && demands.idle_count && loads_more(&issues, &demands))) {
        setup.loads_for_updates = true;
        demands_clear(&demands);
        demands = demands_read(source, &setup, group_mode(function, features), group_size(source));
    }
    demands.guesses_idle = guesses_idle;
    g_auto(Paths) all = paths_all(function);
    Timing timing = {check_paths(&issues, &all, source ? &demands : NULL, false), issues.unruled,
                     issues.lacked};
    // Most code is right on all paths, and pays neither for the constants nor for the trails.
    if (timing.violations.count) {
        g_auto(Paths) feasible = paths_feasible(&issues);
        violations_clear(&timing.violations);
        timing.violations = check_paths(&issues, &feasible, source ? &demands : NULL, true);
        doubt_dead_code(function, &feasible, &demands, &timing.violations);
        related_tests_weigh(&issues, &feasible, &timing.violations);
        violations_sort(&timing.violations);
    }
    return timing;
}

void timing_clear(Timing *timing) {
    violations_clear(&timing->violations);
}
