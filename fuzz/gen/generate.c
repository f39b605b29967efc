// Draws a program's mix of features, and prints what surrounds its body.
#include "core/llvm/dialect.h"
#include "fuzz/gen/generator.h"

#include <limits.h>
#include <llvm/Config/llvm-config.h>

static const char CPU_LAYOUT[] =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
static const char GPU_LAYOUT[] =
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
    "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
    "v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

// These need memory of their own in a kernel, whose work-items then all differ in `lane`.
enum {
    KERNEL_TOPICS = TOPIC_GROUP | TOPIC_LANES | TOPIC_MATRICES | TOPIC_BUFFERS | TOPIC_CALLEES |
                    TOPIC_PRESSURE | TOPIC_ARRAYS | TOPIC_ADJACENT
};

static void draw_topics(Generator *g, const Profile *profile) {
    enum { OVERLOADED_LANES_SINCE = 19, LONG_BUFFERS_SINCE = 22 };
    g->topics = profile->topics;
    for (unsigned i = 0; i < TOPIC_COUNT; i++)
        if (profile->side_topics >> i & 1 && gen_chance(g, 25))
            g->topics |= 1u << i;
    if (g->llvm_version < OVERLOADED_LANES_SINCE)
        g->topics &= ~(TOPIC_LANES | TOPIC_MATRICES);
    if (g->llvm_version < LONG_BUFFERS_SINCE || !g->processor.features)
        g->topics &= ~TOPIC_BUFFERS;
    if (gen_has_topic(g, TOPIC_PACKED))
        g->features |= FEATURE_WIDTHS | FEATURE_VECTORS;
    if (gen_has_topic(g, TOPIC_FAST_MATH))
        g->features |= FEATURE_FLOATS;
}

static void draw_mix(Generator *g, const Profile *profile) {
    static const unsigned PERCENTS[] = {8, 15, 30, 50};
    g->entry = profile->entry;
    g->stressed = gen_chance(g, 70) ? profile->often : 0;
    unsigned rare_percent = 10 + gen_below(g, 30);
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (gen_chance(g, profile->often >> i & 1 ? 85 : rare_percent))
            g->features |= 1u << i;
    draw_topics(g, profile);
    g->features &= ~(profile->never | (gen_is_gpu(g) ? 0 : FEATURE_CROSS_LANE));
    if (!gen_has(g, FEATURE_MEMORY))
        g->features &= ~FEATURE_POINTERS;
    // Compiled code is compared only where the source is defined, so poison just hides it.
    unsigned choices = g->entry != ENTRY_HOST && g->entry <= ENTRY_WAVE ? 4 : 1;
    g->flag_percent = gen_has(g, FEATURE_FLAGS) ? PERCENTS[gen_below(g, choices)] : 0;
    g->attribute_percent =
        gen_has(g, FEATURE_ATTRIBUTES) ? PERCENTS[gen_below(g, MIN(choices, 3))] : 0;
    g->constant_percent = 15 + gen_below(g, 40);
    g->compound_percent = profile->never & FEATURE_LOOPS ? 8
                          : profile->statements <= 4     ? 25
                                                         : 55 + gen_below(g, 40);
    g->expression_depth = 1 + gen_below(g, 3);
    gen_draw_palettes(g);
    gen_draw_expression_weights(g);
    gen_draw_statement_weights(g);
}

static GenValue *add_parameter(Generator *g, GString *list, Type type, const char *attributes,
                               const char *name) {
    GenValue *value = gen_add_to_pool(g, gen_new_value(g, type, name));
    g_string_append(list,
                    gen_format(g, "$s$T $s$v", list->len ? ", " : "", type, attributes, value));
    return value;
}

static void add_buffer(Generator *g, GString *list, Type type, const char *attributes,
                       const char *name) {
    GenValue *pointer = add_parameter(g, list, type, attributes, name);
    pointer->room = HOST_BUFFER_BYTES;
    pointer->alignment = g->entry == ENTRY_HOST || gen_is_gpu(g) ? 16 : 4;
    pointer->readonly = gen_is_gpu(g);
}

static void host_parameters(Generator *g, GString *list) {
    for (unsigned i = 0; i < 4; i++)
        add_parameter(g, list, i < 2 ? I64 : I32, "", gen_format(g, "%a$d", i));
    add_buffer(g, list, PTR, "align 16 dereferenceable(32) ", "%p");
    g->result = I64;
}

