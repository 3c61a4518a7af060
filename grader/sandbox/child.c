#include "sandbox/child.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

void child_deny_access_to_parent(void)
{
    prctl(PR_SET_DUMPABLE, geteuid() == 0);
}

void child_detach(void *)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
