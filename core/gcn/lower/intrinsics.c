// An intrinsic is lowered as its instruction, on a bench whose VGPRs hold the operands.
#include "core/gcn/lower/intrinsics.h"

#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/bench.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"
#include "core/llvm/inspect.h"

#include <string.h>

// In a spelling, `*` is what the name's own `*` matched, and `%` the float type. `$r` is the
// result,
// `$1` an operand, `#1` an immediate operand, `@10` its bit 0, and `?1word` is that word if it is
// set. `=1` before the opcode puts an operand where the result goes.
typedef struct {
    const char *name; // without "llvm." and the types
    uint32_t targets;
    const char *spelling;
    Modelled kind;
} Intrinsic;

// The first that fits, and whose instruction the processor has, counts.
// clang-format off
#define EXACT(name, spelling) {"amdgcn." name, ALL_GFX, spelling, MODELLED_EXACTLY}
#define MATRIX(name, targets, spelling) {"amdgcn." name, targets, spelling, MODELLED_ACROSS_LANES}
#define GENERIC(name, kind) {name, ALL_GFX, "v_langref_" name "_% $r, $0", kind}

static const Intrinsic intrinsics[] = {
    GENERIC("exp2", MODELLED_EXACTLY), GENERIC("exp", MODELLED_ROUGHLY), GENERIC("exp10", MODELLED_ROUGHLY),
    GENERIC("log2", MODELLED_EXACTLY), GENERIC("log", MODELLED_ROUGHLY), GENERIC("log10", MODELLED_ROUGHLY),
    GENERIC("sin", MODELLED_ROUGHLY), GENERIC("cos", MODELLED_ROUGHLY),

    EXACT("rcp", "v_rcp_% $r, $0"), EXACT("rsq", "v_rsq_% $r, $0"), EXACT("sqrt", "v_sqrt_% $r, $0"),
    EXACT("exp2", "v_exp_% $r, $0"), EXACT("log", "v_log_% $r, $0"),
    EXACT("sin", "v_sin_% $r, $0"), EXACT("cos", "v_cos_% $r, $0"),
    EXACT("trig.preop", "v_trig_preop_% $r, $0, $1"),
    EXACT("fract", "v_fract_% $r, $0"),
    EXACT("frexp.mant", "v_frexp_mant_% $r, $0"),
    EXACT("frexp.exp", "v_frexp_exp_i32_% $r, $0"), EXACT("frexp.exp", "v_frexp_exp_i16_% $r, $0"),
    EXACT("fmed3", "v_med3_% $r, $0, $1, $2"), EXACT("fmed3", "v_med3_num_% $r, $0, $1, $2"),
    EXACT("fmul.legacy", "v_mul_legacy_f32 $r, $0, $1"),
    EXACT("fma.legacy", "v_fma_legacy_f32 $r, $0, $1, $2"),
    EXACT("fmad.ftz", "v_mad_% $r, $0, $1, $2"),
    EXACT("div.fixup", "v_div_fixup_% $r, $0, $1, $2"),
    EXACT("cube*", "v_cube*_f32 $r, $0, $1, $2"),
    EXACT("sffbh", "v_ffbh_i32 $r, $0"),
    EXACT("sad.hi.u8", "v_sad_hi_u8 $r, $0, $1, $2"), EXACT("msad.u8", "v_msad_u8 $r, $0, $1, $2"),
    EXACT("qsad.*", "v_qsad_* $r, $0, $1, $2"), EXACT("mqsad.*", "v_mqsad_* $r, $0, $1, $2"),
    EXACT("sudot4", "v_dot4_i32_iu8 $r, $1, $3, $4 neg_lo:[#0,#2,0] ?5clamp"),
    EXACT("sudot8", "v_dot8_i32_iu4 $r, $1, $3, $4 neg_lo:[#0,#2,0] ?5clamp"),
    EXACT("bitop3", "v_bitop3_b32 $r, $0, $1, $2 bitop3:#3"),
    EXACT("prng.b32", "v_prng_b32 $r, $0"),
    EXACT("fdot2", "v_dot2_f32_f16 $r, $0, $1, $2 ?3clamp"),
    EXACT("fdot2.f32.bf16", "v_dot2_f32_bf16 $r, $0, $1, $2 ?3clamp"),
    EXACT("fdot2c.f32.bf16", "v_dot2_f32_bf16 $r, $0, $1, $2 ?3clamp"),
    EXACT("fdot2.*", "v_dot2_* $r, $0, $1, $2"), EXACT("dot4.*", "v_dot4_* $r, $0, $1, $2"),

    EXACT("cvt.pkrtz", "v_cvt_pkrtz_f16_f32 $r, $0, $1"),
    EXACT("cvt.pknorm.*", "v_cvt_pknorm_*_f32 $r, $0, $1"),
    EXACT("cvt.pk.i16", "v_cvt_pk_i16_i32 $r, $0, $1"), EXACT("cvt.pk.u16", "v_cvt_pk_u16_u32 $r, $0, $1"),
    EXACT("cvt.pk.u8.f32", "v_cvt_pk_u8_f32 $r, $0, $1, $2"),
    EXACT("cvt.off.f32.i4", "v_cvt_off_f32_i4 $r, $0"),
    EXACT("cvt.f32.*8", "v_cvt_f32_*8 $r, $0 byte_sel:#1"),
    EXACT("cvt.pk.f32.*8", "v_cvt_pk_f32_*8 $r, $0 op_sel:[#1]"),
    EXACT("cvt.pk.*8.f32", "=2 v_cvt_pk_*8_f32 $r, $0, $1 op_sel:[0,0,#3]"),
    EXACT("cvt.sr.*8.f32", "=2 v_cvt_sr_*8_f32 $r, $0, $1 byte_sel:#3"),
    EXACT("cvt.sr.*16.f32", "=0 v_cvt_sr_*16_f32 $r, $1, $2 op_sel:[0,0,#3]"),
    EXACT("cvt.scalef32.f32.*", "v_cvt_scalef32_f32_* $r, $0, $1 byte_sel:#2"),
    EXACT("cvt.scalef32.pk.*8.f32", "=0 v_cvt_scalef32_pk_*8_f32 $r, $1, $2, $3 op_sel:[0,0,0,#4]"),
    EXACT("cvt.scalef32.pk.fp4.f32", "=0 v_cvt_scalef32_pk_fp4_f32 $r, $1, $2, $3 byte_sel:#4"),
    EXACT("cvt.scalef32.pk.fp4.*", "=0 v_cvt_scalef32_pk_fp4_* $r, $1, $2 byte_sel:#3"),
    EXACT("cvt.scalef32.pk.*16", "=0 v_cvt_scalef32_pk_*16 $r, $1, $2 op_sel:[0,0,#3]"),
    EXACT("cvt.scalef32.pk.*.fp4", "v_cvt_scalef32_pk_*_fp4 $r, $0, $1 byte_sel:#2"),
    EXACT("cvt.scalef32.pk.*8", "v_cvt_scalef32_pk_*8 $r, $0, $1 op_sel:[#2]"),
    EXACT("cvt.scalef32.pk32.*", "v_cvt_scalef32_pk32_* $r, $0, $1"),
    EXACT("cvt.scalef32.2xpk16.*", "v_cvt_scalef32_2xpk16_* $r, $0, $1, $2"),
    EXACT("cvt.scalef32.sr.pk32.*", "v_cvt_scalef32_sr_pk32_* $r, $0, $1, $2"),
    EXACT("cvt.scalef32.sr.*", "=0 v_cvt_scalef32_sr_* $r, $1, $2, $3 byte_sel:#4"),

    MATRIX("mfma.scale.*", HAS_CDNA4, "v_mfma_scale_* $r, $0, $1, $2, $6, $8 op_sel:[@50,@70] op_sel_hi:[@51,@71] cbsz:#3 blgp:#4"),
    MATRIX("mfma.unscaled.*", HAS_CDNA4, "v_mfma_* $r, $0, $1, $2 cbsz:#3 blgp:#4"),
    MATRIX("mfma.f64.*", HAS_CDNA3, "v_mfma_f64_* $r, $0, $1, $2 neg:[@50,@51,@52]"),
    MATRIX("mfma.*", HAS_AGPRS, "v_mfma_* $r, $0, $1, $2 cbsz:#3 abid:#4 blgp:#5"),
    MATRIX("smfmac.*", HAS_CDNA3, "=2 v_smfmac_* $r, $0, $1, $3 cbsz:#4 abid:#5"),
    MATRIX("wmma.i32.*", GFX11_UP, "v_wmma_i32_* $r, $1, $3, $4 neg_lo:[#0,#2,0] ?5clamp"),
    MATRIX("wmma.f32.*", GFX11_UP, "v_wmma_f32_* $r, $0, $1, $2"),
    MATRIX("wmma.*.tied", GFX11, "=2 v_wmma_* $r, $0, $1, $2 op_sel:[0,0,#3]"),
    MATRIX("wmma.*", GFX12, "v_wmma_* $r, $0, $1, $2"),
    MATRIX("swmmac.i32.*", GFX12, "=4 v_swmmac_i32_* $r, $1, $3, $5 neg_lo:[#0,#2,0] ?6clamp"),
    MATRIX("swmmac.*", GFX12, "=2 v_swmmac_* $r, $0, $1, $3"),

    EXACT("s.waitcnt", "s_nop"), EXACT("s.wait.*cnt", "s_nop"), EXACT("s.nop", "s_nop"), EXACT("s.sleep", "s_nop"),
    EXACT("s.setprio", "s_nop"), EXACT("sched.group.barrier", "s_nop"), EXACT("iglp.opt", "s_nop"),
};
// clang-format on

