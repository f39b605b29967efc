#include "validator/refute/shrink.h"

#include "core/support/clock.h"
#include "core/wave/floats.h"

enum { STEP_BUDGET = 3000000 };

typedef struct {
    Trial *trial;
    Witness *witness;
    const Difference *original;
    int64_t budget; // in steps, so that the result does not depend on the machine
    double deadline;
    const FactVec *facts; // the witness's
} Shrinker;

static bool differs_alike(Trial *trial, World *world, LaneMask lanes, const Difference *original) {
    Difference difference = trial_run(trial, world, lanes);
    return difference.kind == original->kind && difference.doubt <= original->doubt &&
           trial->lanes == lanes;
}

void shrink_lanes(Trial *trial, Witness *witness, const Difference *difference) {
    LaneMask own = lane_bit(difference->lane) & witness->lanes;
    if (own && differs_alike(trial, witness->world, own, difference)) {
        witness->lanes = own;
        return;
    }
    EACH_LANE (other, own ? witness->lanes & ~own : 0) {
        if (differs_alike(trial, witness->world, own | lane_bit(other), difference)) {
            witness->lanes = own | lane_bit(other);
            return;
        }
    }
    for (unsigned group = MAX_LANES / 2; group; group /= 2) {
        for (unsigned end = MAX_LANES; end; end -= group) {
            LaneMask fewer = witness->lanes & ~((LaneMask)bits_ones(group) << (end - group));
            if (fewer && fewer != witness->lanes &&
                differs_alike(trial, witness->world, fewer, difference))
                witness->lanes = fewer;
        }
    }
}

static bool still_shows(Shrinker *shrinker) {
    Trial *trial = shrinker->trial;
    const Witness *witness = shrinker->witness;
    if (shrinker->budget < 0 || clock_now() > shrinker->deadline)
        return false;
    bool shows = differs_alike(trial, witness->world, witness->lanes, shrinker->original) &&
                 trial_is_legitimate(trial, witness->world);
    shrinker->budget -= 100 + trial->source.outcome->steps;
    if (trial->lanes)
        shrinker->budget -= trial->target.outcome->steps;
    if (shows && shrinker->original->doubt)
        return trial_survives_choices(trial, witness);
    return shows && (!trial->target.outcome->chose || trial_survives_tolerance(trial, witness));
}

static bool try_answer(Shrinker *shrinker, Fact *fact, Bits answer) {
    Bits old = fact->answer;
    if (answer == old)
        return true;
    fact->answer = answer;
    if (still_shows(shrinker))
        return true;
    fact->answer = old;
    return false;
}

static const WaveInput *input_of(const Shrinker *shrinker, const Fact *fact) {
    const WaveInterface *interface = shrinker->trial->pair->source->interface;
    return fact->question.kind == FACT_INPUT
               ? &interface->inputs.at[fact->question.index / PART_COUNT]
               : NULL;
}

// Objects and pointers hang together, and ids must stay those of a real wave.
static bool may_zero(const Shrinker *shrinker, const Fact *fact) {
    const WaveInput *input = input_of(shrinker, fact);
    if (!input)
        return fact->question.kind != FACT_OBJECT_BASE && fact->question.kind != FACT_OBJECT_SIZE;
    if (input->kind == INPUT_WORKITEM_X || (input->kind == INPUT_ID && !input->uniform))
        return !shrinker->trial->is_wave;
    return input->type.kind != TYPE_POINTER || fact->question.index % PART_COUNT == PART_POISON;
}

static void zero_range(Shrinker *shrinker, uint32_t first, uint32_t end) {
    VEC(Bits) saved = {0};
    unsigned changed = 0;
    for (Fact *fact = shrinker->facts->at + first; fact < shrinker->facts->at + end; fact++) {
        VEC_PUSH(saved, fact->answer);
        if (fact->answer && may_zero(shrinker, fact)) {
            fact->answer = 0;
            changed++;
        }
    }
    bool kept = !changed || still_shows(shrinker);
    for (uint32_t at = first; !kept && at < end; at++)
        shrinker->facts->at[at].answer = saved.at[at - first];
    VEC_FREE(saved);
    if (!kept && changed > 1 && shrinker->budget >= 0) {
        zero_range(shrinker, first, (first + end) / 2);
        zero_range(shrinker, (first + end) / 2, end);
    }
}

