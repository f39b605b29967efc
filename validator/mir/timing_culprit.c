#include "validator/mir/timing_culprit.h"

#include "core/llvm/inspect.h"
#include "core/support/json.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/machine/callees.h"
#include "validator/mir/history.h"

#include <string.h>

typedef enum { HAZARD_SHOWN, HAZARD_ABSENT, HAZARD_UNDECIDED } Sighting;

typedef struct {
    LLVMValueRef source; // with its callees
    const char *name;
    const CheckOptions *options;
    const Compilation *compilation;
    const json_t *hazard;
    char *places[2]; // of its first and its second instruction; either may be NULL
} Inquiry;

static const char *const roles[] = {"first", "second"};

// Labels are numbered anew when MIR is read back.
static char *bare_instruction(const char *line) {
    char *text = g_strndup(line, strcspn(line, ";")), *label = strstr(text, ".L");
    if (label)
        *label = '\0';
    return g_strstrip(text);
}

static unsigned line_of(const json_t *hazard, const char *role, GStrv lines) {
    unsigned line = (unsigned)number_at(json_object_get(hazard, role), "line");
    return line <= g_strv_length(lines) ? line : 0;
}

// The instruction's text and how often that came before, which other instructions do not change.
static char *place_of(const json_t *hazard, const char *role, GStrv lines) {
    unsigned line = line_of(hazard, role, lines), earlier = 0;
    if (!line)
        return NULL;
    g_autofree char *own = bare_instruction(lines[line - 1]);
    for (unsigned i = 0; i + 1 < line; i++) {
        g_autofree char *other = bare_instruction(lines[i]);
        earlier += g_str_equal(own, other);
    }
    return g_strdup_printf("%u %s", earlier, own);
}

// No pass answers for what the user has written.
static bool is_inline_assembly(const json_t *hazard, const char *role, GStrv lines) {
    for (unsigned i = line_of(hazard, role, lines); i--;)
        if (strstr(lines[i], ";;#ASM"))
            return strstr(lines[i], ";;#ASMSTART");
    return false;
}

// One missing wait stands for the others that the same instruction causes.
static bool has_same_rule(const json_t *one, const json_t *other) {
    const char *key = g_str_equal(text_or_empty(one, "kind"), "missing-wait") ? "kind" : "rule";
    return g_str_equal(text_or_empty(one, key), text_or_empty(other, key));
}

static bool has_same_place(const Inquiry *inquiry, const json_t *other, GStrv lines) {
    bool is_same = !inquiry->places[0] && !inquiry->places[1];
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autofree char *place = place_of(other, roles[i], lines);
        is_same |= place && !g_strcmp0(place, inquiry->places[i]);
    }
    return is_same;
}

static char *compile_input(void *context, const char *const *more) {
    const Compilation *compilation = context;
    return compile_with_log(compilation->input, compilation->llc_args, more,
                            compilation->toolchain);
}

// llc prints no soft wait, and does not read back all that it writes.
static GString *for_printing(const MirModule *mir) {
    static const char *const edits[][2] = {{"^( *S_WAIT\\w+)_soft\\b", "\\1"},
                                           {"^ *(S_WAITCNT_lds_direct|scavengeFI:).*\\n", ""},
                                           {"^(tracksRegLiveness: *)true", "\\1false"},
                                           {"\\b(implicit[a-z -]* \\$vcc)_lo\\b", "\\1"}};
    char *text = mir_text_for_llc(mir);
    for (size_t i = 0; text && i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GRegex) pattern =
            g_regex_new(edits[i][0], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autofree char *old = text;
        text = g_regex_replace(pattern, old, -1, 0, edits[i][1], 0, NULL);
    }
    g_autofree char *edited = text;
    return g_string_new(edited);
}

static char *assembly_after(const Compilation *compilation, const MachineDump *pass) {
    g_autofree char *flag = g_strdup_printf("-stop-after=%s,%u", pass->pass, pass->instance);
    g_autofree char *text = compile_input((void *)compilation, (const char *[]){flag, NULL});
    const char *end = text ? g_strrstr(text, "\n...\n") : NULL;
    g_autoptr(MirModule) mir =
        end ? mir_parse(text, end - text + strlen("\n...\n"), "llc's MIR", NULL) : NULL;
    if (!mir)
        return NULL;
    g_autoptr(GString) input = for_printing(mir);
    // No pass that inserts a cure comes after this one.
    return compile_with_log(input, compilation->llc_args,
                            (const char *[]){"-x=mir", "-start-after=livedebugvalues", NULL},
                            compilation->toolchain);
}

