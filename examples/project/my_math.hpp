// The code under test.
#pragma once

float my_rsqrt(float x);
