"""OBO flat files, as the triples that the OBO 1.4 specification maps them to."""

import re
from collections.abc import Iterator

import pyoxigraph as ox

from autoalign.core.vocabulary import DEFINITION, OBO, OBO_IN_OWL, OWL, RDF, RDFS, SUBCLASS_OF
from autoalign.io.rdf.syntax import MAX_LITERAL, TOO_LONG, fault, parse
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.rdf.triples import iri_term
from autoalign.io.streams import File, open_text

_STANZA_TYPES = {"Term": OWL + "Class", "Typedef": OWL + "ObjectProperty", "Instance": OWL + "NamedIndividual"}
_STANZA_START = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_TO_TERMS = {
    "instance_of": RDF + "type",
    "disjoint_from": OWL + "disjointWith",
    "equivalent_to": OWL + "equivalentClass",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "inverse_of": OWL + "inverseOf",
    "replaced_by": OBO + "IAO_0100001",
}
_TO_TEXTS = {
    "name": RDFS + "label",
    "comment": RDFS + "comment",
    "def": DEFINITION,
    "is_obsolete": OWL + "deprecated",
    "xref": OBO_IN_OWL + "hasDbXref",
    "alt_id": OBO_IN_OWL + "hasAlternativeId",
    "namespace": OBO_IN_OWL + "hasOBONamespace",
}
_SCOPES = ("exact", "broad", "narrow", "related")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}

Clause = tuple[str, str]  # a tag and its value


def read_obo(path: File, convert: Convert[Item]) -> Iterator[Item]:
    translator = _Translator()
    for line, kind, clauses in _stanzas(path):
        try:
            yield from convert(parse("".join(translator.turtle(kind, clauses)), ox.RdfFormat.TURTLE))
        except (ValueError, SyntaxError) as error:
            raise fault(path, f"this [{kind}] is not valid OBO: {error}", line) from error


def _stanzas(path: File) -> Iterator[tuple[int, str, list[Clause]]]:
    """The first line, the kind and the clauses of each stanza. The header is of the kind ""."""
    from obonet.read import parse_tag_line

    start, kind, clauses = 1, "", list[Clause]()
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LITERAL + 1), ""), 1):
            if len(line) > MAX_LITERAL:
                raise fault(path, TOO_LONG, number)
            line = " ".join(line.split())
            if heading := _STANZA_START.fullmatch(line):
                yield start, kind, clauses
                start, kind, clauses = number, heading[1], []
            elif line and not line.startswith("!"):
                if ":" not in line[1:]:
                    raise fault(path, "OBO needs a line such as [Term] or `tag: value` here", number)
                clause = parse_tag_line(line)
                clauses.append((clause.tag, clause.value or ""))
    yield start, kind, clauses


class _Translator:
    def __init__(self) -> None:
        self._ontology = ""
        self._id_spaces: dict[str, str] = {}

    def turtle(self, kind: str, clauses: list[Clause]) -> Iterator[str]:
        single = dict(clauses)
        if not kind:
            self._ontology = single.get("ontology", "")
            self._id_spaces = dict(value.split()[:2] for tag, value in clauses if tag == "idspace" and " " in value)
        if kind not in _STANZA_TYPES:
            return
        if sum(tag == "id" and value != "" for tag, value in clauses) != 1:
            raise ValueError("it needs one id")
        subject = self._term(single["id"])
        is_annotation = single.get("is_metadata_tag") == "true"
        yield f"{subject} a <{OWL + 'AnnotationProperty' if is_annotation else _STANZA_TYPES[kind]}> ."
        for tag, value in clauses:
            if value and (statement := self._statement(kind, tag, value)):
                yield f"{subject} {statement} ."

    def _statement(self, kind: str, tag: str, value: str) -> str | None:
        """The predicate and object of a clause."""
        first, _, rest = value.partition(" ")
        if tag in ("relationship", "intersection_of") and rest:
            relation, filler = self._term(first), self._term(rest.split()[0])
            if kind != "Term":
                return f"{relation} {filler}"
            restriction = f"a <{OWL}Restriction> ; <{OWL}onProperty> {relation} ; <{OWL}someValuesFrom> {filler}"
            return f"<{SUBCLASS_OF}> [ {restriction} ]"
        if tag in ("is_a", "intersection_of"):
            return f"<{RDFS + 'subPropertyOf' if kind == 'Typedef' else SUBCLASS_OF}> {self._term(first)}"
        if tag in _TO_TERMS:
            return f"<{_TO_TERMS[tag]}> {self._term(first)}"
        if tag == "property_value" and rest:
            return f"{self._term(first)} {_text(rest) if _QUOTED.match(rest) else self._term(rest.split()[0])}"
        if tag.endswith("synonym"):
            return f"<{OBO_IN_OWL}has{_scope(tag, value).title()}Synonym> {_text(value)}"
        if tag in _TO_TEXTS:
            text = _text(value) if tag == "def" else _literal(first if tag == "xref" else value)
            return f"<{_TO_TEXTS[tag]}> {text}"
        return None

    def _term(self, identifier: str) -> str:
        """ "GO:0005575" is "http://purl.obolibrary.org/obo/GO_0005575", unless the header declares its prefix."""
        prefix, colon, local = identifier.partition(":")
        if not colon:
            return iri_term(f"{OBO}{self._ontology}#{identifier}")
        if local.startswith("//"):
            return iri_term(identifier)
        return iri_term(self._id_spaces.get(prefix, f"{OBO}{prefix}_") + _unescaped(local))


def _scope(tag: str, value: str) -> str:
    """A synonym's scope. It follows the text, or in OBO 1.0 stands in the tag, as in `exact_synonym`."""
    quoted = _QUOTED.match(value)
    stated = (tag.partition("_")[0], quoted[2].lower() if quoted else "")
    return next((scope for scope in stated if scope in _SCOPES), "related")


def _text(value: str) -> str:
    """The quoted text that a value begins with."""
    quoted = _QUOTED.match(value)
    return _literal(quoted[1] if quoted else value)


def _literal(text: str) -> str:
    return str(ox.Literal(_unescaped(text)))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
