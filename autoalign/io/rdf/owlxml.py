"""OWL/XML. Each axiom is put into Turtle by the W3C's "OWL 2 Mapping to RDF Graphs", and parsed as that."""

import json
import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pyoxigraph as ox
from lxml import etree

from autoalign.core.vocabulary import OWL, RDF, RDFS, XSD
from autoalign.errors import some_of
from autoalign.io.rdf.rdfxml import xml_elements
from autoalign.io.rdf.syntax import fault, language_tag, parse
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.streams import File, base_iri

_log = logging.getLogger("autoalign")

_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}
_PROLOGUE = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in _PREFIXES.items())
_XML = "{http://www.w3.org/XML/1998/namespace}"
_NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')

# The names of elements are given without their "Object" or "Data", since most come in both kinds.
_DECLARED_AS = {"Datatype": "rdfs:Datatype", "DataProperty": "owl:DatatypeProperty"}
_BETWEEN_TWO = {
    "SubClassOf": "rdfs:subClassOf",
    "SubPropertyOf": "rdfs:subPropertyOf",
    "SubAnnotationPropertyOf": "rdfs:subPropertyOf",
    "PropertyDomain": "rdfs:domain",
    "AnnotationPropertyDomain": "rdfs:domain",
    "PropertyRange": "rdfs:range",
    "AnnotationPropertyRange": "rdfs:range",
    "InverseProperties": "owl:inverseOf",
    "EquivalentClasses": "owl:equivalentClass",
    "DatatypeDefinition": "owl:equivalentClass",
    "EquivalentProperties": "owl:equivalentProperty",
    "SameIndividual": "owl:sameAs",
}
_APART = {  # how two are said to differ, and how more are
    "DisjointClasses": ("owl:disjointWith", "owl:AllDisjointClasses"),
    "DisjointProperties": ("owl:propertyDisjointWith", "owl:AllDisjointProperties"),
    "DifferentIndividuals": ("owl:differentFrom", "owl:AllDifferent"),
}
_TO_A_LIST = {"DisjointUnion": "owl:disjointUnionOf", "HasKey": "owl:hasKey"}
_CHARACTERISTIC = re.compile("((Inverse)?Functional|Reflexive|Irreflexive|Symmetric|Asymmetric|Transitive)Property")
_CARDINALITIES = {"MinCardinality": "min", "MaxCardinality": "max", "ExactCardinality": ""}


def read_owlxml(path: File, convert: Convert[Item]) -> Iterator[Item]:
    translator, base = _Translator(), ""
    for element in xml_elements(path):
        if (root := element.getparent()) is None or root.getparent() is not None:
            continue
        try:
            turtle = "".join(f"{head} {predicate} {tail} . " for head, predicate, tail in translator.triples(element))
            if not base:
                base = root.get(_XML + "base") or root.get("ontologyIRI") or base_iri(path)
                turtle += f"{_ontology(root)} a owl:Ontology ."
            yield from convert(parse(_PROLOGUE + turtle, ox.RdfFormat.TURTLE, base))
        except SyntaxError as error:
            raise fault(path, error, element.sourceline) from error
        except (ValueError, LookupError) as error:
            raise fault(path, f"this {_name(element)} is not valid OWL/XML", element.sourceline) from error
        element.clear()
        while element.getprevious() is not None:
            del root[0]
    if translator.unknown:
        _log.warning("%s: did not read what is no axiom of OWL 2: %s", path, some_of(sorted(translator.unknown)))


