#include "fuzz/finding/driver.h"

#include "core/llvm/module.h"
#include "core/llvm/names.h"
#include "core/support/json.h"
#include "core/support/process.h"
#include "validator/witness.h"

enum { BUFFER_ALIGNMENT = 64, LARGEST_BUFFER = 1 << 24, WORD = 8, RESULT_BYTES = 1024 };
static const double parse_seconds = 20;

const char finding_driver_filter[] =
    "sed -E '/^target /d; s/amdgpu_[a-z_]+ //; s/\"target-(cpu|features)\"=\"[^\"]*\"/\"gpu\"/g'";

static const char printer[] =
    "@driver.format = constant [20 x i8] c\"%s+%lld: 0x%016llx\\0A\\00\"\n"
    "declare i32 @printf(ptr, ...)\n\n"
    "; Prints the first eight bytes, and any later eight that are not zero.\n"
    "define void @driver.print(ptr %name, ptr %bytes, i64 %size) {\n"
    "entry:\n  br label %loop\n"
    "loop:\n"
    "  %at = phi i64 [ 0, %entry ], [ %next, %latch ]\n"
    "  %address = getelementptr i8, ptr %bytes, i64 %at\n"
    "  %word = load i64, ptr %address, align 1\n"
    "  %is.zero = icmp eq i64 %word, 0\n"
    "  %is.later = icmp ne i64 %at, 0\n"
    "  %skips = and i1 %is.zero, %is.later\n"
    "  br i1 %skips, label %latch, label %print\n"
    "print:\n"
    "  call i32 (ptr, ...) @printf(ptr @driver.format, ptr %name, i64 %at, i64 %word)\n"
    "  br label %latch\n"
    "latch:\n"
    "  %next = add i64 %at, 8\n"
    "  %more = icmp slt i64 %next, %size\n"
    "  br i1 %more, label %loop, label %done\n"
    "done:\n  ret void\n}\n";

typedef struct {
    json_t *witness;
    size_t lane;
    GString *globals, *setup, *prints;
    GHashTable *starts; // of each buffer, as a constant, by name
    bool possible;
} Driver;

// A number, or a string of hexadecimal digits.
static int64_t number_of(const json_t *json) {
    return json_is_string(json) ? (int64_t)g_ascii_strtoull(json_string_value(json), NULL, 16)
                                : json_integer_value(json);
}

static void add_print(Driver *driver, const char *name, const char *start, int64_t size) {
    g_string_append_printf(driver->globals, "@driver.%s.name = constant [%zu x i8] c\"%s\\00\"\n",
                           name, strlen(name) + 1, name);
    g_string_append_printf(
        driver->prints,
        "  call void @driver.print(ptr @driver.%s.name, ptr %s, i64 %" G_GINT64_FORMAT ")\n", name,
        start, size);
}

static void add_buffer(Driver *driver, const char *key, const json_t *buffer) {
    int64_t size = number_of(json_object_get(buffer, "size"));
    int64_t padding =
        BUFFER_ALIGNMENT + (number_of(json_object_get(buffer, "address")) & (BUFFER_ALIGNMENT - 1));
    if (size < 0 || size > LARGEST_BUFFER) {
        driver->possible = false;
        return;
    }
    g_autofree char *name = g_strdup_printf("buffer%u", g_hash_table_size(driver->starts) + 1);
    char *start = g_strdup_printf("getelementptr (i8, ptr @driver.%s, i64 %" G_GINT64_FORMAT ")",
                                  name, padding);
    g_hash_table_insert(driver->starts, (char *)key, start);
    g_string_append_printf(driver->globals,
                           "@driver.%s = global [%" G_GINT64_FORMAT
                           " x i8] zeroinitializer, align %d\n",
                           name, padding + size + WORD, BUFFER_ALIGNMENT);
    size_t i;
    json_t *cell;
    json_array_foreach (json_object_get(buffer, "memory"), i, cell) {
        int64_t offset = number_of(json_object_get(cell, "offset"));
        uint64_t bytes = GUINT64_SWAP_LE_BE((uint64_t)number_of(json_object_get(cell, "bytes")));
        driver->possible &= !json_object_get(cell, "points_into");
        if (offset > -WORD && offset < size)
            g_string_append_printf(driver->setup,
                                   "  store i64 u0x%" G_GINT64_MODIFIER
                                   "x, ptr getelementptr (i8, ptr @driver.%s, i64 %" G_GINT64_FORMAT
                                   "), align 1\n",
                                   bytes, name, padding + offset);
    }
    add_print(driver, name, start, size);
}

static void append_type(GString *text, LLVMTypeRef type) {
    char *name = LLVMPrintTypeToString(type);
    g_string_append(text, name);
    LLVMDisposeMessage(name);
}

static void append_integer(GString *text, const json_t *value) {
    const char *digits = json_string_value(value);
    if (digits && g_regex_match_simple("^0x[[:xdigit:]]+$", digits, 0, 0))
        g_string_append_printf(text, "u%s", digits);
    else
        g_string_append_printf(text, "%lld", (long long)json_integer_value(value));
}

