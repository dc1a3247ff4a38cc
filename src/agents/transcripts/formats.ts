import type { Description } from '../format/transcript.ts';
import { claudeTranscript } from './claude.ts';
import { codexTranscript } from './codex.ts';
import { copilotTranscript } from './copilot.ts';
import { describedFormat } from './described.ts';
import type { TranscriptFormat } from './format.ts';
import { geminiTranscript } from './gemini.ts';
import { grokTranscript } from './grok.ts';
import { opencodeFormat } from './opencode.ts';
import { piTranscript } from './pi.ts';
import { qwenTranscript } from './qwen.ts';

/** The transcripts that take code to read, by the name that a profile gives. */
const FORMATS = {
  claude: claudeTranscript,
  codex: codexTranscript,
  copilot: copilotTranscript,
  gemini: geminiTranscript,
  grok: grokTranscript,
  opencode: opencodeFormat,
  pi: piTranscript,
  qwen: qwenTranscript,
};

/** The reader that a profile's `[transcript]` table describes. */
export function formatOf(transcript: Description): TranscriptFormat {
  const format = transcript.format ? FORMATS[transcript.format] : describedFormat;
  return typeof format === 'function' ? format(transcript) : format;
}
