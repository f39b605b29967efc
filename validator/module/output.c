#include "validator/module/output.h"

#include "core/support/json.h"
#include "core/support/terminal.h"
#include "validator/coverage.h"
#include "validator/module/symbols.h"

static const char *const fault_names[] = {
    [COMPILER_CRASHED] = "crash", [COMPILER_HUNG] = "hang", [COMPILER_INVALID_IR] = "invalid-ir"};

// Names in IR can hold any byte, a terminal's escapes among them.
static void print_escaped(FILE *out, const char *text, size_t length) {
    for (const char *at = text; at < text + length; at++) {
        if (g_ascii_iscntrl(*at) && *at != '\t')
            fprintf(out, "\\%02X", *at);
        else
            fputc(*at, out);
    }
}

void print_indented(FILE *out, const char *text) {
    const char *indent = text && *text == ' ' ? "" : "  ";
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        fputs(length ? indent : "", out);
        print_escaped(out, text, length);
        fputc('\n', out);
        text += length + (text[length] == '\n');
    }
}

void print_heading(FILE *out, const char *function, Style style, const char *word, const char *pass,
                   const char *message) {
    g_autofree char *rest =
        pass ? g_strdup_printf(" after %s: %s", pass, message) : g_strconcat(": ", message, NULL);
    if (!g_str_equal(function, WHOLE_MODULE))
        fputc('@', out);
    print_escaped(out, function, strlen(function));
    fprintf(out, ": %s%s%s", terminal_style(out, style), word, terminal_style(out, STYLE_PLAIN));
    print_escaped(out, rest, strlen(rest));
    fputc('\n', out);
}

static bool has_warning(const FunctionReport *report) {
    return json_array_size(report->result.hazards) && report->result.verdict != VERDICT_HAZARD;
}

static const char *pass_to_name(const FunctionReport *report) {
    return report->result.verdict == VERDICT_PROVED ? NULL : report->stage.pass;
}

// With these named, the rest of a pipeline counts as cleared.
static void print_open_steps(FILE *out, const json_t *steps) {
    g_autoptr(GString) lines = g_string_new(NULL);
    size_t open = 0, count = json_array_size(steps);
    for (size_t i = 0; i < count; i++) {
        const json_t *step = json_array_get(steps, i);
        if (g_str_equal(json_text_at(step, "verdict"), verdict_name(VERDICT_PROVED)))
            continue;
        open++;
        g_string_append_printf(lines, "    %s: %s: %s\n", json_text_at(step, "pass"),
                               json_text_at(step, "verdict"), json_text_at(step, "reason"));
    }
    if (count < 2 || !open)
        return;
    fprintf(out, "  %zu of the %zu passes that changed it are proved; the others:\n", count - open,
            count);
    print_indented(out, lines->str);
}

static void print_function(FILE *out, const Validation *validation, const FunctionReport *report) {
    const CheckResult *result = &report->result;
    Style style = result->verdict <= VERDICT_BOUNDED  ? STYLE_GOOD
                  : result->verdict <= VERDICT_HAZARD ? STYLE_BAD
                                                      : STYLE_WARNING;
    if (!validation->hazards_alone || !has_warning(report) || result->verdict != VERDICT_PROVED)
        print_heading(out, report->name, style, verdict_name(result->verdict), pass_to_name(report),
                      result->reason);
    print_indented(out, result->explanation);
    if (result->coverage && result->verdict == VERDICT_UNKNOWN) {
        g_autofree char *coverage = coverage_describe(result->coverage);
        print_indented(out, coverage);
    }
    if (result->verdict != VERDICT_WRONG && result->verdict != VERDICT_HAZARD)
        print_open_steps(out, report->steps);
    for (size_t i = 0; i < json_array_size(result->notes); i++)
        print_heading(out, report->name, STYLE_WARNING, "note", NULL,
                      json_string_value(json_array_get(result->notes, i)));
    for (size_t i = 0; has_warning(report) && i < json_array_size(result->hazards); i++) {
        const char *message = json_text_at(json_array_get(result->hazards, i), "message");
        print_heading(out, report->name, STYLE_WARNING, "warning", NULL,
                      message ? message : "SGPR hazard");
    }
    print_indented(out, report->hazard_text);
}

static void print_summary(FILE *out, const Validation *validation) {
    unsigned counts[VERDICT_COUNT] = {0}, warned = 0;
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        if (!validation->hazards_alone || !has_warning(report))
            counts[report->result.verdict]++;
        warned += has_warning(report);
    }
    fprintf(out, "%u functions", validation->functions->len);
    const char *separator = ": ";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (counts[verdict]) {
            fprintf(out, "%s%u %s", separator, counts[verdict], verdict_name(verdict));
            separator = ", ";
        }
    }
    if (warned)
        fprintf(out, "%s%u with warnings", separator, warned);
    fputc('\n', out);
}

void validation_print(const Validation *validation, FILE *out) {
    for (unsigned i = 0; i < validation->functions->len; i++)
        print_function(out, validation, validation->functions->pdata[i]);
    for (unsigned i = 0; i < validation->notes->len; i++) {
        fputs("note: ", out);
        print_escaped(out, validation->notes->pdata[i], strlen(validation->notes->pdata[i]));
        fputc('\n', out);
    }
    if (validation->fault) {
        fprintf(out, "%s%s%s in %s:\n", terminal_style(out, STYLE_BAD),
                fault_names[validation->fault->code], terminal_style(out, STYLE_PLAIN),
                validation->faulty_stage.pass);
        g_autofree char *message = toolchain_demangle(validation->fault->message);
        print_indented(out, message);
    }
    if (validation->functions->len > 1)
        print_summary(out, validation);
}

static json_t *function_to_json(const FunctionReport *report) {
    const CheckResult *result = &report->result;
    json_t *json = json_pack(
        "{so ss sf so so ss? si so sO? so}", "name", json_text(report->name), "verdict",
        verdict_name(result->verdict), "seconds", result->seconds, "reason",
        json_text(result->reason), "pass", json_text(pass_to_name(report)), "difference",
        result->difference ? difference_name(result->difference) : NULL, "runs", (int)result->runs,
        "explanation", json_text(result->explanation), "witness", result->witness, "hazards",
        result->hazards ? json_incref(result->hazards) : json_array());
    json_object_set_new(json, "notes", result->notes ? json_incref(result->notes) : json_array());
    json_object_set_new(json, "steps", report->steps ? json_incref(report->steps) : json_array());
    if (!result->coverage)
        return json;
    json_t *coverage = json_copy(result->coverage);
    json_object_set(json, "unreached", json_object_get(coverage, "unreached"));
    json_object_del(coverage, "unreached");
    json_object_set_new(json, "coverage", coverage);
    return json;
}

json_t *validation_to_json(const Validation *validation) {
    json_t *functions = json_array(), *notes = json_array(), *fault = json_null();
    for (unsigned i = 0; i < validation->functions->len; i++)
        json_array_append_new(functions, function_to_json(validation->functions->pdata[i]));
    for (unsigned i = 0; i < validation->notes->len; i++)
        json_array_append_new(notes, json_text(validation->notes->pdata[i]));
    if (validation->fault)
        fault = json_pack("{ss so so}", "kind", fault_names[validation->fault->code], "pass",
                          json_text(validation->faulty_stage.pass), "message",
                          json_text(validation->fault->message));
    return json_pack("{si so so so}", "format", 1, "functions", functions, "notes", notes,
                     "compiler_fault", fault);
}
