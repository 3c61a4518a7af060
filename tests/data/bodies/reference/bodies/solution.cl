#include "body.h"

kernel void move(global const Body *in, global Body *out, Settings settings)
{
    int i = get_global_id(0);
    if (i >= settings.count)
        return;
    Body body; // its padding stays uninitialized
    body.is_fixed = in[i].is_fixed;
    body.position[0] = in[i].position[0] + in[i].speed * settings.step * DRAG;
    body.position[1] = in[i].position[1];
    body.id = in[i].id;
    body.speed = in[i].speed;
    out[i] = body;
}
