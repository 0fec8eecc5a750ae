#!/bin/sh
# Prints the architecture of each kind of NVIDIA GPU in this machine, one a line.
# A driver in trouble makes nvidia-smi print prose, or hang.
timeout 30 nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
  sed -n 's/^\([0-9][0-9]*\)\.\([0-9]\)[[:space:]]*$/sm_\1\2/p' | sort -u