static void cpu_parameters(Generator *g, GString *list) {
    static const char *const VECTOR_FEATURES[] = {
        "", " \"target-features\"=\"+sse4.2\"",
        " \"target-features\"=\"+avx2,+popcnt,+lzcnt,+bmi\"",
        " \"target-features\"=\"+avx512bw,+avx512vl\""};
    static const char *const POINTER_ATTRIBUTES[] = {"noalias ", "align 4 dereferenceable(32) ",
                                                     "noundef ", "dereferenceable(32) "};
    for (unsigned i = 0, count = 2 + gen_below(g, 3); i < count; i++) {
        Type type = !i ? I32 : gen_chance(g, 20) ? I1 : gen_type(g, KINDS_ANY & ~KIND_POINTER);
        if (i == 1 && gen_has(g, FEATURE_POINTERS))
            type = I64;
        add_parameter(g, list, type, gen_wants_attribute(g) ? "noundef " : "",
                      gen_format(g, "%a$d", i));
    }
    for (unsigned i = 0, count = 1 + gen_below(g, 2); i < count && gen_has(g, FEATURE_MEMORY); i++)
        add_buffer(g, list, PTR, gen_chance(g, 40) ? GEN_PICK(g, POINTER_ATTRIBUTES) : "",
                   i ? "%q" : "%p");
    for (unsigned i = 0; i < ARRAY_COUNT && gen_has_topic(g, TOPIC_ARRAYS | TOPIC_ADJACENT); i++) {
        g->arrays[i] = gen_new_value(g, PTR, gen_format(g, "%array$d", i));
        g_string_append(list,
                        gen_format(g, ", ptr $salign 16 dereferenceable($d) $v",
                                   gen_chance(g, 80) ? "noalias " : "", ARRAY_BYTES, g->arrays[i]));
    }
    if (g->arrays[0])
        g->attributes = GEN_PICK(g, VECTOR_FEATURES);
    g->result = g->types[0];
}

// A type that every calling convention passes in registers.
static Type register_type(Generator *g) {
    if (g->entry == ENTRY_WAVE)
        return gen_chance(g, 15) ? I1 : gen_type(g, KINDS_ANY);
    Type type = gen_type(g, KINDS_INT | KINDS_FLOAT);
    bool is_whole =
        g->entry == ENTRY_SHADER ? TYPES[type].bits == 32 : !(type >= I5 && type <= I128);
    return is_whole ? type : I32;
}

static void read_lane_ids(Generator *g) {
    static const char *const GROUP_SIZES[] = {"64, i32 1", "256, i32 1", "128, i32 2", "96, i32 2",
                                              "16, i32 16"};
    if (g->group_items) {
        g->group_size = gen_format(g, "$d, i32 1", g->group_items);
        g->attributes = gen_format(
            g, " \"amdgpu-flat-work-group-size\"=\"$d,$d\" \"amdgpu-max-num-workgroups\"=\"1,1,1\"",
            g->group_items, g->group_items);
    } else if (g->entry == ENTRY_KERNEL && gen_chance(g, 30))
        g->group_size = GEN_PICK(g, GROUP_SIZES);
    GenValue *id;
    if (g->entry != ENTRY_SHADER) {
        id = gen_call(g, (Call){.name = "llvm.amdgcn.workitem.id.x", .result = I32, .plain = true});
        id->divergent = true;
        g->workitem = id;
    }
    if (g->workitem && (!g->group_size || g->group_items)) {
        g->lane = gen_emit(g, I32, "and $t, $d", g->workitem, MAX(g->group_items, 64) - 1);
        return;
    }
    const GenValue *all = gen_integer(g, I32, -1);
    id =
        gen_call(g, (Call){"llvm.amdgcn.mbcnt.lo", I32, {all, gen_integer(g, I32, 0)}, NULL, true});
    id->divergent = true;
    g->lane = gen_call(g, (Call){"llvm.amdgcn.mbcnt.hi", I32, {all, id}, NULL, true});
}

