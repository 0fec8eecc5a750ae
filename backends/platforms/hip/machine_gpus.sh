#!/bin/sh
# Prints the architecture of each kind of AMD GPU in this machine, one a line. ULPGATE_SYSFS stands in for /sys.
# The driver lists processors too, with a version of 0. A GPU's is decimal: 90010 is 9.0.10, which is gfx90a.
# Many Radeons are run as another GPU, by HSA_OVERRIDE_GFX_VERSION=10.3.0 or the like, and then need that one's code.
cat "${ULPGATE_SYSFS:-/sys}"/class/kfd/kfd/topology/nodes/*/properties 2>/dev/null | awk '
  $1 == "gfx_target_version" && $2 > 0 {
    if (split(ENVIRON["HSA_OVERRIDE_GFX_VERSION"], part, ".") == 3) $2 = part[1] * 10000 + part[2] * 100 + part[3]
    printf "gfx%d%x%x\n", int($2 / 10000), int($2 / 100) % 100, $2 % 100
  }' | sort -u
