// Links many programs into one module for an external compiler. If that fails on the module, each
// half is tried, down to the program at fault.
#include "fuzz/oracle/oracle.h"

#include "core/llvm/cfg.h"
#include "core/llvm/dialect.h"
#include "core/llvm/names.h"
#include "core/llvm/tidy.h"
#include "core/support/clock.h"

#include <llvm-c/Linker.h>

typedef struct {
    char text[16];
} Suffix;

static Suffix suffix_of(unsigned index) {
    Suffix suffix;
    g_snprintf(suffix.text, sizeof suffix.text, ".in%u", index);
    return suffix;
}

static void rename_value(LLVMValueRef value, Suffix suffix) {
    g_autofree char *name = g_strconcat(value_name(value), suffix.text, NULL);
    LLVMSetValueName2(value, name, strlen(name));
}

// Opaque callees keep their names, which may be those of library functions.
static void rename_definitions(LLVMModuleRef module, Suffix suffix) {
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        rename_value(*function, suffix);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        rename_value(global, suffix);
}

// NULL if one of them does not parse or link.
static GString *link_programs(LLVMContextRef context, const Program *programs, unsigned count) {
    g_autoptr(LLVMModule) all = NULL;
    Diagnostics diagnostics;
    diagnostics_begin(&diagnostics, context);
    bool linked = true;
    for (unsigned i = 0; i < count && linked; i++) {
        LLVMModuleRef module = module_parse(context, programs[i].text, programs[i].size, "", NULL);
        if (module)
            rename_definitions(module, suffix_of(i));
        linked = module && (all ? !LLVMLinkModules2(all, module) : (all = module) != NULL);
    }
    if (!diagnostics_end(&diagnostics, "link", NULL) || !linked)
        return NULL;
    g_autofree char *text = module_bare_text(all);
    return g_string_new(text);
}

static bool test_together(Oracle *oracle, const Program *programs, unsigned count) {
    double started = clock_now();
    uint64_t seed = hash_text(programs[0].text, programs[0].size);
    g_auto(Variant) variant = job_variant(oracle->job, seed);
    variant.subject.check.seed = seed;
    LLVMContextRef context = oracle_context(oracle);
    g_autoptr(GString) text = link_programs(context, programs, count);
    if (!text)
        return false;
    dialect_restrict(text, variant.subject.llvm_version);
    g_auto(Compiled) compiled = {0};
    bool done = trial_compile(context, text->str, text->len, &variant.subject, &compiled, NULL);
    Counts *counts = &oracle->slot->counts;
    counts->compiler_seconds += compiled.compiler_seconds;
    for (unsigned i = 0; i <= count; i++) {
        counts->busy_seconds += clock_now() - started;
        started = clock_now();
        if (done && i < count)
            oracle_judge(oracle, &compiled, &variant.subject, programs[i], suffix_of(i).text);
    }
    return done;
}

static bool test_group(Oracle *oracle, const Program *programs, unsigned count) {
    if (count == 1) {
        oracle_test(oracle, programs[0]);
        return oracle->fault == FAULT_NONE || oracle->fault == FAULT_WRONG;
    }
    if (test_together(oracle, programs, count))
        return true;
    test_group(oracle, programs, count / 2);
    test_group(oracle, programs + count / 2, count - count / 2);
    return false;
}

// Of the lines that name the target, which programs in one module must share.
static uint64_t target_hash(Program program) {
    const char *start = g_strstr_len(program.text, (gssize)program.size, "target ");
    const char *end =
        start ? g_strstr_len(start, program.text + program.size - start, "\n\n") : NULL;
    return end ? hash_text(start, end - start) : 0;
}

unsigned oracle_test_batch(Oracle *oracle, const Program *programs, unsigned count) {
    slot_recover(oracle->slot);
    g_autofree Program *rest = g_memdup2(programs, count * sizeof *programs);
    g_autofree Program *group = g_new(Program, count);
    unsigned failures = 0;
    while (count) {
        uint64_t target = target_hash(rest[0]);
        unsigned members = 0, others = 0;
        for (unsigned i = 0; i < count; i++)
            if (target_hash(rest[i]) == target)
                group[members++] = rest[i];
            else
                rest[others++] = rest[i];
        failures += !test_group(oracle, group, members);
        count = others;
    }
    return failures;
}
