import * as to from './buffer.ts';
import { type Command, cut, erase, move, moveRow, paste, redo, undo, yank } from './editor.ts';

interface EditorKey {
  keys: string[];
  help: string;
  command: Command;
}

/** Readline's keys. The deck's key table takes these in. */
export const EDITOR_KEYS: EditorKey[] = [
  { keys: ['left', 'ctrl-b'], help: 'Back a character', command: move(to.left) },
  { keys: ['right', 'ctrl-f'], help: 'Forward a character', command: move(to.right) },
  { keys: ['up', 'ctrl-p'], help: 'Up a row', command: moveRow(-1) },
  { keys: ['down', 'ctrl-n'], help: 'Down a row', command: moveRow(1) },
  { keys: ['alt-b', 'ctrl-left', 'alt-left'], help: 'Back a word', command: move(to.wordLeft) },
  { keys: ['alt-f', 'ctrl-right', 'alt-right'], help: 'Forward a word', command: move(to.wordRight) },
  { keys: ['home', 'ctrl-a'], help: 'Start of the line', command: move(to.lineStart) },
  { keys: ['end', 'ctrl-e'], help: 'End of the line', command: move(to.lineEnd) },
  { keys: ['ctrl-home', 'alt-<'], help: 'Start of the text', command: move(to.textStart) },
  { keys: ['ctrl-end', 'alt->'], help: 'End of the text', command: move(to.textEnd) },
  { keys: ['tab'], help: 'Insert a tab', command: paste('\t') },
  { keys: ['backspace'], help: 'Delete back', command: erase(to.left) },
  { keys: ['delete', 'ctrl-d'], help: 'Delete forward', command: erase(to.right) },
  { keys: ['ctrl-w'], help: 'Cut back to a space', command: cut(to.spaceLeft) },
  { keys: ['alt-backspace'], help: 'Cut the word before', command: cut(to.wordLeft) },
  { keys: ['alt-d'], help: 'Cut the word after', command: cut(to.wordRight) },
  {
    keys: ['ctrl-u'],
    help: 'Cut to the start of the line',
    command: cut(to.orIfStill(to.lineStart, to.left)),
  },
  { keys: ['ctrl-k'], help: 'Cut to the end of the line', command: cut(to.orIfStill(to.lineEnd, to.right)) },
  { keys: ['ctrl-y'], help: 'Put back what was cut', command: yank },
  { keys: ['ctrl-_', 'ctrl-/'], help: 'Undo', command: undo },
  { keys: ['alt-_'], help: 'Redo', command: redo },
];
