#!/usr/bin/env bash
# Plants the bugs of planted.txt in opt and llc, one at a time, and tells which of them the default
# campaign's job reports as new. A job keeps its folder, which starts with a night on stock LLVM.
# Usage: planted.sh [SCALE] [NAME...]
# shellcheck source=tests/bench/fuzzing.bash
source "$(dirname "$0")/fuzzing.bash"
shift || true
seconds=$(jq -n "20 * $scale | ceil")
rm -rf "${work:?}"/* && cd "$work"

for tool in opt llc; do
    printf '#!/usr/bin/env bash\nset -o pipefail\n%s "$@" | sed -E -f %q\n' "$tool" "$work/bug" > "$tool"
    chmod +x "$tool"
done

# night JOB FLAG...
night() {
    local job=$1
    shift
    wavecheck campaign "$job.conf" --out "$job" --time "$seconds" --jobs 1 "$@" >> "$job.log" 2>&1
}

planted=0 reported=0
while read -r name job script; do
    [[ $name != '#' && ($# == 0 || " $* " == *" $name "*) ]] || continue
    if [[ ! -d $job ]]; then
        printf '[campaign]\nknown = %s\n' "$root/crashes/known.txt" > "$job.conf"
        sed -n "/^\[job $job\]/,/^$/p" "$root/nightly/default.conf" >> "$job.conf"
        night "$job" || (($? == 1))
    fi
    echo "$script" > bug
    status=0
    night "$job" --opt "$work/opt" --llc "$work/llc" || status=$?
    new='[.findings[] | select(.status == "new" and .known == null)]'
    regressions=$(jq "$new | map(select(.regression)) | length" "$job/report/report.json")
    planted=$((planted + 1)) reported=$((reported + (status == 1 && regressions > 0)))
    jq -r "\"$name: exit $status, \(.totals.programs) programs, \(.totals.failures) failures; new: \" +
        \"$regressions regressions, \($new | map(select(.regression and (.reduced | not))) | length) of them unreduced\"" \
        "$job/report/report.json"
    # What is left of this bug's queue must not count for the next.
    rm -rf "$job/queue" "$job"/findings/unreduced-*
done < "$root/tests/bench/planted.txt"
echo "$reported of $planted were reported as new regressions"
