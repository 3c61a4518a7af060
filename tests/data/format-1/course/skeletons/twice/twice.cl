kernel void twice(global int *in, global int *doubled, int n) {}
kernel void add(global int *doubled, global int *total, int n) {}
