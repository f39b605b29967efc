# shellcheck shell=bash
# Bash completion for wavecheck and validate. Commands and flags come from --help.

_wavecheck() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("${COMP_WORDS[0]}") choices=
    # Bash splits --flag=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $flag == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    [[ ${command[0]##*/} == validate ]] || command+=("${COMP_WORDS[1]}")

    case $flag in
    --hazards) choices="warn error off" ;;
    --wave) choices="32 64" ;;
    --engine) choices="libfuzzer afl random" ;;
    --mcpu) choices="gfx900 gfx906 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201" ;;
    *)
        if ((COMP_CWORD < ${#command[@]})); then
            choices="$("${command[0]}" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') --help --version"
        elif [[ $word == -* ]]; then
            choices=$("${command[@]}" --help 2>/dev/null | grep '^  -' | grep -o -- '--[a-z][a-z-]*')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _wavecheck wavecheck validate
