import type { WordsKind } from '../agents/transcripts/events.ts';
import { MAX_ANSWER_BYTES } from './turn.ts';

interface Piece {
  kind: WordsKind;
  text: string;
  id?: string | undefined;
}

/** The closing words of each turn of a piece of work. A night's work takes no more memory than its answer. */
export class ClosingWords {
  /** The latest piece since the last tool call. */
  last: Piece | undefined;
  /** The pieces between that call and `last`. */
  #before = '';
  /** The last words before a tool call, which close the turn if none follow. */
  #remark = '';
  #ofEarlierTurns = '';

  get text(): string {
    const closing = this.#reply || this.#remark;
    // oh-my-pi records its last reply again after a compaction.
    return [...new Set([this.#ofEarlierTurns, closing])].filter(Boolean).join('\n\n');
  }

  get #reply(): string {
    return this.#before + (this.last?.text ?? '');
  }

  add(piece: Piece): void {
    const { last } = this;
    // Codex records each attempt at a reply, and nothing between them.
    const isAgain = piece.id ? piece.id === last?.id : piece.kind !== 'chunk' && piece.text === last?.text;
    if (last && !isAgain) {
      if (this.#reply.length > MAX_ANSWER_BYTES) return;
      this.#before = this.#reply + (last.kind === 'chunk' ? '' : '\n\n');
    }
    this.last = piece;
  }

  /** `remark` is what the call's own record says. */
  callTool(remark = ''): void {
    this.#remark = remark || this.#reply || this.#remark;
    this.dropReply();
  }

  dropReply(): void {
    this.#before = '';
    this.last = undefined;
  }

  endTurn(): void {
    if (this.#ofEarlierTurns.length <= MAX_ANSWER_BYTES) this.#ofEarlierTurns = this.text;
    this.#remark = '';
    this.dropReply();
  }
}
