"""Work that is left out, or done in another process, changes no result."""

import gc
import multiprocessing
import os
import random
import runpy
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path
from unittest.mock import mock_open, patch
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

import autoalign
from autoalign import AutoAlignError
from autoalign.core import parallel, sparse
from autoalign.core.background import Worker
from autoalign.core.memo import LevelMemo
from autoalign.io.graphs import read_graph
from autoalign.linking.assignment import assign
from autoalign.linking.blocking import worth_keeping
from graphs import EXAMPLES, FILMS, MOVIES, ROOT, align, pairs_of, turtle, word, world, world_files, write
from records import align_rows, duplicates, frame, linked_keys, mistyped, part, people, same

TABLES = EXAMPLES / "customers.csv", EXAMPLES / "members.csv"
LINE = '<http://b.example/x> <http://b.example/name> "Oslo" .\n'


@pytest.fixture
def all_is_large(monkeypatch):
    for module, least in (("io.graphs", "_BYTES"), ("neural.embedding", "_TRIPLES")):
        monkeypatch.setattr(f"autoalign.{module}.CORES", 2)
        monkeypatch.setattr(f"autoalign.{module}.{least}_WORTH_A_PROCESS", 0)


def test_a_graph_comes_back_whole_from_another_process(monkeypatch):
    expected = read_graph(FILMS)
    write("json.py", "raise SystemExit(1)")  # nothing in the working folder is imported
    monkeypatch.setattr("autoalign.io.graphs.build_graph", None)  # this process cannot read
    with Worker() as worker:
        np.testing.assert_equal(vars(worker.submit(read_graph, FILMS)()), vars(expected))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_other_processes_end_with_the_first(stop):
    os.mkfifo("endless.nt")
    write("random.py", "open('imported', 'w')")
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from contextlib import suppress\n"
        "from autoalign.core.background import Worker; from autoalign.io.graphs import read_graph\n"
        "with suppress(KeyboardInterrupt), Worker() as worker: worker.submit(read_graph, 'endless.nt')()"
    )
    first = subprocess.Popen([sys.executable, "-P", "-c", script], stderr=subprocess.PIPE)
    with Path("endless.nt").open("w"):  # opens once the second process reads it
        first.send_signal(stop)
        assert first.communicate(timeout=60)[1] == b""  # the pipe closes when the last process that holds it ends
    assert not Path("imported").exists()


def test_a_worker_of_the_users_own_pool_does_the_work_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with Worker() as worker:
        assert worker.submit(os.getpid)() == os.getpid()


def test_the_work_of_a_process_that_dies_is_done_by_the_first():
    first = os.getpid()
    with Worker() as worker:
        assert worker.submit(lambda: os.getpid() == first or os._exit(1))()


def test_a_process_that_was_started_early_takes_the_call_and_the_next_call_gets_another():
    def loaded():
        return "colorsys" in sys.modules, os.getpid()

    with Worker() as worker:
        worker.start("colorsys")
        (is_loaded, early), (is_loaded_again, late) = worker.submit(loaded)(), worker.submit(loaded)()
    assert is_loaded and not is_loaded_again
    assert len({early, late, os.getpid()}) == 3


def test_the_cores_are_those_of_a_containers_quota(monkeypatch):
    quota = "/sys/fs/cgroup/cpu.max"
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with (
        patch("os.cpu_count", return_value=64),
        patch("os.sched_getaffinity", return_value=set(range(64)), create=True),
        patch("os.path.exists", quota.__eq__),
        patch("builtins.open", mock_open(read_data="250000 100000")),
    ):
        assert parallel._cores() == 3


def test_other_processes_give_the_same_links(example, all_is_large, monkeypatch):
    monkeypatch.setitem(sys.modules, "autoalign.neural.methods", None)  # this process cannot train
    links = autoalign.align(FILMS, MOVIES).links
    assert [(link.source, link.target) for link in links] == [(link.source, link.target) for link in example.links]
    assert [link.confidence for link in links] == pytest.approx([link.confidence for link in example.links], abs=1e-3)


