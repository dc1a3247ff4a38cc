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

const WILL_RETURN =
  /\bI(?:['’]ll| will) (?:\w+ )?(?:report|check (?:back|again|on)|look again|re-?check|let you know)\b/i;
const WAKEUP_SET =
  /\bscheduled (?:a|the) (?:next )?(?:wake|check)|\b(?:next check|wake-?up) (?:is )?(?:scheduled|set|in \d|at \d)/i;
/** "Tell me when it is merged, and I'll check again" leaves the next move to the reader. */
const UP_TO_READER = /\b(?:if|when|once|after) you\b|\b(?:tell|ping) me\b|\blet me know\b/i;

/** Whether a reply closes by saying that its writer will come back unasked. */
export function promisesMore(reply: string): boolean {
  const paragraph = lastParagraph(reply).replace(/\s+/g, ' ');
  return (WILL_RETURN.test(paragraph) || WAKEUP_SET.test(paragraph)) && !UP_TO_READER.test(paragraph);
}

/** Whether a reply stops in mid-sentence, or inside a code block. One that is cut between sentences looks whole. */
export function breaksOff(reply: string): boolean {
  if ((reply.match(FENCE)?.length ?? 0) % 2 === 1) return true;
  const paragraph = lastParagraph(reply);
  if (/\s/.test(paragraph) && DANGLING.test(paragraph)) return true;
  const last = paragraph.split(SENTENCE_END).at(-1) ?? '';
  if (NOT_PROSE.test(paragraph) || !OPEN_SENTENCE.test(last)) return false;
  return SENTENCE_END.test(reply.trim()) || last.split(/\s+/).length >= LONG_SENTENCE_WORDS;
}

function lastParagraph(reply: string): string {
  return (
    reply
      .trim()
      .split(/\n\s*\n/)
      .at(-1) ?? ''
  );
}
