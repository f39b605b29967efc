// Each instruction, on boundary values, gives in the executor what it gives in LLVM's JIT; and it
// is poison just where a second statement of the rule, run natively, says so.
#include "core/llvm/module.h"
#include "core/support/rng.h"
#include "core/wave/floats.h"
#include "tests/support/native.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

// In the text, T is the operands' type, N its width, W an integer of twice that, and ; a line
// break. `code` computes %r from %a, %b and %c; `poison` computes %bad.
typedef struct {
    const char *result, *code, *poison;
} Case;

#define WIDE(extend, op)                                                                           \
    "%x = " extend " T %a to W; %y = " extend " T %b to W; %z = " op " W %x, %y;"                  \
    "%n = trunc W %z to T; %e = " extend " T %n to W; %bad = icmp ne W %e, %z"
#define FAR "%bad = icmp uge T %b, N"
#define SHIFT_BACK(there, back)                                                                    \
    "%far = icmp uge T %b, N; %s = select i1 %far, T 0, T %b; %x = " there " T %a, %s;"            \
    "%y = " back " T %x, %s; %lost = icmp ne T %y, %a; %bad = or i1 %far, %lost"
#define UNARY(name) "%r = call T @llvm." name "(T %a)"
#define BINARY(name) "%r = call T @llvm." name "(T %a, T %b)"
#define TERNARY(name) "%r = call T @llvm." name "(T %a, T %b, T %c)"
#define OVERFLOW(name)                                                                             \
    {"T",                                                                                          \
     "%p = call {T, i1} @llvm." name                                                               \
     ".with.overflow(T %a, T %b); %r = extractvalue {T, i1} %p, 0",                                \
     NULL},                                                                                        \
    {                                                                                              \
        "i1",                                                                                      \
            "%p = call {T, i1} @llvm." name                                                        \
            ".with.overflow(T %a, T %b); %r = extractvalue {T, i1} %p, 1",                         \
            NULL                                                                                   \
    }
#define VECTOR                                                                                     \
    "%u = insertelement <3 x T> poison, T %a, i32 0; %w = insertelement <3 x T> %u, T %b, i32 1;"  \
    "%v = insertelement <3 x T> %w, T %c, i32 2;"
#define REDUCE(name) {"T", VECTOR "%r = call T @llvm.vector.reduce." name "(<3 x T> %v)", NULL}
#define ATOMIC(op)                                                                                 \
    {"T",                                                                                          \
     "%x = atomicrmw " op                                                                          \
     " ptr %in, T %b monotonic; %y = load T, ptr %in; %z = shl T %x, 1; %r = xor T %y, %z",        \
     NULL}
#define PLAIN(code) {"T", code, NULL}
#define ICMP(predicate) {"i1", "%r = icmp " predicate " T %a, %b", NULL}
#define FCMP(predicate) {"i1", "%r = fcmp " predicate " T %a, %b", NULL}
#define CLASS(mask) {"i1", "%r = call i1 @llvm.is.fpclass(T %a, i32 " #mask ")", NULL}

