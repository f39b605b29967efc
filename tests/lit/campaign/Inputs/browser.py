"""Opens a report in Chromium. Its findings are real, and their names are hostile."""
import os
import shutil
import sys
from xml.etree import ElementTree

from harness import *
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

NAME = "</pre><script>document.title=1</script>&lt;$(touch owned)'"
examples = Path(sys.argv[1])


def plant_verdict(name, before, after, **fields):
    Path("a").write_text(before)
    Path("b").write_text(after)
    verdict, = json.loads(run("validate", "a", "b", "--json", exits=(1,)))["functions"]
    plant("out", name, before, after, function=verdict["name"], reason=verdict["reason"],
          details=verdict["explanation"], witness=verdict["witness"], **fields)


def stock(*command, text):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


source = (examples / "ballots.ll").read_text().replace("@count_votes", f'@"{NAME}\\01"')
source = source.replace("%then", f'%"{NAME}\\22"').replace("then:", f'"{NAME}\\22":')
plant_verdict("ir #1", source, stock("opt", "-S", "-passes=gvn-sink", text=source), passes="gvn-sink",
              pass_at_fault="gvn-sink")

source = (examples / "overwrite.ll").read_text()
annotated = stock("opt", "-S", "-mcpu=gfx900", "-passes=si-annotate-control-flow", text=source)
flags = ["-mcpu=gfx900", "-start-after=amdgpu-rewrite-undef-for-phi"]
plant_verdict("assembly", source, stock("llc", *flags, text=annotated), llc_args=" ".join(flags),
              known="the guard is skipped")
source = (examples / "reverse.ll").read_text()
plant_verdict("launch", source, source.replace("call void @llvm.amdgcn.s.barrier()", ""), passes="dce",
              pass_at_fault="dce", known="planted")
shutil.copytree(examples / "../crashes/llc-release-passes-write-back", "out/findings/wait")
Path("out/stats.json").write_text(json.dumps(
    {"format": 1, "programs": 200, "changed": 50, "seconds": 9, "features": 70,
     "verdicts": {"unknown": 3}, "unknown_reasons": {NAME: 3}}))
run("report", "out")

suite = ElementTree.parse("out/report/junit.xml").find("testsuite")
assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == ("5", "2", "2")
assert any(NAME in failure.get("message") for failure in suite.iter("failure"))

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
             "disable-background-networking", "disable-component-update", "disable-dev-shm-usage",
             *["no-sandbox"] * (os.geteuid() == 0)]:
    options.add_argument("--" + flag)

with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as browser:
    def select(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    def assert_self_contained():
        assert not select("script, [src], link")
        assert not [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]

    browser.get(Path("out/report/index.html").resolve().as_uri())
    assert_self_contained()
    assert "25%" in select("#jobs")[0].text and NAME in select("#jobs")[0].text
    assert all(plot.size["width"] > 200 for plot in select("svg.plot")) and len(select("svg.plot")) == 2

    def open_finding(name):
        browser.get(Path("out/report/index.html").resolve().as_uri())
        select(f'#findings a[href="findings/{name}.html"]')[0].click()

    # A finding that is not known comes first, and a wrong value before a hazard.
    groups = [group.text for group in select("#findings .pass")]
    assert groups[0] == "gvn-sink (1)" and "dce (1)" in groups, groups
    select("#findings a")[0].click()
    assert_self_contained()
    assert NAME in select("h1")[0].text
    assert select("#diff .added") and select("#diff .removed") and len(select("#lanes .marked")) == 1
    for side in ["#before", "#after"]:
        assert select(f"{side} svg .divergent") and len(select(f"{side} svg .taken")) >= 2
    assert "</pre><script>" in select("#before svg")[0].get_attribute("textContent")
    commands = select("#commands")[0].text
    assert "still fails" in subprocess.run(["bash", "-c", commands], cwd="out", text=True,
                                           capture_output=True, check=False).stdout
    assert not list(Path().glob("**/owned"))

    open_finding("launch")
    assert len(select("#accesses .marked")) == 2 and "@tile[" in select("#accesses")[0].text

    open_finding("wait")
    assert "s_waitcnt vmcnt(0) ; missing" in select("#assembly #cure")[0].text

    open_finding("assembly")
    assert len(select("#assembly .marked")) == 3, select("#details")[0].text
    assert select("#after svg .divergent")
