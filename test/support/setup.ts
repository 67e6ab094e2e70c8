import { removeScratchFolders, scratchFolder } from './scratch';

// Code under test must never see the real home folder, limits or state.
process.env.HOME = scratchFolder();
delete process.env.XDG_STATE_HOME;
delete process.env.XDG_CONFIG_HOME;

afterAll(removeScratchFolders);
