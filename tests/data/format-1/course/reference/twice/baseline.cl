#define ADD for (int j = 0; j < doubled[i]; j++) atomic_inc(total);
#include "solution.cl"
