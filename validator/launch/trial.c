#include "validator/launch/trial.h"

#include "core/wave/floats.h"

// How many times the source's steps a target may take, since llc expands some operations.
enum { TARGET_STEPS_FACTOR = 32, TARGET_STEPS_ALLOWANCE = 1 << 20, TOLERANCE_SETTINGS = 12 };
enum { BYTE_IN_DOUBT = BYTE_POISON | BYTE_UNDEF | BYTE_FROM_UNDEF | BYTE_TAINTED };

LaunchTrial launch_trial_begin(LoweredPair pair) {
    return (LaunchTrial){runner_new(pair.source, true), .target = runner_new(pair.target, false)};
}

void launch_trial_clear(LaunchTrial *trial) {
    g_clear_pointer(&trial->source, runner_free);
    g_clear_pointer(&trial->target, runner_free);
}

uint8_t final_byte(Runner *runner, unsigned object, uint64_t address, uint8_t *flags) {
    Page *page = runner_page(runner, object, address);
    unsigned at = address % PAGE_SIZE_BYTES;
    runner_settle_byte(runner, page, at, (WaveType){TYPE_INTEGER, 32, 0});
    *flags = page->flags[at];
    return page->data[at];
}

typedef struct {
    LaunchTrial *trial;
    const Launch *launch;
    const LaunchDifference *wanted; // if not NULL, the only place that counts
    uint64_t compared_bytes;
    bool is_partial; // the target has not ended, so only what it has stored counts
} Comparison;

// A pass that sees the whole module may drop or change what no other module can read.
static bool is_observed(const Launch *launch, unsigned object) {
    const Buffer *buffer = launch_buffer(launch, object);
    const WaveObject *named = buffer ? buffer->named : NULL;
    return !named || !(named->is_sealed || named->dead_on_return);
}

// Where a local or LDS lies is the compiler's choice.
static bool is_in_doubt(const Launch *launch, const Page *page, unsigned at) {
    const Buffer *pointee = page->provenance && page->flags[at] & BYTE_WRITTEN
                                ? launch_buffer(launch, page->provenance[at])
                                : NULL;
    return page->flags[at] & BYTE_IN_DOUBT ||
           (pointee && (wave_is_local(pointee->object) || is_lds_address(pointee->base)));
}

static void report(Comparison *comparison, LaunchDifference difference) {
    const LaunchDifference *wanted = comparison->wanted;
    LaunchDifference *first = &comparison->trial->difference;
    if (difference.kind == DIFFERENCE_MEMORY && difference.object == OBJECT_RESULTS)
        difference.kind = DIFFERENCE_VALUE;
    if (wanted ? wanted->object == difference.object && wanted->address == difference.address
               : !first->kind ||
                     (first->object == difference.object && difference.address < first->address))
        *first = difference;
}

// Returns how many bytes it has dealt with.
static unsigned compare_value(Comparison *comparison, Page *source, Page *target, unsigned at) {
    LaunchTrial *trial = comparison->trial;
    LaunchDifference difference = {DIFFERENCE_MEMORY, source->object,
                                   .address = source->address + at};
    bool is_stored = source->flags[at] & BYTE_WRITTEN;
    difference.is_bounded = source->flags[at] & BYTE_BOUNDED;
    if (comparison->is_partial && is_stored)
        return 1;
    if (is_in_doubt(comparison->launch, source, at) ||
        (difference.is_bounded && !page_bounds(source, at, &difference.bounds))) {
        trial->tainted_bytes += is_stored;
        return 1;
    }
    unsigned bytes = difference.is_bounded ? float_width(difference.bounds.format) / 8 : 1;
    uint64_t expected = 0, got = 0;
    uint8_t doubts = 0, target_flags = 0;
    for (unsigned i = bytes; i--;) {
        uint8_t flags;
        expected = expected << 8 |
                   final_byte(trial->source, source->object, difference.address + i, &flags);
        doubts |= flags & BYTE_IN_DOUBT;
        got = got << 8 | final_byte(trial->target, target->object, difference.address + i, &flags);
        target_flags |= flags;
    }
    if (doubts || target_flags & (BYTE_TAINTED | BYTE_FROM_UNDEF))
        return bytes;
    comparison->compared_bytes += is_stored ? bytes : 0;
    if (target_flags & BYTE_POISON)
        difference.kind = DIFFERENCE_POISON;
    if (target_flags & (BYTE_POISON | BYTE_UNDEF) ||
        (difference.is_bounded ? !bounds_contain(&difference.bounds, got) : expected != got))
        report(comparison, difference);
    return bytes;
}

static void compare_pages(Comparison *comparison, Page *source, Page *target) {
    for (unsigned at = 0; at < PAGE_SIZE_BYTES;) {
        unsigned flags = source->flags[at] | target->flags[at];
        bool is_plainly_equal = source->flags[at] == BYTE_WRITTEN && flags == BYTE_WRITTEN &&
                                target->flags[at] && source->data[at] == target->data[at];
        comparison->compared_bytes += is_plainly_equal;
        at += flags & BYTE_WRITTEN && !is_plainly_equal
                  ? compare_value(comparison, source, target, at)
                  : 1;
    }
}

static void compare_memory(Comparison *comparison) {
    LaunchTrial *trial = comparison->trial;
    Runner *const runners[] = {trial->source, trial->target};
    for (int side = 0; side < 2; side++)
        for (uint32_t index = 0; index < runner_pages(runners[side])->count; index++) {
            const Page *own = runner_pages(runners[side])->at[index];
            if (!own->is_written || !is_observed(comparison->launch, own->object))
                continue;
            Page *source = runner_page(trial->source, own->object, own->address);
            if (side && own->object == OBJECT_NONE)
                for (unsigned at = 0; at < PAGE_SIZE_BYTES; at++)
                    if (own->flags[at] & BYTE_WRITTEN)
                        report(comparison, (LaunchDifference){DIFFERENCE_MEMORY, 0,
                                                              .address = own->address + at});
            if (!side || !source->is_written)
                compare_pages(comparison, source,
                              runner_page(trial->target, own->object, own->address));
        }
}