static const Case integer_cases[] = {
    {"T", "%r = add nsw T %a, %b", WIDE("sext", "add")},
    {"T", "%r = add nuw T %a, %b", WIDE("zext", "add")},
    {"T", "%r = sub nsw T %a, %b", WIDE("sext", "sub")},
    {"T", "%r = sub nuw T %a, %b", WIDE("zext", "sub")},
    {"T", "%r = mul nsw T %a, %b", WIDE("sext", "mul")},
    {"T", "%r = mul nuw T %a, %b", WIDE("zext", "mul")},
    {"T", "%r = or disjoint T %a, %b",
     "%x = add T %a, %b; %y = or T %a, %b; %bad = icmp ne T %x, %y"},
    {"T", "%r = shl T %a, %b", FAR},
    {"T", "%r = lshr T %a, %b", FAR},
    {"T", "%r = ashr T %a, %b", FAR},
    {"T", "%r = shl nsw T %a, %b", SHIFT_BACK("shl", "ashr")},
    {"T", "%r = shl nuw T %a, %b", SHIFT_BACK("shl", "lshr")},
    {"T", "%r = lshr exact T %a, %b", SHIFT_BACK("lshr", "shl")},
    {"T", "%r = ashr exact T %a, %b", SHIFT_BACK("ashr", "shl")},
    {"T", "%r = udiv exact T %a, %b",
     "%q = udiv T %a, %b; %x = mul T %q, %b; %bad = icmp ne T %x, %a"},
    {"T", "%r = sdiv exact T %a, %b",
     "%q = sdiv T %a, %b; %x = mul T %q, %b; %bad = icmp ne T %x, %a"},
    {"i1", "%r = icmp samesign ult T %a, %b", "%x = xor T %a, %b; %bad = icmp slt T %x, 0"},
    {"i4", "%r = trunc nuw T %a to i4", "%bad = icmp ugt T %a, 15"},
    {"i4", "%r = trunc nsw T %a to i4", "%x = add T %a, 8; %bad = icmp ugt T %x, 15"},
    {"float", "%r = uitofp nneg T %a to float", "%bad = icmp slt T %a, 0"},
    {"T", "%r = call T @llvm.abs(T %a, i1 true)",
     "%x = sub T 0, %a; %y = and T %x, %a; %bad = icmp slt T %y, 0"},
    {"T", "%r = call T @llvm.ctlz(T %a, i1 true)", "%bad = icmp eq T %a, 0"},
    {"T", "%r = call T @llvm.cttz(T %a, i1 true)", "%bad = icmp eq T %a, 0"},
    {"T", BINARY("ushl.sat"), FAR},
    {"T", BINARY("sshl.sat"), FAR},
    {"T", VECTOR "%r = extractelement <3 x T> %v, T %b", "%bad = icmp ugt T %b, 2"},
    {"T", "%r = call range(T -3, 5) T @llvm.smax(T %a, T %a)",
     "%x = icmp slt T %a, -3; %y = icmp sgt T %a, 4; %bad = or i1 %x, %y"},
    {"double", "%r = sitofp T %a to double", NULL},
    {"float", "%r = sitofp T %a to float", NULL},
    {"i8", "%r = call i8 @llvm.scmp(T %a, T %b)", NULL},
    {"i8", "%r = call i8 @llvm.ucmp(T %a, T %b)", NULL},
    PLAIN("%r = add T %a, %b"),
    PLAIN("%r = sub T %a, %b"),
    PLAIN("%r = mul T %a, %b"),
    PLAIN("%r = and T %a, %b"),
    PLAIN("%r = xor T %a, %b"),
    PLAIN("%r = udiv T %a, %b"),
    PLAIN("%r = sdiv T %a, %b"),
    PLAIN("%r = urem T %a, %b"),
    PLAIN("%r = srem T %a, %b"),
    PLAIN("%r = call T @llvm.abs(T %a, i1 false)"),
    PLAIN("%r = call T @llvm.ctlz(T %a, i1 false)"),
    PLAIN("%r = call T @llvm.cttz(T %a, i1 false)"),
    PLAIN(UNARY("ctpop")),
    PLAIN(UNARY("bitreverse")),
    PLAIN(BINARY("smin")),
    PLAIN(BINARY("smax")),
    PLAIN(BINARY("umin")),
    PLAIN(BINARY("umax")),
    PLAIN(BINARY("sadd.sat")),
    PLAIN(BINARY("uadd.sat")),
    PLAIN(BINARY("ssub.sat")),
    PLAIN(BINARY("usub.sat")),
    PLAIN(TERNARY("fshl")),
    PLAIN(TERNARY("fshr")),
    OVERFLOW("sadd"),
    OVERFLOW("uadd"),
    OVERFLOW("ssub"),
    OVERFLOW("usub"),
    OVERFLOW("smul"),
    OVERFLOW("umul"),
    REDUCE("add"),
    REDUCE("mul"),
    REDUCE("and"),
    REDUCE("or"),
    REDUCE("xor"),
    REDUCE("smin"),
    REDUCE("smax"),
    REDUCE("umin"),
    REDUCE("umax"),
    ICMP("eq"),
    ICMP("ne"),
    ICMP("ult"),
    ICMP("ule"),
    ICMP("ugt"),
    ICMP("uge"),
    ICMP("slt"),
    ICMP("sle"),
    ICMP("sgt"),
    ICMP("sge"),
};

