// Found before libstdc++'s own. From release 14 its assertions name a host function even when they are off,
// so clang 17 refuses std::clamp and std::polar in device code.
#include_next <bits/c++config.h>

#if _GLIBCXX_RELEASE >= 14 && !defined(_GLIBCXX_ASSERTIONS)
#undef __glibcxx_assert
#define __glibcxx_assert(condition)
#endif
