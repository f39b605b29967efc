"""Compares the runs of coverage.test."""
import json
from pathlib import Path

few, many, blind = (json.loads(Path(name, "stats.json").read_text()) for name in ("few", "many", "blind"))
assert 1000 < few["llvm_blocks"] < many["llvm_blocks"], (few["llvm_blocks"], many["llvm_blocks"])
assert many["llvm_passes"]["DCEPass"] > 0 and "GVNPass" not in many["llvm_passes"], many["llvm_passes"]
assert not blind["llvm_blocks"] and blind["no_coverage"] and not many.get("no_coverage"), blind
assert (many["changed"], many["features"]) == (blind["changed"], blind["features"])
