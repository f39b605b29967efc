// GKeyFile is not used here: it gives no line numbers, and silently merges repeated sections and
// keys.
#include "fuzz/campaign/config.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/install.h"

#include <math.h>
#include <stddef.h>

enum { LONGEST_JOB_NAME = 64, MOST_JOBS = 1000, MINUTE = 60, HOUR = 3600 };
static const double default_memory = 4 * 0x1p30;

typedef enum { TEXT, PATH, PROGRAM, DURATION, SIZE, WHOLE, WEIGHT } ValueKind;

typedef struct {
    const char *name;
    ValueKind kind;
    size_t offset;
} Key;

static const Key campaign_keys[] = {{"time", DURATION, offsetof(CampaignConfig, time)},
                                    {"slice", DURATION, offsetof(CampaignConfig, slice)},
                                    {"jobs", WHOLE, offsetof(CampaignConfig, cores)},
                                    {"memory", SIZE, offsetof(CampaignConfig, memory)},
                                    {"seed", WHOLE, offsetof(CampaignConfig, seed)},
                                    {"known", PATH, offsetof(CampaignConfig, known)},
                                    {"opt", PROGRAM, offsetof(CampaignConfig, opt)},
                                    {"llc", PROGRAM, offsetof(CampaignConfig, llc)},
                                    {0}};

static const Key job_keys[] = {{"passes", TEXT, offsetof(CampaignJob, passes)},
                               {"llc-args", TEXT, offsetof(CampaignJob, llc_args)},
                               {"mcpu", TEXT, offsetof(CampaignJob, cpu)},
                               {"engine", TEXT, offsetof(CampaignJob, engine)},
                               {"profile", TEXT, offsetof(CampaignJob, profile)},
                               {"corpus", PATH, offsetof(CampaignJob, corpus)},
                               {"opt", PROGRAM, offsetof(CampaignJob, opt)},
                               {"llc", PROGRAM, offsetof(CampaignJob, llc)},
                               {"flags", TEXT, offsetof(CampaignJob, flags)},
                               {"share", WEIGHT, offsetof(CampaignJob, share)},
                               {"min-llvm", WHOLE, offsetof(CampaignJob, least_llvm)},
                               {0}};

typedef struct {
    CampaignConfig *config;
    const char *path;
    const char *line;
    unsigned line_number;
    const Key *keys; // of the current section, or NULL before the first
    void *section;
    uint32_t keys_seen;
    bool has_campaign;
    IndexVec job_lines;
    GError **error;
} Parser;

G_GNUC_PRINTF(3, 4) static bool fail_at(Parser *parser, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_with(parser->error, ERROR_BAD_INPUT, "%s:%u:%td: error: %.300s", parser->path,
                     parser->line_number, at - parser->line + 1, message);
}

// A number with an optional one-letter unit, or -1.
static double scaled_number(const char *text, const char *units, const double *scales) {
    char *end;
    double value = g_ascii_strtod(text, &end);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(units, g_ascii_tolower(*end)) : NULL;
    if (!g_ascii_isdigit(*text) || (*end && (!unit || end[1])))
        return -1;
    value *= unit ? scales[unit - units] : 1;
    return value < 0x1p53 ? value : -1;
}

double duration_parse(const char *text) {
    return scaled_number(text, "smh", (double[]){1, MINUTE, HOUR});
}

static bool set_number(Parser *parser, const Key *key, const char *value) {
    static const char *const examples[] = {[DURATION] = "a time such as 90s, 15m or 8h",
                                           [SIZE] = "a size such as 512M or 4G",
                                           [WHOLE] = "a whole number",
                                           [WEIGHT] = "a number above 0, such as 2 or 0.5"};
    double number = key->kind == DURATION ? duration_parse(value)
                    : key->kind == SIZE
                        ? scaled_number(value, "kmg", (double[]){0x1p10, 0x1p20, 0x1p30})
                        : scaled_number(value, "", NULL);
    if (key->kind == WHOLE ? number < 0 || number != floor(number) : number <= 0)
        return fail_at(parser, value, "'%s' takes %s, not '%s'", key->name, examples[key->kind],
                       value);
    G_STRUCT_MEMBER(double, parser->section, key->offset) = number;
    return true;
}

static char *resolve(const Parser *parser, const Key *key, const char *value) {
    if (key->kind == TEXT || (key->kind == PROGRAM && !strchr(value, '/')) ||
        g_str_equal(value, "none"))
        return g_strdup(value);
    if (g_str_has_prefix(value, "~/"))
        return g_build_filename(g_get_home_dir(), value + 2, NULL);
    g_autofree char *config = g_canonicalize_filename(parser->path, NULL);
    g_autofree char *folder = g_path_get_dirname(config);
    return g_canonicalize_filename(value, folder);
}

static char *strip(char *text) {
    return g_strchomp(text + strspn(text, " \t"));
}

// Quotes around a whole value are not needed, and do no harm.
static char *unquote(char *value) {
    char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (!close || close[1])
        return value;
    *close = '\0';
    return value + 1;
}

