// One round of a job. No known shortcut does many rounds at once.
#pragma once

static inline unsigned scramble(unsigned state)
{
    state = (state ^ state >> 15) * 0x6B43A9B5U;
    return (state ^ state >> 13) * 0x3D4D51CBU + 1;
}
