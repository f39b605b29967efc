// Intrinsics in generic MIR. Most stand for one instruction, as they do in IR.
#include "core/gcn/isa/target.h"
#include "core/gcn/lower/intrinsics.h"
#include "core/gcn/mir/generic.h"

#include <string.h>

// The first use is the intrinsic's name.
static Operand argument(Translator *t, unsigned index) {
    return use_at(t, index + 1);
}

static int64_t number(Translator *t, unsigned index) {
    return integer_at(t, index + 1);
}

static void launch_value(Translator *t, const char *name) {
    emit_copy(t, def_at(t, 0), frame_argument(t, name, def_at(t, 0).bits));
}

// AMDGPUUsage, "Initial Kernel Execution State": gfx12 has them in trap registers.
static void group_id(Translator *t, const char *name) {
    enum { X = LOCATION_TTMP + 9, Y_AND_Z = LOCATION_TTMP + 7 };
    char axis = name[strlen(name) - 1];
    if (!(t->out->features & GFX12))
        launch_value(t, name);
    else if (axis == 'X')
        emit_copy(t, def_at(t, 0), fixed_register(X, 1));
    else
        PSEUDO(t, "zext", def_at(t, 0),
               field_of(t, fixed_register(Y_AND_Z, 1), axis == 'Z' ? 16 : 0, 16));
}

static void implicit_arguments(Translator *t, const char *name) {
    int64_t offset = (header_number(t->header, "explicitKernArgSize", 0) + 7) / 8 * 8;
    if (t->is_entry)
        PSEUDO(t, "add", def_at(t, 0), frame_argument(t, "kernargSegmentPtr", 64),
               literal(offset, 64));
    else
        launch_value(t, name);
}

static void known_size(Translator *t, const char *what) {
    emit_copy(t, def_at(t, 0), literal(*what == 'w' ? t->wave_size : lds_address(t, NULL), 32));
}

static void spelled(Translator *t, const char *spelling) {
    spell_vector(t, spelling, def_at(t, 0), t->uses.at + 1, t->uses.count - 1);
}

static void plain(Translator *t, const char *spelling) {
    emit_spelled(t, spelling, t->uses.at + 1, t->uses.count - 1);
}

static void copy(Translator *t, const char *unused G_GNUC_UNUSED) {
    emit_copy(t, def_at(t, 0), argument(t, 0));
}

static void give_mask(Translator *t, Operand condition) {
    Operand mask = fresh_register(t, true, t->wave_size),
            wide = fresh_register(t, true, def_at(t, 0).bits);
    SPELL(t, "s_and_bW $0, exec, $1", mask, in_mask(t, condition));
    PSEUDO(t, "zext", wide, mask);
    emit_copy(t, def_at(t, 0), wide);
}

static void ballot(Translator *t, const char *unused G_GNUC_UNUSED) {
    give_mask(t, argument(t, 0));
}

static void ballot_of_comparison(Translator *t, const char *unused G_GNUC_UNUSED) {
    enum { FIRST_PREDICATE = 32 };
    static const char *const predicates[] = {"eq",  "ne",  "ugt", "uge", "ult",
                                             "ule", "sgt", "sge", "slt", "sle"};
    uint64_t index = (uint64_t)number(t, 2) - FIRST_PREDICATE;
    if (index < G_N_ELEMENTS(predicates))
        give_mask(t,
                  compared(&(Element){.t = t}, predicates[index], argument(t, 0), argument(t, 1)));
    else
        emit_undefined(t, def_at(t, 0));
}

static void inverse_ballot(Translator *t, const char *unused G_GNUC_UNUSED) {
    Operand mask = fresh_mask(t);
    emit_copy(t, mask, argument(t, 0));
    deliver(t, def_at(t, 0), mask);
}

// Those that move values between lanes take any type, a dword at a time.
static Operand dword_of(Translator *t, unsigned index, unsigned low) {
    Operand whole = argument(t, index), dword = fresh_register(t, false, 32);
    Operand part = field_of(t, whole, low, MIN(whole.bits - low, 32));
    if (part.bits < 32)
        PSEUDO(t, "zext", dword, part);
    else
        emit_whole_copy(t, dword, part);
    return dword;
}

static Operand uniform(Translator *t, unsigned index) {
    Operand value = fresh_register(t, true, 32);
    emit_copy(t, value, argument(t, index));
    return value;
}