static void append_pointer(Driver *driver, GString *text, LLVMTypeRef type, const json_t *value) {
    const char *key = json_text_at(value, "buffer");
    const char *start = key ? g_hash_table_lookup(driver->starts, key) : NULL;
    g_string_append(text, "inttoptr (i64 ");
    if (start)
        g_string_append_printf(
            text, "ptrtoint (ptr getelementptr (i8, ptr %s, i64 %" G_GINT64_FORMAT ") to i64)",
            start, number_of(json_object_get(value, "offset")));
    else
        append_integer(text, value);
    g_string_append(text, " to ");
    append_type(text, type);
    g_string_append_c(text, ')');
}

static void append_float(GString *text, LLVMTypeRef type, const json_t *value) {
    if (json_is_real(value)) {
        g_autofree char *constant = value_text(LLVMConstReal(type, json_real_value(value)));
        g_string_append(text, strchr(constant, ' ') + 1);
        return;
    }
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    g_string_append_printf(text, "bitcast (i%d ",
                           kind == LLVMDoubleTypeKind  ? 64
                           : kind == LLVMFloatTypeKind ? 32
                                                       : 16);
    append_integer(text, value);
    g_string_append(text, " to ");
    append_type(text, type);
    g_string_append_c(text, ')');
}

static void append_argument(Driver *driver, GString *text, LLVMTypeRef type, const char *name) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    append_type(text, type);
    g_string_append_c(text, ' ');
    if (kind == LLVMVectorTypeKind) {
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
            g_autofree char *element = g_strdup_printf("%s[%u]", name, i);
            append_argument(driver, g_string_append(text, i ? ", " : "<"), LLVMGetElementType(type),
                            element);
        }
        g_string_append_c(text, '>');
        return;
    }
    const json_t *value = json_object_get(json_object_get(driver->witness, "args"), name);
    if (json_is_array(value))
        value = json_array_get(value, driver->lane);
    if (kind == LLVMIntegerTypeKind)
        append_integer(text, value);
    else if (kind == LLVMPointerTypeKind)
        append_pointer(driver, text, type, value);
    else if (kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
        append_float(text, type, value);
    else
        driver->possible = false;
}

static void add_call(Driver *driver, LLVMValueRef function, const char *name) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool returns = LLVMGetTypeKind(result) != LLVMVoidTypeKind;
    GString *text = driver->setup;
    append_type(g_string_append(text, returns ? "  %result = call " : "  call "), result);
    g_string_append_printf(text, " @%s(", name);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        g_autofree char *parameter = local_name(LLVMGetParam(function, i));
        append_argument(driver, g_string_append(text, i ? ", " : ""),
                        LLVMTypeOf(LLVMGetParam(function, i)), parameter + 1);
    }
    g_string_append(text, ")\n");
    if (!returns)
        return;
    append_type(g_string_append(text, "  store "), result);
    g_string_append(text, " %result, ptr @driver.result\n");
    g_string_append_printf(driver->globals,
                           "@driver.result = global [%d x i8] zeroinitializer, align %d\n",
                           RESULT_BYTES, RESULT_BYTES);
    add_print(driver, "result", "@driver.result", RESULT_BYTES);
}

static bool stands_alone(LLVMModuleRef module) {
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        const char *name = value_name(f);
        bool is_portable =
            g_str_has_prefix(name, "llvm.") && !g_str_has_prefix(name, "llvm.amdgcn.");
        if (g_str_equal(name, "main") || (LLVMIsDeclaration(f) && !is_portable))
            return false;
    }
    return !LLVMGetFirstGlobal(module);
}

static int write_driver(void *context, GString *reply) {
    const Finding *finding = context;
    LLVMModuleRef module =
        module_parse(LLVMContextCreate(), finding->before, strlen(finding->before), "", NULL);
    LLVMValueRef function = module ? LLVMGetNamedFunction(module, finding->function) : NULL;
    if (!function || !stands_alone(module))
        return 1;
    const json_t *lane = json_object_get(json_object_get(finding->witness, "difference"), "lane");
    Driver driver = {finding->witness,
                     (size_t)json_integer_value(lane),
                     g_string_new(NULL),
                     g_string_new(NULL),
                     g_string_new(NULL),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     true};
    const char *key;
    json_t *buffer;
    json_object_foreach (json_object_get(finding->witness, "buffers"), key, buffer)
        if (json_object_get(buffer, "address"))
            add_buffer(&driver, key, buffer);
    add_call(&driver, function, finding->function);
    g_string_printf(reply, "\n%s\ndefine i32 @main() {\n%s%s  ret i32 0\n}\n\n%s",
                    driver.globals->str, driver.setup->str, driver.prints->str, printer);
    return !driver.possible;
}

char *finding_driver(const Finding *finding) {
    const char *kind = json_text_at(json_object_get(finding->witness, "difference"), "kind");
    bool shows = g_strcmp0(kind, "value") == 0 || g_strcmp0(kind, "memory") == 0;
    if (!shows || witness_is_launch(finding->witness) || finding->llc_args || !finding->after ||
        !finding->function ||
        !g_regex_match_simple("^[A-Za-z_][\\w.]*$", finding->function, G_REGEX_RAW, 0))
        return NULL;
    // In a child, since the finding may be someone else's and LLVM aborts on some input.
    g_auto(ProcessResult) result = {0};
    if (!process_call(write_driver, (void *)finding, &(ProcessLimits){.timeout = parse_seconds},
                      &result, NULL) ||
        !process_succeeded(&result))
        return NULL;
    return g_string_free(g_steal_pointer(&result.output), FALSE);
}
