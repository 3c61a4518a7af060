// Pointers to private variables, and events of async copies, during and after their lifetimes.
#define G get_global_id(0)
#define L get_local_id(0)

typedef struct { int *data; int length; } Span;
typedef struct { int values[2]; } Pair;

int *make_array(int first)
{
    int values[2] = {first, first + 1}; // <-
    return values;
}

int *make_scalar(int value)
{
    int copy = value; // <-
    return &copy;
}

int *get_parameter_address(int value) { return &value; }
int *get_member_address(Pair pair) { return pair.values; }
int *get_larger(int *a, int *b) { return *a > *b ? a : b; }

Span make_span(int first)
{
    int values[2] = {first, first + 1}; // <-
    return (Span){values, 2};
}

Pair make_pair(int first)
{
    const Pair pair = {{first, first + 1}};
    return pair;
}

int sum_span(int first)
{
    int values[2] = {first, first + 1};
    const Span span = {values, 2};
    return span.data[0] + span.data[1];
}

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void returned_array(global int *out) { out[G] = make_array(G)[1]; }

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void returned_scalar(global int *out) { out[G] = *make_scalar(G); }

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void returned_in_struct(global int *out) { out[G] = make_span(G).data[0]; }

// out-of-bounds | 2 1 1 2 1 1 <size=16 fill=0>
kernel void dangling_vload(global int2 *out) { out[G] = vload2(0, make_array(G)); }

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void returned_parameter(global int *out)
{
    out[G] = *get_parameter_address(G); // <-
}

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void returned_member_of_parameter(global int *out)
{
    const Pair pair = {{1, 2}};
    out[G] = get_member_address(pair)[G]; // <-
}

// out-of-bounds | 2 1 1 2 1 1
kernel void dangling_write_after_barrier(void)
{
    int *values = make_array(G);
    barrier(CLK_LOCAL_MEM_FENCE);
    values[0] = 1;
}

// out-of-bounds | 2 1 1 2 1 1 <size=8 fill=0>
kernel void block_has_ended(global int *out)
{
    int outer = 1, *chosen = &outer;
    if (G == 1) {
        int inner = 2;
        chosen = &inner;
    }
    out[G] = *chosen; // <-
}

// out-of-bounds | 1 1 1 1 1 1 <size=4 fill=0>
kernel void loop_body_has_ended(global int *out)
{
    int *rows[2];
    for (int i = 0; i < 2; i++) {
        int row[2] = {i, i};
        rows[i] = row;
    }
    *out = rows[1][0]; // <-
}

// clean | 2 1 1 2 1 1 <size=8 noinit dump> => 1 1
kernel void dangling_pointer_is_replaced(global int *out)
{
    int outer = 1, *chosen = &outer;
    if (G == 1)
        chosen = make_array(G);
    if (G > 0)
        chosen = &outer;
    out[G] = *chosen;
}

// clean | 2 1 1 2 1 1 <size=8 noinit dump> => 1 3
kernel void pointer_into_caller(global int *out)
{
    int a = 1, b = 3 * G;
    out[G] = *get_larger(&a, &b);
}

// clean | 2 1 1 2 1 1 <size=8 noinit dump> => 2 3
kernel void struct_returned_by_value(global int *out) { out[G] = make_pair(2).values[G]; }

// clean | 4 1 1 2 1 1 <size=16 fill=0 dump> => 10 10 10 10
kernel void scope_is_entered_again(global int *out)
{
    int one = 1;
    const Span outer = {&one, 1};
    for (int i = 0; i < 3; i++) {
        int sum = sum_span(i);
        const Span inner = {&sum, 1};
        barrier(CLK_LOCAL_MEM_FENCE);
        out[G] += *inner.data;
    }
    out[G] += *outer.data;
}

// uninitialized | 2 1 1 2 1 1
kernel void event_is_uninitialized(void)
{
    event_t event; // <-
    wait_group_events(1, &event);
}

// uninitialized | 2 1 1 2 1 1 <size=8 fill=0>
kernel void event_list_is_too_long(global int *in)
{
    local int tile[2];
    event_t events[2]; // <-
    events[0] = async_work_group_copy(tile, in, 2, 0);
    wait_group_events(2, events);
}

// uninitialized | 2 1 1 2 1 1
kernel void event_is_zero(void)
{
    event_t event = 0;
    wait_group_events(1, &event); // <-
}

// uninitialized | 2 1 1 2 1 1 <size=8 fill=0>
kernel void event_is_waited_for_twice(global int *in)
{
    local int tile[2];
    event_t event = async_work_group_copy(tile, in, 2, 0);
    wait_group_events(1, &event);
    wait_group_events(1, &event); // <-
}

// clean | 4 1 1 2 1 1 <size=16 range=1:1:4> <size=16 noinit dump> => 4 6 4 6
kernel void shared_event_is_listed_twice(global int *in, global int *out)
{
    local int first[2], second[2];
    event_t events[2];
    wait_group_events(0, events);
    events[0] = async_work_group_copy(first, in, 2, 0);
    events[1] = async_work_group_copy(second, in + 2, 2, events[0]);
    wait_group_events(2, events);
    out[G] = first[L] + second[L];
}

// clean | 2 1 1 2 1 1 <size=24 range=1:1:6> <size=8 fill=0 dump> => 9 12
kernel void double_buffering(global int *in, global int *out)
{
    local int tiles[2][2];
    event_t events[2];
    events[0] = async_work_group_copy(tiles[0], in, 2, 0);
    for (int i = 0; i < 3; i++) {
        if (i + 1 < 3)
            events[(i + 1) % 2] = async_work_group_copy(tiles[(i + 1) % 2], in + 2 * i + 2, 2, 0);
        wait_group_events(1, &events[i % 2]);
        out[G] += tiles[i % 2][L];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