def test_faults_of_a_file_that_another_process_reads_are_told(all_is_large, caplog):
    source, target = write("a.nt", LINE.replace("b.example", "a.example")), write("b.nt", LINE + "nonsense\n")
    with pytest.raises(AutoAlignError, match=r"b\.nt, line 2"):
        autoalign.align(source, target, encoder="none")
    autoalign.align(source, target, encoder="none", skip_bad_lines=True)
    assert caplog.text.count("b.nt:2") == 1


def test_flat_records_do_not_load_pytorch():
    script = "import sys, autoalign.cli; sys.modules['autoalign.neural.model'] = None; autoalign.cli.main()"
    subprocess.run([sys.executable, "-c", script, "align", *TABLES, "-o", "x.csv", "--encoder", "none"], check=True)


def test_flat_records_get_the_embedding_when_its_settings_are_given():
    assert "embedding" in autoalign.align(*TABLES, encoder="none", epochs=1).candidates.evidence


def test_a_longer_list_of_candidates_changes_no_link_of_flat_records():
    plain, listed = (autoalign.align(*TABLES, encoder="none", top_k=top_k) for top_k in (None, 7))
    assert listed.links == plain.links
    assert len(listed.candidates.pairs) >= 7 * len(plain.links)


class Dictionary:
    """An encoder that knows each translation, or none."""

    def __init__(self, meanings):
        self.meanings, self.asked = meanings, 0

    def encode(self, texts):
        self.asked += len(texts)
        seeds = (crc32(self.meanings.get(text, text).encode()) for text in texts)
        return np.array([np.random.default_rng(seed).standard_normal(64) for seed in seeds])

    sketch = encode


@pytest.mark.parametrize("knows", [True, False])
def test_the_encoder_gets_a_large_job_only_if_it_passes_a_trial(knows, monkeypatch):
    rng, source, target, meanings = random.Random(0), [], [], {}
    for n in range(500):
        name, other = f"{word(rng)} {word(rng)}", "".join(chr(rng.randrange(0x4E00, 0x9000)) for _ in range(3))
        meanings[other] = name
        key = f'; a:serial "{word(rng)} {rng.randrange(10**9)}"' if n < 100 else ""
        source.append(f'a:x{n} rdfs:label "{name}" {key} .')
        target.append(f'b:y{n} rdfs:label "{other}" {key} .')
    encoder = Dictionary(meanings if knows else {})
    monkeypatch.setattr("autoalign.preparing.HubEncoder", lambda *_: encoder)
    links = autoalign.align(turtle("\n".join(source)), turtle("\n".join(target))).links
    assert (encoder.asked > 200, len(links) > 400) == (knows, knows)


def test_the_stress_pairs_can_be_written():
    main = runpy.run_path(ROOT / "benchmarks" / "stress.py")["main"]
    main.__globals__.update(HUB_EDGES=100, VOCABULARY=100)
    world_files("pair", people=10)
    main(Path("pair"), Path("out"))
    assert max(map(len, read_graph("out/abstracts/target.nt.gz").values)) > 3000


@given(st.lists(st.text("ab ", max_size=9), max_size=9))
def test_trigrams_do_not_depend_on_the_size_of_a_block(texts):
    whole = sparse.tfidf(sparse.ngrams(texts), sparse.ngrams(["ab"]))[0]
    with patch.object(sparse, "_ENTRIES_A_BLOCK", 4):
        assert (sparse.tfidf(sparse.ngrams(texts), sparse.ngrams(["ab"]))[0] != whole).nnz == 0


@given(st.lists(st.text("abz9 ", max_size=9), max_size=9), st.sampled_from([2, 3]))
def test_a_text_has_a_column_for_each_of_its_ngrams(texts, n):
    grams = [{f" {text} "[at : at + n] for at in range(len(text) + 3 - n)} - {" " * n} for text in texts]
    found = sparse.ngrams(texts, n)
    assert (found @ found.T).toarray().tolist() == [[len(one & other) for other in grams] for one in grams]


@given(st.integers(0, 1000))
def test_a_product_in_blocks_is_the_plain_one(seed):
    left, right = (random_array(shape, density=0.2, format="csr", rng=seed) for shape in ((9, 7), (7, 8)))
    with patch.object(sparse, "_ROWS_A_BLOCK", 4):
        found = sparse.product(left, right)
    assert found.has_canonical_format
    assert found.toarray() == pytest.approx((left @ right).toarray())


