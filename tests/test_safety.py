import random
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import autoalign
from graphs import FILMS, MOVIES, ROOT, align, f1, pairs_of, turtle, world, world_files, write

COMMAND = [sys.executable, "-m", "autoalign"]


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "missing/links.nt"], "cannot write"),
        (["-o", "links.xyz"], "extension"),
        (["-o", "a.nt"], "is an input"),
        (["-o", "alias.nt"], "is an input"),
        (["-o", "known.tsv", "--known", "known.tsv"], "is an input"),
        (["-o", "x.tsv", "--candidates", "x.tsv"], "twice"),
        (["--save", "a.nt"], "cannot write"),
        ([], "nothing to write"),
        (["-o", "x.nt", "--threshold", "7"], "--threshold"),
        (["-o", "x.nt", "--threshold", "nan"], "--threshold"),
        (["-o", "x.nt", "--method", "magic"], "--method"),
        (["-o", "x.nt", "--without", "luck"], "--without"),
        (["-o", "x.nt", "--format", "yaml"], "--format"),
        (["-o", "x.nt", "--llm", "oracle"], "--llm"),
        (["-o", "x.nt", "--llm", "openai:any"], "OPENAI_API_KEY"),
        (["-o", "x.nt", "--device", "cuda:99"], "CUDA"),
        (["-o", "x.nt", "--images", "nowhere"], "no such folder"),
        (["-o", "x.nt", "--assignment", "stable"], "--method"),
        (["-o", "x.nt", "--top-k", "3"], "--candidates"),
    ],
)
def test_bad_outputs_and_options_are_refused_before_reading(cli, options, cause):
    write("a.nt", "reading this would give another error")
    write("known.tsv", "")
    Path("alias.nt").symlink_to("a.nt")
    before = contents()
    assert cli("align", "a.nt", "a.nt", *options).refused(cause)
    assert contents() == before


def test_the_library_never_overwrites_an_input():
    source, target, _ = world_files(people=10)
    with pytest.raises(autoalign.AutoAlignError, match="is an input"):
        autoalign.align(source, target, encoder="none").write(source)


def test_a_full_disk_leaves_earlier_outputs_whole(example):
    autoalign.save(example, "run")
    example.write("links.nt")
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    other = align(*world()[:2])
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        for attempt in (lambda: other.write("links.nt"), lambda: autoalign.save(other, "run")):
            with pytest.raises(autoalign.AutoAlignError, match="cannot write"):
                attempt()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stop_while_writing_leaves_the_earlier_output_whole(example, stop):
    autoalign.save(example, "run")
    write("links.nt", "earlier")
    script = (
        "import os, signal, autoalign.cli;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"  # a background job starts with it ignored
        f"os.fsync = lambda _: os.kill(os.getpid(), {int(stop)}); autoalign.cli.main()"
    )
    run = subprocess.run([sys.executable, "-c", script, "export", "run", "-o", "links.nt"], capture_output=True)
    assert run.returncode != 0
    assert b"Traceback" not in run.stderr
    assert Path("links.nt").read_text() == "earlier"
    assert stop == signal.SIGKILL or not list(Path().glob(".*.part"))


def test_saves_that_race_leave_one_whole_run():
    runs = [align(f'a:x{n} rdfs:label "Oslo" .', 'b:x rdfs:label "Oslo" .', without="embedding") for n in range(3)]
    autoalign.save(runs[0], "run")

    def save_and_load(number):
        autoalign.save(runs[number % 3], "run")
        return autoalign.load("run").links

    with ThreadPoolExecutor(6) as pool:
        for _ in range(15):
            assert all(links in [run.links for run in runs] for links in pool.map(save_and_load, range(6)))
            assert len(list(Path("run").iterdir())) == 2


def test_offline_the_command_goes_on_without_the_encoder_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    run = subprocess.run([*COMMAND, "align", FILMS, MOVIES, "-o", "x.nt"], capture_output=True, text=True)
    assert (run.returncode, len(run.stderr.splitlines())) == (0, 1)
    assert "--encoder none" in run.stderr
    assert Path("x.nt").read_text()
    assert subprocess.run([*COMMAND, "align", FILMS, MOVIES, "-o", "x.nt", "--encoder", "none"]).returncode == 0


def test_two_processes_write_the_same_bytes(monkeypatch):
    source, target, _ = world_files(people=300)
    outputs = ["-o", "out/links.sssom.tsv", "--candidates", "out/c.tsv", "--report", "out/r.html", "--save", "out"]
    written = []
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        subprocess.run([*COMMAND, "align", source, target, *outputs], check=True)
        written.append(contents("out"))
    assert len(written[0]) == 5
    assert written[0] == written[1]


@pytest.mark.parametrize("method", ["full", "autoalign"])
@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_triples_changes_nothing(seed, method):
    source, target, _ = world(seed)
    source += "".join(f'a:p{n} a:address [ a:street "Road {n % 7}" ] .' for n in range(40))
    found = []
    for attempt in range(2):
        for name, text in (("a.nt", source), ("b.nt", target)):
            lines = turtle(text).serialize(format="nt").splitlines(keepends=True)
            random.Random(attempt).shuffle(lines)
            write(name, "".join(lines))
        found.append(autoalign.align("a.nt", "b.nt", method=method, encoder="none").links)
    assert found[0]
    assert found[0] == found[1]


@pytest.mark.parametrize("seed", range(4))
def test_swapping_the_graphs_hardly_moves_f1(seed):
    source, target, gold = world(seed, people=200, overlap=0.6, typos=0.5)
    swapped = {pair[::-1] for pair in pairs_of(align(target, source))}
    assert abs(f1(pairs_of(align(source, target)), gold) - f1(swapped, gold)) < 0.01


def test_nothing_is_unpickled(example):
    """Babel's own locale data, which is installed with its code, is the exception."""
    is_unpickled = "event == 'pickle.find_class' and not found[0].startswith('babel.')"
    watch = f"import sys; sys.addaudithook(lambda event, found: {is_unpickled} and print('UNPICKLED'))"
    script = f"{watch}; import autoalign as a; a.save(a.align(*sys.argv[1:]), 'run'); print(a.load('run'))"
    run = subprocess.run([sys.executable, "-c", script, FILMS, MOVIES], capture_output=True, text=True, check=True)
    assert run.stdout == f"{example}\n"
    assert not any("import pickle" in path.read_text("utf-8") for path in (ROOT / "autoalign").rglob("*.py"))
