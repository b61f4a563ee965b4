#pragma once

/// Compiles a function once for each width of vector, and lets the loader pick. It is for integer loops only, whose
/// results cannot depend on the choice.
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__)
#define PASSLENS_VECTOR_CLONES __attribute__((flatten, target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define PASSLENS_VECTOR_CLONES
#endif
