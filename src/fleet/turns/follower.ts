export { LAYOUT_MS } from '../../turns/judge.ts'; // MOVED
