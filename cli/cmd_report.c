// wavecheck report: writes the report of an output folder.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/json.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/report/report.h"
#include "validator/suite/build.h"
#include "validator/suite/suite.h"

#include <stdio.h>

static ExitStatus report_build(json_t *compiles, const char *folder, const char *expected) {
    g_autofree char *junit = g_build_filename(folder, "report", "junit.xml", NULL);
    GError *error = NULL;
    Verdict verdict;
    return suite_report(compiles, &(SuiteOptions){expected, junit, false}, stdout, &verdict, &error)
               ? status_of_verdict(verdict)
               : command_fail(error);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *expected = NULL;
    const GOptionEntry flags[] = {
        TEXT_FLAG("expected", &expected, "FILE", "For a build: the failures that are no news"),
        {0}};
    GError *error = NULL;
    if (command_parse_flags(command, flags, &argc, &argv, &error) && argc != 2)
        fail_with(&error, ERROR_BAD_INPUT, "report takes one folder");
    g_autoptr(json_t) compiles = error ? NULL : build_read(argv[1], &error);
    if (json_array_size(compiles))
        return report_build(compiles, argv[1], expected);
    g_autoptr(Ledger) ledger = error ? NULL : ledger_read(argv[1], &error);
    for (unsigned i = 0; ledger && i < ledger->warnings->len; i++) {
        g_autofree char *warning = error_as_warning(ledger->warnings->pdata[i]);
        fprintf(stderr, "%s\n", warning);
    }
    return ledger && report_write(ledger, &error) ? EXIT_CLEAN : command_fail(error);
}

const Command command_report = {"report", "DIR",
                                "Write HTML, JUnit XML and JSON into DIR/report, for a campaign or "
                                "a fuzzer's run; sum up a build",
                                "wavecheck report nightly", run};
