#!/usr/bin/env bash
# usage: man-pages.sh WAVECHECK FOLDER
# Writes a manual page for wavecheck and for each command from its --help, so the two cannot differ.
set -euo pipefail
wavecheck=$1 folder=$2
version=$("$wavecheck" --version | sed -n 1p)

escape() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/…/.../g'
}

heading() {
    printf '.TH %s 1 "" "%s" "User Commands"\n' "${1^^}" "$version"
    printf '.SH NAME\n%s \\- %s\n' "$1" "$(escape <<<"$2")"
}

ending() {
    cat <<'ROFF'
.SH EXIT STATUS
.TP
0
Done: everything checked is proved or bounded, or nothing new was found.
.TP
1
Something is wrong, has a hazard, or still fails.
.TP
2
Bad usage or a bad file.
.TP
3
No difference was found, but something is unknown or unsupported.
.SH ENVIRONMENT
.TP
NO_COLOR
Turns colour off on a terminal.
.SH SEE ALSO
.BR wavecheck (1),
.BR validate (1),
.BR opt (1),
.BR llc (1),
and the manual in share/doc/wavecheck.
ROFF
}

command_page() {
    heading "wavecheck-$1" "$2"
    "$wavecheck" "$1" --help | escape | awk '
        /^Usage:/ { print ".SH SYNOPSIS"; next }
        /^Help Options:/ { print ".SH OPTIONS"; in_options = 1; next }
        /^Application Options:/ { next }
        /^Example:/ { print ".SH EXAMPLE\n.nf"; in_options = 0; next }
        /^[^ ]/ && !described++ { print ".SH DESCRIPTION" }
        { sub(/^ +/, "") }
        in_options && match($0, /  +/) {
            print ".TP\n.B " substr($0, 1, RSTART - 1) "\n\\&" substr($0, RSTART + RLENGTH); next
        }
        NF { print "\\&" $0 }
        END { print ".fi" }'
    ending
}

main_page() {
    heading wavecheck "find miscompiles in LLVM's passes and its AMDGPU back end"
    printf '.SH SYNOPSIS\nwavecheck COMMAND [OPTION...] ...\n.SH COMMANDS\n'
    while read -r name summary; do
        printf '.TP\n.BR wavecheck\\-%s (1)\n%s\n' "$name" "$(escape <<<"$summary")"
    done <<<"$commands"
    ending
}

commands=$("$wavecheck" --help | grep '^  [a-z]')
mkdir -p "$folder"
main_page >"$folder/wavecheck.1"
while read -r name summary; do
    command_page "$name" "$summary" >"$folder/wavecheck-$name.1"
done <<<"$commands"
sed 's/wavecheck[- ]validate/validate/; s/^.TH WAVECHECK-/.TH /' "$folder/wavecheck-validate.1" \
    >"$folder/validate.1"
gzip -9nf "$folder"/*.1
