// The answer for one function, and how it is printed.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef enum {
    VERDICT_PROVED,
    VERDICT_BOUNDED,
    VERDICT_WRONG,
    VERDICT_HAZARD,
    VERDICT_UNKNOWN,
    VERDICT_UNSUPPORTED,
    VERDICT_COUNT
} Verdict;

// How a wrong target differs.
typedef enum {
    DIFFERENCE_NONE,
    DIFFERENCE_UNDEFINED, // it has undefined behaviour, or faults
    DIFFERENCE_POISON,    // in a result, in memory or in an argument
    DIFFERENCE_VALUE,     // of a result
    DIFFERENCE_MEMORY,
    DIFFERENCE_CALLS,
    DIFFERENCE_TERMINATION,
    DIFFERENCE_COUNT
} DifferenceKind;

// Owns its members. A zeroed one is ready for use.
typedef struct {
    Verdict verdict;
    DifferenceKind difference;
    char *reason;        // one line
    char *explanation;   // the counterexample for a person, or NULL
    json_t *witness;     // or NULL
    json_t *hazards;     // an array, or NULL
    json_t *coverage;    // see coverage.h; or NULL
    json_t *notes;       // an array of what else the user should know, or NULL
    char *witness_fault; // why the user's witness does not fit the function, or NULL
    unsigned runs;       // defined runs that were compared
    double seconds;
} CheckResult;

const char *verdict_name(Verdict verdict);
bool verdict_is_worse(Verdict verdict, Verdict than);
const char *difference_name(DifferenceKind difference);
// The start of it without its names and numbers, so that like reasons add up.
void reason_generalise(const char *reason, char *out, size_t size);

// Replaces the verdict and its reason.
void check_result_set(CheckResult *result, Verdict verdict, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void check_result_note(CheckResult *result, const char *note);
void check_result_refuse_witness(CheckResult *result, const GError *why);
void check_result_clear(CheckResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckResult, check_result_clear)
