"""The `warpmark` command. One that needs suites takes a script, before or after its name."""

import os
import runpy
import sys
import traceback

from ._program import NEED_SUITES, Script, needs_suites, refuse, run_command
from ._startup import launch, set_environment


def take_script(words: list[str]) -> str | None:
    position = 1 if words and words[0] in NEED_SUITES else 0
    named = position < len(words) and words[position].endswith(".py")
    return words.pop(position) if named else None


def import_script(path: str, words: list[str]) -> None:
    """Runs it as `python PATH WORDS` would, so a script that calls warpmark.main() ends here."""
    set_environment()
    sys.argv = [path, *words]
    launch.words = words
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        runpy.run_path(path, run_name="__main__")
    except Exception:
        traceback.print_exc()
        sys.exit(2)


def run() -> None:
    words = sys.argv[1:]
    path = take_script(words)
    if path is None:
        if needs_suites(words):
            refuse(f"name the script that has the suites, as in `warpmark {words[0]} bench.py`")
        sys.exit(run_command(None, words))
    if not os.path.isfile(path):
        refuse(f"there is no script {path}")
    path = os.path.abspath(path)
    script = Script(path, [sys.executable, "-m", "warpmark", path])
    import_script(path, words)
    sys.exit(run_command(script, words))


if __name__ == "__main__":
    run()
