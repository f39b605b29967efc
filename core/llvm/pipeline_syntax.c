#include "core/llvm/pipeline_syntax.h"

#include "core/support/error.h"

enum { NESTING_LIMIT = 32, REPEAT_LIMIT = 1024 };

// N if the text starts with "repeat<N>", else 1.
static guint64 repetitions(const char *text) {
    static const char repeat[] = "repeat<";
    return g_str_has_prefix(text, repeat) ? g_ascii_strtoull(text + strlen(repeat), NULL, 10) : 1;
}

static const char *syntax_problem(const char *passes) {
    char expected[NESTING_LIMIT];
    double runs[NESTING_LIMIT + 1] = {1}; // how often what stands at each depth runs
    const char *element = passes;
    unsigned depth = 0;
    char previous = ',';
    for (const char *at = passes; *at; previous = *at++) {
        bool in_parameters = depth && expected[depth - 1] == '>';
        if (!in_parameters && strchr(",(", previous) && strchr(",(<", *at))
            return "a pass name is missing";
        if (!in_parameters && previous == ')' && !strchr(",)", *at))
            return "a comma is missing";
        if (!in_parameters && strchr(",(", previous) && *at != ')')
            element = at + strspn(at, " ");
        if (*at == '(' || *at == '<') {
            if (depth == NESTING_LIMIT)
                return "it nests more than 32 deep";
            runs[depth + 1] = runs[depth] * (double)repetitions(element);
            if (runs[depth + 1] > REPEAT_LIMIT)
                return "it repeats a pass more than 1024 times";
            expected[depth++] = *at == '(' ? ')' : '>';
        } else if ((*at == ')' || *at == '>') && (!depth || expected[--depth] != *at)) {
            return "its brackets do not match";
        }
    }
    return depth ? "its brackets do not match" : previous == ',' ? "a pass name is missing" : NULL;
}

bool pipeline_check_syntax(const char *passes, GError **error) {
    const char *problem = syntax_problem(passes);
    return !problem || fail_with(error, ERROR_BAD_INPUT, "bad pipeline '%s': %s", passes, problem);
}

// The first `wanted` outside all brackets, or the end.
static const char *find_outside(const char *at, char wanted) {
    for (int depth = 0; *at && (depth || *at != wanted); at++)
        depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
    return at;
}

GPtrArray *pipeline_elements(const char *passes) {
    GPtrArray *elements = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = passes; *at;) {
        const char *end = find_outside(at, ',');
        g_ptr_array_add(elements, g_strstrip(g_strndup(at, (size_t)(end - at))));
        at = end + (*end == ',');
    }
    return elements;
}

typedef struct {
    PipelineFilter *opens, *is_bare;
    GPtrArray *steps;
} Flattening;

static void flatten(const Flattening *flattening, const char *passes, const char *outer,
                    unsigned depth);

static void flatten_adaptor(const Flattening *flattening, const char *element, const char *prefix,
                            unsigned depth) {
    const char *open = find_outside(element, '(');
    g_autofree char *inner = g_strndup(open + 1, strlen(open) - 2);
    if (g_str_has_prefix(element, "repeat<")) {
        for (guint64 i = 0; i < repetitions(element); i++)
            flatten(flattening, inner, prefix, depth);
        return;
    }
    // The parameters of function<...> only say when analyses are dropped.
    int length =
        g_str_has_prefix(element, "function<") ? (int)strlen("function") : (int)(open - element);
    g_autofree char *wrapped = g_strdup_printf("%s%.*s(", prefix, length, element);
    flatten(flattening, inner, wrapped, depth + 1);
}

static void flatten(const Flattening *flattening, const char *passes, const char *outer,
                    unsigned depth) {
    g_autoptr(GString) prefix = g_string_new(outer);
    g_autofree char *suffix = g_strnfill(depth, ')');
    g_autoptr(GPtrArray) elements = pipeline_elements(passes);
    for (unsigned i = 0; i < elements->len; i++) {
        const char *element = elements->pdata[i];
        if (g_str_has_prefix(element, "require<"))
            g_string_append_printf(prefix, "%s,", element);
        else if (*find_outside(element, '(') && (!flattening->opens || flattening->opens(element)))
            flatten_adaptor(flattening, element, prefix->str, depth);
        else if (flattening->is_bare(element))
            g_ptr_array_add(flattening->steps, g_strdup(element));
        else if (!g_str_has_prefix(element, "invalidate<"))
            g_ptr_array_add(flattening->steps, g_strconcat(prefix->str, element, suffix, NULL));
    }
}

GPtrArray *pipeline_flatten(const char *passes, PipelineFilter *opens, PipelineFilter *is_bare) {
    Flattening flattening = {opens, is_bare, g_ptr_array_new_with_free_func(g_free)};
    flatten(&flattening, passes, "", 0);
    return flattening.steps;
}