static void compare_runs(LaunchTrial *trial, const Launch *launch, const LaunchDifference *wanted) {
    LaunchEnd end = trial->target_outcome->end;
    Comparison comparison = {trial, launch, wanted, .is_partial = end == END_UNFINISHED};
    trial->difference = (LaunchDifference){0};
    trial->tainted_bytes = 0;
    if (end == END_UNDEFINED || end == END_DIVERGED)
        trial->difference.kind = DIFFERENCE_UNDEFINED;
    else if (end == END_ENDLESS)
        trial->difference.kind = DIFFERENCE_TERMINATION;
    else if (end == END_RETURNED || (comparison.is_partial && trial->target_outcome->ran_out))
        compare_memory(&comparison);
    trial->is_compared =
        trial->difference.kind || (!end && (comparison.compared_bytes || !trial->tainted_bytes));
}

static uint64_t count_tainted(const Runner *runner) {
    uint64_t count = 0;
    VEC_EACH (page, *runner_pages(runner))
        for (unsigned at = 0; (*page)->is_written && at < PAGE_SIZE_BYTES; at++)
            count += !(~(*page)->flags[at] & (BYTE_WRITTEN | BYTE_TAINTED));
    return count;
}

static bool run_source(LaunchTrial *trial, Launch *launch, LaunchOptions options) {
    trial->source_outcome = runner_run(trial->source, launch, options);
    trial->steps += trial->source_outcome->steps;
    return !trial->source_outcome->end;
}

// A racing read may give anything, so the source runs again with those reads tainted.
static bool run_source_doubting_races(LaunchTrial *trial, Launch *launch, LaunchOptions *options) {
    bool is_defined = run_source(trial, launch, *options);
    trial->race_matters = trial->source_outcome->end == END_RACED;
    if (!is_defined || !trial->source_outcome->has_race)
        return is_defined;
    uint64_t tainted = count_tainted(trial->source);
    options->doubts_races = true;
    is_defined = run_source(trial, launch, *options);
    trial->race_matters = !is_defined || count_tainted(trial->source) > tainted;
    return is_defined;
}

static void run_target(LaunchTrial *trial, Launch *launch, LaunchOptions options,
                       const LaunchDifference *wanted) {
    trial->target_outcome = runner_run(trial->target, launch, options);
    trial->steps += trial->target_outcome->steps;
    compare_runs(trial, launch, wanted);
}

static bool run_both(LaunchTrial *trial, Launch *launch, LaunchOptions options,
                     const LaunchDifference *wanted) {
    const Prepared *target = runner_program(trial->target);
    uint64_t workers = volume_of(launch->shape.grid) * volume_of(launch->shape.group);
    options.deadline = trial->deadline;
    LaunchOptions of_target = options;
    of_target.finds_races |=
        workers > (target->program->is_machine_code ? target->program->wave_size : 1) ||
        target->has_atomics;
    options.finds_races |= workers > 1;
    options.step_limit = trial->step_limit;
    trial->difference = (LaunchDifference){0};
    trial->target_outcome = NULL;
    trial->is_compared = false;
    if (!run_source_doubting_races(trial, launch, &options))
        return false;
    of_target.step_limit =
        TARGET_STEPS_FACTOR * trial->source_outcome->steps + TARGET_STEPS_ALLOWANCE;
    run_target(trial, launch, of_target, wanted);
    if (trial->difference.kind && trial->source_outcome->regroups_floats) {
        of_target.watches_float_range = true;
        run_target(trial, launch, of_target, wanted);
        options.doubts_products = true;
        if (trial->target_outcome->left_normal_range || !run_source(trial, launch, options)) {
            trial->difference = (LaunchDifference){0};
            return trial->is_compared = false;
        }
        compare_runs(trial, launch, wanted);
    }
    of_target.doubts_races = true;
    if (trial->is_compared && !trial->difference.kind && trial->target_outcome->has_race &&
        !target->program->is_machine_code)
        run_target(trial, launch, of_target, wanted);
    if (!trial->difference.kind || !trial->source_outcome->has_contention ||
        trial->source_outcome->atomic_order == trial->target_outcome->atomic_order)
        return trial->difference.kind;
    // The atomics met in another order, so only what every order gives can be compared.
    options.doubts_atomics = true;
    trial->difference = (LaunchDifference){0};
    trial->is_compared = false;
    if (run_source(trial, launch, options))
        compare_runs(trial, launch, wanted);
    return trial->difference.kind;
}

bool launch_trial_run(LaunchTrial *trial, Launch *launch, bool finds_all_races) {
    return run_both(trial, launch, (LaunchOptions){.finds_races = finds_all_races}, NULL);
}

bool launch_trial_confirm(LaunchTrial *trial, Launch *launch) {
    if (!trial->source_outcome->used_tolerance && !trial->target_outcome->used_tolerance)
        return true;
    LaunchDifference wanted = trial->difference;
    bool survives = true;
    for (unsigned setting = 1; setting < TOLERANCE_SETTINGS && survives; setting++)
        survives = run_both(trial, launch, (LaunchOptions){.tolerance = setting}, &wanted) &&
                   trial->difference.kind == wanted.kind;
    run_both(trial, launch, (LaunchOptions){.finds_races = true}, &wanted);
    return survives;
}
