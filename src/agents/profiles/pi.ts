import type { Profile } from '../profile.ts';
import { piTranscript } from '../transcripts/pi.ts';

export const pi: Profile = {
  kind: 'pi',
  label: 'pi',
  version: '1.10.0',
  process: { names: ['pi'], paths: /\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/ },
  transcript: piTranscript,
  input: {
    submitKey: 'Enter',
    // Enter would steer the running turn.
    queueKey: 'Alt-Enter',
    clearKey: 'Ctrl-U',
    ifBusy: 'queue',
    pauseMs: 0,
    partialEcho: 'tail',
    markers: [
      { pattern: /^\[paste#\d+\+(\d+)lines?\]$/, counts: 'lines' },
      // Without white space, the paste's number runs into its size. An empty box starts again at #1.
      { pattern: /^\[paste#\d(\d+)chars\]$/, counts: 'chars' },
    ],
  },
  boxes: [
    {
      edges: { top: /^──/, bottom: /^─+( ↓ \d+ more ─*)?$/, sameWidth: true },
      prompt: /^/,
      gutter: /^/,
      before: /\S/,
      overflow: /^─.* [↑↓] \d+ more/,
    },
  ],
  placeholder: { styles: [] },
  widgets: [
    {
      name: 'queue',
      head: /^ (Steering|Follow-up): /,
      body: /^ ↳ /,
      duringTurn: true,
      queue: { item: /^ (Steering|Follow-up): /, trim: /^ ↳ .*|\.\.\.$/ },
    },
  ],
  // An echo has no mark. Paragraphs of a reply are one empty row apart, and messages two.
  history: { user: /^ /, lead: [/^$/, /^$/], shaded: true, gutter: /^ /, margin: /[│┃]$/ },

  rules: [
    { rule: 'resume-hint', state: 'exited', in: ['footer'], match: /^To resume this session:/ },
    {
      rule: 'jump-to-latest',
      state: 'scrolled',
      in: ['aboveBox'],
      match: /↓ Jump to latest( message)?( ·|$)/,
    },
    { rule: 'menu', state: 'blocked', in: ['footer'], match: /^→ \S/ },
    // A picker stands between the edges of the box.
    { rule: 'dialog', state: 'blocked', in: ['box'], match: /^─(?=.* → \S)(─* > |.* cancel ─+$)/ },
    { rule: 'dialog', state: 'blocked', in: ['tail'], match: /↑↓ navigate|\bescape\/ctrl\+c( to)? cancel/ },
    { rule: 'compacting', state: 'blocked', in: ['edge'], match: /^─+ [⠁-⣿] .*compacting/i },
    { rule: 'usage-limit', state: 'blocked', in: ['latest'], match: /^Error: .*hit your [\w ]*usage limit/ },
    { rule: 'spinner', state: 'busy', in: ['edge'], match: /^─+ [⠁-⣿]/ },
  ],
};
