export { type LabelledFrame, missesOf, parseLabelled } from './frame-file.ts'; // MOVED
