// expect: data-race
kernel void twice(global int *in, global int *doubled, int n) { *doubled = get_global_id(0); }
kernel void add(global int *doubled, global int *total, int n) {}
