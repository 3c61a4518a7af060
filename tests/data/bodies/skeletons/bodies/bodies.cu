#include "body.h"

__global__ void move(const Body *in, Body *out, Settings settings) {}
