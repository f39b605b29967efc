<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="wavecheck" tests="2" failures="1" errors="0" skipped="0" time="1.306">
<testcase classname="findings" name="wrong-wc-select-to-branch-ca545041"><failure type="wrong" message="still failing: wc-select-to-branch miscompiles @f">the target has undefined behaviour: branch on poison or undef, at `br i1 %v0, label %select.true.sink, label %select.end`
wavecheck opt --passes &apos;wc-select-to-branch&lt;as-reviewed&gt;&apos; --mcpu gfx900 before.ll</failure></testcase>
<testcase classname="jobs" name="select" time="0.892"></testcase>
</testsuite>
</testsuites>
