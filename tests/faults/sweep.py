"""Spoils each step of each statement in turn: sweep.py FOLDER FAULT STRIDE [statement...]

It needs shim.c preloaded; test_sweeps.py sees to that. A stride of 1 leaves out no step.
"""

import ctypes
import errno
import itertools
import os
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from scenarios import SETUP, STATEMENTS

from hivelite import exc, hive

GROWS, CHANGES, READS = 1, 2, 4
KILL = -1
# The kinds of call that fail, with which error, and whether all later ones do too.
FAULTS = {
    "kill": (GROWS | CHANGES, KILL, False),
    "failed_write": (GROWS | CHANGES, errno.EIO, False),
    "failed_read": (READS, errno.EIO, False),
    "full_disk": (GROWS, errno.ENOSPC, True),
    "dead_disk": (GROWS | CHANGES | READS, errno.EIO, True),
}
SHIM = ctypes.CDLL(None)
SHIM.shim_disarm.restype = ctypes.c_bool


class Site:
    """The warehouse and the folders around it, which can be put back as they were."""

    def __init__(self, folder, far):
        self.folders = {"here": Path(folder, "here"), "far": Path(far, "far")}
        for path in self.folders.values():
            path.mkdir()
        with self.connect() as connection:
            for statement in SETUP.split(";"):
                self.run(connection, statement)
        for path in self.folders.values():
            shutil.copytree(path, path.with_name("saved"))

    def restore(self):
        for path in self.folders.values():
            shutil.rmtree(path)
            shutil.copytree(path.with_name("saved"), path, copy_function=shutil.copyfile)

    def connect(self):
        settings = {"hivelite.spill.size": 1, "hivelite.batch.rows": 2, "hivelite.threads": 1}
        return hive.Connection(warehouse=self.folders["here"] / "warehouse", configuration=settings)

    def run(self, connection, sql):
        cursor = connection.cursor()
        cursor.execute(sql.format(**self.folders))
        return cursor.fetchall() if cursor.description else None

    def state(self, connection):
        """Every table's rows, and every file: so, whatever was left staged too."""
        rows = {
            f"{database}.{table}": self.run(connection, f"SELECT * FROM {database}.{table}")
            for (database,) in self.run(connection, "SHOW DATABASES")
            for (table,) in self.run(connection, f"SHOW TABLES IN {database}")
        }
        return {*((name, repr(found)) for name, found in rows.items()), *self.files()}

    def files(self):
        for root in self.folders.values():
            for folder, _, names in os.walk(root):
                place = "trash" if "trash" in folder else folder
                if place != "trash":
                    yield place, None
                for name in names:
                    if not name.startswith("metastore.db"):
                        yield f"{place}/{name}", os.path.getsize(f"{folder}/{name}")


def is_killed(step, work):
    """Does the work in a child process, and kills that at a step, if it gets so far."""
    child = os.fork()
    if child == 0:
        work(lambda: SHIM.shim_arm(GROWS | CHANGES, ctypes.c_long(step), KILL, False))
        os._exit(0)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL), f"the child ended with {code}"
    return code != 0


def kill(site, sql, step, old, new):
    """Kills the statement, and then the recovery from that at its first step, its second..."""

    def run(arm):
        connection = site.connect()
        arm()
        site.run(connection, sql)

    def recover(arm):
        arm()
        site.connect()

    if not is_killed(step, run):
        return 0
    kills = next(later for later in range(4) if later == 3 or not is_killed(later, recover)) + 1
    with site.connect() as connection:
        state = site.state(connection)
    assert state in (old, new), f"neither old nor new: {state ^ old} or {state ^ new}"
    return kills


def fail(site, sql, step, old, new, fault):
    """An error must name its cause and change nothing, and the statement must then work."""
    kinds, error_number, lasts = fault
    descriptors = os.listdir("/proc/self/fd")
    message = None
    with site.connect() as connection:
        SHIM.shim_arm(kinds, ctypes.c_long(step), error_number, lasts)
        try:
            site.run(connection, sql)
        except exc.OperationalError as error:
            message = str(error)
        finally:
            is_reached = SHIM.shim_disarm()
        if message:
            causes = os.strerror(error_number), "metastore.db: "  # SQLite has its own words.
            assert any(cause in message for cause in causes), f"an unclear error: {message}"
            state = site.state(connection)
            if "may have taken effect" not in message or state != new:
                assert state == old, f"'{message}' came with changes: {state ^ old}"
                site.run(connection, sql)
        state = site.state(connection)
        assert state == new, f"after '{message}', the outcome is wrong: {state ^ new}"
    assert len(os.listdir("/proc/self/fd")) <= len(descriptors), "a file was left open"
    return int(is_reached)


def sweep(site, name, fault, stride):
    sql = STATEMENTS[name]
    site.restore()
    with site.connect() as connection:
        old = site.state(connection)
        site.run(connection, sql)
        new = site.state(connection)
    assert old != new
    total = 0
    for step in itertools.count(random.Random(name + fault).randrange(stride), stride):
        site.restore()
        try:
            if fault == "kill":
                count = kill(site, sql, step, old, new)
            else:
                count = fail(site, sql, step, old, new, FAULTS[fault])
        except Exception as error:
            raise AssertionError(f"{name}, {fault} at step {step}: {error}") from error
        if count == 0:
            break
        total += count
    return total


def main(folder, fault, stride, *names):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as far:
        site = Site(folder, far)
        print(sum(sweep(site, name, fault, int(stride)) for name in names or STATEMENTS))


if __name__ == "__main__":
    main(*sys.argv[1:])
