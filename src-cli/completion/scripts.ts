/*
 * Each gives `callsign __complete` the line up to the cursor. The first line of the answer is "files", "folders" or
 * "words", and the words follow it. They are only ever read as text, never evaluated.
 */

const bash = `_callsign() {
  local kind word
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r word; do COMPREPLY+=("$word"); done
  } < <(command callsign __complete -- bash "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
}
complete -F _callsign callsign`

const zsh = `#compdef callsign
_callsign() {
  local -a found
  found=("\${(@f)$(command callsign __complete -- zsh "\${(j: :)words[1,CURRENT]}" 2>/dev/null)}")
  local kind=$found[1]
  shift found
  case $kind in
    files) _files ;;
    folders) _files -/ ;;
    *) _describe callsign found ;;
  esac
}
if [[ $funcstack[1] == _callsign ]]; then
  _callsign "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
  compdef _callsign callsign
fi`

const fish = `function __callsign_complete
  set -l found (command callsign __complete -- fish (commandline -cp | string collect) 2>/dev/null)
  switch "$found[1]"
    case files
      __fish_complete_path (commandline -ct)
    case folders
      __fish_complete_directories (commandline -ct)
    case '*'
      string join -- \\n $found[2..-1]
  end
end
complete -c callsign -f -a '(__callsign_complete)'`

export const COMPLETION_SCRIPTS = { bash, zsh, fish }
export type Shell = keyof typeof COMPLETION_SCRIPTS
