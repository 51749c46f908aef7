"""Fuzz the parsers: scripts/env python scripts/fuzz [PARSER…] [--seconds 120] [--seed 0]."""

import argparse
import faulthandler
import logging
import os
import resource
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

MOST_MEMORY = 3 * 2**30  # bytes of address space, so that a finding does not take the machine down


def main() -> int:
    """Print a line for each parser and each kind of fault. Returns 1 if there is any."""
    from fuzz import trial  # noqa: PLC0415 - after the path and the threads are set
    from fuzz.targets import targets  # noqa: PLC0415

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", help="by default, all")
    options.add_argument("--seconds", type=float, default=120, help="of CPU, for each parser")
    options.add_argument("--seed", default="0")
    options.add_argument("--keep", type=Path, default="findings", help="a folder for what fails")
    given, faults = options.parse_args(), 0
    with tempfile.TemporaryDirectory(prefix="fuzz-") as folder:
        known = targets(Path(folder))
        if strange := set(given.parsers) - set(known):
            options.error(f"unknown parser {min(strange)}; there are: {', '.join(known)}")
        for name in given.parsers or known:
            outcomes, start = Counter[str](), time.process_time()
            while (spent := time.process_time() - start) < given.seconds:
                content = trial.case(known[name], f"{given.seed}/{outcomes.total()}")
                outcome = trial.measured(known[name], content, Path(folder))
                if outcome not in ("read", "refused", *outcomes):
                    faults += 1
                    given.keep.mkdir(parents=True, exist_ok=True)
                    (kept := given.keep / f"{name}-{given.seed}-{outcomes.total()}").write_bytes(
                        content
                    )
                    print(f"  {kept}: {outcome}", flush=True)
                outcomes[outcome] += 1
            figures = f"{outcomes.total()} cases in {spent:.0f} s, {outcomes['read']} read"
            print(f"{name}: {figures}, {outcomes['refused']} refused", flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    faulthandler.enable()
    sys.exit(main())
