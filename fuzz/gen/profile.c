#include "fuzz/gen/profile.h"

#include "core/llvm/pipeline.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/passes/registry.h"
#include "core/support/error.h"

#include <string.h>

enum {
    CONTROL = FEATURE_LOOPS | FEATURE_EXITS | FEATURE_GOTOS | FEATURE_SIDE_ENTRIES,
    RICH_DATA = FEATURE_ODD_WIDTHS | FEATURE_FLOATS | FEATURE_IDIOMS,
    NOT_COMPILED = FEATURE_CALLS | FEATURE_POINTERS | FEATURE_WEIGHTS,
    REPEATS = FEATURE_TWINS | FEATURE_ECHOES | FEATURE_FLAGS | FEATURE_ATTRIBUTES,
    STRAIGHT = CONTROL | FEATURE_MACHINES | FEATURE_SWITCHES | FEATURE_UNDEF | FEATURE_CROSS_LANE,
    NOT_IN_KERNELS = NOT_COMPILED | FEATURE_UNDEF | FEATURE_SIDE_ENTRIES, // as front ends make them
    // All lanes must get to the end of each part of the body.
    NOT_TOGETHER = NOT_IN_KERNELS | FEATURE_EXITS | FEATURE_GOTOS | FEATURE_MACHINES,
    NOT_VECTORISED = FEATURE_GOTOS | FEATURE_SIDE_ENTRIES | FEATURE_MACHINES | FEATURE_CALLS |
                     FEATURE_POINTERS | FEATURE_VECTORS | FEATURE_AGGREGATES | FEATURE_ODD_WIDTHS,
    ARITHMETIC = FEATURE_IDIOMS | FEATURE_INTRINSICS | FEATURE_WIDTHS | FEATURE_SELECTS,
};

