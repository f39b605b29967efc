#include "fuzz/job.h"

#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/support/error.h"
#include "core/support/rng.h"

enum { LONGEST_DRAWN_PIPELINE = 4, VARIANTS_CHECKED = 12 };
// llc takes so much longer than a pass that more runs cost nothing.
enum { ROUNDS_FOR_PASSES = 2, ROUNDS_FOR_LLC = 4 };

GOptionEntry *job_flags(Job *job, const GOptionEntry *more) {
    const GOptionEntry own[] = {
        {"passes", 0, 0, G_OPTION_ARG_STRING_ARRAY, &job->passes,
         "The pipeline; each program draws one if repeated, and one side of each {a|b}", "P"},
        {"pass-pool", 0, 0, G_OPTION_ARG_STRING, &job->pass_pool,
         "Draw pipelines of up to four of these passes", "P,Q,..."},
        {"llc-args", 0, 0, G_OPTION_ARG_STRING_ARRAY, &job->llc_args,
         "Compile and check the assembly; may be repeated and hold {a|b}", "A"},
        {"opt", 0, 0, G_OPTION_ARG_FILENAME, &job->opt, "Another LLVM's opt", "PROGRAM"},
        {"llc", 0, 0, G_OPTION_ARG_FILENAME, &job->llc, "Another LLVM's llc", "PROGRAM"},
        {"mcpu", 0, 0, G_OPTION_ARG_STRING, &job->cpu, "The processor", "CPU"},
        {"profile", 0, 0, G_OPTION_ARG_STRING, &job->profile_name,
         "The generator's mix (one that suits the job)", "NAME"},
        {"solver-share", 0, 0, G_OPTION_ARG_INT, &job->solver_share,
         "The solver's share of the time (10); 100 for every changed program", "PERCENT"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &job->timeout,
         "The solver's limit for a program (0.5)", "SECONDS"},
        {"compiler-timeout", 0, 0, G_OPTION_ARG_DOUBLE, &job->compiler_timeout,
         "A compiler that takes this long for one program hangs (6)", "SECONDS"},
        {"hazards", 0, 0, G_OPTION_ARG_NONE, &job->hazards,
         "An SGPR hazard in the pipeline's output is a finding", NULL},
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

// Outside llc, codegenprepare crashes unless something has computed the profile summary.
static char *with_prerequisites(char *passes) {
    if (!passes || !strstr(passes, "codegenprepare") || strstr(passes, "profile-summary"))
        return passes;
    g_autofree char *bare = passes;
    return g_strconcat("require<profile-summary>,", bare, NULL);
}

Variant job_variant(const Job *job, uint64_t seed) {
    Rng rng = {seed};
    Variant variant = {.subject = job->subject};
    variant.subject.passes = variant.passes = with_prerequisites(
        job->pool ? draw_from_pool(&rng, job->pool) : draw_alternatives(&rng, job->passes));
    variant.subject.llc_args = variant.llc_args = draw_alternatives(&rng, job->llc_args);
    return variant;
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
    job->pool = job->pass_pool ? pipeline_elements(job->pass_pool) : NULL;
    job->profile =
        job->profile_name ? profile_find(job->profile_name, error) : suitable_profile(job);
    job->subject = (Subject){
        .toolchain = {job->passes || job->pool ? job->opt : NULL, job->llc_args ? job->llc : NULL,
                      job->cpu, NULL, job->compiler_timeout},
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

static bool check_passes(const Job *job, const char *passes, GError **error) {
    return pipeline_check(passes, "amdgcn-amd-amdhsa", &job->subject.toolchain, error);
}

bool job_check(const Job *job, GError **error) {
    for (unsigned i = 0; job->pool && i < job->pool->len; i++)
        if (!check_passes(job, job->pool->pdata[i], error))
            return false;
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned seed = 0; seed < VARIANTS_CHECKED; seed++) {
        g_auto(Variant) variant = job_variant(job, seed);
        if (job->passes && g_hash_table_add(checked, g_strdup(variant.passes)) &&
            !check_passes(job, variant.passes, error))
            return false;
        if (variant.llc_args && g_hash_table_add(checked, g_strdup(variant.llc_args)) &&
            !compile_check(variant.llc_args, &job->subject.toolchain, error))
            return false;
    }
    return true;
}

bool job_is_external(const Job *job) {
    return job->subject.toolchain.opt || job->subject.toolchain.llc;
}

static void append_flag(GString *line, const char *name, const char *value) {
    g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
    if (value)
        g_string_append_printf(line, " --%s=%s", name, quoted);
}

void job_to_environment(const Job *job) {
    g_autoptr(GString) line = g_string_new(job->hazards ? "--hazards" : "");
    for (char **passes = job->passes; passes && *passes; passes++)
        append_flag(line, "passes", *passes);
    for (char **args = job->llc_args; args && *args; args++)
        append_flag(line, "llc-args", *args);
    append_flag(line, "pass-pool", job->pass_pool);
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
    g_free(job->opt);
    g_free(job->llc);
    g_free(job->cpu);
    g_free(job->profile_name);
    g_clear_pointer(&job->pool, g_ptr_array_unref);
    *job = (Job){0};
}
