#include "validator/hazard/timing_hazard.h"

#include "core/gcn/read/link.h"
#include "core/gcn/timing/timing.h"
#include "core/llvm/inspect.h"
#include "core/llvm/module.h"
#include "core/support/json.h"

enum { MOST_REPORTED = 10, LONGEST_PATH_SHOWN = 12 };

static const char *const kind_names[] = {[HAZARD_MISSING_WAIT] = "missing-wait",
                                         [HAZARD_WAIT_STATES] = "wait-states",
                                         [HAZARD_MEMORY_ORDER] = "memory-order"};

static json_t *place_to_json(const MachineFunction *function, uint32_t index,
                             const char *otherwise) {
    const Instruction *instruction = index == NO_NODE ? NULL : &function->instructions.at[index];
    return json_pack("{so so}", "line", instruction ? json_integer(instruction->line) : json_null(),
                     "text", json_text(instruction ? instruction->text : otherwise));
}

// Each block's part between the two instructions.
static json_t *path_to_json(const MachineFunction *function, const Violation *violation) {
    json_t *path = json_array();
    VEC_EACH (index, violation->blocks) {
        const CodeBlock *block = &function->blocks.at[*index];
        uint32_t first = block->first, last = block->end - 1;
        if (block->first == block->end)
            continue;
        if (index == violation->blocks.at && violation->first != NO_NODE)
            first = violation->first;
        if (index == &VEC_LAST(violation->blocks) && violation->second != NO_NODE)
            last = violation->second;
        json_array_append_new(path, json_pack("{so si si}", "label", json_text(block->label),
                                              "from", (int)function->instructions.at[first].line,
                                              "to", (int)function->instructions.at[last].line));
    }
    return path;
}

static bool takes_back_edge(const MachineFunction *function, const IndexVec *path) {
    for (uint32_t i = 1; i < path->count; i++)
        if (function->blocks.at[path->at[i]].position <=
            function->blocks.at[path->at[i - 1]].position)
            return true;
    return false;
}

static char *source_text(LLVMValueRef instruction) {
    char *text = instruction ? value_text(instruction) : NULL;
    char *metadata = text ? strstr(text, ", !") : NULL;
    if (metadata)
        *metadata = '\0';
    return text ? g_strstrip(text) : NULL;
}

static void append_place(GString *text, const MachineFunction *function, uint32_t index,
                         const char *otherwise) {
    if (index == NO_NODE)
        g_string_append(text, otherwise);
    else
        g_string_append_printf(text, "%s at line %u", function->instructions.at[index].mnemonic,
                               function->instructions.at[index].line);
}

static char *message_of(const MachineFunction *function, const Violation *violation,
                        const char *name, const char *demand, const char *cure) {
    const Rule *rule = violation->rule;
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s: ", rule->name);
    if (demand)
        g_string_append_printf(text, "for `%s`, %s", demand, rule->text);
    else if (rule->text && *rule->text == 'i' && name)
        g_string_append_printf(text, "%s %s", name, rule->text);
    else if (rule->text)
        g_string_append(text, rule->text);
    else if (violation->needed)
        g_string_append_printf(text, "%u of %u wait states%s%s",
                               violation->needed - violation->missing, violation->needed,
                               name ? " on " : "", name ? name : "");
    else
        g_string_append_printf(text, "nothing resolves the dependency%s%s", name ? " on " : "",
                               name ? name : "");
    if (violation->first == NO_NODE && violation->second == NO_NODE)
        return g_string_free(text, FALSE);
    bool is_one = rule->flags & IN_POLICY;
    g_string_append(text, is_one ? ", in " : ", from ");
    append_place(text, function, violation->first, "the entry");
    if (!is_one)
        append_place(g_string_append(text, " to "), function, violation->second, "the end");
    g_string_append_printf(text, "; it needs `%s`", cure);
    return g_string_free(text, FALSE);
}

