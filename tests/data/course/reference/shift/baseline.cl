#define BODY DIRECT(i - l + l % 32 * 8 + l / 32)
#include "solution.cl"
