// A softmax over rows, with one block of threads for each row. docs/operations.md checks it.
#pragma once

constexpr int softmax_threads = 64;

template <class Combine>
__device__ float combine_in_block(float value, Combine combine) {
  __shared__ float values[softmax_threads];
  values[threadIdx.x] = value;
  __syncthreads();
  for (int half = softmax_threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) values[threadIdx.x] = combine(values[threadIdx.x], values[threadIdx.x + half]);
    __syncthreads();
  }
  const float combined = values[0];
  __syncthreads();
  return combined;
}

template <bool subtracts_maximum = true>
__global__ void softmax(const float* x, float* y, long long n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float top = -INFINITY;
  for (long long i = threadIdx.x; i < n; i += softmax_threads) top = fmaxf(top, x[i]);
  top = subtracts_maximum ? combine_in_block(top, [](float a, float b) { return fmaxf(a, b); }) : 0;
  float sum = 0;
  for (long long i = threadIdx.x; i < n; i += softmax_threads) sum += __expf(x[i] - top);
  sum = combine_in_block(sum, [](float a, float b) { return a + b; });
  for (long long i = threadIdx.x; i < n; i += softmax_threads) y[i] = __expf(x[i] - top) / sum;
}
