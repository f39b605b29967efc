#include "validator/verdict.h"

#include "core/support/json.h"

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"proved", "bounded", "wrong",
                                                     "hazard", "unknown", "unsupported"};
    return names[verdict];
}

const char *difference_name(DifferenceKind difference) {
    static const char *const names[DIFFERENCE_COUNT] = {
        "none", "undefined", "poison", "value", "memory", "calls", "termination"};
    return names[difference];
}

void check_result_set(CheckResult *result, Verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(result->reason);
    result->reason = reason;
    result->verdict = verdict;
}

void check_result_note(CheckResult *result, const char *note) {
    result->notes = result->notes ? result->notes : json_array();
    json_array_append_new(result->notes, json_text(note));
}

void check_result_refuse_witness(CheckResult *result, const GError *why) {
    if (result->witness_fault)
        return;
    result->witness_fault = g_strdup(why->message);
    check_result_note(result, why->message);
}

void check_result_clear(CheckResult *result) {
    g_free(result->reason);
    g_free(result->explanation);
    g_free(result->witness_fault);
    json_decref(result->witness);
    json_decref(result->hazards);
    json_decref(result->coverage);
    json_decref(result->notes);
    *result = (CheckResult){0};
}

bool verdict_is_worse(Verdict verdict, Verdict than) {
    static const int rank[VERDICT_COUNT] = {[VERDICT_BOUNDED] = 1,
                                            [VERDICT_UNKNOWN] = 2,
                                            [VERDICT_UNSUPPORTED] = 3,
                                            [VERDICT_HAZARD] = 4,
                                            [VERDICT_WRONG] = 5};
    return rank[verdict] > rank[than];
}

void reason_generalise(const char *reason, char *out, size_t size) {
    size_t length = 0;
    for (const char *at = reason; *at && *at != '\n' && length < size - 2; at++) {
        bool starts_word = at == reason || !(g_ascii_isalnum(at[-1]) || at[-1] == '_');
        bool is_number = g_ascii_isdigit(*at) && starts_word;
        bool is_name = *at == '%' || (*at == '@' && !g_str_has_prefix(at, "@llvm."));
        out[length++] = is_number ? 'N' : *at;
        while ((is_number || is_name) && (g_ascii_isalnum(at[1]) || at[1] == '.' || at[1] == '_'))
            at++;
    }
    out[length] = '\0';
}
