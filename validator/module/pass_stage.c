#include "validator/module/pass_stage.h"

static char *share_text(const char *text) {
    return text ? g_ref_string_new(text) : NULL;
}

static void assign_text(char **text, char *value) {
    char *old = *text;
    *text = value ? g_ref_string_acquire(value) : NULL;
    if (old)
        g_ref_string_release(old);
}

PassStage stage_new(const char *pass, const char *pipeline, const char *llc_args,
                    const char *before, const char *after) {
    return (PassStage){share_text(pass), share_text(pipeline), share_text(llc_args),
                       share_text(before), share_text(after)};
}

void stage_assign(PassStage *stage, const PassStage *value) {
    assign_text(&stage->pass, value->pass);
    assign_text(&stage->pipeline, value->pipeline);
    assign_text(&stage->llc_args, value->llc_args);
    assign_text(&stage->before, value->before);
    assign_text(&stage->after, value->after);
}

void stage_clear(PassStage *stage) {
    stage_assign(stage, &(PassStage){0});
}

void stage_rename(PassStage *stage, const char *pass) {
    g_autoptr(GRefString) shared = share_text(pass);
    assign_text(&stage->pass, shared);
}

void stage_drop_modules(PassStage *stage) {
    assign_text(&stage->before, NULL);
    assign_text(&stage->after, NULL);
}