static const Profile PROFILES[] = {
    {"mixed", "any profile for IR passes",
     .blend = "cpu control twins memory address loops arithmetic selects targets wave divergence"},
    {"host", "runs under lli: i64 @f(i64, i64, i32, i32, ptr), no calls, no undef", NULL,
     ENTRY_HOST, FEATURE_WIDTHS | FEATURE_INTRINSICS,
     FEATURE_CALLS | FEATURE_POINTERS | FEATURE_UNDEF, .statements = 10},
    {"cpu", "every feature now and then, on x86-64", NULL, ENTRY_CPU, 0, 0, .statements = 8},
    {"control", "tangled CFGs and state machines over simple data", NULL, ENTRY_CPU,
     CONTROL | FEATURE_SWITCHES | FEATURE_MACHINES | FEATURE_SELECTS, RICH_DATA, .statements = 10},
    {"twins", "nearly equal code in both arms, and computed again", NULL, ENTRY_CPU,
     REPEATS | FEATURE_INTRINSICS, FEATURE_MACHINES | FEATURE_ODD_WIDTHS, .statements = 6},
    {"memory", "aliasing loads and stores", NULL, ENTRY_CPU, REPEATS | FEATURE_MEMORY,
     FEATURE_MACHINES | RICH_DATA, .statements = 8},
    {"address", "address chains with extensions", NULL, ENTRY_CPU,
     FEATURE_MEMORY | FEATURE_POINTERS | FEATURE_ECHOES | FEATURE_FLAGS | FEATURE_WIDTHS,
     FEATURE_MACHINES | FEATURE_GOTOS | FEATURE_VECTORS | FEATURE_UNDEF | RICH_DATA,
     .statements = 5},
    {"invariants", "calls and loads around loops", NULL, ENTRY_CPU,
     FEATURE_LOOPS | FEATURE_WEIGHTS | FEATURE_CALLS,
     FEATURE_SIDE_ENTRIES | FEATURE_VECTORS | RICH_DATA, .statements = 6},
    {"selects", "selects with expensive operands", NULL, ENTRY_CPU,
     FEATURE_SELECTS | FEATURE_DIVISION | FEATURE_CALLS,
     FEATURE_MACHINES | FEATURE_VECTORS | FEATURE_AGGREGATES | RICH_DATA, 7,
     .topics = TOPIC_SELECTS},
    {"loops", "nested loops with invariants and profile data", NULL, ENTRY_CPU,
     FEATURE_LOOPS | FEATURE_FLAGS | FEATURE_WEIGHTS, FEATURE_ODD_WIDTHS, .statements = 7},
    {"arithmetic", "flags, idioms and intrinsics in short functions", NULL, ENTRY_CPU,
     ARITHMETIC | FEATURE_FLAGS | FEATURE_FREEZE, FEATURE_MACHINES | FEATURE_GOTOS,
     .statements = 4},
    {"targets", "the same on AArch64, RISC-V and PowerPC, whose costs differ", NULL,
     ENTRY_OTHER_CPU, FEATURE_SELECTS | FEATURE_FLAGS | FEATURE_WIDTHS,
     FEATURE_MACHINES | FEATURE_GOTOS, .statements = 5},
    {"wave", "cross-lane calls under divergent control, on amdgcn", NULL, ENTRY_WAVE,
     FEATURE_CROSS_LANE | FEATURE_TWINS | FEATURE_LOOPS, FEATURE_POINTERS | RICH_DATA,
     .statements = 7},
    {"divergence", "divergent CFGs over any data, on amdgcn", NULL, ENTRY_WAVE,
     CONTROL | FEATURE_AGGREGATES, FEATURE_POINTERS | FEATURE_CROSS_LANE | RICH_DATA,
     .statements = 10},
    {"gpu", "any profile for amdgcn", .blend = "wave divergence backend"},
    {"structure", "what the structurizer takes: divergent, reducible CFGs with no switch", NULL,
     ENTRY_WAVE, CONTROL | FEATURE_AGGREGATES,
     FEATURE_POINTERS | FEATURE_SIDE_ENTRIES | FEATURE_SWITCHES | FEATURE_MACHINES | RICH_DATA,
     .statements = 10},
    {"temporal", "loops that lanes leave at different times, with cross-lane calls", NULL,
     ENTRY_WAVE, FEATURE_LOOPS | FEATURE_CROSS_LANE | FEATURE_WEIGHTS, FEATURE_POINTERS | RICH_DATA,
     .statements = 7},
    {"cycles", "loops on any target", .blend = "loops loops invariants invariants temporal"},
    {"lowering", "what target hooks act on", .blend = "arithmetic targets cpu address"},
    {"motion", "what code-motion passes act on", .blend = "twins twins memory loops wave cpu"},
    {"backend", "kernels, shaders and functions for llc",
     .blend = "kernel shader function alu alu alu alu masks"},
    {"kernel", "amdgpu_kernel", NULL, ENTRY_KERNEL, FEATURE_WIDTHS, NOT_COMPILED, .statements = 8},
    {"shader", "amdgpu_cs and amdgpu_ps", NULL, ENTRY_SHADER, 0, NOT_COMPILED, .statements = 8},
    {"function", "callable amdgcn functions", NULL, ENTRY_FUNCTION, FEATURE_WIDTHS, NOT_COMPILED,
     .statements = 8},
    {"alu", "instruction selection: idioms in short amdgcn functions", NULL, ENTRY_FUNCTION,
     ARITHMETIC, NOT_COMPILED | STRAIGHT, .statements = 7},
    {"masks", "exec masks and SGPRs: divergent CFGs with undef phis in shaders", NULL, ENTRY_SHADER,
     FEATURE_UNDEF, NOT_COMPILED | RICH_DATA, .statements = 9},
    {"timing", "kernels with atomics, fences, barriers and what needs wait states", NULL,
     ENTRY_KERNEL, FEATURE_MEMORY | FEATURE_LOCALS | FEATURE_LOOPS,
     NOT_COMPILED | FEATURE_UNDEF | FEATURE_SIDE_ENTRIES | FEATURE_ODD_WIDTHS, .statements = 7,
     .topics = TOPIC_ORDERING},
    {"workgroup", "kernels whose work-items meet at barriers, in LDS and in atomics", NULL,
     ENTRY_KERNEL, FEATURE_MEMORY | FEATURE_LOCALS, NOT_TOGETHER, 6, TOPIC_GROUP,
     TOPIC_ORDERING | TOPIC_LANES | TOPIC_PRESSURE | TOPIC_ADJACENT},
    {"lanes", "DPP, permutes and whole-wave code", NULL, ENTRY_KERNEL, FEATURE_WIDTHS, NOT_TOGETHER,
     5, TOPIC_LANES, TOPIC_PRESSURE | TOPIC_CALLEES | TOPIC_PACKED},
    {"matrices", "MFMA and WMMA, where the processor has them", NULL, ENTRY_KERNEL, FEATURE_LOOPS,
     NOT_TOGETHER, 4, TOPIC_MATRICES, TOPIC_PRESSURE | TOPIC_GROUP | TOPIC_GPU_MATH},
    {"buffers", "buffer intrinsics and fat pointers, where the processor is known", NULL,
     ENTRY_KERNEL, FEATURE_WIDTHS, NOT_IN_KERNELS, 6, TOPIC_BUFFERS, TOPIC_PACKED | TOPIC_ORDERING},
    {"intrinsics", "the AMDGPU arithmetic intrinsics", NULL, ENTRY_FUNCTION, ARITHMETIC,
     NOT_COMPILED | STRAIGHT, 6, TOPIC_GPU_MATH, TOPIC_PACKED},
    {"packed", "16-bit arithmetic, alone and in pairs", NULL, ENTRY_FUNCTION,
     ARITHMETIC | FEATURE_VECTORS | FEATURE_FLOATS, NOT_COMPILED | STRAIGHT, 6,
     .topics = TOPIC_PACKED},
    {"fast-math", "kernels with floats under contract, reassoc, arcp and afn", NULL, ENTRY_KERNEL,
     FEATURE_FLOATS | FEATURE_INTRINSICS | FEATURE_DIVISION | FEATURE_SELECTS,
     NOT_COMPILED | STRAIGHT, 6, TOPIC_FAST_MATH, TOPIC_PACKED | TOPIC_GPU_MATH | TOPIC_ADJACENT},
    {"calls", "kernels that call, with stack arguments and recursion", NULL, ENTRY_KERNEL,
     FEATURE_WIDTHS | FEATURE_MEMORY | FEATURE_LOCALS, NOT_IN_KERNELS, 5, TOPIC_CALLEES,
     TOPIC_PRESSURE},
    {"spills", "more live values than registers, around divergent control flow", NULL, ENTRY_KERNEL,
     FEATURE_LOOPS, NOT_IN_KERNELS, 7, TOPIC_PRESSURE, TOPIC_CALLEES | TOPIC_BUFFERS},
    {"accesses", "kernels with loops over arrays, and adjacent loads and stores", NULL,
     ENTRY_KERNEL, FEATURE_WIDTHS, NOT_IN_KERNELS | FEATURE_MACHINES, 4, TOPIC_ADJACENT,
     TOPIC_ARRAYS | TOPIC_PACKED},
    {"compute", "what real kernels are made of",
     .blend = "timing workgroup lanes matrices buffers intrinsics packed fast-math calls spills "
              "accesses"},
    {"llc", "any profile for llc", .blend = "backend compute"},
    {"arrays", "loops over arrays, which vectorise, unroll and form idioms", NULL, ENTRY_CPU,
     FEATURE_WIDTHS | FEATURE_SELECTS, NOT_VECTORISED, 3, TOPIC_ARRAYS, TOPIC_ADJACENT},
    {"adjacent", "like statements on adjacent elements, which SLP packs", NULL, ENTRY_CPU,
     FEATURE_WIDTHS | FEATURE_FLAGS | FEATURE_INTRINSICS, NOT_VECTORISED, 3,
     .topics = TOPIC_ADJACENT},
    {"counted", "what loop passes act on", .blend = "arrays arrays loops invariants"},
    {"vectors", "short functions on vectors", NULL, ENTRY_CPU,
     ARITHMETIC | FEATURE_VECTORS | FEATURE_FLAGS | FEATURE_MEMORY,
     FEATURE_MACHINES | FEATURE_GOTOS | FEATURE_LOOPS | FEATURE_POINTERS | FEATURE_ODD_WIDTHS,
     .statements = 5},
};

