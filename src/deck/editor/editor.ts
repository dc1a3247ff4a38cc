import { between, EMPTY_BUFFER, insert, type Motion, removeTo, type TextBuffer } from './buffer.ts';
import { amend, begin, type History, record, redo, undo } from './history.ts';
import { stepRow } from './wrapping.ts';

export interface Editor {
  readonly history: History<TextBuffer>;
  /** Set after typing or erasing, so that more of the same is undone in one step. */
  readonly run: 'typing' | 'erasing' | null;
  /** The column that a run of up and down aims for. */
  readonly goalColumn: number | null;
  /** What was last cut. */
  readonly clipboard: string;
}

/** `width` is that of the box, which only up and down need. */
export type Command = (editor: Editor, width: number) => Editor;
/** A command that needs no width. */
export type Edit = (editor: Editor) => Editor;

export const EMPTY_EDITOR: Editor = {
  history: begin(EMPTY_BUFFER),
  run: null,
  goalColumn: null,
  clipboard: '',
};

export function bufferOf(editor: Editor): TextBuffer {
  return editor.history.present;
}

export function textOf(editor: Editor): string {
  return bufferOf(editor).text;
}

/** It starts with this text, which undo cannot take back. */
export function editorWith(text: string): Editor {
  return { ...EMPTY_EDITOR, history: begin(insert(EMPTY_BUFFER, text)) };
}

function settle(editor: Editor, history: History<TextBuffer>): Editor {
  return { ...editor, history, run: null, goalColumn: null };
}

function change(editor: Editor, next: TextBuffer, run: Editor['run'] = null): Editor {
  if (next.text === textOf(editor)) return editor;
  const step = run !== null && run === editor.run ? amend : record;
  return { ...settle(editor, step(editor.history, next)), run };
}

/** Undo takes typing back a word at a time. */
export function type(text: string): Edit {
  return (editor) => {
    const typed = change(editor, insert(bufferOf(editor), text), 'typing');
    return text.endsWith(' ') ? { ...typed, run: null } : typed;
  };
}

/** One edit, however long the text. */
export function paste(text: string): Edit {
  return (editor) => change(editor, insert(bufferOf(editor), text));
}

export function move(motion: Motion): Edit {
  return (editor) => {
    const buffer = bufferOf(editor);
    return settle(editor, amend(editor.history, { ...buffer, cursor: motion(buffer) }));
  };
}

export function moveRow(direction: -1 | 1): Command {
  return (editor, width) => {
    const { cursor, goalColumn } = stepRow(bufferOf(editor), direction, width, editor.goalColumn);
    return { ...move(() => cursor)(editor), goalColumn };
  };
}

export function erase(motion: Motion): Edit {
  return (editor) => change(editor, removeTo(bufferOf(editor), motion(bufferOf(editor))), 'erasing');
}

export function cut(motion: Motion): Edit {
  return (editor) => {
    const buffer = bufferOf(editor);
    const offset = motion(buffer);
    const clipboard = between(buffer.text, buffer.cursor, offset) || editor.clipboard;
    return { ...change(editor, removeTo(buffer, offset)), clipboard };
  };
}

export const yank: Edit = (editor) => paste(editor.clipboard)(editor);
export const undoEdit: Edit = (editor) => settle(editor, undo(editor.history));
export const redoEdit: Edit = (editor) => settle(editor, redo(editor.history));

/** Swaps the whole text, as one step that undo takes back. */
export function replace(text: string): Edit {
  return (editor) => change(editor, insert(EMPTY_BUFFER, text));
}
