// wavecheck report: writes the report of an output folder.
#include "cli/command.h"
#include "core/support/error.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/report/report.h"

#include <stdio.h>

static ExitStatus run(const Command *command, int argc, char **argv) {
    GError *error = NULL;
    if (command_parse_flags(command, (const GOptionEntry[]){{0}}, &argc, &argv, &error) &&
        argc != 2)
        fail_with(&error, ERROR_BAD_INPUT, "report takes one folder");
    g_autoptr(Ledger) ledger = error ? NULL : ledger_read(argv[1], &error);
    for (unsigned i = 0; ledger && i < ledger->warnings->len; i++) {
        g_autofree char *warning = error_as_warning(ledger->warnings->pdata[i]);
        fprintf(stderr, "%s\n", warning);
    }
    return ledger && report_write(ledger, &error) ? EXIT_CLEAN : command_fail(error);
}

const Command command_report = {
    "report", "DIR",
    "Write HTML, JUnit XML and JSON into DIR/report, for a campaign or a fuzzer's run",
    "wavecheck report nightly", run};
