// Clang 18 refuses __float128 for a GPU even in the host's declarations. So the system's headers
// are told that there is none, as nvcc tells them.
#pragma once

#if defined(__clang__) && __clang_major__ < 19
#undef __FLOAT128__
#undef __SIZEOF_FLOAT128__

// Newer releases of glibc go by clang's version alone.
#include <features.h>
#pragma push_macro("__glibc_clang_prereq")
#undef __glibc_clang_prereq
#define __glibc_clang_prereq(major, minor) 0
#include <bits/floatn.h>
#pragma pop_macro("__glibc_clang_prereq")
#endif