static bool parse_setting(Parser *parser, char *text) {
    char *equals = strchr(text, '=');
    if (!equals)
        return fail_at(parser, text, "expected 'key = value', [campaign] or [job NAME]");
    if (!parser->keys)
        return fail_at(parser, text, "a key must follow [campaign] or [job NAME]");
    *equals = '\0';
    const char *name = strip(text), *value = unquote(strip(equals + 1));
    g_autoptr(GString) names = g_string_new(NULL);
    const Key *key = parser->keys;
    for (; key->name && !g_str_equal(key->name, name); key++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", key->name);
    if (!key->name)
        return fail_at(parser, name, "unknown key '%s'; this section takes %s", name, names->str);
    uint32_t bit = 1U << (key - parser->keys);
    if (parser->keys_seen & bit)
        return fail_at(parser, name, "'%s' is set twice", name);
    parser->keys_seen |= bit;
    if (!*value)
        return fail_at(parser, value, "'%s' has no value", name);
    if (key->kind > PROGRAM)
        return set_number(parser, key, value);
    G_STRUCT_MEMBER(char *, parser->section, key->offset) = resolve(parser, key, value);
    return true;
}

static bool has_job(const CampaignConfig *config, const char *name) {
    VEC_EACH (job, config->jobs)
        if (g_str_equal(job->name, name))
            return true;
    return false;
}

static bool begin_job(Parser *parser, const char *name) {
    CampaignConfig *config = parser->config;
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    if (name[length] || length > LONGEST_JOB_NAME)
        return fail_at(parser, name, "a job's name is up to %d letters, digits, '-' and '_'",
                       LONGEST_JOB_NAME);
    if (has_job(config, name))
        return fail_at(parser, name, "there is already a job '%s'", name);
    if (config->jobs.count == MOST_JOBS)
        return fail_at(parser, name, "there are more than %d jobs", MOST_JOBS);
    VEC_PUSH(config->jobs, (CampaignJob){.name = g_strdup(name), .share = 1});
    VEC_PUSH(parser->job_lines, parser->line_number);
    parser->keys = job_keys;
    parser->section = &VEC_LAST(config->jobs);
    return true;
}

static bool parse_heading(Parser *parser, char *text) {
    if (!g_str_has_suffix(text, "]"))
        return fail_at(parser, text, "']' is missing");
    text[strlen(text) - 1] = '\0';
    char *title = strip(text + 1);
    parser->keys_seen = 0;
    if (g_str_has_prefix(title, "job "))
        return begin_job(parser, strip(title + strlen("job ")));
    if (!g_str_equal(title, "campaign"))
        return fail_at(parser, title, "a section is [campaign] or [job NAME], not [%s]", title);
    if (parser->has_campaign)
        return fail_at(parser, title, "there is already a [campaign]");
    parser->has_campaign = true;
    parser->keys = campaign_keys;
    parser->section = parser->config;
    return true;
}

static bool parse_line(Parser *parser, char *line) {
    parser->line = line;
    parser->line_number++;
    for (char *hash = line; (hash = strchr(hash, '#')); hash++) {
        if (hash == line || g_ascii_isspace(hash[-1])) {
            *hash = '\0';
            break;
        }
    }
    char *text = strip(line);
    if (!*text || *text == ';')
        return true;
    return *text == '[' ? parse_heading(parser, text) : parse_setting(parser, text);
}

static bool check_jobs(Parser *parser) {
    const CampaignConfig *config = parser->config;
    parser->line = "";
    for (uint32_t i = 0; i < config->jobs.count; i++) {
        const CampaignJob *job = &config->jobs.at[i];
        parser->line_number = parser->job_lines.at[i];
        if (!job->passes && !job->llc_args && !job->flags)
            return fail_at(parser, parser->line, "job '%s' needs 'passes' or 'llc-args'",
                           job->name);
    }
    return config->jobs.count || fail_with(parser->error, ERROR_BAD_INPUT,
                                           "%s: error: there is no [job NAME]", parser->path);
}

bool config_parse(const char *text, const char *path, CampaignConfig *config, GError **error) {
    *config = (CampaignConfig){.time = HOUR, .slice = MINUTE, .memory = default_memory};
    Parser parser = {.config = config, .path = path, .error = error};
    g_autoptr(GString) plain = g_string_new(text);
    // Text pasted from a web page has no-break spaces.
    g_string_replace(plain, "\u00a0", " ", 0);
    g_auto(GStrv) lines = g_strsplit(plain->str, "\n", -1);
    bool parsed = true;
    for (char **line = lines; *line && parsed; line++)
        parsed = parse_line(&parser, *line);
    parsed = parsed && check_jobs(&parser);
    VEC_FREE(parser.job_lines);
    if (g_strcmp0(config->known, "none") == 0)
        g_clear_pointer(&config->known, g_free);
    return parsed;
}

bool config_read(const char *path, CampaignConfig *config, GError **error) {
    bool is_default = g_str_equal(path, "default") && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *shipped = is_default ? install_find("nightly/default.conf") : NULL;
    if (shipped)
        path = shipped;
    g_autoptr(GString) text = file_read(path, error);
    if (text && strlen(text->str) != text->len)
        return fail_with(error, ERROR_BAD_INPUT, "%s: error: this is a binary file", path);
    return text && config_parse(text->str, file_display_name(path), config, error);
}

static void free_texts(const Key *keys, void *section) {
    for (const Key *key = keys; key->name; key++)
        if (key->kind <= PROGRAM)
            g_free(G_STRUCT_MEMBER(char *, section, key->offset));
}

void config_remove_job(CampaignConfig *config, unsigned index) {
    CampaignJob *job = &config->jobs.at[index];
    g_free(job->name);
    free_texts(job_keys, job);
    memmove(job, job + 1, (--config->jobs.count - index) * sizeof *job);
}

void config_clear(CampaignConfig *config) {
    while (config->jobs.count)
        config_remove_job(config, config->jobs.count - 1);
    VEC_FREE(config->jobs);
    free_texts(campaign_keys, config);
    *config = (CampaignConfig){0};
}
