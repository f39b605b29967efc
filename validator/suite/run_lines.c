#include "validator/suite/run_lines.h"

#include "core/llvm/pipeline.h"

#include <string.h>

static void run_line_free(void *pointer) {
    RunLine *run = pointer;
    char *owned[] = {run->text,   run->obstacle, run->passes, run->opt_args, run->llc_args,
                     run->triple, run->layout,   run->cpu,    run->features};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    g_free(run);
}

static void append(char **list, const char *separator, const char *item) {
    g_autofree char *earlier = *list;
    *list = earlier ? g_strconcat(earlier, separator, item, NULL) : g_strdup(item);
}

static void replace(char **field, const char *value) {
    g_free(*field);
    *field = g_strdup(value);
}

static void refuse(RunLine *run, const char *why, const char *what) {
    if (!run->obstacle)
        run->obstacle = g_strconcat(why, what, NULL);
}

static bool is_one_of(const char *word, const char *alternatives) {
    g_autofree char *pattern = g_strdup_printf("^(%s)\\z", alternatives);
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

// They choose what the tool prints or checks, and not what it makes.
static const char output_flags[] = "S|o|f|disable-output|filetype|asm-verbose|show-mc-encoding|"
                                   "show-encoding|simplify-mir|stats.*|time-passes|"
                                   "debug(-only|-pass.*|-entry-values)?|print-.*|filter-print.*|"
                                   "pass-remarks.*|verify.*|disable-verify|x|"
                                   "preserve-.*-uselistorder|mir-debug-loc|dot-.*|view-.*";
// Those that may have their value in the next word.
static const char valued_flags[] =
    "o|x|p|passes|mtriple|march|mcpu|mattr|data-layout|filetype|aa-pipeline|debug-only|run-pass|"
    "(start|stop)-(before|after)|pass-remarks.*|print-(before|after)|global-isel-abort";

typedef struct {
    const char *name, *value; // the latter may be NULL
} Flag;

static bool take_target_flag(RunLine *run, Flag flag) {
    if (!flag.value)
        return false;
    if (g_str_equal(flag.name, "mtriple"))
        replace(&run->triple, flag.value);
    else if (g_str_equal(flag.name, "march"))
        run->triple = run->triple ? run->triple : g_strdup(flag.value);
    else if (g_str_equal(flag.name, "data-layout"))
        replace(&run->layout, flag.value);
    else if (g_str_equal(flag.name, "mcpu"))
        replace(&run->cpu, flag.value);
    else if (g_str_equal(flag.name, "mattr"))
        append(&run->features, ",", flag.value);
    else
        return false;
    return true;
}

static void take_flag(RunLine *run, Flag flag, bool is_llc) {
    if (is_one_of(flag.name, output_flags) || take_target_flag(run, flag))
        return;
    if (!is_llc &&
        (is_one_of(flag.name, "O[0-3sz]") || (flag.value && is_one_of(flag.name, "p|passes")))) {
        g_autofree char *preset = g_strdup_printf("default<%s>", flag.name);
        append(&run->passes, ",", flag.value ? flag.value : preset);
        return;
    }
    g_autofree char *word = g_strconcat("-", flag.name, flag.value ? "=" : NULL, flag.value, NULL);
    if (strchr(word, ' ') || !toolchain_flags_are_safe(word))
        refuse(run, "it has a flag that may name a file: ", word);
    run->runs_part_of_llc |=
        is_llc && is_one_of(flag.name, "run-pass|passes|(start|stop)-(before|after)");
    append(is_llc ? &run->llc_args : &run->opt_args, " ", word);
}

static bool ends_command(const char *word) {
    return !word || is_one_of(word, "\\||\\|\\||&&|;|\\|&");
}

// Returns the word after the command.
static char **take_command(RunLine *run, char **word, bool is_llc, bool *reads_test) {
    for (word++; !ends_command(*word); word++) {
        if (is_one_of(*word, "<?%s"))
            *reads_test = true;
        else if (is_one_of(*word, "[12&]?>>?"))
            word += !ends_command(word[1]);
        else if (**word != '-' && !is_one_of(*word, "<|[12&]?>.+"))
            refuse(run, "it reads another file, or has a flag with a separate value: ", *word);
        if (**word != '-' || !(*word)[1])
            continue;
        g_auto(GStrv) parts = g_strsplit(*word + strspn(*word, "-"), "=", 2);
        if (!*parts)
            continue;
        Flag flag = {parts[0], parts[1]};
        if (!flag.value && is_one_of(flag.name, valued_flags) && !ends_command(word[1]))
            flag.value = *++word;
        take_flag(run, flag, is_llc);
    }
    return word;
}

// The commands that the test's text flows through: llvm-as, then opt, then llc.
static void follow(RunLine *run, char **word) {
    bool reads_test = false, has_opt = false;
    for (; *word; word++) {
        bool is_opt = g_str_equal(*word, "opt") && !has_opt, is_llc = g_str_equal(*word, "llc");
        if (!is_opt && !is_llc && !is_one_of(*word, "llvm-(as|dis)"))
            break;
        if (is_llc)
            append(&run->llc_args, " ", "");
        word = take_command(run, word, is_llc, &reads_test);
        has_opt |= is_opt;
        if (is_llc || g_strcmp0(*word, "|") != 0)
            break;
    }
    if (!has_opt && !run->llc_args && !reads_test && *word)
        refuse(run, g_str_equal(*word, "not") ? "it expects a failure: " : "it starts with ",
               *word);
    if (!run->passes && !run->llc_args)
        refuse(run, has_opt ? "it gives opt no -passes" : "it runs neither opt nor llc", "");
    if (!reads_test)
        refuse(run, "it does not read the test", "");
    if (run->passes && !pipeline_is_safe(run->passes))
        refuse(run, "its pipeline may write files", "");
    if (run->passes && run->runs_part_of_llc)
        refuse(run, "it runs opt and then a part of llc", "");
}

static RunLine *run_line_new(unsigned line, const char *text) {
    RunLine *run = g_new0(RunLine, 1);
    run->line = line;
    run->text = g_strstrip(g_strdup(text));
    // The shell needs no spaces around these, though it does leave a quoted one alone.
    g_autoptr(GRegex) pipe = g_regex_new(
        "(?:'[^']*'|\"[^\"]*\")(*SKIP)(*FAIL)|\\|[|&]?|&&|;(?= |$)", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced = g_regex_replace(pipe, run->text, -1, 0, " \\0 ", 0, NULL);
    g_auto(GStrv) words = NULL;
    if (g_shell_parse_argv(spaced, NULL, &words, NULL))
        follow(run, words);
    else
        refuse(run, "it is empty, or a quote is not closed", "");
    return run;
}

// LLVM's TestingGuide, "Writing new regression tests".
GPtrArray *run_lines_of(const char *text) {
    static const char keyword[] = "RUN:";
    GPtrArray *runs = g_ptr_array_new_with_free_func(run_line_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) command = g_string_new(NULL);
    for (unsigned i = 0, first = 0; lines[i] && !g_str_has_suffix(lines[i], " END."); i++) {
        char *rest = strstr(lines[i], keyword);
        if (!rest)
            continue;
        first = command->len ? first : i + 1;
        g_string_append(command, g_strchomp(rest + strlen(keyword)));
        if (g_str_has_suffix(command->str, "\\")) {
            command->str[command->len - 1] = ' ';
            continue;
        }
        g_ptr_array_add(runs, run_line_new(first, command->str));
        g_string_truncate(command, 0);
    }
    return runs;
}
