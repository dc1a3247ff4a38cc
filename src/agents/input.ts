export { type IfBusy, type InputSettings, ifBusyOf, isTooLong, type PasteMarker } from './profile.ts'; // MOVED
