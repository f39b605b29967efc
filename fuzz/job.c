#include "fuzz/job.h"

#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/llvm/target.h"
#include "core/support/error.h"
#include "core/support/flags.h"
#include "core/support/rng.h"
#include "fuzz/gen/generate.h"

enum { LONGEST_DRAWN_PIPELINE = 4, VARIANTS_CHECKED = 12 };
// llc takes so much longer than a pass that more runs cost nothing.
enum { ROUNDS_FOR_PASSES = 2, ROUNDS_FOR_LLC = 4 };

GOptionEntry *job_flags(Job *job, const GOptionEntry *more) {
    const GOptionEntry own[] = {
        TEXTS_FLAG("passes", &job->passes, "P",
                   "The pipeline; each program draws one if repeated, and one side of each {a|b}"),
        TEXT_FLAG("pass-pool", &job->pass_pool, "P,Q,...",
                  "Draw pipelines of up to four of these passes"),
        TEXTS_FLAG("llc-args", &job->llc_args, "A",
                   "Compile and check the assembly; may be repeated and hold {a|b}"),
        TEXT_FLAG("opt-args", &job->opt_args, "A",
                  "More flags for opt, such as -force-vector-width=4"),
        TEXT_FLAG("opt", &job->opt, "PROGRAM", "Another LLVM's opt"),
        TEXT_FLAG("llc", &job->llc, "PROGRAM", "Another LLVM's llc"),
        TEXT_FLAG("mcpu", &job->cpu, "CPU", "The processor"),
        TEXT_FLAG("profile", &job->profile_name, "NAME",
                  "The generator's mix (one that suits the job)"),
        INT_FLAG("solver-share", &job->solver_share, "PERCENT",
                 "The solver's share of the time (10); 100 for every changed program"),
        REAL_FLAG("timeout", &job->timeout, "SECONDS", "The solver's limit for a program (0.5)"),
        REAL_FLAG("compiler-timeout", &job->compiler_timeout, "SECONDS",
                  "A compiler that takes this long for one program hangs (6)"),
        SWITCH_FLAG("hazards", &job->hazards,
                    "An SGPR hazard in the pipeline's output is a finding"),
        SWITCH_FLAG("no-coverage", &job->no_coverage,
                    "Set no breakpoints in LLVM, as under a debugger"),
    };
    GArray *flags = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(flags, own, G_N_ELEMENTS(own));
    for (; more && more->long_name; more++)
        g_array_append_val(flags, *more);
    return (GOptionEntry *)g_array_free(flags, FALSE);
}

static char *draw_alternatives(Rng *rng, GStrv patterns) {
    if (!patterns)
        return NULL;
    GString *text = g_string_new(patterns[rng_below(rng, g_strv_length(patterns))]);
    for (char *open, *close; (open = strrchr(text->str, '{')) && (close = strchr(open, '}'));) {
        g_autofree char *inside = g_strndup(open + 1, close - open - 1);
        g_auto(GStrv) sides = g_strsplit(inside, "|", -1);
        gssize position = open - text->str;
        g_string_erase(text, position, close + 1 - open);
        if (*sides)
            g_string_insert(text, position, sides[rng_below(rng, g_strv_length(sides))]);
    }
    return g_strstrip(g_string_free(text, FALSE));
}

static char *draw_from_pool(Rng *rng, const GPtrArray *pool) {
    GString *passes = g_string_new(NULL);
    for (unsigned count = 1 + rng_below(rng, LONGEST_DRAWN_PIPELINE); count; count--)
        g_string_append_printf(passes, "%s%s", passes->len ? "," : "",
                               (char *)pool->pdata[rng_below(rng, pool->len)]);
    return g_string_free(passes, FALSE);
}

