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
WIKIBASE = "http://wikiba.se/ontology#"
WIKIDATA = "http://www.wikidata.org/prop/direct/"
DBPEDIA = "http://dbpedia.org/ontology/"
# The namespaces of terms that mean the same wherever they are used
STANDARD_NAMESPACES = (
    *(RDF, RDFS, OWL, XSD, SKOS, SKOS_XL, FOAF, VCARD, *SCHEMA, DCTERMS, OBO_IN_OWL, WIKIBASE, DBPEDIA),
    "http://purl.org/dc/elements/1.1/",
    "http://purl.org/dc/dcmitype/",
    "http://www.w3.org/ns/prov#",
    OBO + "IAO_",
)
SSSOM_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}

# What JSON-LD needs of schema.org's context: its vocabulary, two aliases, and the usual properties of IRIs and dates
SCHEMA_CONTEXT_ADDRESS = r"https?://(www\.)?schema\.org(/(docs/jsonldcontext\.json(ld)?)?)?"
_SCHEMA_RANGES = {
    "@id": "additionalType codeRepository contentUrl downloadUrl embedUrl hasMap image isBasedOn isPartOf license logo "
    "mainEntityOfPage relatedLink sameAs screenshot thumbnailUrl url",
    "Date": "birthDate dateCreated dateModified datePosted datePublished deathDate dissolutionDate endDate "
    "foundingDate releaseDate startDate uploadDate validFrom validThrough",
}
SCHEMA_CONTEXT = {
    **{"@vocab": SCHEMA[0], "id": "@id", "type": "@type"},
    **{"schema": SCHEMA[0], "rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS, "foaf": FOAF},
    **{"dct": DCTERMS, "dcterms": DCTERMS},
    **{name: {"@type": kind} for kind, names in _SCHEMA_RANGES.items() for name in names.split()},
}

STRING = XSD + "string"
SAME_AS = OWL + "sameAs"
DIFFERENT_FROM = OWL + "differentFrom"
EQUIVALENT_CLASS = OWL + "equivalentClass"
EQUIVALENT_PROPERTY = OWL + "equivalentProperty"
EXACT_MATCH = SKOS + "exactMatch"
INVERSE_OF = OWL + "inverseOf"
SUBCLASS_OF = RDFS + "subClassOf"

TYPE_PREDICATES = (RDF + "type", RDFS + "type", WIKIDATA + "P31", "http://www.wikidata.org/prop/statement/P31")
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
    *(f"{OBO_IN_OWL}has{kind}Synonym" for kind in ("", "Exact", "Related")),
    *(base + "alternateName" for base in SCHEMA),
    DCTERMS + "alternative",
    OBO + "IAO_0000118",
)
INEXACT_SYNONYMS = (OBO_IN_OWL + "hasBroadSynonym", OBO_IN_OWL + "hasNarrowSynonym")  # these name other things
MIDDLE_NAMES = (*(base + "additionalName" for base in SCHEMA), VCARD + "additional-name")
LITERAL_FORM = SKOS_XL + "literalForm"
DEFINITION = OBO + "IAO_0000115"
HAS_DEFINITION = OBO_IN_OWL + "hasDefinition"
REDIRECTS = (DBPEDIA + "wikiPageRedirects",)
REPLACED_BY = (OBO + "IAO_0100001", *(base + "supersededBy" for base in SCHEMA))  # these are only for deprecated terms
OBSOLETE_CLASS = OBO_IN_OWL + "ObsoleteClass"
STATEMENT_TYPES = (WIKIBASE + "Statement", WIKIBASE + "BestRank")
STATEMENT_DETAIL_TYPES = tuple(
    WIKIBASE + name for name in ("Reference", "TimeValue", "QuantityValue", "GlobecoordinateValue")
)
DERIVED_FROM = "http://www.w3.org/ns/prov#wasDerivedFrom"
EQUIVALENCES = (
    SAME_AS,
    EQUIVALENT_CLASS,
    EQUIVALENT_PROPERTY,
    EXACT_MATCH,
    *(WIKIDATA + name for name in ("P2888", "P1709", "P1628")),  # exact match, equivalent class and property
    *(base + "sameAs" for base in SCHEMA),
)
IMAGE_PREDICATES = (FOAF + "depiction", *(base + "image" for base in SCHEMA))
PAGE_PREDICATES = (
    *(FOAF + name for name in ("homepage", "page", "isPrimaryTopicOf", "weblog", "img", "thumbnail", "mbox")),
    *(base + name for base in SCHEMA for name in ("url", "mainEntityOfPage")),
    *IMAGE_PREDICATES,
)
CLASS_TYPES = (OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")
PROPERTY_TYPES = (
    RDF + "Property",
    *(f"{OWL}{kind}Property" for kind in ("Object", "Datatype", "Functional", "InverseFunctional", "Deprecated")),
    *(f"{OWL}{kind}Property" for kind in ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive")),
)
PROPERTY_AXIOMS = (RDFS + "domain", RDFS + "range", RDFS + "subPropertyOf", INVERSE_OF)
TO_PROPERTIES = (RDFS + "subPropertyOf", INVERSE_OF, EQUIVALENT_PROPERTY, OWL + "onProperty")
UNLINKED_TYPES = (OWL + "Ontology", OWL + "AnnotationProperty", SKOS + "ConceptScheme")
TO_SCHEMES = (SKOS + "inScheme", SKOS + "topConceptOf")
TO_BROADER = (SUBCLASS_OF, RDFS + "subPropertyOf", SKOS + "broader", SKOS + "broaderTransitive")
TO_NARROWER = (SKOS + "narrower", SKOS + "narrowerTransitive")
DOMAIN, RANGE, DISJOINT_WITH = RDFS + "domain", RDFS + "range", OWL + "disjointWith"
CONCEPT = SKOS + "Concept"
CONCEPT_RELATIONS = tuple(SKOS + name for name in ("broader", "narrower", "related"))

_WGS84 = "http://www.w3.org/2003/01/geo/wgs84_pos#"
LATITUDES = (_WGS84 + "lat", *(base + "latitude" for base in SCHEMA))
LONGITUDES = (_WGS84 + "long", *(base + "longitude" for base in SCHEMA))
GEOMETRY_PREDICATES = (
    *(f"http://www.opengis.net/ont/geosparql#{name}" for name in ("hasGeometry", "hasDefaultGeometry", "hasCentroid")),
    *(base + "geo" for base in SCHEMA),
    _WGS84 + "location",
)
LATITUDE_FIRST = ("http://www.opengis.net/def/crs/EPSG/0/4326",)  # in other WKT, the longitude comes first
