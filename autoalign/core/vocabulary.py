"""Terms of the standard vocabularies that the aligner understands."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
FOAF = "http://xmlns.com/foaf/0.1/"
SCHEMA = ("http://schema.org/", "https://schema.org/")
VCARD = "http://www.w3.org/2006/vcard/ns#"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
SSSOM_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}

STRING = XSD + "string"
SAME_AS = OWL + "sameAs"
DIFFERENT_FROM = OWL + "differentFrom"
EQUIVALENT_CLASS = OWL + "equivalentClass"
EQUIVALENT_PROPERTY = OWL + "equivalentProperty"
INVERSE_OF = OWL + "inverseOf"
SUBCLASS_OF = RDFS + "subClassOf"

TYPE_PREDICATES = (RDF + "type", RDFS + "type", "http://www.wikidata.org/prop/direct/P31")
LABELS = (
    SKOS + "prefLabel",
    SKOS_XL + "prefLabel",
    RDFS + "label",
    FOAF + "name",
    VCARD + "fn",
    *(base + "name" for base in SCHEMA),
)
ALT_LABEL = SKOS + "altLabel"
SYNONYMS = (
    *(base + name for base in (SKOS, SKOS_XL) for name in ("altLabel", "hiddenLabel")),
    *(f"{OBO_IN_OWL}has{kind}Synonym" for kind in ("", "Exact", "Related", "Broad", "Narrow")),
    *(base + "alternateName" for base in SCHEMA),
    DCTERMS + "alternative",
    OBO + "IAO_0000118",
)
MIDDLE_NAMES = (*(base + "additionalName" for base in SCHEMA), VCARD + "additional-name")
EQUIVALENCES = (
    SAME_AS,
    EQUIVALENT_CLASS,
    EQUIVALENT_PROPERTY,
    SKOS + "exactMatch",
    *(base + "sameAs" for base in SCHEMA),
)
IMAGE_PREDICATES = (FOAF + "depiction", *(base + "image" for base in SCHEMA))
PAGE_PREDICATES = (
    *(FOAF + name for name in ("homepage", "page", "isPrimaryTopicOf", "weblog", "img", "thumbnail", "mbox")),
    *(base + name for base in SCHEMA for name in ("url", "mainEntityOfPage")),
    *IMAGE_PREDICATES,
)
CLASS_TYPES = (OWL + "Class", RDFS + "Class")
SCHEMA_TYPES = (
    RDF + "Property",
    OWL + "Ontology",
    *(f"{OWL}{kind}Property" for kind in ("Object", "Datatype", "Annotation", "Transitive", "Symmetric", "Functional")),
)