static void across_lanes(Translator *t, const char *how) {
    Operand whole = def_at(t, 0);
    for (unsigned low = 0; low < whole.bits && !t->error; low += 32) {
        Operand first = dword_of(t, 0, low), result = first;
        if (g_str_equal(how, "readlane")) {
            SPELL(t, "v_readlane_b32 $0, $1, $2", result = fresh_register(t, true, 32), first,
                  uniform(t, 1));
        } else if (g_str_equal(how, "writelane")) {
            Operand value = fresh_register(t, true, 32);
            emit_copy(t, value, first);
            SPELL(t, "v_writelane_b32 $0, $1, $2", result = dword_of(t, 2, low), value,
                  uniform(t, 1));
        } else if (g_str_equal(how, "dpp")) {
            SPELL(t, "v_mov_b32_dpp $0, $1", first, dword_of(t, 1, low));
            add_dpp_modifiers(t, number(t, 2), number(t, 3), number(t, 4), number(t, 5));
        } else if (g_str_equal(how, "inactive")) {
            PSEUDO(t, "blend", first, first, dword_of(t, 1, low));
            if (whole.bits % 32 == 0) {
                emit_whole_copy(t, field_of(t, whole, low, 32), first);
                continue;
            }
        } else if (strstr(how, "$1")) {
            SPELL(t, how, first, dword_of(t, 1, low), uniform(t, 2), uniform(t, 3));
            add_modifier(t, "op_sel", "[%d,%d]", number(t, 4) != 0, number(t, 5) != 0);
        } else {
            SPELL(t, how, first);
        }
        deliver(t, field_of(t, whole, low, MIN(whole.bits - low, 32)), result);
    }
}

static void reduction(Translator *t, const char *unused G_GNUC_UNUSED) {
    reduce_wave(t, strrchr(intrinsic_name(t, t->at), '.') + 1, def_at(t, 0), argument(t, 0));
}

static void permute(Translator *t, const char *spelling) {
    spell_vector(t, spelling, def_at(t, 0),
                 OPERANDS(argument(t, 0), in_vector_register(t, argument(t, 1))));
}

static void swizzle(Translator *t, const char *unused G_GNUC_UNUSED) {
    Operand result = fresh_register(t, false, 32);
    SPELL(t, "ds_swizzle_b32 $0, $1", result, argument(t, 0));
    add_swizzle_pattern(t, number(t, 1));
    deliver(t, def_at(t, 0), result);
}

// The last operand says whether it scales the numerator.
static void scale_for_division(Translator *t, const char *unused G_GNUC_UNUSED) {
    Operand result = fresh_register(t, false, def_at(t, 0).bits), flag = fresh_mask(t);
    SPELL(t,
          result.bits == 64 ? "v_div_scale_f64 $0, $1, $2, $3, $4"
                            : "v_div_scale_f32 $0, $1, $2, $3, $4",
          result, flag, argument(t, !number(t, 2)), argument(t, 1), argument(t, 0));
    deliver(t, def_at(t, 0), result);
    deliver(t, def_at(t, 1), flag);
}

static void unscale_quotient(Translator *t, const char *spelling) {
    emit_copy(t, fixed_register(LOCATION_VCC, t->wave_size / 32), in_mask(t, argument(t, 3)));
    spell_vector(t, spelling, def_at(t, 0), t->uses.at + 1, 3);
}

static void multiply_24(Translator *t, const char *extension) {
    Element e = {.t = t};
    Operand a = COMPUTED(&e, extension, 64, field_of(t, argument(t, 0), 0, 24));
    Operand b = COMPUTED(&e, extension, 64, field_of(t, argument(t, 1), 0, 24));
    deliver(t, def_at(t, 0), COMPUTED(&e, "mul", 64, a, b));
}

static void extract_field(Translator *t, const char *name) {
    if (def_at(t, 0).bits != 32)
        reject(t, "a field of that type");
    spelled(t, name);
}

// The ISA, "Buffer Resource".
static void make_resource(Translator *t, const char *unused G_GNUC_UNUSED) {
    static const unsigned ends[] = {0, 48, 64, 96, 128};
    for (unsigned i = 0; i < 4; i++)
        deliver(t, field_of(t, def_at(t, 0), ends[i], ends[i + 1] - ends[i]), argument(t, i));
}

static void buffer(Translator *t, const char *kind) {
    unsigned first = !t->defs.count, has_index = *kind == 's';
    access_buffer(t, &(BufferUse){first ? argument(t, 0) : def_at(t, 0), argument(t, first),
                                  has_index ? argument(t, first + 1) : literal(0, 32),
                                  argument(t, first + has_index + 1),
                                  argument(t, first + has_index + 2), .has_index = has_index});
}

