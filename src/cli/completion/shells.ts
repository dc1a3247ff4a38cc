import type { Suggestion } from './expected.ts';
import { type Line, splitLine } from './line.ts';

export type Shell = 'bash' | 'zsh' | 'fish';

// Each script hands the line to readback. The first line of the answer is `files` or `words`, and the words follow.
// No script evaluates them, so a session called `$(reboot)` stays text.

const BASH = `_readback() {
  local kind word
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r word; do COMPREPLY+=("$word"); done
  } < <(command readback completion bash --line="\${COMP_LINE:0:COMP_POINT}" --word="$2" 2>/dev/null </dev/null)
  if [[ $kind == files ]]; then compopt -o default 2>/dev/null; fi
}
complete -F _readback readback`;

const ZSH = `#compdef readback
_readback() {
  local -a lines
  lines=("\${(@f)$(command readback completion zsh --line="\${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null </dev/null)}")
  if [[ $lines[1] == files ]]; then
    compset -P '--*='
    _files
  else
    shift lines
    _describe readback lines
  fi
}
if [[ $funcstack[1] == _readback ]]; then _readback "$@"; else compdef _readback readback; fi`;

const FISH = `function __readback_complete
    set -l line (commandline -cp | string collect)
    set -l lines (command readback completion fish --line="$line" 2>/dev/null </dev/null)
    if test "$lines[1]" = files
        set -l word (commandline -ct | string match -r '^(--[^=]*=)?(.*)')
        set -l flag (string match -r '^--[^=]*=' -- $word[1])
        printf '%s\\n' "$flag"(__fish_complete_path $word[-1])
    else
        set -e lines[1]
        string join \\n -- $lines
    end
end
complete -c readback -e
complete -c readback -f -a '(__readback_complete)'`;

export const SCRIPTS: Record<Shell, string> = { bash: BASH, zsh: ZSH, fish: FISH };

/** The lines that a shell's script reads. `replaced` is the end of the line that bash will replace, as typed. */
export function wordsFor(shell: Shell, suggestions: Suggestion[], line: Line, replaced = ''): string[] {
  if (shell === 'fish') return suggestions.map(({ value, about }) => `${value}\t${about}`);
  if (shell === 'zsh')
    return suggestions.map(({ value, about }) => `${value.replace(/[\\:]/g, '\\$&')}${about && `:${about}`}`);
  // bash neither matches nor quotes, and takes `:` and `=` for the start of a new word.
  const word = line.words.at(-1) ?? '';
  const start = word.length - (splitLine(`${line.quote ?? ''}${replaced}`).words.at(-1) ?? '').length;
  return suggestions
    .filter(({ value }) => value.startsWith(word))
    .map(({ value }) => quotedForBash(value.slice(start), line.quote));
}

function quotedForBash(text: string, quote: Line['quote']): string {
  if (quote === "'") return text.replaceAll("'", "'\\''");
  if (quote === '"') return text.replace(/["$\\`]/g, '\\$&').replaceAll('!', '"\\!"');
  return text.replace(/[^\w%+,./:=@\u0080-\uffff-]/g, '\\$&');
}