def test_only_an_entity_in_doubt_keeps_hopeless_candidates():
    """0 and 1 have sure links, and 2 has none."""
    log_odds = {(0, 0): 12, (0, 1): -3, (1, 1): 12, (2, 1): -9, (0, 2): -1}
    pairs = autoalign.Pairs(*np.array(list(log_odds)).T)
    kept = worth_keeping(assign(pairs, np.array(list(log_odds.values()), float)))
    assert [pair for pair, is_kept in zip(log_odds, kept, strict=True) if not is_kept] == [(0, 1)]


@given(st.integers(0, 100_000), st.integers(1000, 50_000), st.integers(1, 8))
def test_even_blocks_cover_each_item_once(total, most, threads):
    with patch.object(parallel, "_THREADS", threads):
        parts = [np.arange(total)[block] for block in parallel.even_blocks(total, most)]
    assert np.array_equal(np.concatenate([[], *parts]), np.arange(total))
    assert all(len(part) <= most for part in parts)


def test_the_economies_of_large_runs_lose_no_link(monkeypatch):
    source, target, gold = world(people=300)
    plain = pairs_of(align(source, target))
    monkeypatch.setattr("autoalign.linking.blocking._NULL_QUERIES", 50)
    monkeypatch.setattr("autoalign.linking.comparisons._PAIRS_A_BLOCK", 500)
    monkeypatch.setattr("autoalign.linking.rounds._PAIRS_A_BLOCK", 500)
    monkeypatch.setattr("autoalign.evidence.embedding.EXACT_COMPARISONS", 0)
    assert pairs_of(align(source, target)) & gold >= plain & gold


class Counting(autoalign.Evidence):
    """It says nothing, and notes the pairs that it is asked about."""

    name = "counting"

    def __init__(self):
        self.pairs, self.runs = [], 0

    def __call__(self, source, target):
        self.runs += 1
        return self

    def score(self, pairs):
        self.pairs += zip(pairs.source.tolist(), pairs.target.tolist(), strict=True)
        return np.full(len(pairs), np.nan)


def with_copies(count, copies):
    """Row n + 10000 is a copy of row n, of a person who may have married and moved."""
    rows, others = people(count), people(count, seed=1)
    changed = {
        n: rows[n] | {column: others[n][column] for column in ("town", "street")[: n % 3]} for n in range(copies)
    }
    return rows | {n + 10_000: row for n, row in mistyped(changed, 0.2).items()}


@pytest.mark.parametrize("inputs", [1, 2])
def test_screening_spares_many_comparisons_and_loses_no_link(inputs, monkeypatch):
    rows = with_copies(1500, 300)
    tables = [rows] if inputs == 1 else [part(rows, range(10_000, 10_300)), part(rows, range(1500))]

    def run():
        counting, find = Counting(), autoalign.cluster if inputs == 1 else autoalign.align
        result = find(*(frame(table, "s") for table in tables), id_column="id", encoder="none", evidence=[counting])
        return {(s, t) for s, t in linked_keys(result) if abs(s - t) == 10_000}, len(counting.pairs)

    plain, compared = run()
    monkeypatch.setattr("autoalign.linking.screening._MANY_PAIRS", 1000)
    monkeypatch.setattr("autoalign.linking.screening._SAMPLE", 1000)
    found, fewer = run()
    assert len(plain) > 250
    assert found >= plain
    assert fewer < 0.75 * compared


def test_the_economies_of_a_large_table_keep_its_clusters_whole(monkeypatch):
    monkeypatch.setattr("autoalign.evidence.similarity._MANY_QUERIES", 0)
    rows = people(60)
    copies = mistyped({key + 1000 * copy: rows[key] for key in rows for copy in range(6)}, 0.1)
    assert sum(len(cluster) == 6 for cluster in duplicates(copies)) >= 57


def test_a_call_leaves_the_garbage_collector_as_it_was():
    seen, before = [], gc.get_threshold()

    def evidence(source, target):
        seen.append(gc.get_threshold()[0])
        return Counting()(source, target)

    autoalign.cluster(frame(people(5), "s"), encoder="none", evidence=[evidence])
    assert seen[0] > before[0]
    assert gc.get_threshold() == before