// Makes passes run as they do inside a compiler, where two failures of opt's cannot happen.
static char *as_in_a_compiler(char *passes, unsigned llvm_version) {
    enum { FIXPOINT_CHECK_SINCE = 18 };
    if (!passes)
        return NULL;
    GString *text = g_string_new(passes);
    g_free(passes);
    // It crashes unless something has computed the profile summary.
    if (strstr(text->str, "codegenprepare") && !strstr(text->str, "profile-summary"))
        g_string_prepend(text, "require<profile-summary>,");
    // It aborts if one round leaves work, which only LLVM's own tests take for a fault.
    const char *at = text->str;
    while (llvm_version >= FIXPOINT_CHECK_SINCE && (at = strstr(at, "instcombine"))) {
        bool starts_name = at == text->str || at[-1] != '-';
        gssize end = at + strlen("instcombine") - text->str;
        if (starts_name && text->str[end] != '<')
            g_string_insert(text, end, "<no-verify-fixpoint>");
        at = text->str + end;
    }
    return g_string_free(text, FALSE);
}

Variant job_variant(const Job *job, uint64_t seed) {
    Rng rng = {seed};
    Variant variant = {.subject = job->subject};
    variant.subject.passes = variant.passes = as_in_a_compiler(
        job->pool ? draw_from_pool(&rng, job->pool) : draw_alternatives(&rng, job->passes),
        job->subject.llvm_version);
    variant.subject.llc_args = variant.llc_args = draw_alternatives(&rng, job->llc_args);
    return variant;
}

uint64_t variant_hash(const Variant *variant) {
    return hash_combine(variant->passes ? g_str_hash(variant->passes) : 0,
                        variant->llc_args ? g_str_hash(variant->llc_args) : 0);
}

Processor variant_processor(const Variant *variant) {
    g_auto(LlcArgs) args = {0};
    return variant->llc_args &&
                   llc_args_parse(variant->llc_args, &variant->subject.toolchain, &args, NULL)
               ? processor_named(args.cpu, args.wave_size)
               : (Processor){0};
}

void variant_clear(Variant *variant) {
    g_free(variant->passes);
    g_free(variant->llc_args);
    *variant = (Variant){0};
}

static const Profile *suitable_profile(const Job *job) {
    bool is_fixed = job->passes && !job->passes[1] && !strchr(job->passes[0], '{');
    return profile_for_job(is_fixed ? job->passes[0] : NULL, job->llc_args != NULL, job->cpu);
}

bool job_prepare(Job *job, GError **error) {
    if (!job->passes && !job->pass_pool && !job->llc_args)
        return fail_with(error, ERROR_BAD_INPUT,
                         "nothing to fuzz: give --passes, --pass-pool or --llc-args");
    if (job->passes && job->pass_pool)
        return fail_with(error, ERROR_BAD_INPUT, "give --passes or --pass-pool, not both");
    if (job->solver_share < 0 || job->solver_share > 100)
        return fail_with(error, ERROR_BAD_INPUT, "--solver-share must be from 0 to 100");
    if (!(job->timeout > 0 && job->compiler_timeout > 0 &&
          job->timeout + job->compiler_timeout < 1e6))
        return fail_with(error, ERROR_BAD_INPUT, "a timeout must be a positive number of seconds");
    if (job->pass_pool && !pipeline_check_syntax(job->pass_pool, error))
        return false;
    if (job->opt_args && !job->passes && !job->pass_pool)
        return fail_with(error, ERROR_BAD_INPUT, "--opt-args goes with --passes or --pass-pool");
    if (!pipeline_check_flags(job->opt_args, error))
        return false;
    // Programs then go to it in batches.
    if (job->opt_args && !job->opt)
        job->opt = toolchain_bundled("opt");
    job->pool = job->pass_pool ? pipeline_elements(job->pass_pool) : NULL;
    job->profile =
        job->profile_name ? profile_find(job->profile_name, error) : suitable_profile(job);
    job->subject = (Subject){
        .toolchain = {job->passes || job->pool ? job->opt : NULL, job->llc_args ? job->llc : NULL,
                      job->cpu, NULL, job->compiler_timeout, job->opt_args},
        .hazards = job->hazards,
        .check = CHECK_DEFAULTS,
    };
    job->subject.check.timeout = job->timeout;
    job->subject.check.rounds = job->llc_args ? ROUNDS_FOR_LLC : ROUNDS_FOR_PASSES;
    job->subject.check.terse = true;
    g_auto(Variant) variant = job_variant(job, 0);
    if (!job->profile || !subject_find_version(&variant.subject, error))
        return false;
    job->subject.llvm_version = variant.subject.llvm_version;
    return true;
}