// clang-format off
static const struct {
    const char *names; // without "amdgcn."
    void (*translate)(Translator *t, const char *how);
    const char *how;
} rows[] = {
    {"workitem.id.x", launch_value, "workItemIDX"},
    {"workitem.id.y", launch_value, "workItemIDY"},
    {"workitem.id.z", launch_value, "workItemIDZ"},
    {"workgroup.id.x", group_id, "workGroupIDX"},
    {"workgroup.id.y", group_id, "workGroupIDY"},
    {"workgroup.id.z", group_id, "workGroupIDZ"},
    {"dispatch.ptr", launch_value, "dispatchPtr"},
    {"dispatch.id", launch_value, "dispatchID"},
    {"queue.ptr", launch_value, "queuePtr"},
    {"kernarg.segment.ptr", launch_value, "kernargSegmentPtr"},
    {"lds.kernel.id", launch_value, "LDSKernelId"},
    {"implicitarg.ptr", implicit_arguments, "implicitArgPtr"},
    {"groupstaticsize", known_size, "lds"},
    {"wavefrontsize", known_size, "wave"},

    {"s.barrier", plain, "s_barrier"},
    {"s.barrier.signal", plain, "s_barrier_signal $0"},
    {"s.barrier.wait", plain, "s_barrier_wait $0"},
    {"wave.barrier sched.barrier unreachable", plain, "s_mir_nothing"},

    {"ballot", ballot, ""},
    {"icmp", ballot_of_comparison, ""},
    {"inverse.ballot", inverse_ballot, ""},
    {"readlane", across_lanes, "readlane"},
    {"writelane", across_lanes, "writelane"},
    {"update.dpp", across_lanes, "dpp"},
    {"set.inactive", across_lanes, "inactive"},
    {"permlane16", across_lanes, "v_permlane16_b32 $0, $1, $2, $3"},
    {"permlanex16", across_lanes, "v_permlanex16_b32 $0, $1, $2, $3"},
    {"permlane64", across_lanes, "v_permlane64_b32 $0, $0"},
    {"wave.reduce.*", reduction, ""},
    {"wwm strict.wwm", copy, ""},
    {"ds.bpermute", permute, "ds_bpermute_b32 $r, $0, $1"},
    {"ds.permute", permute, "ds_permute_b32 $r, $0, $1"},
    {"ds.swizzle", swizzle, ""},
    {"mbcnt.lo", spelled, "v_mbcnt_lo_u32_b32 $r, $0, $1"},
    {"mbcnt.hi", spelled, "v_mbcnt_hi_u32_b32 $r, $0, $1"},

    {"mul.u24", multiply_24, "zext"},
    {"mul.i24", multiply_24, "sext"},
    {"mulhi.u24", spelled, "v_mul_hi_u32_u24 $r, $0, $1"},
    {"mulhi.i24", spelled, "v_mul_hi_i32_i24 $r, $0, $1"},
    {"ubfe", extract_field, "v_bfe_u32 $r, $0, $1, $2"},
    {"sbfe", extract_field, "v_bfe_i32 $r, $0, $1, $2"},
    {"perm", spelled, "v_perm_b32 $r, $0, $1, $2"},
    {"alignbyte", spelled, "v_alignbyte_b32 $r, $0, $1, $2"},
    {"class", spelled, "v_cmp_class_% $r, $0, $1"},
    {"div.scale", scale_for_division, ""},
    {"div.fmas", unscale_quotient, "v_div_fmas_% $r, $0, $1, $2"},

    {"make.buffer.rsrc", make_resource, ""},
    {"raw.buffer.load raw.buffer.store raw.ptr.buffer.load raw.ptr.buffer.store", buffer, "raw"},
    {"struct.buffer.load struct.buffer.store struct.ptr.buffer.load struct.ptr.buffer.store", buffer, "struct"},
};
// clang-format on

void translate_intrinsic(Translator *t, const char *name) {
    for (size_t i = 0; g_str_has_prefix(name, "amdgcn.") && i < G_N_ELEMENTS(rows); i++)
        if (opcode_name_matches(rows[i].names, name + strlen("amdgcn."))) {
            rows[i].translate(t, rows[i].how);
            return;
        }
    char type[16];
    g_snprintf(type, sizeof type, "f%u", type_at(t, t->defs.count + 1)->element);
    IntrinsicUse use = {name, type, {0}};
    for (unsigned i = 0; i + 1 < t->uses.count && i < G_N_ELEMENTS(use.immediates); i++)
        // An i1 that is true prints as -1.
        use.immediates[i] = argument(t, i).integer == -1 ? 1 : (uint64_t)argument(t, i).integer;
    Modelled kind;
    g_autofree char *spelling = intrinsic_spelling(&use, t->out->features, &kind);
    if (!spelling)
        reject(t, "llvm.%s", name);
    else
        (t->defs.count ? spelled : plain)(t, spelling);
}
