// memcpy, memmove and memset: written out if they are short, else loops over bytes.
#include "core/lower/memory/memory.h"

#include <string.h>

enum { CHUNK = 8, MAX_WRITTEN_OUT = 4096 };

static bool is_short(const Lowering *l, Reg count, unsigned *bytes) {
    Bits value;
    bool known = wave_is_constant(&l->builder, count, &value) && value <= MAX_WRITTEN_OUT;
    *bytes = known ? (unsigned)value : 0;
    return known;
}

static Cells repeat_cells(Lowering *l, Cells byte, unsigned bytes) {
    Cells cells = {0};
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        for (unsigned i = 0; i < bytes && byte.planes[plane]; i++)
            cells.planes[plane] = join(l, byte.planes[plane], cells.planes[plane]);
    return cells;
}

void fill_bytes(Lowering *l, Site site, Reg count, Cells byte) {
    unsigned bytes;
    if (is_short(l, count, &bytes)) {
        for (unsigned at = 0; at < bytes; at += CHUNK) {
            Site part = site_at(l, site, constant(l, 64, at));
            unsigned size = MIN(CHUNK, bytes - at);
            store_cells(l, &part, size, repeat_cells(l, byte, size));
        }
        return;
    }
    CountedLoop loop = begin_loop(l, count);
    Site part = site_at(l, site, loop.done);
    store_cells(l, &part, 1, byte);
    end_loop(l, &loop);
}

static Cells load_cells(Lowering *l, Site site, Reg offset, unsigned bytes) {
    Cells cells;
    site = site_at(l, site, offset);
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        cells.planes[plane] = load_plane(l, &site, plane, bytes);
    return cells;
}

static void copy_short(Lowering *l, Site to, Site from, unsigned bytes) {
    Cells chunks[MAX_WRITTEN_OUT / CHUNK];
    for (unsigned at = 0; at < bytes; at += CHUNK)
        chunks[at / CHUNK] = load_cells(l, from, constant(l, 64, at), MIN(CHUNK, bytes - at));
    for (unsigned at = 0; at < bytes; at += CHUNK) {
        Site part = site_at(l, to, constant(l, 64, at));
        store_cells(l, &part, MIN(CHUNK, bytes - at), chunks[at / CHUNK]);
    }
}

void copy_bytes(Lowering *l, Site to, Site from, Reg count, Reg backwards) {
    unsigned bytes;
    if (is_short(l, count, &bytes)) {
        copy_short(l, to, from, bytes);
        return;
    }
    CountedLoop loop = begin_loop(l, count);
    Reg offset = pick(l, backwards, binary(l, OP_ADD, count, invert(l, loop.done)), loop.done);
    Cells cells = load_cells(l, from, offset, 1);
    Site part = site_at(l, to, offset);
    store_cells(l, &part, 1, cells);
    end_loop(l, &loop);
}

static bool is_inline_transfer(const IrValue *value) {
    return has_property(value, RULE_COPIES | RULE_FILLS) &&
           g_str_has_suffix(value->rule->intrinsic, ".inline");
}

// LangRef, "llvm.memcpy.inline": it never becomes a call, which any other transfer may.
static void promise_library(Lowering *l, Site to) {
    if (is_inline_transfer(l->current))
        return;
    VEC_EACH (value, l->pair->sides[SOURCE]->instructions)
        if (is_inline_transfer(*value)) {
            promise_at(l, (Promise){.what = "a transfer that may call the library"}, to.address);
            return;
        }
}

Reg transfer_length(Lowering *l, const Operation *op) {
    if (is_volatile_transfer(op->handle) && keeps_order(l))
        transfer_event(l, op);
    else if (is_volatile_transfer(op->handle))
        note_other_threads(l);
    Scalar length = defined_operand(l, op, 2, "a poison or undef length").at[0];
    Reg too_long = is_at_least(l, length.value, (Bits)1 << 64);
    return pick(l, too_long, constant(l, 64, UINT64_MAX), resize(l, length.value, 64));
}

// With no bytes to move, only the pointer's attributes matter.
Site transfer_site(Lowering *l, const Operation *op, unsigned index, Reg count, AccessKind kind) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    Scalar pointer = operand(l, op, index).at[0];
    Reg when = is_nonzero(l, count), is_bad = pointer.poison;
    if (pointer.from_undef)
        is_bad = either(l, is_bad, differ(l, pointer.value, value_sample(l, handle).at[0].value));
    undefined_if(l, both(l, when, is_bad), "transfer at a poison, undef or misaligned address");
    check_call_allows(l, op, index, kind);
    Site site = open_site(l, (AccessRequest){handle, pointer, count, 1, kind, when});
    site.when = l->yes;
    return site;
}

