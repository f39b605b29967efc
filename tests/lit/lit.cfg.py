"""Runs the RUN lines of each test under bash, with wavecheck and LLVM's tools on PATH."""
import os
import subprocess

import lit.formats

config.name = "wavecheck"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".test", ".mir", ".s"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

build = lit_config.params["build"]
config.test_exec_root = os.path.join(build, "tests", "lit")
config.environment["PATH"] = os.pathsep.join([build, lit_config.params["llvm"], os.environ["PATH"]])
engines = [name for name in ["libfuzzer", "afl"] if os.path.exists(f"{build}/wavecheck-{name}")]
config.substitutions += [
    ("%{engines}", " ".join([*engines, "random"])),
    ("%{root}", os.path.dirname(os.path.dirname(config.test_source_root))),
    ("%{build}", build),
    # `%{exits} 3 COMMAND` passes only if COMMAND exits with 3.
    ("%{exits}", """bash -c '"${@:2}"; test $? = "$1"' exits"""),
]
version = subprocess.check_output([os.path.join(lit_config.params["llvm"], "llvm-config"), "--version"])
config.available_features.add("llvm-" + version.decode().split(".")[0])
if lit_config.params["sanitized"] == "ON":
    config.available_features.add("sanitized")
    # By default a sanitizer exits with 1, which a test would take for a finding.
    config.environment["ASAN_OPTIONS"] = config.environment["UBSAN_OPTIONS"] = "exitcode=99"