static json_t *violation_to_json(const MachineFunction *function, const Violation *violation) {
    const Rule *rule = violation->rule;
    // What a caller may have left pending covers a whole file of registers.
    bool has_name = violation->count && violation->location < LOCATION_HARDWARE;
    g_autofree char *name = has_name ? location_name(violation->location, violation->count) : NULL;
    g_autofree char *cure = violation_cure(violation, function->features);
    g_autofree char *demand = source_text(violation->demanded_by);
    g_autofree char *message = message_of(function, violation, name, demand, cure);
    return json_pack("{ss ss ss so ss ss so so so so sb ss so sn}", "kind", kind_names[rule->kind],
                     "level", "machine", "status", violation->is_doubt ? "undecided" : "shown",
                     "message", json_text(message), "rule", rule->name, "source", rule->source,
                     "register", json_text(name), "first",
                     place_to_json(function, violation->first, "(the entry)"), "second",
                     place_to_json(function, violation->second, "(the end)"), "path",
                     path_to_json(function, violation), "back_edge",
                     takes_back_edge(function, &violation->blocks), "cure", cure, "demanded_by",
                     json_text(demand), "witness");
}

static void explain_place(GString *text, const char *role, const json_t *place) {
    g_autofree char *line = g_strdup_printf("line %.0f:", number_at(place, "line"));
    g_string_append_printf(text, "%-8s%-11s%s\n", role, number_at(place, "line") ? line : "",
                           text_or_empty(place, "text"));
}

static void explain(GString *text, const json_t *hazard, bool is_one) {
    if (text->len)
        g_string_append_printf(text, "\n%s\n", text_or_empty(hazard, "message"));
    const json_t *first = json_object_get(hazard, "first"),
                 *second = json_object_get(hazard, "second");
    const json_t *path = json_object_get(hazard, "path");
    explain_place(text, is_one ? "in" : "first", first);
    if (!is_one) {
        explain_place(text, "second", second);
        g_string_append(text, "path    lines");
    }
    for (size_t i = 0, count = is_one ? 0 : json_array_size(path); i < count; i++) {
        const json_t *step = json_array_get(path, i);
        if (i < LONGEST_PATH_SHOWN || i + 1 == count)
            g_string_append_printf(text, " %.0f-%.0f%s", number_at(step, "from"),
                                   number_at(step, "to"), i + 1 < count ? "," : "\n");
        else if (i == LONGEST_PATH_SHOWN)
            g_string_append(text, " ...,");
    }
    g_string_append_printf(text, "cure    %s, %s\nsource  %s\n", text_or_empty(hazard, "cure"),
                           is_one ? "in its cache policy" : "before the second",
                           text_or_empty(hazard, "source"));
}

static void conclude(const MachineFunction *function, const Timing *timing, bool has_source,
                     CheckResult *result) {
    const Violations *violations = &timing->violations;
    bool is_hazard = violations->count && !violations->at[0].is_doubt;
    if (is_hazard) {
        GString *text = g_string_new(NULL);
        result->hazards = json_array();
        for (uint32_t i = 0;
             i < MIN(violations->count, MOST_REPORTED) && !violations->at[i].is_doubt; i++) {
            json_array_append_new(result->hazards, violation_to_json(function, &violations->at[i]));
            explain(text, json_array_get(result->hazards, i),
                    violations->at[i].rule->flags & IN_POLICY);
        }
        result->explanation = g_string_free(text, FALSE);
        check_result_set(result, VERDICT_HAZARD, "%s",
                         text_or_empty(json_array_get(result->hazards, 0), "message"));
    } else if (timing->unruled != NO_NODE) {
        const Instruction *instruction = &function->instructions.at[timing->unruled];
        check_result_set(result, VERDICT_UNKNOWN, "the timing rules do not cover %s: %s at line %u",
                         timing->lacked, instruction->text, instruction->line);
    } else if (violations->count) {
        g_autoptr(json_t) doubt = violation_to_json(function, &violations->at[0]);
        check_result_set(result, VERDICT_UNKNOWN, "a hazard is neither shown nor ruled out: %s",
                         text_or_empty(doubt, "message"));
    } else {
        check_result_set(result, VERDICT_PROVED,
                         "no hazard: no wait or wait state is missing on any path%s",
                         has_source ? "" : "; memory order needs the IR");
    }
}

