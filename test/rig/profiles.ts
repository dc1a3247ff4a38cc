import * as classifier from '../../src/agents/classify.ts';
import * as identity from '../../src/agents/identify.ts';
import { Profiles } from '../../src/fleet/profiles.ts';

// The built-in profiles, and the functions that need profiles with those filled in.

export const builtIn = new Profiles();
export const PROFILES = builtIn.all;
export const KINDS = builtIn.kinds;
export const profileOf = (kind) => builtIn.of(kind);
export const classify = (frame) => classifier.classify(frame, PROFILES);
export const profileIn = (frame) => classifier.profileIn(frame, PROFILES);
export const identify = (commandLine) => identity.identify(commandLine, PROFILES);
export const daemonOf = (commandLine) => identity.daemonOf(commandLine, PROFILES);
