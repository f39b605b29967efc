// The rows of tuning.def, as constants.
#pragma once

enum {
#define TUNING(name, value, least, most, help) name = (value),
#include "validator/tuning.def"
#undef TUNING
};

#define TUNING(name, value, least, most, help)                                                     \
    _Static_assert((least) <= (value) && (value) <= (most), #name ": " help);
#include "validator/tuning.def"
#undef TUNING

static inline double percent(int share) {
    return share / 100.0;
}

static inline double milliseconds(int count) {
    return count / 1000.0;
}