static const Case layout_cases[] = {
    PLAIN(UNARY("bswap")),
    ATOMIC("xchg"),
    ATOMIC("add"),
    ATOMIC("sub"),
    ATOMIC("and"),
    ATOMIC("nand"),
    ATOMIC("or"),
    ATOMIC("xor"),
    ATOMIC("max"),
    ATOMIC("min"),
    ATOMIC("umax"),
    ATOMIC("umin"),
    ATOMIC("uinc_wrap"),
    ATOMIC("udec_wrap"),
    PLAIN("%x = cmpxchg ptr %in, T %b, T %c monotonic monotonic; %r = load T, ptr %in; store T %a, "
          "ptr %in"),
    PLAIN("%v = bitcast T %a to <4 x i8>; %w = shufflevector <4 x i8> %v, <4 x i8> "
          "zeroinitializer, <4 x i32> <i32 2, i32 0, i32 5, i32 3>; %r = bitcast <4 x i8> %w to T"),
    {"i1", "%v = bitcast T %a to <32 x i1>; %r = extractelement <32 x i1> %v, i32 9", NULL},
    {"i16",
     "%v = bitcast T %a to <8 x i4>; %w = bitcast <8 x i4> %v to <2 x i16>; %r = extractelement <2 "
     "x i16> %w, i32 1",
     NULL},
    {"i8",
     "%m = alloca {i8, T, [2 x i16]}; %s = insertvalue {i8, T, [2 x i16]} zeroinitializer, T %a, "
     "1; store {i8, T, [2 x i16]} %s, ptr %m; %q = getelementptr i8, ptr %m, i32 5; %r = load i8, "
     "ptr %q",
     NULL},
    {"i64",
     "%n = and T %a, 7; %q = getelementptr i8, ptr %in, i32 17; %m = alloca [2 x i64]; call void "
     "@llvm.memcpy(ptr %m, ptr %q, i64 16, i1 false); %k = and T %b, 7; %o = getelementptr i8, ptr "
     "%m, T %k; %l = getelementptr i8, ptr %m, i32 3; call void @llvm.memmove(ptr %o, ptr %l, T "
     "%n, i1 false); %r = load i64, ptr %m",
     NULL},
    {"i64",
     "%n = and T %a, 7; %m = alloca i64; store i64 -1, ptr %m; %x = trunc T %b to i8; call void "
     "@llvm.memset(ptr %m, i8 %x, T %n, i1 false); %r = load i64, ptr %m",
     NULL},
};

#define TRUNCATED(low, high)                                                                       \
    "%t = call T @llvm.trunc(T %a); %x = fcmp ult T %t, " low "; %y = fcmp uge T %t, " high ";"    \
    "%bad = or i1 %x, %y"

static const Case float_cases[] = {
    {"i8", "%r = fptosi T %a to i8", TRUNCATED("-128.0", "128.0")},
    {"i8", "%r = fptoui T %a to i8", TRUNCATED("0.0", "256.0")},
    {"i16", "%r = fptosi T %a to i16", TRUNCATED("-32768.0", "32768.0")},
    {"T", "%r = fadd nnan T %a, %b", "%x = fadd T %a, %b; %bad = fcmp uno T %x, 0.0"},
    {"T", "%r = fneg ninf T %a", "%bad = call i1 @llvm.is.fpclass(T %a, i32 516)"},
    {"T", "%r = call nofpclass(nzero psub) T @llvm.copysign(T %a, T %a)",
     "%bad = call i1 @llvm.is.fpclass(T %a, i32 160)"},
    {"i32", "%r = call i32 @llvm.fptosi.sat(T %a)", NULL},
    {"i8", "%r = call i8 @llvm.fptoui.sat(T %a)", NULL},
    {"i32", "%p = call {T, i32} @llvm.frexp(T %a); %r = extractvalue {T, i32} %p, 1", NULL},
    PLAIN("%p = call {T, i32} @llvm.frexp(T %a); %r = extractvalue {T, i32} %p, 0"),
    PLAIN("%e = call i32 @llvm.fptosi.sat(T %b); %r = call T @llvm.ldexp(T %a, i32 %e)"),
    PLAIN("%r = fadd T %a, %b"),
    PLAIN("%r = fsub T %a, %b"),
    PLAIN("%r = fmul T %a, %b"),
    PLAIN("%r = fdiv T %a, %b"),
    PLAIN("%r = frem T %a, %b"),
    PLAIN("%r = fneg T %a"),
    PLAIN(UNARY("fabs")),
    PLAIN(UNARY("sqrt")),
    PLAIN(UNARY("floor")),
    PLAIN(UNARY("ceil")),
    PLAIN(UNARY("trunc")),
    PLAIN(UNARY("round")),
    PLAIN(UNARY("rint")),
    PLAIN(UNARY("roundeven")),
    PLAIN(BINARY("copysign")),
    PLAIN(BINARY("minimum")),
    PLAIN(BINARY("maximum")),
    PLAIN(VECTOR "%r = call T @llvm.vector.reduce.fadd(T %b, <3 x T> %v)"),
    REDUCE("fminimum"),
    FCMP("oeq"),
    FCMP("ogt"),
    FCMP("oge"),
    FCMP("olt"),
    FCMP("ole"),
    FCMP("one"),
    FCMP("ord"),
    FCMP("ueq"),
    FCMP("ugt"),
    FCMP("uge"),
    FCMP("ult"),
    FCMP("ule"),
    FCMP("une"),
    FCMP("uno"),
    CLASS(1),
    CLASS(2),
    CLASS(4),
    CLASS(8),
    CLASS(16),
    CLASS(32),
    CLASS(64),
    CLASS(128),
    CLASS(256),
    CLASS(512),
};

