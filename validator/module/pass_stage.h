// One step of a compiler, with its input and output. Many functions' reports share its texts.
#pragma once

#include <glib.h>

// Its texts are GRefStrings, or NULL.
typedef struct {
    char *pass;     // its name
    char *pipeline; // what runs it alone
    char *llc_args; // if it is llc, which runs after `pipeline`; "" if the assembly was given
    char *before, *after;
} PassStage;

PassStage stage_new(const char *pass, const char *pipeline, const char *llc_args,
                    const char *before, const char *after);
void stage_assign(PassStage *stage, const PassStage *value);
void stage_rename(PassStage *stage, const char *pass);
void stage_drop_modules(PassStage *stage);
void stage_clear(PassStage *stage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PassStage, stage_clear)
