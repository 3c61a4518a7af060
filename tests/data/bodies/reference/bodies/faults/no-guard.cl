// expect: out-of-bounds
#include "body.h"

kernel void move(global const Body *in, global Body *out, Settings settings)
{
    Body body = in[get_global_id(0)];
    body.position[0] += body.speed * settings.step * DRAG;
    out[get_global_id(0)] = body;
}
