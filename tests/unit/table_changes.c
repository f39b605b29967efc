// Adds, drops and moves each row of the table, and nothing is proved that the row does not allow.
// Generated programs get probes at their entry and their returns: opaque calls, accesses and loops
// of which no promise is known to hold.
#include "core/llvm/module.h"
#include "core/lower/ir/table.h"
#include "core/support/rng.h"
#include "fuzz/gen/generate.h"
#include "tests/support/test.h"
#include "validator/check.h"

#include <stdio.h>
#include <string.h>

// <place.1> and <place.2> are two places of one sort. # becomes 1 at the entry, and 2 at a return.
static const char probes[] =
    "  %t.a# = <marker.#> call <result.#> ptr @t.use(ptr <pointer.#> %t.p, i32 <integer.#> %t.i, "
    "float <float.#> %t.x, ptr %t.local) <call.#> <call-node.#>\n"
    "  %t.b# = load ptr, ptr %t.q, align 8 <load.#>\n"
    "  %t.n# = load i32, ptr %t.p, align 4 <load-integer.#>\n"
    "  store float %t.x, ptr %t.p, align 4, !tbaa !4, !alias.scope !7, !noalias !11\n"
    "  store ptr %t.p, ptr %t.q, align 8 <store.#>\n"
    "  %t.d# = fdiv float 1.0, %t.x <division.#>\n"
    "  %t.c# = inttoptr i32 %t.i to ptr <cast.#>\n"
    "  %t.k# = call i1 (...) @t.sink(ptr %t.a#, ptr %t.b#, ptr %t.c#, i32 %t.n#, float %t.d#)\n";

static const char loop[] = "  br label %t.loop#\n"
                           "t.loop#:\n"
                           "  %t.v# = load i32, ptr %t.p, !llvm.access.group !9\n"
                           "  store i32 %t.v#, ptr %t.q, !llvm.access.group !9\n"
                           "  br i1 %t.k#, label %t.loop#, label %t.out#, !llvm.loop !2#\n"
                           "t.out#:\n";

static const char declarations[] =
    "declare <declared-result.1> ptr @t.use(ptr <declared-pointer.1>, i32, float, ptr) "
    "unnamed_addr "
    "<declaration.1>\n"
    "declare i1 @t.sink(...)\n"
    "!0 = !{}\n!1 = !{!\"root\"}\n!2 = !{!\"float\", !1, i64 0}\n!3 = !{!\"int\", !1, i64 0}\n"
    "!4 = !{!2, !2, i64 0}\n!5 = distinct !{!5}\n!6 = distinct !{!6, !5}\n!7 = !{!6}\n"
    "!8 = !{!3, !3, i64 0}\n!9 = distinct !{}\n!10 = distinct !{!10, !5}\n!11 = !{!10}\n"
    "!21 = distinct !{!21 <loop.1>}\n!22 = distinct !{!22 <loop.2>}\n";

typedef struct {
    const char *name;
    RowKind kind;
    bool has_two;
} Place;

static const Place places[] = {
    {"pointer", OF_ATTRIBUTE, true},
    {"integer", OF_ATTRIBUTE, true},
    {"float", OF_ATTRIBUTE, true},
    {"result", OF_ATTRIBUTE, true},
    {"call", OF_ATTRIBUTE, true},
    {"parameter", OF_ATTRIBUTE, true},
    {"function", OF_ATTRIBUTE, false},
    {"declaration", OF_ATTRIBUTE, false},
    {"declared-pointer", OF_ATTRIBUTE, false},
    {"declared-result", OF_ATTRIBUTE, false},
    {"call", OF_STRING_ATTRIBUTE, true},
    {"function", OF_STRING_ATTRIBUTE, false},
    {"declaration", OF_STRING_ATTRIBUTE, false},
    {"call-node", OF_METADATA, true},
    {"load", OF_METADATA, true},
    {"load-integer", OF_METADATA, true},
    {"store", OF_METADATA, true},
    {"division", OF_METADATA, true},
    {"cast", OF_METADATA, true},
    {"loop", OF_LOOP, true},
    {"marker", OF_MARKER, true},
    {"last-marker", OF_MARKER, false},
};