// The check lists only so many breaches of one rule, so another one leaves the question open.
static Sighting look_after(const Inquiry *inquiry, const MachineDump *pass) {
    g_autofree char *text = assembly_after(inquiry->compilation, pass);
    g_autoptr(Assembly) assembly =
        text ? assembly_read(text, strlen(text), "llc's output", inquiry->options->cpu, NULL)
             : NULL;
    g_autoptr(json_t) all =
        assembly ? hazard_list_timing(assembly, inquiry->name, inquiry->source, inquiry->options)
                 : NULL;
    if (!all)
        return HAZARD_UNDECIDED;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Sighting sighting = HAZARD_ABSENT;
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *other = json_array_get(all, i);
        if (!has_same_rule(inquiry->hazard, other))
            continue;
        if (g_str_equal(text_or_empty(other, "status"), "shown") &&
            has_same_place(inquiry, other, lines))
            return HAZARD_SHOWN;
        sighting = HAZARD_UNDECIDED;
    }
    return sighting;
}

static const MachineDump *last_run_of(const MirLog *log, const char *function, const char *pass) {
    const MachineDump *found = NULL;
    VEC_EACH (dump, log->dumps.all)
        if (g_str_equal(dump->function, function) && g_str_equal(dump->pass, pass))
            found = dump;
    return found;
}

// The pass whose job the cure is, or NULL if it has not run.
static const MachineDump *find_curer(const Inquiry *inquiry, const MirLog *log) {
    const char *kind = text_or_empty(inquiry->hazard, "kind"),
               *rule = text_or_empty(inquiry->hazard, "rule");
    return last_run_of(log, inquiry->name,
                       g_str_equal(kind, "memory-order") ? "si-memory-legalizer"
                       : g_str_equal(kind, "missing-wait") || g_str_has_prefix(rule, "dealloc-")
                           ? "si-insert-waitcnts"
                       : g_str_equal(rule, "sgpr-read-then-write") ? "amdgpu-wait-sgpr-hazards"
                                                                   : "post-RA-hazard-rec");
}

// In any function, since the hazard may lie in a callee.
static bool changes_code(const MirLog *log, const MachineDump *pass) {
    VEC_EACH (dump, log->dumps.all)
        if (dump > log->dumps.all.at && dump->instance == pass->instance &&
            g_str_equal(dump->pass, pass->pass) && dump->start && dump[-1].start &&
            machine_dumps_differ(dump - 1, dump))
            return true;
    return false;
}

// It goes back from the end, to the last pass before which the hazard is absent, or to the curer.
static const MachineDump *find_culprit(const Inquiry *inquiry, const MirLog *log,
                                       const MachineDump *curer) {
    const MachineDump *suspect = NULL;
    for (const MachineDump *dump = &VEC_LAST(log->dumps.all);; dump--) {
        if (dump != curer &&
            (!g_str_equal(dump->function, inquiry->name) || !changes_code(log, dump)))
            continue;
        Sighting sighting = look_after(inquiry, dump);
        if (sighting != HAZARD_SHOWN)
            return sighting == HAZARD_ABSENT ? suspect : NULL;
        if ((suspect = dump) == curer)
            return curer;
    }
}

char *mir_find_timing_culprit(LLVMValueRef source, const CheckOptions *options,
                              const CheckResult *found, const Compilation *compilation,
                              char **story) {
    const json_t *hazard = json_array_get(found->hazards, 0);
    g_auto(GStrv) lines = g_strsplit(compilation->assembly, "\n", -1);
    g_auto(MirLog) log = {0};
    if (is_inline_assembly(hazard, roles[0], lines) ||
        is_inline_assembly(hazard, roles[1], lines) ||
        !mir_log_record(&log, source, compile_input, (void *)compilation))
        return NULL;
    g_auto(WholeSource) whole = whole_source(source);
    g_autofree char *first = place_of(hazard, roles[0], lines);
    g_autofree char *second = place_of(hazard, roles[1], lines);
    Inquiry inquiry = {whole.function, value_name(source), options, compilation,
                       hazard,         {first, second}};
    const MachineDump *curer = find_curer(&inquiry, &log);
    const MachineDump *culprit = curer ? find_culprit(&inquiry, &log, curer) : NULL;
    if (!culprit)
        return NULL;
    *story = culprit == curer
                 ? g_strdup_printf("The first hazard is there after %s, which inserts such cures, "
                                   "and after each later pass.\n",
                                   curer->pass)
                 : g_strdup_printf("The first hazard is absent before %s, and there after it and "
                                   "each later pass.\n",
                                   culprit->pass);
    return g_strdup(culprit->pass);
}