typedef struct {
    const Intrinsic *intrinsic;
    const IntrinsicUse *use;
    char *rest; // what `*` matched, with underscores
} Match;

static const char *float_name(LLVMValueRef call) {
    LLVMTypeRef type =
        LLVMGetNumArgOperands(call) ? LLVMTypeOf(LLVMGetOperand(call, 0)) : LLVMTypeOf(call);
    LLVMTypeKind kind = LLVMGetTypeKind(
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
    return kind == LLVMHalfTypeKind     ? "f16"
           : kind == LLVMFloatTypeKind  ? "f32"
           : kind == LLVMDoubleTypeKind ? "f64"
                                        : "other";
}

static uint64_t immediate_at(const IntrinsicUse *use, char digit) {
    return use->immediates[digit - '0'];
}

// Fills in all but the registers. The caller frees it.
static char *spell(const Match *match) {
    GString *text = g_string_new(NULL);
    for (const char *at = match->intrinsic->spelling; *at; at++) {
        if (*at == '*' || *at == '%') {
            g_string_append(text, *at == '*' ? match->rest : match->use->float_name);
        } else if (*at == '#') {
            g_string_append_printf(text, "%u", (unsigned)immediate_at(match->use, *++at));
        } else if (*at == '@') {
            g_string_append_c(text,
                              immediate_at(match->use, at[1]) >> (at[2] - '0') & 1 ? '1' : '0');
            at += 2;
        } else if (*at == '?') {
            at += immediate_at(match->use, at[1]) ? 1 : strlen(at) - 1;
        } else {
            g_string_append_c(text, *at);
        }
    }
    return g_strchomp(g_string_free(text, FALSE));
}

char *intrinsic_spelling(const IntrinsicUse *use, uint32_t features, Modelled *kind) {
    const char *name = use->name;
    for (const Intrinsic *it = intrinsics; it < intrinsics + G_N_ELEMENTS(intrinsics); it++) {
        size_t before = strcspn(it->name, "*");
        if (!(it->targets & features) || strncmp(name, it->name, before) != 0 ||
            !g_pattern_match_simple(it->name, name))
            continue;
        g_autofree char *rest =
            g_strdelimit(g_strndup(name + before, strlen(name) + 1 - strlen(it->name)), ".", '_');
        g_autofree char *text = spell(&(Match){it, use, rest});
        const char *start = text + (*text == '=' ? strlen("=0 ") : 0);
        g_autofree char *opcode = g_strndup(start, strcspn(start, " "));
        *kind = it->kind;
        if (table_find(opcode_named(opcode), features))
            return g_steal_pointer(&text);
    }
    return NULL;
}

// To llc, two scales that are a constant zero ask for the instruction with none. A zero that it
// does not see is an exponent like any other.
static bool drops_scales(const MachineFunction *code, LLVMValueRef call) {
    enum { SCALE_OF_A = 6, SCALE_OF_B = 8 };
    if (!LLVMIsNull(LLVMGetOperand(call, SCALE_OF_A)) ||
        !LLVMIsNull(LLVMGetOperand(call, SCALE_OF_B)))
        return false;
    VEC_EACH (instruction, code->instructions)
        if (instruction->opcode->unit == UNIT_MATRIX &&
            opcode_name_matches("v_mfma_f32_*_f8f6f4", instruction->opcode->name))
            return true;
    return false;
}

static char *instruction_for(const GcnIntrinsics *own, LLVMValueRef call, Modelled *kind) {
    size_t length;
    const char *whole = LLVMIntrinsicGetName(LLVMGetIntrinsicID(direct_callee(call)), &length);
    g_autoptr(GString) name =
        g_string_new_len(whole + strlen("llvm."), (gssize)(length - strlen("llvm.")));
    if (g_str_has_prefix(name->str, "amdgcn.mfma.scale.") &&
        drops_scales(own->function->code, call))
        g_string_replace(name, ".scale.", ".unscaled.", 1);
    IntrinsicUse use = {name->str, float_name(call), {0}};
    for (unsigned i = 0; i < MIN(LLVMGetNumArgOperands(call), G_N_ELEMENTS(use.immediates)); i++)
        if (LLVMIsAConstantInt(LLVMGetOperand(call, i)))
            use.immediates[i] = LLVMConstIntGetZExtValue(LLVMGetOperand(call, i));
    return intrinsic_spelling(&use, own->function->code->features, kind);
}

static Modelled knows(const TargetModel *model, LLVMValueRef call) {
    Modelled kind;
    g_autofree char *text = instruction_for((const GcnIntrinsics *)model, call, &kind);
    return text ? kind : MODELLED_NOT;
}

static Modelled knows_unfolded(const TargetModel *model, LLVMValueRef call) {
    Modelled kind;
    g_autofree char *text = instruction_for((const GcnIntrinsics *)model, call, &kind);
    return text && (kind == MODELLED_ACROSS_LANES || g_str_equal(text, "s_nop")) ? kind
                                                                                 : MODELLED_NOT;
}

static void put_in_registers(Machine *m, unsigned first, WaveScalarVec scalars) {
    for (unsigned i = 0; i < dwords_of(scalars); i++)
        write_location(m, LOCATION_VGPR + first + i, constant(m, 32, 0));
    bench_put(m, LOCATION_VGPR + first, scalars);
}

// The result starts at v0, and the operands follow it.
static bool run_instruction(Machine *m, const char *spelled, const WaveScalarVec *operands,
                            WaveScalarVec results) {
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned next = dwords_of(results);
    put_in_registers(m, 0, *spelled == '=' ? operands[spelled[1] - '0'] : results);
    for (const char *at = spelled + (*spelled == '=' ? strlen("=0 ") : 0); *at; at++) {
        if (*at != '$') {
            g_string_append_c(text, *at);
            continue;
        }
        bool is_result = *++at == 'r';
        unsigned first = is_result ? 0 : next,
                 count = dwords_of(is_result ? results : operands[*at - '0']);
        if (!count || first + count > VGPR_COUNT)
            return false;
        if (!is_result)
            put_in_registers(m, first, operands[*at - '0']);
        next += is_result ? 0 : count;
        g_string_append_printf(text, "v[%u:%u]", first, first + count - 1);
    }
    InstructionVec decoded = {0};
    instruction_decode(text->str, &(Instruction){0}, &decoded);
    m->instruction = decoded.at;
    m->row = table_find(m->instruction->opcode, m->features);
    m->row->form(m);
    m->instruction = NULL;
    VEC_FREE(decoded);
    bench_get(m, LOCATION_VGPR, results);
    return true;
}

static bool compute(const TargetModel *model, WaveBuilder *builder, LLVMValueRef call,
                    const WaveScalarVec *operands, WaveScalarVec *results) {
    const GcnIntrinsics *own = (const GcnIntrinsics *)model;
    Modelled kind;
    g_autofree char *spelled = instruction_for(own, call, &kind);
    Bench bench;
    Machine *m = bench_open(&bench, own, builder);
    bool is_good = true;
    if (kind == MODELLED_ACROSS_LANES) {
        Reg present = widen(m, wave_emit(&m->builder, OP_BALLOT, 64, 0, constant(m, 1, 1), 0, 0),
                            m->wave_size);
        unsure_if(m, bit_not(m, binary(m, OP_EQ, present, m->entry_exec)),
                  "a matrix intrinsic while some lanes are inactive");
    }
    if (!g_str_has_prefix(spelled, "v_langref_"))
        is_good = run_instruction(m, spelled, operands, *results);
    else // those of LangRef take vectors too
        for (uint32_t i = 0; is_good && i < results->count; i++)
            is_good = run_instruction(m, spelled, &(WaveScalarVec){&operands[0].at[i], 1, 1},
                                      (WaveScalarVec){&results->at[i], 1, 1});
    if (is_good)
        g_ptr_array_add(own->rows, (Row *)m->row);
    return bench_close(&bench, builder, NULL) && is_good;
}

// The ISA, "Buffer Data Formats": 32-bit components that are UINT, SINT or FLOAT.
static unsigned plain_dwords(const TargetModel *model, unsigned format) {
    static const uint8_t gfx9_data[] = {4, 11, 13, 14}, gfx10_first[] = {20, 62, 72, 75},
                         gfx11_first[] = {20, 48, 58, 61};
    uint32_t features = ((const GcnIntrinsics *)model)->function->code->features;
    unsigned number = format >> 4;
    for (unsigned i = 0; i < 4; i++)
        if (features & GFX9
                ? format % 16 == gfx9_data[i] && (number == 4 || number == 5 || number == 7)
                : format - (features & GFX10 ? gfx10_first : gfx11_first)[i] < 3)
            return i + 1;
    return 0;
}

static Reg locate(const TargetModel *model, WaveBuilder *builder, const BufferAccess *access,
                  bool is_scalar, Reg *in_range) {
    Bench bench;
    Machine *m = bench_open(&bench, (const GcnIntrinsics *)model, builder);
    Pointer pointer = is_scalar ? scalar_buffer_pointer(m, access->descriptor,
                                                        widen(m, access->offset, 64), access->bytes)
                                : buffer_pointer(m, access, constant(m, 1, 1));
    *in_range = pointer.in_range;
    bench_close(&bench, builder, NULL);
    return pointer.address;
}

GcnIntrinsics gcn_intrinsics(const GcnFunction *function, unsigned wave_size) {
    return (GcnIntrinsics){{knows, compute, run_inline_assembly, plain_dwords, locate},
                           function,
                           wave_size,
                           g_ptr_array_new()};
}

GcnIntrinsics gcn_unfolded_intrinsics(const GcnFunction *function, unsigned wave_size) {
    GcnIntrinsics own = gcn_intrinsics(function, wave_size);
    own.model.knows = knows_unfolded;
    return own;
}

void gcn_intrinsics_clear(GcnIntrinsics *own) {
    g_clear_pointer(&own->rows, g_ptr_array_unref);
}
