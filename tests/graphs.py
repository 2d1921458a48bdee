"""Graphs for the tests: the example pair, and invented ones."""

import random
from pathlib import Path

import rdflib

import autoalign
from autoalign.io.links.reading import read_links

ROOT = Path(__file__).parent.parent
DUMPS, EXAMPLES = ROOT / "tests" / "dumps", ROOT / "examples"
FILMS, MOVIES = EXAMPLES / "films.ttl", EXAMPLES / "movies.ttl"
A, B = "http://a.example/", "http://b.example/"
FILM, MOVIE = "http://archive.example/id/", "http://cinema.example/item/"
PREFIXES = f"""@prefix a: <{A}> . @prefix b: <{B}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


def turtle(text):
    return rdflib.Graph().parse(data=PREFIXES + text, format="turtle")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


def align(source, target, **options):
    """Align two pieces of Turtle, with no sentence encoder unless one is named."""
    return autoalign.align(turtle(source), turtle(target), **{"encoder": "none"} | options)


def pairs_of(result):
    return {(link.source, link.target) for link in result.links}


def pairs_in(path):
    return set(read_links(path).links)


def f1(found, gold):
    return 2 * len(found & gold) / (len(found) + len(gold))


def word(rng):
    return "".join(rng.choice("bcdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 4))).title()


def world(seed=0, people=80, overlap=0.8, typos=0.2):
    """Two views of invented people and their towns, in different schemas, and the true links."""
    rng = random.Random(seed)
    towns = max(people // 6, 2)
    numbers = rng.sample(range(10 * people), people + towns)
    source, target, gold = [], [], set()
    for town in range(towns):
        name, other = word(rng), numbers[people + town]
        source.append(f'a:t{town} a a:Town ; rdfs:label "{name}" .')
        target.append(f'b:q{other} a b:Town ; b:name "{name}" .')
        gold.add((f"{A}t{town}", f"{B}q{other}"))
    for person in range(people):
        name, town, other = f"{word(rng)} {word(rng)}", rng.randrange(towns), numbers[person]
        born = f'"{rng.randint(1900, 1999)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"^^xsd:date'
        sides = "st" if rng.random() < overlap else rng.choice("st")
        if "s" in sides:
            source.append(f'a:p{person} a a:Person ; rdfs:label "{name}" ; a:birthDate {born} ; a:livesIn a:t{town} .')
        if rng.random() < typos:
            name = name[:3] + name[4:]
        if "t" in sides:
            target.append(f'b:q{other} a b:Person ; b:name "{name}" ; b:p1 {born} .')
            target.append(f"b:q{numbers[people + town]} b:p2 b:q{other} .")
        if sides == "st":
            gold.add((f"{A}p{person}", f"{B}q{other}"))
    return "\n".join(source) + "\n", "\n".join(target) + "\n", gold


def world_files(folder=".", **options):
    source, target, gold = world(**options)
    write(f"{folder}/gold.tsv", "".join(f"{a}\t{b}\n" for a, b in sorted(gold)))
    return write(f"{folder}/source.ttl", PREFIXES + source), write(f"{folder}/target.ttl", PREFIXES + target), gold
