import { basename, join } from 'node:path'
import { AGENT_KINDS } from '../../../src-shared/kinds.ts'
import { BUNDLES } from '../../system/bundles.ts'
import { firstZshFolder, SHIMS_FOLDER, type Environment } from '../../system/environment.ts'
import { writePrivateFile } from '../../system/files.ts'
import { homePaths } from '../../system/home.ts'
import { quoteForShell as quote } from '../../system/platform/shells.ts'
import { lookUp } from '../../system/programs.ts'

/*
 * How a shell comes to tell the core of an agent typed into it. A shim stands before each installed agent on the PATH,
 * which leaves the user's aliases and functions in force. Each has its own folder, so that `command -v` never finds an
 * agent that is not installed.
 */

function foldersOf(home: string): { shims: string; hooks: string; bin: string } {
  const { run, bin } = homePaths(home)
  return { shims: join(run, SHIMS_FOLDER), hooks: join(run, 'shell'), bin }
}

/** It becomes the agent, so that jobs, signals and exit codes are the shell's own. What the agent runs meets no shim. */
function shim(name: string): string {
  return `#!/bin/sh
callsign_rest=$PATH: callsign_path=
while [ -n "$callsign_rest" ]; do
  case \${callsign_rest%%:*} in
    */run/${SHIMS_FOLDER}/*) ;;
    *) [ "\${callsign_rest%%:*}/${name}" -ef "$0" ] || callsign_path=$callsign_path:\${callsign_rest%%:*} ;;
  esac
  callsign_rest=\${callsign_rest#*:}
done
PATH=\${callsign_path#:}
if [ -t 0 ] && [ -t 1 ]; then
  eval "$(ELECTRON_RUN_AS_NODE=1 ${quote(process.execPath)} ${quote(BUNDLES.announce)} ${name} $$ "$@" 3>&1 >/dev/null 2>&1 </dev/null)"
fi
exec ${name} "$@"
`
}

/** Runs at each prompt, because rc files, direnv and version managers all put their own folders first. */
function pathKeeper(home: string, lookUp: string): string {
  const { shims, bin } = foldersOf(home)
  return `_callsign_path() {
  local code=$? name folder bin=${quote(bin)} found=$PATH
  case :$PATH: in *:"$bin":*) ;; *) PATH=$PATH:$bin ;; esac
  for name in ${AGENT_KINDS.join(' ')}; do
    folder=${quote(shims)}/$name
    [ "$found" = "\${_callsign_left-}" ] || PATH=\${PATH//"$folder:"/}
    case :$PATH in *:"$folder":*) ;; *) if ${lookUp} "$name" >/dev/null; then PATH=$folder:$PATH; fi ;; esac
  done
  _callsign_left=$PATH
  return $code
}`
}

/** A login bash ignores --rcfile, so it is started as a plain one that reads a login's files. */
const BASH_STARTUP = {
  bashrc: 'if [ -r ~/.bashrc ]; then . ~/.bashrc; fi',
  bash_profile: `if [ -r /etc/profile ]; then . /etc/profile; fi
if [ -r ~/.bash_profile ]; then . ~/.bash_profile
elif [ -r ~/.bash_login ]; then . ~/.bash_login
elif [ -r ~/.profile ]; then . ~/.profile
fi`,
}

/**
 * A place of its own in the array outlasts an rc file that is read again and assigns PROMPT_COMMAND. A DEBUG trap takes
 * whatever runs there for the user's command, but does not see into a subshell, so the hook is tried in one and then run
 * only if it has work to do. Before bash 5.1 there is only the string, where the hook must keep `$?` for what follows.
 * Both are silenced, for the trap and for a child shell that inherits the string and not the function.
 */
const BASH_HOOK = `_callsign_hook() {
  if (( BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501 )); then
    PROMPT_COMMAND[1000]='{ (before=$PATH; _callsign_path || :; [ "$PATH" = "$before" ]) || _callsign_path; } &>/dev/null'
  else
    PROMPT_COMMAND=\${PROMPT_COMMAND-}$'\\n''{ _callsign_path; } &>/dev/null'
  fi
  _callsign_path
}
{ _callsign_hook; } &>/dev/null`

/** A DEBUG trap that writes straight to the terminal still puts the hook's name in the title. */
export const HOOK_NAME = /_callsign_(path|hook)/

/** With ZDOTDIR put back, zsh reads the rest of the user's files by itself. */
const ZSH_STARTUP = `if [ -n "\${CALLSIGN_ZDOTDIR-}" ]; then ZDOTDIR=$CALLSIGN_ZDOTDIR; else unset ZDOTDIR; fi
unset CALLSIGN_ZDOTDIR
if [ -r "\${ZDOTDIR-$HOME}/.zshenv" ]; then . "\${ZDOTDIR-$HOME}/.zshenv"; fi
_callsign_hook() { emulate -L zsh; _callsign_path; return 0; }
typeset -ga precmd_functions preexec_functions
precmd_functions+=(_callsign_hook)
preexec_functions+=(_callsign_hook)`

export function writeShellHooks(home: string): void {
  if (process.platform === 'win32') return
  const { shims, hooks } = foldersOf(home)
  for (const name of AGENT_KINDS) writePrivateFile(join(shims, name, name), shim(name), 0o700)
  for (const [name, startup] of Object.entries(BASH_STARTUP))
    writePrivateFile(join(hooks, name), `${pathKeeper(home, 'type -P')}\n${startup}\n${BASH_HOOK}\n`)
  writePrivateFile(join(hooks, '.zshenv'), `${pathKeeper(home, 'whence -p')}\n${ZSH_STARTUP}\n`)
}

/** The arguments and added variables with which a shell reads the user's files as ever, and then finds the shims. */
export function withShellHooks(
  home: string,
  file: string,
  args: string[],
  env: Environment,
): { args: string[]; added: Environment; firstOnPath: string[] } {
  if (process.platform === 'win32') return { args, added: {}, firstOnPath: [] }
  const { shims, hooks } = foldersOf(home)
  const shell = args.every((arg) => /^(-[il]+|--login)$/.test(arg)) ? basename(file) : undefined
  if (shell === 'bash') {
    const startup = args.some((arg) => arg.includes('l')) ? 'bash_profile' : 'bashrc'
    return { args: ['--rcfile', join(hooks, startup)], added: {}, firstOnPath: [] }
  }
  if (shell === 'zsh')
    return { args, added: { ZDOTDIR: hooks, CALLSIGN_ZDOTDIR: firstZshFolder(env) }, firstOnPath: [] }
  const installed = AGENT_KINDS.filter((name) => lookUp(name, env) !== undefined)
  return { args, added: {}, firstOnPath: installed.map((name) => join(shims, name)) }
}
