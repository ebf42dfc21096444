"""The cache may cost time, but never a failure or a wrong result. These run on the CPU."""
import os
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import harness

SOURCE = '#include "outer.h"\n__global__ void k(int *x) { *x = VALUE + EXTRA; }\n'


class Project:
    def __init__(self, work):
        self.work, self.cache = work, work.folder / "the cache é"
        work.write("k.cu", SOURCE)
        work.write("outer.h", '#include "inner.h"\n#ifndef EXTRA\n#define EXTRA 0\n#endif\n')
        work.write("second/inner.h", "#define VALUE 1\n")

    def command(self, *words, env=None, **options):
        return harness.attempt(*words, cwd=self.work.folder,
                               env={"CROSSWARP_CACHE_DIR": str(self.cache), **(env or {})}, **options)

    def attempt(self, *flags, **options):
        return self.command("run", "k.cu", "--device", "cpu", "-Ifirst", "-Isecond", "--threads", 1,
                            "x=zeros:1", "--print", "x", "--time", *flags, **options)

    def run(self, *flags, **options):
        """The kernel's result, and whether it came from the cache."""
        done = self.attempt(*flags, **options)
        assert done.returncode == 0, done.stderr
        return int(done.stdout.strip("x=[] \n")), "(cached)" in done.stderr

    def files(self):
        return sorted(self.cache.iterdir())


@pytest.fixture
def project(work):
    harness.need_device("cpu")
    return Project(work)


def test_the_key_covers_source_headers_and_options(project):
    assert [project.run(), project.run(), project.run("--no-cache")] == [(1, False), (1, True), (1, False)]
    assert project.run("-DEXTRA=10") == (11, False)
    assert project.run("--fp", "strict") == (1, False)
    assert project.run(env={"CC": "cc -DUNUSED"}) == (1, False)

    nested = project.work.folder / "second/inner.h"
    times = nested.stat()
    nested.write_text("#define VALUE 2\n")
    os.utime(nested, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert [project.run(), project.run()] == [(2, False), (2, True)]

    project.work.write("first/inner.h", "#define VALUE 3\n")  # hides the other
    assert project.run() == (3, False)
    project.work.write("k.cu", SOURCE.replace("+", "* 2 +"))
    assert project.run() == (6, False)


def test_eight_processes_share_an_empty_cache(project):
    with ThreadPoolExecutor(8) as pool:
        assert [value for value, _ in pool.map(lambda _: project.run(), range(8))] == [1] * 8
    assert len(project.files()) == 1
    assert project.run() == (1, True)


def test_damaged_entries_are_made_anew(project):
    project.run("-DEXTRA=5")
    [other] = project.files()
    project.run()
    [entry] = set(project.files()) - {other}
    whole = entry.read_bytes()
    altered = bytearray(whole)
    altered[len(whole) // 2] ^= 1
    for damaged in (b"", whole[:40], whole[:-1], bytes(altered), other.read_bytes()):
        entry.write_bytes(damaged)
        assert project.run() == (1, False)
    entry.unlink()
    os.mkfifo(entry)
    assert [project.run(), project.run()] == [(1, False), (1, True)]


@pytest.mark.parametrize("is_killed", [True, False])
def test_a_writer_that_is_killed_or_finds_the_disk_full_leaves_no_entry(project, is_killed):
    project.run()
    [entry] = project.files()
    limit = entry.stat().st_size - 100  # the entry holds the compiler's output, and more
    entry.unlink()

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = project.attempt(preexec_fn=limit_file_size)
    assert done.returncode == (-signal.SIGXFSZ if is_killed else 0), done.stderr
    assert [file.stat().st_size for file in project.files()] == [limit] * is_killed
    for partial in project.files():
        os.utime(partial, (0, 0))
    assert project.run() == (1, False)
    assert project.files() == [entry]


def test_a_cache_that_cannot_be_written_is_passed_over(project):
    project.run()
    project.cache.chmod(0o500)
    assert [project.run(), project.run("-DEXTRA=1")[0]] == [(1, True), 2]
    project.cache.chmod(0o700)
    project.cache = project.work.folder / "k.cu" / "cache"
    assert [project.run(), project.run()] == [(1, False)] * 2


def test_the_least_recently_used_go_first(project):
    project.run()
    env = {"CROSSWARP_CACHE_SIZE": str(project.files()[0].stat().st_size * 5 // 2)}
    hits = [project.run(f"-DEXTRA={extra}", env=env)[1] for extra in (1, 2, 1, 3, 1, 2)]
    assert hits == [False, False, True, False, True, False]
    assert len(project.files()) == 2


def test_clearing_removes_only_entries(project):
    env = {"CROSSWARP_CACHE_DIR": "", "XDG_CACHE_HOME": str(project.work.folder)}
    project.cache = project.work.folder / "crosswarp"
    project.run(env=env)
    bystander = project.work.write("crosswarp/notes.txt", "mine")
    assert "entries    1\n" in project.command("cache", "info", env=env).stdout
    assert "Removed 1 entry" in project.command("cache", "clear", env=env).stdout
    assert project.files() == [bystander]


def test_dump_saves_the_source_and_what_was_compiled(project):
    for folder in ("cold", "warm"):
        project.run(env={"CROSSWARP_DUMP": folder})
        [source], [output] = (list((project.work.folder / folder).glob(name)) for name in ("k-*.cu", "k-*.c"))
        assert source.read_text() == SOURCE
        subprocess.run(["cc", "-fsyntax-only", output], check=True)
