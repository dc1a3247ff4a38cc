export { passKeys, type Typing } from './at-pane.ts'; // MOVED
