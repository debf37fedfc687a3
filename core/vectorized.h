#pragma once

// A function with this mark is compiled for AVX2 and FMA too, and the processor
// picks its version. What it calls must be inlined, to be compiled so as well.
#ifdef __x86_64__
#define SHAPEFUZZ_VECTORIZED [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define SHAPEFUZZ_VECTORIZED
#endif
