"""The lists that single out tests.

A line is a regular expression for whole words at the start of a test's name.
The comment above a run of lines is their reason.
"""

import re
from pathlib import Path

from .testlist import Test


class Listing:
    def __init__(self, file_name: str, tests: list[Test]) -> None:
        self.reasons: dict[Test, str] = {}
        for paragraph in (Path(__file__).parent.parent / file_name).read_text().split("\n\n"):
            lines = paragraph.splitlines()
            reason = " ".join(line.lstrip("# ") for line in lines if line.startswith("#"))
            for pattern in (line for line in lines if not line.startswith("#")):
                named = [test for test in tests if re.match(f"(?:{pattern})( |$)", test.name)]
                if not named or not reason:
                    raise SystemExit(
                        f"{file_name}: {pattern} needs a reason, and a test that it names"
                    )
                self.reasons |= dict.fromkeys(named, reason)

    def __contains__(self, test: Test) -> bool:
        return test in self.reasons