// Moves the answer toward `floor`, from above or from below.
static void approach(Shrinker *shrinker, Fact *fact, Bits floor, unsigned width) {
    Bits ones = bits_ones(width), distance = (fact->answer - floor) & ones;
    bool below = distance & bits_sign(width);
    distance = below ? -distance & ones : distance;
    for (Bits small = 0; small <= 3 && small < distance + below; small++)
        if (try_answer(shrinker, fact, (floor + small) & ones))
            return;
    for (Bits failed = 0; distance - failed > 1;) {
        Bits middle = failed + (distance - failed) / 2;
        if (try_answer(shrinker, fact, (below ? floor - middle : floor + middle) & ones))
            distance = middle;
        else
            failed = middle;
    }
}

static void shrink_pointer(Shrinker *shrinker, Fact *fact, const WaveInput *input) {
    World *world = shrinker->witness->world;
    unsigned object =
        world_input(world, fact->question.index / PART_COUNT, PART_OBJECT, fact->question.lane);
    Bits base = world_object_base(world, object) & bits_ones(input->type.width);
    static const unsigned offsets[] = {0, 1, 4, 8, 16, 64, 256};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
        if (try_answer(shrinker, fact, base + offsets[i]))
            return;
}

static void shrink_fact(Shrinker *shrinker, Fact *fact) {
    const WaveInput *input = input_of(shrinker, fact);
    if (fact->question.kind == FACT_MEMORY && fact->question.index == PLANE_DATA) {
        for (unsigned low = 64; low; low -= 8)
            try_answer(shrinker, fact, fact->answer & ~((Bits)0xff << (low - 8)));
    } else if (fact->question.kind == FACT_CALL_RESULT) {
        try_answer(shrinker, fact, 1);
    } else if (!input || fact->question.index % PART_COUNT != PART_VALUE) {
        return;
    } else if (input->type.kind == TYPE_POINTER) {
        shrink_pointer(shrinker, fact, input);
    } else if (input->type.kind == TYPE_FLOAT) {
        static const double plain[] = {1, 2, -1, 0.5, 3, -0.0};
        for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
            if (try_answer(shrinker, fact, float_from_double(input->type.format, plain[i])))
                return;
    } else if (may_zero(shrinker, fact)) {
        approach(shrinker, fact, 0, input->type.width);
    }
}

// How far into the object the last run's accesses went.
static uint64_t extent_used(const Shrinker *shrinker, unsigned object) {
    uint64_t base = world_object_base(shrinker->witness->world, object), extent = 0;
    const Run *const runs[] = {&shrinker->trial->source, &shrinker->trial->target};
    for (int side = 0; side < 2; side++)
        VEC_EACH (cell, executor_memory(runs[side]->executor)->cells)
            if (cell->object == object && (cell->read | cell->written))
                extent =
                    MAX(extent, cell->address + g_bit_storage(cell->read | cell->written) - base);
    return extent;
}

static void shrink_size(Shrinker *shrinker, Fact *fact, uint64_t used) {
    for (Bits spare = 0; used + spare < fact->answer; spare = spare ? 4 * spare : 4)
        if (try_answer(shrinker, fact, used + spare))
            return;
}

