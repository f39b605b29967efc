// Prints instructions, calls and declarations.
#include "fuzz/gen/generator.h"

#include <string.h>

static void append_number(GString *out, int number) {
    char digits[12];
    unsigned at = sizeof digits;
    unsigned rest = number < 0 ? -(unsigned)number : (unsigned)number;
    do
        digits[--at] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        digits[--at] = '-';
    g_string_append_len(out, digits + at, sizeof digits - at);
}

static void inherit(GenValue *result, const GenValue *operand) {
    result->divergent |= operand->divergent;
    result->maybe_undef |= operand->maybe_undef;
}

static void append_format(const Generator *g, GString *out, GenValue *result, const char *format,
                          va_list arguments) {
    for (const char *at = format; *at; at++) {
        if (*at != '$') {
            gssize plain = strchrnul(at, '$') - at;
            g_string_append_len(out, at, plain);
            at += plain - 1;
        } else if (*++at == 'v' || *at == 't') {
            GenValue *value = va_arg(arguments, GenValue *);
            if (!value->first_use)
                value->first_use = g->body->len + 1;
            if (*at == 't')
                g_string_append_c(g_string_append(out, TYPES[value->type].text), ' ');
            g_string_append(out, value->text);
            if (result)
                inherit(result, value);
        } else if (*at == 'T' || *at == 'm') {
            const TypeInfo *type = &TYPES[va_arg(arguments, int)];
            g_string_append(out, *at == 'T' ? type->text : type->suffix);
        } else if (*at == 's') {
            g_string_append(out, va_arg(arguments, const char *));
        } else {
            append_number(out, va_arg(arguments, int));
        }
    }
}

const char *gen_format(Generator *g, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_format(g, g_string_truncate(g->scratch, 0), NULL, format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_len(g->strings, g->scratch->str, g->scratch->len);
}

void gen_line(Generator *g, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_format(g, g_string_append(g->body, "  "), NULL, format, arguments);
    g_string_append_c(g->body, '\n');
    va_end(arguments);
}

GenValue *gen_new_value(Generator *g, Type type, const char *text) {
    GenValue *value = g_new(GenValue, 1);
    *value = (GenValue){.type = type, .alignment = 1};
    value->text = text ? text : gen_format(g, "%v$d", g->next_name++);
    g_ptr_array_add(g->values, value);
    return value;
}

GenValue *gen_add_to_pool(Generator *g, GenValue *value) {
    value->previous = g->scope.pool;
    value->depth = value->previous ? value->previous->depth + 1 : 1;
    g->scope.pool = value;
    return value;
}

GenValue *gen_emit(Generator *g, Type type, const char *format, ...) {
    GenValue *result = gen_new_value(g, type, NULL);
    g_string_append(g_string_append(g_string_append(g->body, "  "), result->text), " = ");
    va_list arguments;
    va_start(arguments, format);
    append_format(g, g->body, result, format, arguments);
    va_end(arguments);
    g_string_append_c(g->body, '\n');
    return gen_add_to_pool(g, result);
}

void gen_declare(Generator *g, const char *line) {
    if (!strstr(g->declarations->str, line))
        g_string_append_c(g_string_append(g->declarations, line), '\n');
}

static const char *value_attributes(Generator *g, Type type, unsigned percent) {
    bool noundef = gen_detail_chance(g, percent);
    bool limited = gen_detail_chance(g, percent);
    int high = 2 + (int)gen_detail(g, 14);
    const char *limit = "";
    if (limited && TYPES[type].kind == KIND_INT)
        limit = gen_format(g, "range($T 0, $d) ", type, high);
    else if (limited && type == PTR)
        limit = high % 2 ? "nonnull " : "align 4 ";
    return noundef && type != VOID ? gen_format(g, "noundef $s", limit) : limit;
}

GenValue *gen_call(Generator *g, Call call) {
    unsigned percent = call.plain ? 0 : g->attribute_percent;
    const char *parameters = "", *arguments = "";
    GenValue inherited = {0};
    for (unsigned i = 0; i < G_N_ELEMENTS(call.arguments) && call.arguments[i]; i++) {
        const GenValue *argument = call.arguments[i];
        const char *comma = i ? ", " : "";
        const char *attributes = value_attributes(g, argument->type, i ? 0 : percent / 3);
        parameters = gen_format(g, "$s$s$T", parameters, comma, argument->type);
        arguments =
            gen_format(g, "$s$s$T $s$v", arguments, comma, argument->type, attributes, argument);
        inherit(&inherited, argument);
    }
    gen_declare(g, gen_format(g, "declare $T @$s($s)$s", call.result, call.name, parameters,
                              call.attributes ? call.attributes : ""));
    if (call.result == VOID) {
        gen_line(g, "call void @$s($s)", call.name, arguments);
        return NULL;
    }
    const char *attributes = value_attributes(g, call.result, percent);
    GenValue *result = gen_emit(g, call.result, "call $s$T @$s($s)", attributes, call.result,
                                call.name, arguments);
    inherit(result, &inherited);
    return result;
}
