"""The pexpect side of probe.rs. Usage: probe_pexpect.py lines|prompts COMMAND COUNT."""

import statistics
import sys
import time

import pexpect  # type: ignore[import-untyped, unused-ignore]


def spawn(command: str) -> "pexpect.spawn[str]":
    child = pexpect.spawn("/bin/sh", ["-c", command], encoding="utf-8", echo=False)
    # By default pexpect sleeps 50 ms before each send and 0.1 ms after each read.
    child.delaybeforesend = None
    child.delayafterread = None
    return child


def lines_per_second(command: str, count: int) -> float:
    started = time.perf_counter()
    child = spawn(command)
    for _ in range(count):
        child.expect_exact("\r\n")
    return count / (time.perf_counter() - started)


def round_trip_microseconds(command: str, count: int) -> float:
    child = spawn(command)
    child.expect_exact("> ")
    times = []
    for _ in range(count):
        started = time.perf_counter()
        child.send("go\n")
        child.expect_exact("> ")
        times.append((time.perf_counter() - started) * 1e6)
    child.close(force=True)
    return statistics.median(times)


if __name__ == "__main__":
    work = {"lines": lines_per_second, "prompts": round_trip_microseconds}[sys.argv[1]]
    print(work(sys.argv[2], int(sys.argv[3])))
