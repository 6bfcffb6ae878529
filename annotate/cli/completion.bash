# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Bash completion for Flamegrind's commands. The options come from --help.

_flamegrind_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# The names of the newest run's costliest functions, without their namespaces.
_flamegrind_functions() {
    COLUMNS=1000 flamegrind_annotate --quiet --functions --top=300 2>/dev/null |
        sed -nE 's/^( +<?[0-9.,]+%?)+ +([A-Za-z0-9_:]*::)?([A-Za-z_][A-Za-z0-9_]*).*/\3/p' | sort -u
}

_flamegrind_value() {
    case $1 in
    --color) _flamegrind_offer "auto always never" "$2" ;;
    --event | --events) _flamegrind_offer "instructions wait cpu allocations allocated peak cycles Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim" "$2" ;;
    --by) _flamegrind_offer "process object crate file" "$2" ;;
    --sort) _flamegrind_offer "self own incl calls runs entries iterations each line function" "$2" ;;
    --engine) _flamegrind_offer "native vex" "$2" ;;
    --trace-children | --timeline | --heap | --cycles | --cache-sim | --branch-sim) _flamegrind_offer "yes no" "$2" ;;
    --callers | --disasm | --focus | --hide | --toggle-collect)
        _flamegrind_offer "$(_flamegrind_functions)" "$2"
        ;;
    esac
}

# Prints the index of the profiled program's word, if it has been reached.
_flamegrind_program_index() {
    local index
    for ((index = 1; index <= COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} == [-=:]* || ${COMP_WORDS[index - 1]} =~ ^(=|:+|-o)$ ]] && continue
        echo "$index"
        return
    done
}

_flamegrind() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} program=
    COMPREPLY=()
    [[ ${COMP_WORDS[0]} == *flamegrind ]] && program=$(_flamegrind_program_index)
    if [[ $program && $before == cargo && $((program + 1)) == "$COMP_CWORD" ]]; then
        _flamegrind_offer "run test bench" "$word"
    elif [[ $program ]]; then
        [[ $program == "$COMP_CWORD" && $word != */* ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
    elif [[ ${COMP_WORDS[0]} == *_control && $word != [-=]* && $before != = ]]; then
        _flamegrind_offer "list status stack top dump zero start stop serve" "$word"
    elif [[ $word == = ]]; then
        _flamegrind_value "$before" ""
    elif [[ $before == = ]]; then
        _flamegrind_value "${COMP_WORDS[COMP_CWORD - 2]}" "$word"
    elif [[ $word == -* ]]; then
        _flamegrind_offer "$("${COMP_WORDS[0]}" --help | sed -nE 's/^  (--[a-z-]+=?).*/\1/p')" "$word"
        [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -o default -F _flamegrind flamegrind flamegrind_annotate flamegrind_control
