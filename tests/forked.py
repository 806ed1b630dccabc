"""The `nordlicht` command as a process of its own, forked from one that has done the imports.

Importing is most of a start. `tests.live.nordlicht` starts a new interpreter instead.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

_CONTEXT = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
_CONTEXT.set_forkserver_preload(["tests.preloaded"])


def _main(arguments, environment, cwd, files, prepare):
    from nordlicht.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, (file, mode) in enumerate(zip(files, ("rb", "ab", "ab"), strict=True)):
        with Path(file).open(mode) as opened:
            os.dup2(opened.fileno(), number)
    sys.stdin = os.fdopen(os.dup(0), encoding="utf-8")
    sys.argv[1:] = arguments
    if prepare:
        prepare()
    main()


class Forked:
    """As much of `Popen` as the launcher uses. `files` take the place of the three streams."""

    stdin = None

    def __init__(self, arguments, files, env=None, cwd=None, prepare=None):
        given = list(map(str, arguments)), {**os.environ, **(env or {})}, cwd or Path.cwd()
        self._process = _CONTEXT.Process(target=_main, args=(*given, files, prepare), daemon=True)
        self._process.start()
        self.pid = self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()


def nordlicht(*arguments, stdin=None, env=None, cwd=None):
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        files[0].write_text(stdin or "", "utf-8")
        process = Forked(arguments, files, env, cwd)
        code = process.wait(600)
        process.kill()
        return CompletedProcess(arguments, code, *(file.read_text("utf-8") for file in files[1:]))