static const Case double_cases[] = {
    PLAIN(TERNARY("fma")),
    {"float", "%r = fptrunc T %a to float", NULL},
    {"half", "%r = fptrunc T %a to half", NULL},
    {"i32", "%r = fptosi T %a to i32", TRUNCATED("-2147483648.0", "2147483648.0")},
    {"i64", "%r = fptosi T %a to i64", TRUNCATED("0xC3E0000000000000", "0x43E0000000000000")},
    {"i64", "%r = call i64 @llvm.lround(T %a)", NULL},
    {"i64", "%r = call i64 @llvm.lrint(T %a)", NULL},
};

typedef struct {
    const char *name;
    unsigned width;
    bool is_float;
    FloatFormat format;
} Type;

enum { RESULT_AT = 48, POISON_AT = 64, ROUNDS = 4 };

static void append_code(GString *text, const char *code, const Type *type) {
    for (const char *at = code; *at; at++) {
        bool stands_alone = at == code || !g_ascii_isalnum(at[-1]);
        if (*at == 'T' && stands_alone)
            g_string_append(text, type->name);
        else if (*at == 'N' && stands_alone)
            g_string_append_printf(text, "%u", type->width);
        else if (*at == 'W' && stands_alone)
            g_string_append_printf(text, "i%u", 2 * type->width);
        else
            g_string_append_c(text, *at == ';' ? '\n' : *at);
    }
    g_string_append_c(text, '\n');
}

static void append_function(GString *text, const char *name, const char *code, const char *result,
                            unsigned offset, const Type *type) {
    g_autofree char *body = g_strdup_printf(
        "%%pb = getelementptr i8, ptr %%in, i32 16; %%pc = getelementptr i8, ptr %%in, i32 32;"
        "%%a = load T, ptr %%in; %%b = load T, ptr %%pb; %%c = load T, ptr %%pc; %s;"
        "%%out = getelementptr i8, ptr %%in, i32 %u; store %s %s, ptr %%out; ret i64 0; }",
        code, offset, result, offset == RESULT_AT ? "%r" : "%bad");
    g_string_append_printf(text, "define i64 @%s(i64, i64, i32, i32, ptr %%in) {\n", name);
    append_code(text, body, type);
}

static Bits draw_integer(Rng *rng, unsigned width) {
    Bits random = (Bits)rng_next(rng) << 64, near = rng_next(rng) % 5 - (Bits)2;
    random |= rng_next(rng);
    const Bits values[] = {near,
                           bits_sign(width) + near,
                           width + near,
                           random % width,
                           random,
                           ((Bits)1 << random % width) + near,
                           (Bits)(bits_signed(random & bits_ones(width), width) >> width / 2)};
    return values[rng_next(rng) % G_N_ELEMENTS(values)] & bits_ones(width);
}

