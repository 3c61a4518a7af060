#define STRIDED