// The library's versions return their destination.
static Scalars transfer_result(Lowering *l, const Operation *op) {
    return op->shape->count ? operand(l, op, 0) : (Scalars){0};
}

Scalars lower_memset(Lowering *l, const Operation *op) {
    Reg count = transfer_length(l, op);
    Site site = transfer_site(l, op, 0, count, ACCESS_WRITE);
    promise_library(l, site);
    Scalar byte = moved_operand(l, op, 1).at[0];
    if (byte.type.width > 8)
        byte = sample_bytes(l, byte);
    fill_bytes(l, site, count,
               (Cells){{resize(l, stored_sample(l, byte), 8), byte.poison, byte.undef,
                        [PLANE_FROM_UNDEF] = byte.from_undef}});
    return transfer_result(l, op);
}

// LangRef, "tbaa.struct Metadata": an offset, a size and a tag for each field. The field is read
// again and written back, which changes nothing but makes the promises of those accesses.
static void touch_fields(Lowering *l, Site to, Site from, Reg count, LLVMValueRef fields) {
    unsigned total;
    if (!is_short(l, count, &total)) {
        promise_here(l, (Promise){"!tbaa.struct", node_digest(l, fields), .traits = ROW_EXPLOITED});
        return;
    }
    for (unsigned i = 0; node_operand(fields, i + 2); i += 3) {
        uint64_t start = MIN(node_number(fields, i), total);
        uint64_t end = start + MIN(node_number(fields, i + 1), total - start);
        for (uint64_t at = start; at < end; at += CHUNK) {
            unsigned bytes = MIN(CHUNK, end - at);
            Site source = site_at(l, from, constant(l, 64, at)),
                 copy = site_at(l, to, constant(l, 64, at));
            copy.access.alias_class =
                alias_class_of(l, node_operand(fields, i + 2), copy.address, l->yes);
            if (source.access.region != REGION_CONSTANT)
                source.access.alias_class =
                    alias_class_of(l, node_operand(fields, i + 2), source.address, l->yes);
            load_plane(l, &source, PLANE_DATA, bytes);
            memset(copy.planes + 1, false, sizeof copy.planes - 1);
            store_cells(l, &copy, bytes, (Cells){{load_plane(l, &copy, PLANE_DATA, bytes)}});
        }
    }
}

Scalars lower_copy(Lowering *l, const Operation *op) {
    bool may_overlap = op->rule->detail;
    Reg count = transfer_length(l, op);
    Site to = transfer_site(l, op, 0, count, ACCESS_WRITE);
    promise_library(l, to);
    Site from = transfer_site(l, op, 1, count, ACCESS_READ);
    Reg same_object = binary(l, OP_EQ, to.object, from.object);
    Reg ahead = binary(l, OP_SUB, to.address, from.address);
    Reg overwrites = both(l, same_object, binary(l, OP_ULT, ahead, count));
    if (!may_overlap) {
        Reg behind = binary(l, OP_SUB, from.address, to.address);
        Reg overlaps =
            either(l, overwrites, both(l, same_object, binary(l, OP_ULT, behind, count)));
        undefined_if(l, both(l, overlaps, is_nonzero(l, ahead)), "memcpy of overlapping bytes");
    }
    copy_bytes(l, to, from, count, may_overlap ? overwrites : l->no);
    if (metadata_named(op->handle, "tbaa.struct"))
        touch_fields(l, to, from, count, metadata_named(op->handle, "tbaa.struct"));
    return transfer_result(l, op);
}

const Rule transfer_rules[] = {
    {.intrinsic = "memset", .whole = lower_memset, .properties = RULE_FILLS},
    {.intrinsic = "memset.inline", .whole = lower_memset, .properties = RULE_FILLS},
    {.intrinsic = "memcpy", .whole = lower_copy, .properties = RULE_COPIES},
    {.intrinsic = "memcpy.inline", .whole = lower_copy, .properties = RULE_COPIES},
    {.intrinsic = "memmove", .whole = lower_copy, .detail = true, RULE_COPIES},
    {0},
};
