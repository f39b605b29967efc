// What a function's own attributes promise of its instructions, where that is not lowered as
// undefined behaviour.
#include "core/lower/calls/calls.h"

void check_captures(Lowering *l, const IrValue *value) {
    static const struct {
        AttributeFlags forbidden_by;
        unsigned use, traits;
        const char *what;
    } ways[] = {
        {ATTR_NOT_KEPT, USE_KEEPS, ROW_EXPLOITED, "provenance"},
        {ATTR_KEPT_TO_READ, USE_KEEPS, ROW_EXPLOITED, "right to write"},
        {ATTR_NOT_RETURNED, USE_RETURNS, ROW_EXPLOITED, "provenance, by returning it"},
        {ATTR_RETURNED_TO_READ | ATTR_ADDRESS_NOT_RETURNED, USE_RETURNS, 0,
         "whole, by returning it"},
        {ATTR_ADDRESS_UNSEEN, USE_SHOWS_ADDRESS, 0, "address"},
        {ATTR_NULLNESS_UNSEEN, USE_SHOWS_NULLNESS, 0, "being null"},
    };
    // LLVM takes the resource to be the pointer in another form.
    if (!keeps_order(l) && calls_intrinsic(value, "llvm.amdgcn.make.buffer.rsrc"))
        return;
    for (unsigned operand = 0; operand < value->operand_count; operand++) {
        uint64_t underlying = value->operands[operand]->underlying.kinds & UNDERLYING_ARGUMENTS;
        if (!underlying || !(promised_of_underlying(l, underlying) & ATTRS_NO_CAPTURE))
            continue;
        unsigned use = pointer_use(l, value, operand);
        for (unsigned i = 0; i < l->parameter_count && use; i++)
            for (size_t way = 0; way < G_N_ELEMENTS(ways) && underlying & argument_object(i);
                 way++) {
                if (!(use & ways[way].use) || !(l->parameters[i].flags & ways[way].forbidden_by))
                    continue;
                const char *what = format_text(l->pair, "a forbidden capture of argument %u's %s",
                                               i, ways[way].what);
                promise_here(l,
                             (Promise){what, operand, .traits = ways[way].traits | ROW_TIMELESS});
            }
    }
}

// What a call inherits from its caller is among its claims.
static void check_callee_keeps(Lowering *l, const WaveCall *call, const Claims *claims) {
    AttributeFlags own = claims->of[CLAIM_FUNCTION];
    AttributeFlags broken = gains_attribute(
        l, ~own & (ATTRS_NO_MEMORY | ATTRS_NO_HIDDEN_PART | ATTR_NOCALLBACK | ATTR_NOFREE) &
               ~(ATTR_NO_ARGUMENT_READ | ATTR_NO_ARGUMENT_WRITE));
    // LLVM infers willreturn for one that must progress and only reads, whatever it calls.
    if (!(l->attributes & ATTR_WILLRETURN))
        broken |= gains_attribute(l, ~own & ATTR_MUSTPROGRESS);
    if (!(own & (ATTR_NORECURSE | ATTR_NOCALLBACK)) ||
        direct_callee(l->current->handle) == l->function)
        broken |= gains_attribute(l, ATTR_NORECURSE);
    if (broken)
        promise_of_call(l, (Promise){.what = "a function attribute that the callee may break"},
                        call);
}

// `broken` is what the caller rules out for `what` and the callee does not.
static void promise_unused(Lowering *l, const WaveCall *call, AttributeFlags broken,
                           const char *what, unsigned index) {
    static const struct {
        AttributeFlags flag;
        const char *verb;
    } uses[] = {{ATTR_NO_READ, "read"}, {ATTR_NO_WRITE, "write"}, {ATTR_NOFREE, "free"}};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (broken & uses[i].flag)
            promise_of_call(l,
                            (Promise){.what = format_text(
                                          l->pair, "a promise that the callee does not %s %s %u",
                                          uses[i].verb, what, index)},
                            call);
}

static void check_arguments_kept(Lowering *l, const WaveCall *call, const Claims *claims) {
    AttributeFlags flags = claims->of[CLAIM_FUNCTION];
    for (unsigned i = 0; i < l->current->operand_count; i++) {
        AttributeFlags spared = (is_claimed(claims, CLAIM_UNREAD, i) ? ATTR_NO_READ : 0) |
                                (is_claimed(claims, CLAIM_UNWRITTEN, i) ? ATTR_NO_WRITE : 0) |
                                (is_claimed(claims, CLAIM_UNFREED, i) ? ATTR_NOFREE : 0);
        UnderlyingObjects underlying = underlying_objects(l, l->current->operands[i]->handle);
        if (underlying.kinds & UNDERLYING_UNKNOWN)
            underlying.kinds |= l->kept & UNDERLYING_ARGUMENTS;
        if (!is_constant_global(underlying.only))
            promise_unused(l, call, forbidden_through(l, underlying.kinds) & ~spared,
                           "its argument", i);
    }
    // A captured argument is within any callee's reach.
    AttributeFlags spared = (flags & ATTR_NO_OTHER_READ ? ATTR_NO_READ : 0) |
                            (flags & ATTR_NO_OTHER_WRITE ? ATTR_NO_WRITE | ATTR_NOFREE : 0) |
                            (flags & ATTR_NOFREE);
    EACH_LANE (root, l->kept & UNDERLYING_ARGUMENTS)
        promise_unused(l, call, forbidden_through(l, lane_bit(root)) & ~spared,
                       "a copy of the caller's argument", root);
}

void check_caller(Lowering *l, const WaveCall *call, const Claims *claims) {
    check_callee_keeps(l, call, claims);
    check_arguments_kept(l, call, claims);
    check_tail_call(l, call);
}