static void add_spare_memory(Generator *g, GString *list) {
    g->spare_base = add_parameter(
        g, list, PTR_GLOBAL,
        gen_format(g, "noalias align 16 dereferenceable($d) ", SPARE_BYTES * g->group_items),
        "%spare");
    if (gen_has_topic(g, TOPIC_PRESSURE))
        add_parameter(g, list, PTR_GLOBAL,
                      gen_format(g, "noalias align 16 dereferenceable($d) ", ARRAYS_AT - LIVE_AT),
                      "%table");
    g->spare = gen_emit(g, PTR_GLOBAL, "getelementptr inbounds [$d x i8], $t, $t", SPARE_BYTES,
                        g->spare_base, g->lane);
    for (unsigned i = 0; i < ARRAY_COUNT && gen_has_topic(g, TOPIC_ARRAYS | TOPIC_ADJACENT); i++)
        g->arrays[i] = gen_emit(g, PTR_GLOBAL, "getelementptr inbounds i8, $t, i32 $d", g->spare,
                                ARRAYS_AT + i * ARRAY_BYTES);
}

static void callee_parameters(Generator *g, GString *list) {
    gen_draw_signature(g);
    for (unsigned i = 0; i < g->signature.count; i++) {
        Type type = g->signature.parameters[i];
        bool is_copy = type == PTR_PRIVATE && g->signature.takes_copy;
        GenValue *value = add_parameter(g, list, type, is_copy ? "byval([2 x i64]) align 16 " : "",
                                        gen_format(g, "%a$d", i));
        value->divergent = true;
        value->room = type == PTR_PRIVATE ? 16 : 0;
        value->alignment = type == PTR_PRIVATE ? 16 : 1;
    }
    g->result = g->signature.result;
    g->attributes = " noinline";
}

static void gpu_parameters(Generator *g, GString *list) {
    bool is_kernel = g->entry == ENTRY_KERNEL;
    bool has_memory = is_kernel || gen_has(g, FEATURE_MEMORY);
    const char *uniform = is_kernel ? "" : "inreg ";
    const GenValue *out = NULL;
    if (is_kernel && gen_has_topic(g, KERNEL_TOPICS))
        g->group_items = gen_has_topic(g, TOPIC_GROUP) ? 64 << gen_below(g, 3) : 64;
    if (has_memory) {
        out = add_parameter(g, list, PTR_GLOBAL,
                            gen_format(g, "$snoalias align 16 dereferenceable($d) ", uniform,
                                       32 * MAX(g->group_items, 64)),
                            "%out");
        add_buffer(g, list, PTR_GLOBAL,
                   gen_format(g, "$snoalias align 16 dereferenceable(32) ", uniform), "%in");
    }
    for (unsigned i = 0, count = 1 + gen_below(g, 3); i < count; i++)
        add_parameter(g, list, i ? register_type(g) : I32, uniform, gen_format(g, "%u$d", i));
    for (unsigned i = 0, count = 1 + gen_below(g, 3); i < count && !is_kernel; i++)
        add_parameter(g, list, i ? register_type(g) : I32, "", gen_format(g, "%d$d", i))
            ->divergent = true;
    if (has_memory || gen_has(g, FEATURE_CROSS_LANE))
        read_lane_ids(g);
    if (has_memory) {
        GenValue *slice = gen_emit(g, PTR_GLOBAL, "getelementptr [32 x i8], $t, $t", out, g->lane);
        slice->room = 32;
        slice->alignment = 16;
        g->output = slice;
    }
    if (g->group_items)
        add_spare_memory(g, list);
    for (unsigned i = 0; i < 2 && is_kernel; i++) {
        Type type = i ? register_type(g) : I32;
        const GenValue *at =
            i ? g->output : gen_emit(g, VOID, "getelementptr i8, $t, i32 16", g->output);
        gen_emit(g, type, "load $T, ptr addrspace(1) $v, align 16", type, at);
    }
    // A shader returns integers in SGPRs, which cannot hold a value for each lane.
    g->result = is_kernel ? VOID : g->entry == ENTRY_SHADER ? F32 : register_type(g);
}

static void declare_variables(Generator *g) {
    g->variable_count = gen_chance(g, 10) ? MAX_VARIABLES : 1 + gen_below(g, MAX_VARIABLES - 1);
    for (unsigned i = 0; i < g->variable_count; i++) {
        Type type = i && gen_chance(g, 10) ? I1 : g->types[i];
        g->uniform_variables[i] = g->restriction.uniform = gen_is_gpu(g) && gen_chance(g, 35);
        bool unset = i && gen_has(g, FEATURE_UNDEF) && gen_chance(g, 25);
        g->scope.slots[i] = unset ? gen_undef(g, type) : gen_operand(g, type, 1);
    }
    g->restriction.uniform = false;
}