static Bits draw_float(Rng *rng, FloatFormat format) {
    static const double numbers[] = {0,   0.5, 1,   1.5,  2.5,   3,      14,     24,       127, 128,
                                     129, 150, 256, 1074, 32768, 0x1p31, 0x1p63, INFINITY, NAN};
    uint64_t random = rng_next(rng), kind = rng_next(rng) % 6;
    uint64_t sign = random >> 63 ? float_sign(format) : 0;
    uint64_t bits = float_from_double(format, numbers[(random >> 8) % G_N_ELEMENTS(numbers)]);
    bits = kind == 0   ? random
           : kind == 1 ? bits + random % 3 - 1
           : kind == 2 ? (random & (float_quiet_bit(format) * 4 - 1)) >> random % 8
                       : bits;
    return (bits ^ sign) & bits_ones(float_width(format));
}

static NativeRun draw_run(Rng *rng, const Type *type) {
    NativeRun run = {0};
    for (unsigned at = 0; at < RESULT_AT; at += sizeof(Bits)) {
        Bits value =
            type->is_float ? draw_float(rng, type->format) : draw_integer(rng, type->width);
        memcpy(run.buffer + at, &value, sizeof value);
    }
    return run;
}

// Returns whether it compared a value.
static bool check_run(LLVMExecutionEngineRef engine, unsigned index, const Case *test,
                      const NativeRun *model, NativeRun *native, const Type *type) {
    g_autofree char *name = g_strdup_printf("f%u", index), *rule = g_strdup_printf("p%u", index);
    native_call(engine, name, native);
    if (test->poison)
        native_call(engine, rule, native);
    bool is_poison = native->buffer[POISON_AT];
    bool is_fixed = !is_poison && !model->chosen[RESULT_AT];
    if (is_poison != model->poison[RESULT_AT] ||
        (is_fixed &&
         memcmp(model->buffer + RESULT_AT, native->buffer + RESULT_AT, sizeof(Bits)) != 0)) {
        uint64_t words[NATIVE_BYTES / 8];
        memcpy(words, native->buffer, sizeof words);
        fail_msg("%s on %s %#" G_GINT64_MODIFIER "x, %#" G_GINT64_MODIFIER "x", test->code,
                 type->name, words[0], words[2]);
    }
    return is_fixed;
}

static void check_cases(const Case *cases, unsigned count, const Type *type) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("f%u", i), *rule = g_strdup_printf("p%u", i);
        append_function(text, name, cases[i].code, cases[i].result, RESULT_AT, type);
        if (cases[i].poison)
            append_function(text, rule, cases[i].poison, "i1", POISON_AT, type);
    }
    g_autoptr(GError) error = NULL;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = module_parse(context, text->str, text->len, type->name, &error);
    assert_no_error(error);
    LLVMExecutionEngineRef engine = native_compile(module);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("f%u", i);
        Rng rng = {i};
        unsigned compared = 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            NativeRun inputs[MAX_LANES], models[MAX_LANES];
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                inputs[lane] = models[lane] = draw_run(&rng, type);
            executor_call(LLVMGetNamedFunction(module, name), models);
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                if (models[lane].returned)
                    compared += check_run(engine, i, &cases[i], &models[lane], &inputs[lane], type);
        }
        if (compared < 8)
            fail_msg("%s on %s: only %u values compared", cases[i].code, type->name, compared);
    }
    LLVMDisposeExecutionEngine(engine);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

TEST(integers) {
    static const Type types[] = {{.name = "i8", 8},
                                 {.name = "i13", 13},
                                 {.name = "i32", 32},
                                 {.name = "i64", 64},
                                 {.name = "i128", 128}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        check_cases(integer_cases, G_N_ELEMENTS(integer_cases), &types[i]);
}

TEST(layouts) {
    check_cases(layout_cases, G_N_ELEMENTS(layout_cases), &(Type){.name = "i32", 32});
}

TEST(floats) {
    static const Type types[] = {{"half", 16, true, FORMAT_HALF},
                                 {"float", 32, true, FORMAT_FLOAT},
                                 {"double", 64, true, FORMAT_DOUBLE}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        check_cases(float_cases, G_N_ELEMENTS(float_cases), &types[i]);
    check_cases(double_cases, G_N_ELEMENTS(double_cases), &types[2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(integers), cmocka_unit_test(layouts),
                                       cmocka_unit_test(floats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
