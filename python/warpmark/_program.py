"""The script as a warpmark program, and the runs that it stores."""

import faulthandler
import gc
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Iterable, Sequence
from ctypes import c_char_p
from typing import Any, NamedTuple, NoReturn

from . import _engine, _modules
from ._case import flush
from ._declarations import declarations
from ._engine import library
from ._startup import is_interactive, launch, set_environment
from ._steps import declare

NEED_SUITES = ("list", "check", "run", "tune", "profile")


class Script(NamedTuple):
    path: str
    command: list[str]  # that starts it again
    options: Sequence[str] = ()  # its own, which end the command


def main_script(own_words: list[str]) -> Script | None:
    module = sys.modules["__main__"]
    path = getattr(module, "__file__", None)
    if path is None or not os.path.isfile(path):
        return None
    spec = getattr(module, "__spec__", None)
    words = ["-m", spec.name] if spec is not None else [os.path.abspath(path)]
    return Script(path, [sys.executable, *words, *own_words], own_words)


def c_list(texts: Iterable[str]) -> Any:
    items = [*map(os.fsencode, texts), None]
    return (c_char_p * len(items))(*items)


def fork() -> int:
    try:
        # The library has counted the threads, and a fork with others only starts processes.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return os.fork()
    except OSError:
        return -1


def prepare_for_workers() -> None:
    """Each would otherwise import NumPy's generators to seed them, and hash all of Triton."""
    if sys.modules.get("numpy") is not None:
        importlib.import_module("numpy.random")
    key = getattr(sys.modules.get("triton.runtime.cache"), "triton_key", None)
    if key is not None:
        key()


def refuse(message: str) -> NoReturn:
    print(f"warpmark: {message}", file=sys.stderr)
    sys.exit(2)


def needs_suites(words: Sequence[str]) -> bool:
    needs_none = any(word.startswith(("--replay", "--help", "-h")) for word in words)
    return bool(words) and words[0] in NEED_SUITES and not needs_none


def calls_variants(words: Sequence[str]) -> bool:
    """In this process, and not in workers."""
    return "worker" in words[:1] or "--in-process" in words or "--tool=none" in words


def run_command(script: Script | None, words: Sequence[str]) -> int:
    set_environment()
    if needs_suites(words) and not declarations:
        refuse("the script has declared no warpmark.Suite")
    library().wm_script_forget_suites()
    for each in declarations:
        declare(each)
    library().wm_script_set_cupti(_modules.find_cupti())
    if words and words[0] in ("run", "tune", "serve"):
        prepare_for_workers()
    sources = _modules.users_files() | ({os.path.realpath(script.path)} if script else set())
    described = _engine.Script(
        os.fsencode(os.path.abspath(script.path)) if script else None,
        os.fsencode(sys.executable),
        c_list(script.command if script else []),
        c_list(script.options if script else []),
        c_list(sorted(sources)),
        _engine.encode(_modules.framework_versions()),
        _engine.Fork(fork),
        _engine.Flush(flush),
    )
    arguments = c_list([script.path if script else "warpmark", *words])
    # A collection in a fork would otherwise copy every page that holds an object.
    gc.freeze()
    faulthandler.enable(2)
    flush()
    # Python's handler would leave Ctrl-C waiting until the command has ended.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    folder = os.getcwd()
    try:
        if not (is_interactive() or calls_variants(words)):
            os.chdir(launch.folder)
        return int(library().wm_script_main(described, len(arguments) - 1, arguments))
    finally:
        os.chdir(folder)
        if handler is signal.default_int_handler:
            signal.signal(signal.SIGINT, handler)


def internal_command(words: list[str]) -> list[str] | None:
    """One that the library has put after the script's own options, to start it again."""
    if words == ["serve"]:
        return words
    if words[-3:-2] == ["worker"] and all(word.isdigit() for word in words[-2:]):
        return words[-3:]
    starts = (i for i in range(len(words)) if words[i : i + 2] == ["profile", "--tool=none"])
    return next((words[i:] for i in starts), None)


def without(words: list[str], removed: list[str]) -> list[str]:
    kept, rest = [], list(removed)
    for word in words:
        if rest[:1] == [word]:
            del rest[0]
        else:
            kept.append(word)
    return kept


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs a command on the script's suites, by default the one on the command line, and exits."""
    if isinstance(arguments, str):
        raise TypeError('main takes a list of words, such as ["run", "--rounds=3"]')
    given = sys.argv[1:] if is_interactive() else launch.words
    words = internal_command(given) or list(sys.argv[1:] if arguments is None else arguments)
    sys.exit(run_command(main_script(without(given, words)), words))


def load(run: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """A stored run's cases, each as a row of timings.csv with numbers as numbers."""
    answer = library().wm_script_load(os.fsencode(run))
    return list(_engine.read_answer(answer, ValueError)["cases"])
