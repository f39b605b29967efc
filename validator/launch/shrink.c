#include "core/support/clock.h"
#include "core/wave/floats.h"
#include "validator/launch/search.h"

#include <string.h>

enum { SHRINK_STEPS = 4000000 };

typedef struct {
    Search *search;
    Recipe *best;
    DifferenceKind kind;
    uint64_t last_step;
} Shrinker;

static bool adopt(Shrinker *shrinker, const Recipe *candidate) {
    Search *search = shrinker->search;
    LaunchTrial *trial = search->trial;
    if (trial->steps > shrinker->last_step || clock_now() > search->deadline ||
        launch_shape_fault(search->needs.interface, &candidate->shape))
        return false;
    g_autoptr(Launch) launch = recipe_launch(&search->needs, candidate);
    if (!launch_trial_run(trial, launch, false) || trial->difference.kind != shrinker->kind ||
        !launch_trial_confirm(trial, launch))
        return false;
    *shrinker->best = *candidate;
    return true;
}

// The cheapest come first: 1, 2, 4 and so on, with one past a whole wave.
static void shrink_size(Shrinker *shrinker, bool of_group, unsigned axis) {
    unsigned wave_size = shrinker->search->needs.source->program->wave_size;
    Recipe candidate = *shrinker->best;
    uint32_t *size = (of_group ? candidate.shape.group : candidate.shape.grid) + axis;
    uint32_t original = *size;
    for (*size = 1; *size < original && !adopt(shrinker, &candidate);)
        *size = *size == wave_size && wave_size > 1 ? wave_size + 1 : 1U << g_bit_storage(*size);
}

static void shrink_shape(Shrinker *shrinker) {
    for (int of_group = 0; of_group < 2; of_group++)
        for (unsigned axis = 3; axis--;)
            shrink_size(shrinker, of_group, axis);
    Recipe candidate = *shrinker->best;
    memset(candidate.shape.offset, 0, sizeof candidate.shape.offset);
    if (memcmp(candidate.shape.offset, shrinker->best->shape.offset,
               sizeof candidate.shape.offset) != 0)
        adopt(shrinker, &candidate);
    candidate = *shrinker->best;
    candidate.shape.schedule = SCHEDULE_ASCENDING;
    if (shrinker->best->shape.schedule != SCHEDULE_ASCENDING)
        adopt(shrinker, &candidate);
}

static void shrink_scalars(Shrinker *shrinker) {
    const Needs *needs = &shrinker->search->needs;
    VEC_EACH (index, needs->integers) {
        Recipe candidate = *shrinker->best;
        uint64_t *value = &candidate.scalars[*index % RECIPE_SCALARS], original = *value;
        for (*value = 0; *value < MIN(original, 64) && !adopt(shrinker, &candidate);)
            *value = *value < 4 ? MAX(2 * *value, 1) : 4 * *value;
    }
    VEC_EACH (index, needs->floats) {
        Recipe candidate = *shrinker->best;
        candidate.scalars[*index % RECIPE_SCALARS] =
            float_from_double(needs->source->input_types[*index].format, 1);
        adopt(shrinker, &candidate);
    }
}

static void shrink_contents(Shrinker *shrinker) {
    for (int also_contents = 1; also_contents >= 0; also_contents--) {
        Recipe candidate = *shrinker->best;
        for (BufferRecipe *it = candidate.buffers; it < candidate.buffers + RECIPE_BUFFERS; it++)
            *it = also_contents ? (BufferRecipe){CONTENTS_POSITIVE, 4, 0}
                                : (BufferRecipe){it->contents, it->range, 0};
        if (adopt(shrinker, &candidate))
            return;
    }
}

static void shrink_sharing(Shrinker *shrinker) {
    EACH_LANE (member, shrinker->best->sharing.members) {
        Recipe candidate = *shrinker->best;
        candidate.sharing.members &= ~(1U << member);
        adopt(shrinker, &candidate);
    }
}

void shrink_recipe(Search *search, Recipe *recipe, DifferenceKind kind) {
    Shrinker shrinker = {search, recipe, kind, search->trial->steps + SHRINK_STEPS};
    shrink_shape(&shrinker);
    shrink_sharing(&shrinker);
    shrink_contents(&shrinker);
    shrink_scalars(&shrinker);
    shrink_shape(&shrinker);
}