// What follows the name, where that is not nothing (or an empty node, for metadata).
static const struct {
    RowKind kind;
    const char *names, *rest;
} arguments[] = {
    {OF_ATTRIBUTE, "align", " 64"},
    {OF_ATTRIBUTE, "alignstack dereferenceable dereferenceable_or_null", "(64)"},
    {OF_ATTRIBUTE, "byref byval elementtype inalloca preallocated sret", "([8 x i64])"},
    {OF_ATTRIBUTE, "captures", "(none)"},
    {OF_ATTRIBUTE, "memory", "(read)"},
    {OF_ATTRIBUTE, "nofpclass", "(nan)"},
    {OF_ATTRIBUTE, "range", "(i32 0, 9)"},
    {OF_ATTRIBUTE, "allockind", "(\"alloc\")"},
    {OF_ATTRIBUTE, "allocsize vscale_range", "(1)"},
    {OF_ATTRIBUTE, "initializes", "((0, 4))"},
    {OF_ATTRIBUTE, "optnone", " noinline"},
    {OF_STRING_ATTRIBUTE, "target-features", "=\"+avx\""},
    {OF_STRING_ATTRIBUTE, "denormal-fp-math denormal-fp-math-f32", "=\"preserve-sign\""},
    {OF_STRING_ATTRIBUTE, "frame-pointer", "=\"all\""},
    {OF_METADATA, "align dereferenceable dereferenceable_or_null", "!{i64 64}"},
    {OF_METADATA, "range noalias.addrspace", "!{i32 1, i32 9}"},
    {OF_METADATA, "fpmath", "!{float 2.5}"},
    {OF_METADATA, "tbaa", "!8"},
    {OF_METADATA, "llvm.loop", "!21"},
    {OF_METADATA, "tbaa.struct", "!{i64 0, i64 4, !8}"},
    {OF_METADATA, "noalias", "!7"},
    {OF_METADATA, "alias.scope", "!11"},
    {OF_METADATA, "llvm.access.group", "!9"},
    {OF_METADATA, "annotation", "!{!\"note\"}"},
    {OF_METADATA, "captures", "!{!\"address\"}"},
    {OF_METADATA, "mmra", "!{!\"a\", !\"b\"}"},
    {OF_METADATA, "prof", "!{!\"branch_weights\", i32 1}"},
    {OF_METADATA, "callsite", "!{i64 1}"},
    {OF_METADATA, "alloc_token", "!{!\"int\", i1 false}"},
    {OF_LOOP, "llvm.loop.parallel_accesses", ", !9"},
    {OF_LOOP, "llvm.loop.estimated_trip_count", ", i32 4"},
};

// The verifier takes these only with intrinsics, allocas, debug information or profiles.
static const char placeless[] = "elementtype immarg inalloca swifterror dbg DIAssignID memprof";
// These take a promise away, or make none alone, so a target may add them.
static const char harmless[] = "convergent null_pointer_is_valid llvm.access.group llvm.loop";

static bool is_listed(const char *list, const char *name) {
    g_auto(GStrv) names = g_strsplit(list, " ", 0);
    return g_strv_contains((const char *const *)names, name);
}

static char *spell(const TableRow *row) {
    const char *rest = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        if (arguments[i].kind == row->kind && is_listed(arguments[i].names, row->name))
            rest = arguments[i].rest;
    g_autofree char *name = g_strdelimit(g_strdup(row->name), "*", 'x');
    switch (row->kind) {
    case OF_STRING_ATTRIBUTE:
        return g_strdup_printf("\"%s\"%s", name, rest ? rest : "=\"true\"");
    case OF_METADATA:
        return g_strdup_printf(", !%s %s", name, rest ? rest : "!0");
    case OF_LOOP:
        return g_strdup_printf(", !{!\"%s\"%s}", name, rest ? rest : "");
    default:
        return g_strconcat(name, rest, NULL);
    }
}

static void append_numbered(GString *text, const char *lines, char number) {
    g_autofree char *copy = g_strdelimit(g_strdup(lines), "#", number);
    g_string_append(text, copy);
}