// Of the programs that --mcpu asks for, unless --profile has chosen others.
static const char *triple_for_cpu(const Job *job) {
    const char *gpu = target_triple_for_cpu(job->cpu, false);
    return *gpu || job->llc_args ? gpu : job->profile_name ? NULL : HOST_TRIPLE;
}

// Each pipeline and each list of arguments is tried once.
static bool check_new(const Job *job, GHashTable *checked, Subject subject, GError **error) {
    if (subject.passes && !g_hash_table_add(checked, g_strdup(subject.passes)))
        subject.passes = NULL;
    if (subject.llc_args && !g_hash_table_add(checked, g_strdup(subject.llc_args)))
        subject.llc_args = NULL;
    return (!subject.passes && !subject.llc_args) ||
           subject_check(&subject, triple_for_cpu(job), error);
}

bool job_check(const Job *job, GError **error) {
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; job->pool && i < job->pool->len; i++) {
        Subject subject = job->subject;
        subject.passes = job->pool->pdata[i];
        if (!check_new(job, checked, subject, error))
            return false;
    }
    for (unsigned seed = 0; seed < VARIANTS_CHECKED; seed++) {
        g_auto(Variant) variant = job_variant(job, seed);
        variant.subject.passes = job->pool ? NULL : variant.passes;
        if (!check_new(job, checked, variant.subject, error))
            return false;
    }
    return true;
}

bool job_is_external(const Job *job) {
    return job->subject.toolchain.opt || job->subject.toolchain.llc;
}

const char *job_obstacle_to_coverage(const Job *job) {
    return job->no_coverage       ? "--no-coverage was given"
           : job_is_external(job) ? "the compiler is another program"
                                  : NULL;
}

static void append_flag(GString *line, const char *name, const char *value) {
    g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
    if (value)
        g_string_append_printf(line, " --%s=%s", name, quoted);
}

void job_to_environment(const Job *job) {
    g_autoptr(GString) line = g_string_new(job->hazards ? "--hazards" : "");
    g_string_append(line, job->no_coverage ? " --no-coverage" : "");
    for (char **passes = job->passes; passes && *passes; passes++)
        append_flag(line, "passes", *passes);
    for (char **args = job->llc_args; args && *args; args++)
        append_flag(line, "llc-args", *args);
    append_flag(line, "pass-pool", job->pass_pool);
    append_flag(line, "opt-args", job->opt_args);
    append_flag(line, "opt", job->opt);
    append_flag(line, "llc", job->llc);
    append_flag(line, "mcpu", job->cpu);
    append_flag(line, "profile", job->profile->name);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    append_flag(line, "timeout", g_ascii_dtostr(number, sizeof number, job->timeout));
    append_flag(line, "compiler-timeout",
                g_ascii_dtostr(number, sizeof number, job->compiler_timeout));
    g_string_append_printf(line, " --solver-share=%d", job->solver_share);
    g_setenv(JOB_VARIABLE, line->str, TRUE);
}

bool job_from_environment(Job *job, GError **error) {
    *job = JOB_DEFAULTS;
    if (!g_getenv(JOB_VARIABLE))
        return fail_with(error, ERROR_BAD_INPUT,
                         "say what to fuzz, as in " JOB_VARIABLE "='--passes gvn'");
    g_autofree char *line = g_strconcat("harness ", g_getenv(JOB_VARIABLE), NULL);
    g_auto(GStrv) words = NULL;
    g_autofree GOptionEntry *flags = job_flags(job, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, flags, NULL);
    return g_shell_parse_argv(line, NULL, &words, error) &&
           g_option_context_parse_strv(context, &words, error) && job_prepare(job, error);
}

void job_clear(Job *job) {
    g_strfreev(job->passes);
    g_strfreev(job->llc_args);
    g_free(job->pass_pool);
    g_free(job->opt_args);
    g_free(job->opt);
    g_free(job->llc);
    g_free(job->cpu);
    g_free(job->profile_name);
    g_clear_pointer(&job->pool, g_ptr_array_unref);
    *job = (Job){0};
}
