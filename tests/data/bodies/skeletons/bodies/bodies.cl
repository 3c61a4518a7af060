#include "body.h"

kernel void move(global const Body *in, global Body *out, Settings settings) {}
