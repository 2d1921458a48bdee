"""Invented tables for the tests. A table is a dict of rows, and rows under one key are the same thing."""

import random

import polars as pl

import autoalign
from graphs import f1, word


def people(count, seed=0):
    """Given names and towns repeat, as real ones do."""
    rng = random.Random(seed)
    given, towns = [word(rng) for _ in range(40)], [word(rng) for _ in range(12)]
    return {
        n: {
            "name": f"{rng.choice(given)} {word(rng)}",
            "born": f"{rng.randint(1930, 2005)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "street": f"{rng.randint(1, 99)} {word(rng)} Road",
            "town": rng.choice(towns),
        }
        for n in range(count)
    }


def part(rows, keys):
    return {key: rows[key] for key in keys}


def mistyped(rows, rate, seed=0):
    """So many of the cells have two neighbouring characters swapped, and half as many are empty."""
    rng = random.Random(seed)

    def retyped(text):
        at, draw = rng.randrange(1, len(text) - 1), rng.random()
        if draw < rate:
            return text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        return None if draw < 1.5 * rate else text

    return {key: {column: retyped(text) for column, text in row.items()} for key, row in rows.items()}


def frame(rows, prefix):
    """Shuffled, so that a row's place says nothing."""
    listed = [{"id": f"{prefix}{key}"} | row for key, row in rows.items()]
    random.Random(prefix).shuffle(listed)
    return pl.DataFrame(listed, infer_schema_length=None)


def align_rows(source, target, **options):
    return autoalign.align(frame(source, "s"), frame(target, "t"), id_column="id", encoder="none", **options)


def linked_keys(result):
    return {(int(link.source[1:]), int(link.target[1:])) for link in result.links}


def links(source, target, **options):
    return linked_keys(align_rows(source, target, **options))


def same(keys):
    return {(key, key) for key in keys}


def f1_of(source, target, **options):
    return f1(links(source, target, **options), same(source.keys() & target.keys()))


def duplicates(rows):
    """The keys of each cluster of more than one row."""
    clusters = autoalign.cluster(frame(rows, "s"), id_column="id", encoder="none").clusters
    return sorted(sorted(int(entity[1:]) for entity in cluster) for cluster in clusters if len(cluster) > 1)