class _Translator:
    def __init__(self) -> None:
        self._prefixes = dict(_PREFIXES)
        self.unknown: set[str] = set()

    def triples(self, element: Any) -> Iterator[tuple[str, str, str]]:
        """The triples of one child of the root."""
        if _name(element) == "Prefix":
            self._prefixes[element.get("name", "").rstrip(":")] = element.attrib["IRI"]
        elif _name(element) == "Import":
            yield _ontology(element.getparent()), "owl:imports", _iri((element.text or "").strip())
        elif _name(element) == "Annotation":
            yield _ontology(element.getparent()), *self._annotation(element)
        else:
            notes = [self._annotation(child) for child in element.iterchildren(f"{{{OWL}}}Annotation")]
            for head, predicate, tail in self._axiom(element):
                yield head, predicate, tail
                # A second copy of an expression would be another node, so its annotations are left out.
                if notes and not head.startswith("[") and not tail.startswith(("[", "(")):
                    said = (
                        f"owl:annotatedSource {head} ; owl:annotatedProperty {predicate} ; owl:annotatedTarget {tail}"
                    )
                    yield f"[ {said} ; {' ; '.join(map(' '.join, notes))} ]", "rdf:type", "owl:Axiom"

    def _axiom(self, element: Any) -> list[tuple[str, str, str]]:
        kind, operands = _kind(element), _operands(element)
        terms = map(self._term, operands)
        if kind == "Declaration":
            declared = _name(operands[0])
            return [(next(terms), "rdf:type", _DECLARED_AS.get(declared, "owl:" + declared))]
        if kind == "SubPropertyOf" and _kind(operands[0]) == "PropertyChain":
            chain, whole = terms
            return [(whole, "owl:propertyChainAxiom", chain)]
        if kind in _BETWEEN_TWO:
            return [(head, _BETWEEN_TWO[kind], tail) for head, tail in pairwise(terms)]
        if kind in _APART and len(operands) == 2:
            return [(next(terms), _APART[kind][0], next(terms))]
        if kind in _APART:
            return [(f"[ owl:members ( {' '.join(terms)} ) ]", "rdf:type", _APART[kind][1])]
        if kind in _TO_A_LIST:
            head, *members = terms
            return [(head, _TO_A_LIST[kind], f"( {' '.join(members)} )")]
        if _CHARACTERISTIC.fullmatch(kind):
            return [(term, "rdf:type", "owl:" + kind) for term in terms]
        if kind == "ClassAssertion":
            of_class, individual = terms
            return [(individual, "rdf:type", of_class)]
        if kind in ("PropertyAssertion", "AnnotationAssertion"):
            predicate, head, tail = terms
            if _kind(operands[0]) == "InverseOf":
                return [(tail, self._term(operands[0][0]), head)]
            return [(head, predicate, tail)]
        if kind == "NegativePropertyAssertion":
            predicate, head, tail = terms
            target = "targetValue" if _name(operands[2]) == "Literal" else "targetIndividual"
            denied = f"[ owl:sourceIndividual {head} ; owl:assertionProperty {predicate} ; owl:{target} {tail} ]"
            return [(denied, "rdf:type", "owl:NegativePropertyAssertion")]
        self.unknown.add(_name(element))
        return []

    def _annotation(self, element: Any) -> tuple[str, str]:
        predicate, value = map(self._term, _operands(element))
        return predicate, value

    def _term(self, element: Any) -> str:
        name, text = _name(element), (element.text or "").strip()
        if name == "Literal":
            return _literal(element)
        if name == "AnonymousIndividual":
            return "_:n" + str(element.attrib["nodeID"]).encode().hex()
        if name == "IRI" or "IRI" in element.attrib:
            return _iri(element.get("IRI", text))
        if name == "AbbreviatedIRI" or "abbreviatedIRI" in element.attrib:
            prefix, _, local = element.get("abbreviatedIRI", text).partition(":")
            if prefix not in self._prefixes:
                raise SyntaxError(f"the prefix {prefix}: is not declared")
            return _iri(self._prefixes[prefix] + local)
        return self._expression(element, [self._term(child) for child in _operands(element)])

    def _expression(self, element: Any, terms: list[str]) -> str:
        kind, is_data = _kind(element), _name(element).startswith("Data")
        as_predicate, listed = f"owl:{kind[0].lower()}{kind[1:]}", f"( {' '.join(terms)} )"
        restriction = f"a owl:Restriction ; owl:onProperty {terms[0]}"
        match kind:
            case "PropertyChain":
                return listed
            case "InverseOf":
                return f"[ owl:inverseOf {terms[0]} ]"
            case "IntersectionOf" | "UnionOf" | "OneOf":
                return f"[ a {'rdfs:Datatype' if is_data else 'owl:Class'} ; {as_predicate} {listed} ]"
            case "ComplementOf" if is_data:
                return f"[ a rdfs:Datatype ; owl:datatypeComplementOf {terms[0]} ]"
            case "ComplementOf":
                return f"[ a owl:Class ; owl:complementOf {terms[0]} ]"
            case "DatatypeRestriction":
                return (
                    f"[ a rdfs:Datatype ; owl:onDatatype {terms[0]} ; owl:withRestrictions ( {' '.join(terms[1:])} ) ]"
                )
            case "FacetRestriction":
                return f"[ {_iri(element.attrib['facet'])} {terms[0]} ]"
            case "SomeValuesFrom" | "AllValuesFrom" | "HasValue":
                return f"[ {restriction} ; {as_predicate} {terms[-1]} ]"
            case "HasSelf":
                return f"[ {restriction} ; owl:hasSelf true ]"
        count = f'"{int(element.attrib["cardinality"])}"^^xsd:nonNegativeInteger'
        counted = _CARDINALITIES[kind] + ("QualifiedCardinality" if terms[1:] else "Cardinality")
        qualifier = f"; owl:{'onDataRange' if is_data else 'onClass'} {terms[1]}" if terms[1:] else ""
        return f"[ {restriction} ; owl:{counted[0].lower()}{counted[1:]} {count} {qualifier} ]"


def _name(element: Any) -> str:
    return etree.QName(element).localname


def _kind(element: Any) -> str:
    return re.sub("(Object|Data)(?=[A-Z])", "", _name(element))


def _operands(element: Any) -> list[Any]:
    return [child for child in element.iterchildren(etree.Element) if _name(child) != "Annotation"]


def _ontology(root: Any) -> str:
    return _iri(root.get("ontologyIRI")) if root.get("ontologyIRI") else "_:ontology"


def _iri(text: str) -> str:
    return "<" + _NOT_IN_AN_IRI.sub(lambda found: f"\\u{ord(found[0]):04X}", text) + ">"


def _literal(element: Any) -> str:
    quoted, datatype = json.dumps(element.text or "", ensure_ascii=False), element.get("datatypeIRI")
    if language := element.get(_XML + "lang"):
        return f"{quoted}@{language_tag(language)}"
    return f"{quoted}^^{_iri(datatype)}" if datatype and datatype != RDF + "PlainLiteral" else quoted
