import { between, EMPTY_BUFFER, insert, type Motion, removeTo, type TextBuffer } from './buffer.ts';
import { stepRow } from './wrapping.ts';

export interface Editor {
  readonly buffer: TextBuffer;
  /** What undo and redo go back to, nearest last. */
  readonly past: readonly TextBuffer[];
  readonly future: readonly TextBuffer[];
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

const MAX_UNDO_STEPS = 200;

export const EMPTY_EDITOR: Editor = {
  buffer: EMPTY_BUFFER,
  past: [],
  future: [],
  run: null,
  goalColumn: null,
  clipboard: '',
};

export function textOf(editor: Editor): string {
  return editor.buffer.text;
}

/** It starts with this text, which undo cannot take back. */
export function editorWith(text: string): Editor {
  return { ...EMPTY_EDITOR, buffer: insert(EMPTY_BUFFER, text) };
}

function settle(editor: Editor, changes: Partial<Editor>): Editor {
  return { ...editor, run: null, goalColumn: null, ...changes };
}

function change(editor: Editor, buffer: TextBuffer, run: Editor['run'] = null): Editor {
  if (buffer.text === textOf(editor)) return editor;
  if (run !== null && run === editor.run) return settle(editor, { buffer, run });
  return settle(editor, {
    buffer,
    run,
    past: [...editor.past, editor.buffer].slice(-MAX_UNDO_STEPS),
    future: [],
  });
}

/** Undo takes typing back a word at a time. */
export function type(text: string): Edit {
  return (editor) => {
    const typed = change(editor, insert(editor.buffer, text), 'typing');
    return text.endsWith(' ') ? { ...typed, run: null } : typed;
  };
}

/** One edit, however long the text. */
export function paste(text: string): Edit {
  return (editor) => change(editor, insert(editor.buffer, text));
}

export function move(motion: Motion): Edit {
  return (editor) => settle(editor, { buffer: { ...editor.buffer, cursor: motion(editor.buffer) } });
}

export function moveRow(direction: -1 | 1): Command {
  return (editor, width) => {
    const { cursor, goalColumn } = stepRow(editor.buffer, direction, width, editor.goalColumn);
    return { ...move(() => cursor)(editor), goalColumn };
  };
}

export function erase(motion: Motion): Edit {
  return (editor) => change(editor, removeTo(editor.buffer, motion(editor.buffer)), 'erasing');
}

export function cut(motion: Motion): Edit {
  return (editor) => {
    const { buffer } = editor;
    const offset = motion(buffer);
    const clipboard = between(buffer.text, buffer.cursor, offset) || editor.clipboard;
    return { ...change(editor, removeTo(buffer, offset)), clipboard };
  };
}

export const yank: Edit = (editor) => paste(editor.clipboard)(editor);

export const undo: Edit = (editor) => {
  const { past, buffer, future } = editor;
  const previous = past.at(-1);
  return settle(
    editor,
    previous ? { past: past.slice(0, -1), buffer: previous, future: [...future, buffer] } : {},
  );
};

export const redo: Edit = (editor) => {
  const { past, buffer, future } = editor;
  const next = future.at(-1);
  return settle(editor, next ? { past: [...past, buffer], buffer: next, future: future.slice(0, -1) } : {});
};

/** Swaps the whole text, as one step that undo takes back. */
export function replace(text: string): Edit {
  return (editor) => change(editor, insert(EMPTY_BUFFER, text));
}

/** For a field of one line: an edit that would add a line or a tab changes nothing. */
export function inOneLine(edit: Edit): Edit {
  return (editor) => {
    const edited = edit(editor);
    return /[\n\t]/.test(textOf(edited).trim()) ? editor : edited;
  };
}