// Makes a value visible without mixing it into the result, where its poison would hide the rest.
static bool publish(Generator *g, const GenValue *value, unsigned slot) {
    if (g->output && type_bytes(value->type) <= 8 && TYPES[value->type].bits % 8 == 0) {
        const GenValue *at =
            gen_emit(g, VOID, "getelementptr i8, $t, i32 $d", g->output, 24 - 8 * slot);
        gen_line(g, "store $t, ptr addrspace(1) $v, align 8", value, at);
        return true;
    }
    if (!gen_has(g, FEATURE_CALLS) && value->type != PTR)
        return false;
    gen_call(g, (Call){gen_format(g, "use.$m", value->type), VOID, {value}, NULL, true});
    return true;
}

// A variable, or past the last one, a value that nothing has read yet; or NULL.
static const GenValue *outcome(Generator *g, unsigned slot) {
    if (slot < g->variable_count) {
        const GenValue *value = g->scope.slots[slot], *guard = gen_existing(g, I1);
        if (!value->maybe_undef || !guard || guard->maybe_undef || gen_chance(g, 50))
            return value;
        const GenValue *arms[] = {value, gen_constant(g, value->type)};
        unsigned first = gen_below(g, 2);
        return gen_emit(g, value->type, "select $t, $t, $t", guard, arms[first], arms[!first]);
    }
    for (const GenValue *value = g->scope.pool; value; value = value->previous)
        if (!value->first_use && value->text[1] == 'v' && !value->room && value->type != VOID)
            return value;
    return NULL;
}

void gen_return(Generator *g) {
    gen_use_held_values(g);
    Type mixed = TYPES[g->result].kind == KIND_INT ? g->result : I32;
    const GenValue *result = NULL;
    for (unsigned slot = 0; slot < MIN(g->variable_count + 1, MAX_VARIABLES); slot++) {
        const GenValue *value = outcome(g, slot);
        if (!value)
            continue;
        bool stands_alone = !slot && value->type == g->result;
        if (!stands_alone && (result || g->result == VOID) && publish(g, value, slot))
            continue;
        if (!result) {
            result = value;
        } else if (value->text[0] == '%' && result->type != PTR) {
            if (value->type == I64 && mixed != I64)
                value =
                    gen_emit(g, I64, "xor $t, $v", value, gen_emit(g, I64, "lshr $t, 32", value));
            const GenValue *left = gen_convert(g, result, mixed);
            const GenValue *right = gen_convert(g, value, mixed);
            result = gen_emit(g, mixed, "$s $t, $v", slot % 2 ? "add" : "xor", left, right);
        }
    }
    if (g->result != VOID) {
        gen_line(g, "ret $t", gen_convert(g, result, g->result));
        return;
    }
    if (result)
        gen_line(g, "store $t, $t, align 8", gen_convert(g, result, I64), g->output);
    gen_line(g, "ret void");
}

static const char *calling_convention(Generator *g) {
    if (g->entry == ENTRY_SHADER)
        return gen_chance(g, 75) ? "amdgpu_cs " : "amdgpu_ps ";
    if (g->entry == ENTRY_CALLEE)
        return gen_format(g, "$s$s", gen_chance(g, 50) ? "internal " : "hidden ",
                          g->signature.convention);
    return g->entry == ENTRY_KERNEL ? "amdgpu_kernel " : "";
}

// LLVM knows each triple's own data layout, but takes time to look it up.
static const char *target_lines(Generator *g) {
    static const char *const OTHERS[] = {"aarch64", "riscv64", "powerpc64le"};
    if (g->entry == ENTRY_OTHER_CPU)
        return gen_format(g, "target triple = \"$s-unknown-linux-gnu\"\n\n", GEN_PICK(g, OTHERS));
    const char *triple = g->entry == ENTRY_SHADER ? "amdgcn-amd-amdpal"
                         : gen_is_gpu(g)          ? "amdgcn-amd-amdhsa"
                                                  : HOST_TRIPLE;
    return gen_format(g, "target datalayout = \"$s\"\ntarget triple = \"$s\"\n\n",
                      gen_is_gpu(g) ? GPU_LAYOUT : CPU_LAYOUT, triple);
}

