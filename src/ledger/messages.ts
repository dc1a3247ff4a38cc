export type { Addressees, TimelineEvent } from './log.ts'; // MOVED
