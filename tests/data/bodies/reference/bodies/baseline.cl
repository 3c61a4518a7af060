#include "body.h"

kernel void move(global const Body *in, global volatile Body *out, Settings settings)
{
    int i = get_global_id(0);
    for (int repeat = 0; repeat < 2 && i < settings.count; repeat++) {
        out[i] = in[i];
        out[i].position[0] += in[i].speed * settings.step * DRAG;
    }
}