// By a word in a pass's name, what that family of passes works on.
static const struct {
    const char *words, *profile;
} FAMILIES[] = {
    {"structurize unify-", "structure"},
    {"irreducible dfa switch", "control"},
    {"gep nary slsr", "address"},
    {"slp load-store-vectorizer", "adjacent"},
    {"vector-combine scalarizer", "vectors"},
    {"vectorize idiom loop-distribute loop-load-elim", "arrays"},
    {"indvars unroll loop-reduce", "counted"},
    {"licm loop lcssa", "cycles"},
    {"gvn hoist sink specul cse flatten simplifycfg threading", "motion"},
    {"dse memcpy sroa mem2reg load", "memory"},
    {"combine instsimplify reassociate", "arithmetic"},
    {"codegenprepare select-opt", "lowering"},
    {"select-to", "selects"},
    {"sgpr", "masks"},
    {"amdgpu uniformity", "gpu"},
};

const Profile *profile_list(unsigned *count) {
    *count = G_N_ELEMENTS(PROFILES);
    return PROFILES;
}

const Profile *profile_find(const char *name, GError **error) {
    for (unsigned i = 0; i < G_N_ELEMENTS(PROFILES); i++)
        if (!strcmp(PROFILES[i].name, name))
            return &PROFILES[i];
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(PROFILES); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", PROFILES[i].name);
    fail_with(error, ERROR_BAD_INPUT, "no profile '%s'; there are %s", name, names->str);
    return NULL;
}

const Profile *profile_draw(const Profile *profile, Rng *rng) {
    while (profile->blend) {
        g_auto(GStrv) names = g_strsplit(profile->blend, " ", -1);
        profile = profile_find(names[rng_below(rng, g_strv_length(names))], NULL);
    }
    return profile;
}

static const char *family_profile(const char *pass) {
    for (unsigned i = 0; i < G_N_ELEMENTS(FAMILIES); i++) {
        g_auto(GStrv) words = g_strsplit(FAMILIES[i].words, " ", -1);
        for (char **word = words; *word; word++)
            if (strstr(pass, *word))
                return FAMILIES[i].profile;
    }
    return "mixed";
}

const Profile *profile_for_job(const char *passes, bool runs_llc, const char *cpu) {
    if (runs_llc)
        return profile_find(passes && strstr(passes, "structurize") ? "masks" : "llc", NULL);
    if (cpu)
        return profile_find(g_str_has_prefix(cpu, "gfx") ? "gpu" : "cpu", NULL);
    g_autoptr(GPtrArray) steps = passes && pipeline_check_syntax(passes, NULL)
                                     ? pipeline_flatten(passes, NULL, builtin_pass_claims)
                                     : NULL;
    g_autofree char *pass = steps && steps->len == 1 ? pipeline_pass_name(steps->pdata[0]) : NULL;
    return profile_find(pass ? family_profile(pass) : "mixed", NULL);
}
