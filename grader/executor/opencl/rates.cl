// Micro-benchmarks: each does one thing `rounds` times. `data` is all zeros, which the compiler
// cannot know, and `mask` keeps an index inside the working set.
#define BENCHMARK(name) kernel void name(global uint *data, uint mask, uint rounds)
#define REPEAT _Pragma("unroll 8") for (uint round = 0; round < rounds; round++)
#define KEEP(value) if ((value) == 0x7654321) data[0] = 1
#define G ((uint)get_global_id(0))
#define L ((uint)get_local_id(0))
#define LANE (L % WARP)
#define WORDS_PER_LINE (LINE / 4)
// Advances by the global size each round.
#define NEXT (G + round * (uint)get_global_size(0))
// A multiplicative hash, which distributes indices uniformly.
#define SCATTER(i) ((i) * 2654435761U >> 6)

BENCHMARK(empty) { KEEP(rounds); }

BENCHMARK(copy)
{
    global uint4 *quads = (global uint4 *)data;
    quads[G + get_global_size(0)] = quads[G];
}

// A request for one full line, or for one word in each of many.
BENCHMARK(read_lines) { uint sum = 0; REPEAT sum += data[(SCATTER(NEXT / WARP) * WARP + LANE) & mask]; KEEP(sum); }
BENCHMARK(read_words) { uint sum = 0; REPEAT sum += data[SCATTER(NEXT) & mask]; KEEP(sum); }
BENCHMARK(write_lines) { REPEAT data[(SCATTER(NEXT / WARP) * WARP + LANE) & mask] = 0; }
BENCHMARK(write_words) { REPEAT data[SCATTER(NEXT) & mask] = 0; }

BENCHMARK(atomic_lines) { REPEAT atomic_or(&data[(SCATTER(NEXT / WARP) * WARP + LANE) & mask], mask >> 31); }
BENCHMARK(atomic_words) { REPEAT atomic_or(&data[SCATTER(NEXT) & mask], mask >> 31); }
BENCHMARK(atomic_leaders) { if (LANE == 0) REPEAT atomic_or(&data[SCATTER(NEXT) & mask], mask >> 31); }
// These swaps all fail, as most do under contention.
BENCHMARK(swap_leaders) { uint sum = 0; if (LANE == 0) REPEAT sum += atomic_cmpxchg(&data[SCATTER(NEXT) & mask], mask, round); KEEP(sum); }

// The indices are not constants, so the array is in memory.
BENCHMARK(private_writes)
{
    volatile uint words[8];
    REPEAT words[round & mask] = round;
    KEEP(words[data[0]]);
}

// Every lane of a warp in the same bank.
BENCHMARK(local_passes)
{
    volatile local uint words[WARP * BANKS];
    words[LANE * BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    REPEAT sum += words[LANE * BANKS];
    KEEP(sum);
}

BENCHMARK(local_atomics)
{
    local uint words[WARP * BANKS];
    words[LANE * BANKS] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    REPEAT atomic_add(&words[LANE * mask], L + round);
    barrier(CLK_LOCAL_MEM_FENCE);
    KEEP(words[0]);
}

constant uint table[WARP] = {1, 2, 3, 5, 8, 13, 21};
BENCHMARK(constant_passes) { uint sum = 0; REPEAT sum += table[(L + round) & mask]; KEEP(sum); }

#define ARITHMETIC(name, Type, step)                                                               \
    BENCHMARK(name) { Type x = L; const Type y = mask; _Pragma("unroll 64") for (uint round = 0; round < rounds; round++) x = step; KEEP(x); }
ARITHMETIC(floats, float, x * y + y)
ARITHMETIC(integers, uint, x ^ x >> y) // two instructions
ARITHMETIC(conversions, float, x * (double)y + rounds) // two conversions
ARITHMETIC(doubles, double, x * y + y)
ARITHMETIC(divisions, uint, (x + 1000003) / (x | y))
ARITHMETIC(functions, float, exp(-x))

// Each read depends on the previous one.
BENCHMARK(chase)
{
    uint index = 0;
    REPEAT index = data[SCATTER(index + round) * WORDS_PER_LINE & mask];
    KEEP(index);
}

// Each warp follows a chain of its own, and each step waits for the slowest warp.
BENCHMARK(group_chase)
{
    volatile local uint words[256];
    uint index = 0;
    REPEAT {
        words[L] = index = data[SCATTER(index + NEXT / WARP) * WORDS_PER_LINE & mask];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    KEEP(index);
}

BENCHMARK(local_chase)
{
    volatile local uint words[1];
    words[0] = data[0];
    uint index = 0;
    REPEAT index = words[index];
    KEEP(index);
}

BENCHMARK(barriers) { REPEAT barrier(CLK_LOCAL_MEM_FENCE); }
