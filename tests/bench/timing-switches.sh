#!/usr/bin/env bash
# How soon fuzzing from nothing finds the hazard, with each of llc's switches that turns a cure off.
# shellcheck disable=SC2016 source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"

while read -r rule args; do
    fuzz switch 60 --llc-args "$args" --engine random --jobs 1 --solver-share 0 < /dev/null
    figure switch "\"$args: \" + ([.findings[] | select(.kind == \"hazard\" and .known == null and
        (.signature | test(\"$rule\"))) | \"\(.signature) after \(.seconds | tenths) s\"] | first // \"not found\")"
done <<'SWITCHES'
sgpr-read-then-write -mcpu=gfx1201 -amdgpu-sgpr-hazard-wait=0
acquire-invalidate -mcpu=gfx942 -amdgcn-skip-cache-invalidations
valu-then -mcpu=gfx942 -mattr=+no-data-dep-hazard
loads-out-of-order -mcpu=gfx1201 -mattr=+vmem-write-vgpr-in-order
trans-use -mcpu=gfx1100 -mattr=-valu-trans-use-hazard
vcmpx-permlane -mcpu=gfx1100 -mattr=-vcmpx-permlane-hazard
d16 -mcpu=gfx1100 -mattr=-d16-write-vgpr32
vmem-to-scalar-write -mcpu=gfx1010 -mattr=-vmem-to-scalar-write-hazard
smem-to-vector-write -mcpu=gfx1010 -mattr=-smem-to-vector-write-hazard
lds-branch-vmem -mcpu=gfx1010 -mattr=-lds-branch-vmem-war-hazard
SWITCHES
