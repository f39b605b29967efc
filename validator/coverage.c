#include "validator/coverage.h"

#include "core/support/json.h"

#include <math.h>

enum { MOST_LISTED = 100, MOST_DESCRIBED = 6 };

static const char *const sides[] = {"source", "target"};

Coverage coverage_begin(const WaveProgram *program) {
    return (Coverage){program, g_new0(bool, program->stretches.count + 1)};
}

void coverage_clear(Coverage *coverage) {
    g_clear_pointer(&coverage->reached, g_free);
}

static double share_of(const Coverage *coverage) {
    uint64_t all = 0, reached = 0;
    for (uint32_t index = 0; index < coverage->program->stretches.count; index++) {
        all += coverage->program->stretches.at[index].instructions;
        reached +=
            coverage->reached[index] ? coverage->program->stretches.at[index].instructions : 0;
    }
    return all ? (double)reached / (double)all : 0;
}

// IR by its blocks; machine code by the line at which each gap begins.
static json_t *list_unreached(const Coverage *coverage) {
    const WaveProgram *program = coverage->program;
    json_t *places = json_array();
    for (uint32_t index = 0; index < program->stretches.count; index++) {
        const WaveStretch *stretch = &program->stretches.at[index];
        const char *block = program->blocks.at[stretch->block].name;
        if (coverage->reached[index] || json_array_size(places) == MOST_LISTED ||
            (program->is_machine_code ? index && !coverage->reached[index - 1] : !block))
            continue;
        g_autofree char *place =
            program->is_machine_code
                ? g_strdup_printf("line %u", program->origins.at[stretch->origin].line)
                : g_strconcat("%", block, NULL);
        json_array_append_new(places, json_text(place));
    }
    return places;
}

void coverage_report(const Coverage *source, const Coverage *target, CheckResult *result) {
    double of_source = share_of(source), of_target = share_of(target);
    if (result->coverage && of_source + of_target <= number_at(result->coverage, sides[0]) +
                                                         number_at(result->coverage, sides[1]))
        return;
    json_decref(result->coverage);
    result->coverage =
        json_pack("{sf sf s{so so}}", sides[0], of_source, sides[1], of_target, "unreached",
                  sides[0], list_unreached(source), sides[1], list_unreached(target));
}

char *coverage_describe(const json_t *coverage) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "runs covered %.0f%% of the source and %.0f%% of the target",
                    floor(100 * number_at(coverage, sides[0])),
                    floor(100 * number_at(coverage, sides[1])));
    for (size_t side = 0; side < G_N_ELEMENTS(sides) && number_at(coverage, sides[0]) > 0; side++) {
        const json_t *places = json_object_get(json_object_get(coverage, "unreached"), sides[side]);
        size_t count = json_array_size(places);
        if (count)
            g_string_append_printf(text, "; never reached in the %s: ", sides[side]);
        for (size_t i = 0; i < MIN(count, MOST_DESCRIBED); i++)
            g_string_append_printf(text, "%s%s", i ? ", " : "",
                                   json_string_value(json_array_get(places, i)));
        g_string_append(text, count > MOST_DESCRIBED ? " and more" : "");
    }
    return g_string_free(text, FALSE);
}
