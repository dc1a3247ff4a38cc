// What an answer's own words tell.

const FENCE = /^ *```/gm;
/** No English sentence ends on one of these with no full stop. */
const DANGLING = /(?:\p{L},|(?:^|\s)\p{L}+,? (?:an?|the|and|or|but|of|to|with|because|than|whose))$/u;
/** Lists, tables, labels such as "Verdict: good", code and a tool's folded output need no full stop. */
const NOT_PROSE = /^\s*(?:[-*+•◦]|\d+[.)])\s|[|│:={}…]|^ {2}/m;
const SENTENCE_END = /[.!?]["'”’)*]*\s+/;
const OPEN_SENTENCE = /^\p{Lu}[\p{Ll}'’]*,?\s(?:.*\s)?\p{Ll}+$/su;
/** A reply such as "All tests pass" is shorter. */
const LONG_SENTENCE_WORDS = 12;

/** Whether a reply stops in mid-sentence, or inside a code block. One that is cut between sentences looks whole. */
export function breaksOff(reply: string): boolean {
  if ((reply.match(FENCE)?.length ?? 0) % 2 === 1) return true;
  const text = reply.trim();
  const paragraph = text.split(/\n\s*\n/).at(-1) ?? '';
  if (/\s/.test(paragraph) && DANGLING.test(paragraph)) return true;
  const last = paragraph.split(SENTENCE_END).at(-1) ?? '';
  if (NOT_PROSE.test(paragraph) || !OPEN_SENTENCE.test(last)) return false;
  return SENTENCE_END.test(text) || last.split(/\s+/).length >= LONG_SENTENCE_WORDS;
}
