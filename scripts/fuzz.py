"""Coverage-guided fuzzing of one parser: `python -m scripts.fuzz PARSER [SECONDS]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["recovery"]):
    from tests.support.fuzz_targets import SEEDS, WORDS

if __name__ == "__main__":
    target = next(parser for parser in SEEDS if parser.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[target]()):
            Path(corpus, str(number)).write_text(seed)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
        Path(corpus, "words").write_text("".join(f'"{word}"\n' for word in escaped))
        limits = [
            f"-dict={corpus}/words",
            f"-max_total_time={(sys.argv[2:] or ['180'])[0]}",
            "-timeout=5",
            "-verbosity=0",
            "-print_final_stats=1",
        ]
        atheris.Setup(
            [sys.argv[0], corpus, f"-artifact_prefix={tempfile.gettempdir()}/", *limits], target
        )
        atheris.Fuzz()