// What memory holds goes with its address, so a pointer deep in a buffer cannot move to its start.
// The start can move to it.
static void shrink_margin(Shrinker *shrinker, Fact *base) {
    World *world = shrinker->witness->world;
    Bits lowest = ~(Bits)0, start = world_object_base(world, base->question.object);
    VEC_EACH (fact, *shrinker->facts) {
        const WaveInput *input = input_of(shrinker, fact);
        Question question = fact->question;
        if (input && question.index % PART_COUNT == PART_VALUE &&
            input->type.kind == TYPE_POINTER &&
            world_input(world, question.index / PART_COUNT, PART_OBJECT, question.lane) ==
                base->question.object)
            lowest = MIN(lowest, fact->answer | wave_aperture(input->type.format));
    }
    VEC_EACH (size, *shrinker->facts) {
        Bits margin = (lowest - start) & ~(Bits)(CELL_BYTES - 1);
        if (size->question.kind != FACT_OBJECT_SIZE ||
            size->question.object != base->question.object || margin >= size->answer)
            continue;
        size->answer -= margin;
        if (!try_answer(shrinker, base, start + margin))
            size->answer += margin;
    }
}

static void shrink_sizes(Shrinker *shrinker) {
    VEC_EACH (fact, *shrinker->facts)
        if (fact->question.kind == FACT_OBJECT_BASE && fact->question.object)
            shrink_margin(shrinker, fact);
    trial_run(shrinker->trial, shrinker->witness->world, shrinker->witness->lanes);
    g_autofree uint64_t *used = g_new0(uint64_t, shrinker->facts->count + 1);
    Fact *facts = shrinker->facts->at;
    for (uint32_t i = 0; i < shrinker->facts->count; i++)
        if (facts[i].question.kind == FACT_OBJECT_SIZE)
            used[i] = extent_used(shrinker, facts[i].question.object);
    for (uint32_t i = 0; i < shrinker->facts->count; i++)
        if (facts[i].question.kind == FACT_OBJECT_SIZE)
            shrink_size(shrinker, &facts[i], used[i]);
}

// Simpler values may need fewer lanes.
static void drop_lanes(Shrinker *shrinker) {
    Witness *witness = shrinker->witness;
    EACH_LANE (lane, witness->lanes & (witness->lanes - 1) ? witness->lanes : 0) {
        witness->lanes ^= lane_bit(lane);
        if (!witness->lanes || !still_shows(shrinker) ||
            !trial_survives_launch(shrinker->trial, witness, shrinker->original))
            witness->lanes ^= lane_bit(lane);
    }
}

static Bits ask_witness(void *world, const Question *question, const Hint *hint) {
    return question->kind == FACT_OBJECT_AT ? world_object_at(world, question->key)
                                            : world_ask(world, *question, hint);
}

// Runs the pair again and keeps only the facts that it asks for.
static void drop_unasked(Shrinker *shrinker) {
    Witness *witness = shrinker->witness;
    g_autoptr(World) old = witness->world;
    g_autoptr(World) asked =
        world_new(shrinker->trial->pair->source->interface, ask_witness, old, true);
    trial_run(shrinker->trial, asked, witness->lanes);
    witness_complete(shrinker->trial->pair->source, asked, witness->lanes);
    witness->world = world_copy_facts(asked);
    shrinker->facts = world_facts(witness->world);
}

void shrink_facts(Trial *trial, Witness *witness, const Difference *difference, double deadline) {
    Shrinker shrinker = {trial, witness, difference, STEP_BUDGET, deadline, NULL};
    for (int pass = 0; pass < 2; pass++) {
        drop_unasked(&shrinker);
        VEC_EACH (fact, *shrinker.facts)
            if (input_of(&shrinker, fact) && fact->question.index % PART_COUNT == PART_POISON)
                try_answer(&shrinker, fact, 0);
        zero_range(&shrinker, 0, shrinker.facts->count);
        drop_lanes(&shrinker);
        VEC_EACH (fact, *shrinker.facts)
            if (fact->answer)
                shrink_fact(&shrinker, fact);
    }
    shrinker.budget = MAX(shrinker.budget, STEP_BUDGET / 2);
    drop_unasked(&shrinker);
    shrink_sizes(&shrinker);
    drop_unasked(&shrinker);
}
