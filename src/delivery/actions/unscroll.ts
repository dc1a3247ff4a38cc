export { scrollToBottom } from './at-pane.ts'; // MOVED
