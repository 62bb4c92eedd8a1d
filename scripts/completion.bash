# shellcheck shell=bash
# Completes warpmark's commands, options, their values and case ids, by asking the program.
# For a benchmark program of your own: complete -o default -F _warpmark bench

# Prints the words that may come next.
_warpmark_words() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} help argument
    if ((COMP_CWORD == 1)); then
        "$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'
        printf '%s\n' --help --version
        return
    fi
    help=$("$program" "$command" --help) || return
    argument=$(awk -F '[ ]' -v option="$previous" '/^  --/ && $3 == option {print $4}' <<<"$help")
    if [[ $previous == --preset ]]; then
        "$program" list --suites | sed -n 's/^Presets: //p' | tr -s ', ' '\n'
    elif [[ $argument =~ ^[a-z|-]+$ ]]; then
        tr '|' '\n' <<<"$argument"
    elif [[ -n $argument ]]; then
        return
    elif [[ $current == -* ]]; then
        sed -n 's/^  \(--[a-z-]\+\).*/\1/p' <<<"$help"
    elif [[ $command =~ ^(list|check|run|profile)$ ]]; then
        # The suite first, then its variants.
        "$program" list | cut -d / -f "$([[ $current == */* ]] && echo 1,2 || echo 1)" | sort -u
    fi
}

_warpmark() {
    local word
    COMPREPLY=()
    while read -r word; do
        [[ $word != "$2"* ]] || COMPREPLY+=("$word")
    done < <(_warpmark_words "${1/#\~/$HOME}" "$2" "$3" 2>/dev/null)
}

complete -o default -F _warpmark warpmark
