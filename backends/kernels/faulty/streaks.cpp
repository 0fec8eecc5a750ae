// A few screens that try streaks first, as a GPU's do.
#define ULPGATE_SCREEN_STREAKS 1

// NOLINTBEGIN(bugprone-suspicious-include): the same screens are wanted, with that one difference.
#include "screens/functions/arithmetic.cpp"
#include "screens/functions/exponential.cpp"
// NOLINTEND(bugprone-suspicious-include)
