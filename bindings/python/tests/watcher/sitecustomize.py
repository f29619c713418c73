"""Runs in every process of a watched bake, to log its writes and to kill it at one of them."""

import os
import signal
import sys
from pathlib import Path

LOGS = Path(os.environ["WATCHER_LOGS"])


def log(name, line):
    with (LOGS / name).open("a") as file:
        file.write(f"{line}\n")


def watch(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        log("hosts", arguments[1][0])
        if arguments[1][0] != "127.0.0.1":
            raise PermissionError(f"{arguments[1]} is not on loopback")
    elif event == "os.rename" and "/c/" in str(arguments[1]):
        # The chunk's file is written, and does not have its name yet.
        if str(arguments[1]).endswith("moisture/c/3/2") and not (LOGS / "killed").exists():
            log("killed", os.getpid())
            os.truncate(arguments[0], 10)
            os.kill(0 if os.environ["WATCHER_KILLS"] == "all" else os.getpid(), signal.SIGKILL)
        log("chunks", arguments[1])


sys.addaudithook(watch)