def test_the_nearest_records_of_a_large_input_are_candidates(monkeypatch):
    monkeypatch.setattr("autoalign.evidence.words._MANY_RECORDS", 0)
    monkeypatch.setattr("autoalign.evidence.fields.conjunctions._MOST_FIELDS", 0)
    rows = people(100)
    rows |= {n + 10_000: rows[n] | {"name": None} for n in range(20)}  # no other search finds these
    assert duplicates(rows) == [[n, n + 10_000] for n in range(20)]


@pytest.mark.parametrize("inputs", [1, 2])
def test_two_common_values_find_what_no_search_can(inputs, monkeypatch):
    monkeypatch.setattr("autoalign.evidence.words._MANY_RECORDS", 0)
    monkeypatch.setattr("autoalign.core.sparse_search._COMPARISONS_A_ROW", 0)  # no token is rare enough
    monkeypatch.setattr("autoalign.core.sparse_search._COMPARISONS_IN_ALL", 0)
    rng = random.Random(0)
    columns = {name: [word(rng) for _ in range(150)] for name in "abcdefgh"}
    rows = {n: {name: rng.choice(values) for name, values in columns.items()} for n in range(1000)}
    if inputs == 1:
        assert duplicates(rows | {n + 1000: rows[n] for n in range(300)}) == [[n, n + 1000] for n in range(300)]
    else:
        assert linked_keys(align_rows(part(rows, range(700)), part(rows, range(300, 1000)))) == same(range(300, 700))

    rows |= {n + 1000: rows[n] for n in range(300)}
    tables = [rows] if inputs == 1 else [part(rows, range(1000)), part(rows, range(1000, 1300))]
    find = autoalign.cluster if inputs == 1 else autoalign.align
    # With no search there are no neighbours to lead.
    result = find(*(frame(table, "s") for table in tables), id_column="id", encoder="none", without="lead")
    assert sorted(map(sorted, linked_keys(result))) == [[n, n + 1000] for n in range(300)]


def test_a_memo_compares_each_pair_once_however_the_calls_fall():
    rng, memo, compared = np.random.default_rng(0), LevelMemo(within_one_input=True), []

    def compare(left, right):
        compared.extend(zip(left.tolist(), right.tolist(), strict=True))
        return (left + right) % 7

    for size in (500, 3, 0, 40, 2000, 2000):
        pairs = autoalign.Pairs(*rng.integers(40, size=(2, size)))
        assert memo.levels(pairs, compare).tolist() == ((pairs.source + pairs.target) % 7).tolist()
    assert len(compared) < 1.05 * len(set(compared))


def test_a_pair_of_one_input_is_compared_once():
    counting = Counting()
    autoalign.cluster(frame(with_copies(100, 20), "s"), id_column="id", encoder="none", evidence=[counting])
    assert len(set(counting.pairs)) > 100
    assert set(counting.pairs).isdisjoint((target, source) for source, target in counting.pairs)


def test_many_tables_with_the_same_columns_take_one_run_and_heed_decisions():
    rows, counting = people(80), Counting()
    tables = [frame(part(rows, range(10 * at, 10 * at + 20)), letter) for at, letter in enumerate("abcdefg")]
    known = [("g79", "a0")]
    result = autoalign.cluster(*tables, id_column="id", encoder="none", evidence=[counting], known=known)
    expected = [[f"{'abcdefg'[n // 10 - 1]}{n}", f"{'abcdefg'[n // 10]}{n}"] for n in range(10, 70)]
    assert counting.runs == 1
    assert sorted(cluster for cluster in result.clusters if len(cluster) > 1) == sorted([*expected, ["a0", "g79"]])


def test_hundreds_of_columns_with_the_same_few_values_take_little_memory():
    rng = random.Random(0)
    rows = {n: row | {f"q{at}": rng.choice("12345") for at in range(200)} for n, row in people(50).items()}
    align_rows(people(5), people(5))  # what is loaded on first use is not counted
    tracemalloc.start()
    try:
        found = linked_keys(align_rows(rows, rows))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found == same(rows)
    assert peak < 120 << 20