static void print_function(Generator *g, const char *name, const char *parameters, GString *text) {
    const char *metadata =
        gen_has(g, FEATURE_WEIGHTS) ? " !prof !{!\"function_entry_count\", i64 1000}" : "";
    if (g->group_size)
        metadata = gen_format(g, " !reqd_work_group_size !{i32 $s, i32 1}", g->group_size);
    g_string_append(text, gen_format(g, "define $s$T @$s($s)$s$s$s {\nb0:\n", calling_convention(g),
                                     g->result, name, parameters,
                                     g->convergent ? " convergent" : "", g->attributes, metadata));
    g_string_append_printf(text, "%s%s}\n", g->allocas->str, g->body->str);
}

static void declare_parameters(Generator *g, GString *list) {
    if (g->entry == ENTRY_CALLEE)
        callee_parameters(g, list);
    else if (gen_is_gpu(g))
        gpu_parameters(g, list);
    else if (g->entry == ENTRY_HOST)
        host_parameters(g, list);
    else
        cpu_parameters(g, list);
}

// draw_mix() has been called.
static void add_function(Generator *g, const Profile *profile, const char *name, GString *text) {
    g_autoptr(GString) body = g->body = g_string_sized_new(4096);
    g_autoptr(GString) allocas = g->allocas = g_string_new(NULL);
    g_autoptr(GString) parameters = g_string_new(NULL);
    declare_parameters(g, parameters);
    gen_memory_objects(g);
    if (gen_has_topic(g, TOPIC_BUFFERS))
        gen_buffer_resource(g);
    if (gen_has_topic(g, TOPIC_PRESSURE))
        gen_hold_values(g);
    declare_variables(g);
    // Only here do all lanes still run together.
    if (gen_has_topic(g, TOPIC_ORDERING) && gen_chance(g, 50))
        gen_barrier(g);
    gen_body(g, 3 + gen_below(g, profile->statements - 2));
    VEC_FREE(g->recipes);
    VEC_FREE(g->live);
    print_function(g, name, parameters->str, text);
}

// `g` has drawn nothing yet.
static Signature add_callee(Generator g, const char *name, GString *text) {
    static const Profile profile = {.entry = ENTRY_CALLEE,
                                    .often = FEATURE_WIDTHS | FEATURE_MEMORY | FEATURE_LOCALS,
                                    .never = FEATURE_CALLS | FEATURE_POINTERS | FEATURE_WEIGHTS |
                                             FEATURE_CROSS_LANE | FEATURE_UNDEF,
                                    .statements = 4};
    g.stream.state = hash_word(g.stream.state);
    g.signature.name = gen_format(&g, "$s.callee", name);
    draw_mix(&g, &profile);
    add_function(&g, &profile, g.signature.name, g_string_append_c(text, '\n'));
    return g.signature;
}

char *generate_program(uint64_t seed, const GenerateOptions *options) {
    g_autoptr(GString) declarations = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_sized_new(512);
    g_autoptr(GString) callee_text = g_string_new(NULL);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(8192);
    g_autoptr(GPtrArray) values = g_ptr_array_new_full(128, g_free);
    const Generator fresh = {.stream = {hash_word(seed)},
                             .twists = {hash_word(~seed)},
                             .visible_recipes = UINT_MAX,
                             .replayed_place = UINT_MAX,
                             .processor = options->processor,
                             .llvm_version =
                                 options->llvm_version ? options->llvm_version : LLVM_VERSION_MAJOR,
                             .attributes = "",
                             .declarations = declarations,
                             .scratch = scratch,
                             .strings = strings,
                             .values = values};
    Generator g = fresh;
    const char *name = options->name ? options->name : "f";
    const Profile *profile = profile_draw(options->profile, &g.stream);
    draw_mix(&g, profile);
    Signature callee =
        gen_has_topic(&g, TOPIC_CALLEES) ? add_callee(fresh, name, callee_text) : (Signature){0};
    g.callee = &callee;
    GString *text = g_string_sized_new(8192);
    add_function(&g, profile, name, text);
    g_string_append(g_string_prepend(text, target_lines(&g)), callee_text->str);
    g_string_append(g_string_append(text, declarations->len ? "\n" : ""), declarations->str);
    dialect_restrict(text, options->llvm_version);
    return g_string_free(text, FALSE);
}

bool generate_recognises(const char *text) {
    return g_regex_match_simple("\\A(target .*\\n)+\\ndefine .* @f\\(.* \\{\\nb0:\\n", text,
                                G_REGEX_RAW, 0);
}
