// What the trusted process does for every child that runs a student's code.
#pragma once

// Closes /proc/PID/mem and ptrace of this process to a child that shares its user ID.
void child_deny_access_to_parent(void);
// A GSpawnChildSetupFunc. Gives the child a process group to kill and no controlling terminal, and
// kills it when its parent ends.
void child_detach(void *unused);