// Follows the calls of the file's own functions; the rest are checked by the convention. The linker
// lets a callee's tail call of other code come back only if that code is named to it.
static MachineFunction *read_linked(const Assembly *assembly, FunctionRequest request,
                                    GError **error) {
    g_autoptr(MachineFunction) first = machine_function_read(assembly, &request, error);
    if (!first)
        return NULL;
    machine_function_link(first, assembly, request, &(KnownCalls){0}, NULL);
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    VEC_EACH (block, first->blocks)
        if (block->callee && block->exit == LEAVES_PLAINLY && first->callees && first->callees->len)
            g_ptr_array_add(outside, (char *)block->callee);
    if (!outside->len)
        return g_steal_pointer(&first);
    MachineFunction *function = machine_function_read(assembly, &request, error);
    machine_function_link(function, assembly, request, &(KnownCalls){.outside = outside}, NULL);
    return function;
}

static bool check_once(const Assembly *assembly, FunctionRequest request, LLVMValueRef source,
                       const CheckOptions *options, CheckResult *result) {
    g_autoptr(GError) error = NULL;
    g_autoptr(MachineFunction) function = read_linked(assembly, request, &error);
    check_result_clear(result);
    if (!function) {
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", error->message);
        return false;
    }
    g_auto(Timing) timing = timing_check(function, source, options->llc_features);
    conclude(function, &timing, source, result);
    return function->descriptor.settings.preload_length > 0;
}

static FunctionRequest request_for(const char *name, LLVMValueRef source,
                                   const CheckOptions *options) {
    const char *cpu = source ? string_attribute(source, "target-cpu") : NULL;
    return (FunctionRequest){name, cpu && g_str_has_prefix(cpu, "gfx") ? cpu : NULL,
                             .wave_size = options->wave_size};
}

void hazard_check_timing(const Assembly *assembly, const char *name, LLVMValueRef source,
                         const CheckOptions *options, CheckResult *result) {
    FunctionRequest request = request_for(name, source, options);
    // Assembling would double what a fuzzer's trial costs, so it waits until the text shows
    // something.
    request.as_written = options->terse && assembly_is_only_text(assembly) &&
                         !(options->steps & ~STEPS_WITHOUT_SOLVER);
    bool preloads = check_once(assembly, request, source, options, result);
    if (request.as_written && result->verdict != VERDICT_PROVED) {
        request.as_written = false;
        check_once(assembly, request, source, options, result);
    }
    request.without_preloading = true;
    if (preloads && result->verdict == VERDICT_PROVED)
        check_once(assembly, request, source, options, result);
}

json_t *hazard_list_timing(const Assembly *assembly, const char *name, LLVMValueRef source,
                           const CheckOptions *options) {
    g_autoptr(MachineFunction) function =
        read_linked(assembly, request_for(name, source, options), NULL);
    if (!function)
        return NULL;
    g_auto(Timing) timing = timing_check(function, source, options->llc_features);
    if (timing.unruled != NO_NODE)
        return NULL;
    json_t *all = json_array();
    VEC_EACH (violation, timing.violations)
        json_array_append_new(all, violation_to_json(function, violation));
    return all;
}

void hazard_qualify(CheckResult *result, const CheckResult *timing) {
    if (timing->verdict == VERDICT_PROVED || result->verdict == VERDICT_WRONG ||
        result->verdict == VERDICT_UNSUPPORTED)
        return;
    g_autofree char *reason = g_steal_pointer(&result->reason);
    check_result_set(result, VERDICT_UNKNOWN, "%s%s; %s",
                     result->verdict == VERDICT_UNKNOWN ? "" : "the values agree ", reason,
                     timing->reason);
}

const char *hazard_rule(const json_t *hazards) {
    return json_text_at(json_array_get(hazards, 0), "rule");
}
