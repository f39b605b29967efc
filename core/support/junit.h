// JUnit XML, as CI servers read it.
#pragma once

#include <glib.h>

typedef enum {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_OUTCOMES
} JunitOutcome;

typedef struct {
    const char *group, *name;
    double seconds;
    JunitOutcome outcome;
    const char *type, *message, *details; // unless it passed; each may be NULL
} JunitCase;

// A zeroed one is empty.
typedef struct {
    GString *cases;
    unsigned counts[JUNIT_OUTCOMES];
} JunitSuite;

void junit_add(JunitSuite *suite, JunitCase test);
// Empties the suite. The caller frees the document.
char *junit_finish(JunitSuite *suite, double seconds);
