import { once } from '../../system/memo.ts';
import { cpuMsOf } from '../../system/processes/processes.ts';
import { activityOf, type Shown } from '../../turns/screen.ts';
import { releasedIn, type ShellNotes } from '../../turns/shells.ts';
import { type Checkup, checkUp, checkupStepMs, gistOf, showsTool, stallIn } from '../../turns/stall.ts';
import type { Prompt, Stall, Turn } from '../../turns/turn.ts';
import type { Watch } from '../../turns/watch.ts';
import type { Observation } from '../observation.ts';
import type { Skip, WorkReader } from '../transcripts/work-reader.ts';
import { noteShells, type Tools, toolsOf } from './tools.ts';

type TasksSeen = Pick<Watch, 'hasSeenTasks' | 'tasksEndedAt'>;

/** Where the following of a turn has got to. It is stored, so that a new process goes on from there. */
export interface Bookmark {
  checkup: Checkup;
  shells: ShellNotes;
  skips: Skip[];
  /** Without it, each new process would begin again to wait for a subagent that was lost, or has just ended. */
  tasksSeen?: TasksSeen;
}

/** A message's turn as the ledger has it. */
export interface Stored {
  turn: Turn & { since: number };
  bookmark: Bookmark | undefined;
}

/** `bookmark` is set where it has moved. */
export type FollowedTurn = Turn & { bookmark?: Bookmark };

interface Look {
  prompt: Prompt;
  stored: Stored | undefined;
  agent: Observation | undefined;
  reader: WorkReader | undefined;
  stallAfterMs: number;
}

/** What one look adds to the judge's facts, and to its verdict. Between two checkups it asks nothing of processes. */
export class Examination {
  readonly #look: Look;
  readonly #now: number;
  readonly #isDue: boolean;
  readonly #tools: () => Tools;
  readonly #shells: ShellNotes;

  constructor(look: Look) {
    const { prompt, stored, agent, reader, stallAfterMs } = look;
    const { checkup, shells = {} } = stored?.bookmark ?? {};
    const work = reader?.work;
    this.#look = look;
    this.#now = agent?.at ?? Date.now();
    const stepMs = checkupStepMs(this.#now - (work?.end?.at ?? prompt.takenAt), stallAfterMs);
    const hasWoken = stored?.turn.stall !== undefined && checkup?.recordedAt !== work?.lastAt;
    this.#isDue = hasWoken || Math.abs(this.#now - (checkup?.at ?? prompt.takenAt)) >= stepMs;
    this.#tools = once(() => toolsOf(agent, reader, prompt.typedAt ?? prompt.takenAt));
    this.#shells = this.#isDue && work && agent ? noteShells(shells, work, this.#tools, agent) : shells;
  }

  get releasedShells(): Set<string> {
    return releasedIn(this.#shells);
  }

  /** A turn that is under way, with its last progress and its stall. */
  withProgress(turn: Turn, screen: Shown | undefined, tasksSeen: TasksSeen): FollowedTurn {
    const { stored, agent, reader, stallAfterMs } = this.#look;
    const work = reader?.work;
    if (!this.#isDue) {
      const isSameWait = turn.outcome === stored?.turn.outcome && turn.waitsFor === stored.turn.waitsFor;
      return { ...turn, stall: isSameWait ? stored.turn.stall : undefined };
    }
    const { started, older } = this.#tools();
    // A server of an earlier turn can be busy while the model hangs. An MCP server works only for a call.
    const mayCall = !work || work.isInTool || work.isSetAside;
    const pids = [...started.flatMap(({ pids }) => pids), ...(mayCall ? older : [])];
    const vitals = {
      at: this.#now,
      records: reader?.offset ?? 0,
      recordedAt: work?.lastAt,
      screen: agent ? gistOf(agent) : '',
      cpuMs: cpuMsOf(pids),
      suspect: this.#suspect(turn),
    };
    const checkup = checkUp(stored?.bookmark?.checkup, vitals, stallAfterMs);
    const stall = stallIn(checkup, stallAfterMs);
    // A check that passes may then answer with the words so far.
    const soFar = work && ({ text: work.words, source: 'transcript' } as const);
    const answer = stall === 'background' ? (soFar ?? screen?.end?.answer) : undefined;
    const bookmark = { checkup, shells: this.#shells, skips: reader?.skips ?? [], tasksSeen };
    return { ...turn, progressAt: checkup.progressAt, stall, answer, bookmark };
  }

  #suspect({ outcome, waitsFor }: Turn): Stall | undefined {
    const { agent, reader } = this.#look;
    const work = reader?.work;
    const activity = agent && activityOf(agent.reading);
    if (waitsFor === 'background') {
      const { releasedShells } = this;
      const isShell = work?.tasks.some(({ kind, task }) => kind === 'shell' && !releasedShells.has(task));
      // Where only the screen counts the tasks, nothing tells a server from a test run.
      if (isShell || !work?.hasStartedTasks) return 'background';
      return work.isSetAside && activity === 'working' ? 'later-turn' : undefined;
    }
    // A view that is scrolled hides all that an agent with no transcript does.
    if (outcome !== 'working' || waitsFor || (!work && activity === 'hidden')) return undefined;
    // Gemini records a call only once it has its result. With no record, a tool may be older than the look at the echo.
    const since = work?.lastAt ?? 0;
    const isInTool = work?.isInTool || this.#tools().started.some(({ startedAt }) => startedAt > since);
    if (isInTool) return 'tool';
    // Behind ssh, or in Cline's daemon, a test run that prints nothing uses CPU that we cannot see.
    return !work && agent && showsTool(agent) ? undefined : 'model';
  }
}