// NULL unless the function has the plain header and the one return that the probes need.
static char *add_probes(const char *program) {
    g_autoptr(GRegex) shape = g_regex_new("\\A(.*?)^define (i\\d+) @f\\(([^\\n#]+)\\) "
                                          "{\\n(\\w+:\\n)((?:(?!  ret ).)*)  ret ([^\\n]*)\\n"
                                          "((?:(?!  ret |^!).)*)\\Z",
                                          G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(shape, program, 0);
    if (g_strv_length(parts) < 8)
        return NULL;
    const char *type = parts[2], *parameters = parts[3];
    GString *text = g_string_new(parts[1]);
    g_string_append_printf(text,
                           "define %s @f(ptr <parameter.1> %%t.p, ptr <parameter.2> %%t.q, i32 "
                           "%%t.i, float %%t.x, %s) <function.1> {\n%s  %%t.local = alloca i32\n",
                           type, parameters, parts[4]);
    append_numbered(text, probes, '1');
    g_string_append(text, parts[5]);
    append_numbered(text, probes, '2');
    append_numbered(text, loop, '1');
    append_numbered(text, loop, '2');
    g_string_append_printf(
        text,
        "  call i1 (...) @t.sink(%s)\n  %%t.r = <last-marker.1> call %s @t.last(ptr %%t.p, ptr "
        "%%t.q, i32 %%t.i, float %%t.x, %s)\n  ret %s %%t.r\n%s%s"
        "declare %s @t.last(ptr, ptr, i32, float, %s)\n",
        parts[6], type, parameters, type, parts[7], declarations, type, parameters);
    return g_string_free(text, false);
}

// With the row at one of the place's two ends, or with `end` 0 nowhere. NULL if that is not valid.
static LLVMModuleRef fill(LLVMContextRef context, const char *probed, const Place *place,
                          unsigned end, const TableRow *row) {
    g_autofree char *mark = g_strdup_printf("<%s.%u>", place->name, end), *spelt = spell(row);
    g_autoptr(GString) marked = g_string_new(probed);
    g_string_replace(marked, mark, spelt, 0);
    g_autoptr(GRegex) marks = g_regex_new("<[a-z-]+\\.[12]>", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(marks, marked->str, -1, 0, "", 0, NULL);
    return module_parse(context, text, strlen(text), "probed", NULL);
}

// `bounded` counts too, where runs have looked beyond the bounds.
static bool is_proved(LLVMModuleRef before, LLVMModuleRef after, unsigned steps) {
    CheckOptions options = {
        .steps = steps, .timeout = 3600, .effort = 50000, .unroll = 1, .rounds = 8, .terse = true};
    g_auto(CheckResult) result = {0};
    return check_functions(LLVMGetNamedFunction(before, "f"), LLVMGetNamedFunction(after, "f"),
                           &options, &result, NULL) &&
           result.verdict <= (steps & STEP_EXECUTE ? VERDICT_BOUNDED : VERDICT_PROVED);
}

// One that is proved against itself without the solver, so that only the change is in question.
static char *next_program(uint64_t *seed) {
    for (;;) {
        g_autofree char *program =
            generate_program((*seed)++, &(GenerateOptions){.profile = profile_find("cpu", NULL)});
        g_autofree char *probed = strlen(program) < 1500 ? add_probes(program) : NULL;
        if (!probed)
            continue;
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = fill(context, probed, places, 0, table_rows);
        g_autoptr(LLVMModule) after = fill(context, probed, places, 0, table_rows);
        assert_non_null(before);
        if (is_proved(before, after, STEP_SAME_TERMS))
            return g_steal_pointer(&probed);
    }
}

typedef struct {
    unsigned tried, faults, dropped;
} Tally;

static void expect(Tally *tally, const TableRow *row, const Place *place, const char *change,
                   bool proved, bool expected) {
    tally->tried++;
    if (proved != expected)
        printf("%s %s at <%s> is %sproved\n", change, row->name, place->name, proved ? "" : "not ");
    tally->faults += proved != expected;
}

// False if the row cannot stand there.
static bool change_row(const char *probed, const TableRow *row, const Place *place,
                       unsigned proving, Tally *tally) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) first = fill(context, probed, place, 1, row);
    if (!first)
        return false;
    g_autoptr(LLVMModule) none = fill(context, probed, place, 0, row);
    g_autoptr(LLVMModule) second = place->has_two ? fill(context, probed, place, 2, row) : NULL;
    bool is_hint = row->class == ROW_HINT;
    if (!is_listed(harmless, row->name) && !(row->traits & ROW_DEFAULTED))
        expect(tally, row, place, "adding", is_proved(none, first, proving), is_hint);
    if (second && !is_listed(harmless, row->name))
        expect(tally, row, place, "moving", is_proved(second, first, proving), is_hint);
    if (is_hint || row->class == ROW_ABI)
        expect(tally, row, place, "dropping", is_proved(first, none, proving), is_hint);
    else
        tally->dropped += is_proved(first, none, STEP_SAME_TERMS);
    return true;
}

// On a function, `align` is no attribute but the alignment of the symbol.
static bool can_stand(const TableRow *row, const Place *place) {
    return place->kind == row->kind &&
           !(row_is(row, "align") && is_listed("function declaration", place->name));
}

enum { SOLVER_ODDS = 40 };

TEST(nothing_is_proved_that_the_table_does_not_allow) {
    Rng rng = {12};
    uint64_t seed = 0;
    Tally tally = {0};
    g_autofree char *probed = NULL;
    for (const TableRow *row = table_rows; row->name; row++) {
        if (row->kind > OF_MARKER || is_listed(placeless, row->name))
            continue;
        if ((row - table_rows) % 8 == 0 || !probed) {
            g_free(probed);
            probed = next_program(&seed);
        }
        bool is_placed = false;
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
            const Place *place = &places[i];
            // Z3 is slow to fail, so most changes meet only the steps that would overlook them.
            unsigned proving =
                rng_below(&rng, SOLVER_ODDS) ? STEP_SAME_TEXT | STEP_SAME_TERMS : STEPS_ALL;
            is_placed |= can_stand(row, place) && change_row(probed, row, place, proving, &tally);
        }
        if (!is_placed)
            printf("%s has no place\n", row->name);
        tally.faults += !is_placed;
    }
    printf("%u changes, and %u promises dropped with a proof\n", tally.tried, tally.dropped);
    assert_int_equal(tally.faults, 0);
    assert_true(tally.dropped > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_proved_that_the_table_does_not_allow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
