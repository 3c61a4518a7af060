#include "body.h"

__global__ void move(const Body *in, Body *out, Settings settings)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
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
