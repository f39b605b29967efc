// Sets the source's free choices so that its values become the target's. Any setting makes a
// proof, and one that is solved for spares Z3 the quantifier.
#pragma once

#include "validator/prove/goals.h"

// One equation for each of the source's choices. None is circular, so they can hold together
// whatever the inputs and the target's choices are.
Term instantiate_source_choices(const Goals *goals);
