"""The options of the commands, each described once."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from autoalign import settings


def settings_among(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that are settings, checked before anything slow is imported."""
    chosen = {field.name: arguments[field.name] for field in fields(settings.Settings) if field.name in arguments}
    settings.Settings(**chosen)
    return chosen


def _panel(title: str) -> Any:
    return lambda help, *names, **more: Option(*names, help=help, rich_help_panel=title, **more)


_output, _links, _input = _panel("Output"), _panel("Which links"), _panel("Input")
_types, _method, _embedding = _panel("LLM and type alignment"), _panel("Method"), _panel("Embeddings")

Source = Annotated[
    Path, Argument(metavar="SOURCE", help="A table or an RDF file, a folder or archive of either, or a database.")
]
Target = Annotated[
    Path | None, Argument(metavar="TARGET", help="The other table or graph. Leave it out after a benchmark folder.")
]
Run = Annotated[Path, Argument(metavar="DIR", help="A run stored with --save.")]

Outputs = Annotated[
    list[Path] | None,
    _output(
        "A file of links: .csv, .parquet, .tsv, .nt, .ttl, .rdf or .sssom.tsv. May be repeated.",
        "-o",
        "--output",
        metavar="FILE",
    ),
]
Clusters = Annotated[Path | None, _output("Write each entity's cluster, as .csv, .tsv or .parquet.", metavar="TABLE")]
Changes = Annotated[
    Path | None, _output("Write what has changed since --previous, as .csv, .tsv or .parquet.", metavar="TABLE")
]
Report = Annotated[Path | None, _output("Write a page for reviewing the links.", metavar="FILE.html")]
Save = Annotated[Path | None, _output("Store the run, for export and explain.", metavar="DIR")]
Candidates = Annotated[
    Path | None, _output("Write each source entity's best targets, whatever the threshold.", metavar="FILE.tsv")
]
TopK = Annotated[
    int | None, _output("How many candidates to list for each entity.", metavar="N", min=1, show_default="10")
]
TypePairs = Annotated[Path | None, _output("Write the pairs of types, in a format of -o.", metavar="FILE")]
PredicatePairs = Annotated[Path | None, _output("Write the pairs of predicates, in a format of -o.", metavar="FILE")]
Verbose = Annotated[bool, _output("Show each stage's time, and the prompts that the stub gets.", "-v", "--verbose")]

Threshold = Annotated[float | None, _links("The least confidence of a link.", metavar="X", show_default="by method")]
MinPrecision = Annotated[
    float | None, _links("Cut the links so that their estimated precision is at least this.", metavar="X")
]
Cardinality = Annotated[
    settings.Cardinality, _links("How many partners an entity may have. auto looks for duplicates.")
]
SourceTypes = Annotated[
    list[str] | None,
    _links("Link only source entities of this type, by IRI or name. May be repeated.", "--source-type", metavar="TYPE"),
]
TargetTypes = Annotated[list[str] | None, _links("The same for the target.", "--target-type", metavar="TYPE")]
Known = Annotated[Path | None, _links("Decisions from the report, or any file of links to keep.", metavar="FILE")]
Previous = Annotated[
    Path | None, _links("A saved run on earlier data. Its decisions and its clusters' ids carry over.", metavar="DIR")
]

Format = Annotated[
    str | None,
    _input(
        "For files whose name is no guide: nt, nq, ttl, trig, rdf, jsonld, ndjson, obo, csv, xlsx, parquet, "
        "records or sqlite.",
        metavar="NAME",
    ),
]
SkipBadLines = Annotated[bool, _input("Go on past unreadable lines of line-based files.", "--skip-bad-lines")]
Encoding = Annotated[
    str | None, _input("The encoding of CSV files that are not Unicode.", metavar="NAME", show_default="windows-1252")
]
Sheet = Annotated[
    list[str] | None,
    _input("Read this sheet of a workbook, or table of a database or folder. May be repeated.", metavar="NAME"),
]
NoHeader = Annotated[
    list[Path] | None, _input("This table begins with its first record. May be repeated.", metavar="FILE")
]
NumberRows = Annotated[
    bool, _input("Number the rows of a table with no ids. Links then hold only while no row moves.", "--number-rows")
]
TypePredicates = Annotated[
    list[str] | None,
    _input("Another predicate, or a column, that states a type. May be repeated.", "--type-predicate", metavar="FIELD"),
]
IdColumn = Annotated[
    list[str] | None,
    _input(
        "The column that names a table's rows. May be repeated.",
        metavar="NAME",
        show_default="id, or a hash of the row",
    ),
]
CompareIds = Annotated[bool, _input("Let a table's ids count as evidence.", "--compare-ids")]
Images = Annotated[Path | None, _input("The folder that holds the entities' pictures.", metavar="DIR")]
ImagePredicates = Annotated[
    list[str] | None,
    _input("Another predicate that names a picture. May be repeated.", "--image-predicate", metavar="IRI"),
]

_hints = _panel("Hints: a FIELD is a column or a predicate, and each may be repeated")
Name = Annotated[list[str] | None, _hints("This holds the name.", "--name", metavar="FIELD")]
Ignore = Annotated[list[str] | None, _hints("Do not compare this.", metavar="FIELD")]
MustAgree = Annotated[
    list[str] | None,
    _hints("Link nothing whose values here differ. The source's comes first.", metavar="FIELD[=FIELD]"),
]
Synonyms = Annotated[
    Path | None, _input('Words that mean the same, as "Bill, William", or to ignore, as "Ltd =>".', metavar="FILE")
]

Llm = Annotated[
    str | None,
    _types(
        "anthropic:MODEL, openai:MODEL, local:HF_MODEL, stub or replay. Without --judge it sees only type names.",
        metavar="NAME",
    ),
]
BaseUrl = Annotated[
    str | None, _types("The server for a hosted model, such as Ollama or vLLM for openai:MODEL.", metavar="URL")
]
Prompt = Annotated[Path | None, _types("A prompt of your own about types.", metavar="FILE")]
MaxTokens = Annotated[
    int | None, _types("The longest reply, thinking included.", metavar="N", show_default="by provider")
]
Judge = Annotated[
    int | None, _types("Ask the model about at most N pairs. It is sent their names and a few facts.", metavar="N")
]
JudgePrompt = Annotated[Path | None, _types("A prompt of your own for the judge.", metavar="FILE")]
JudgeBatch = Annotated[int, _types("How many pairs a hosted judge gets in one request.", metavar="N")]
DryRun = Annotated[bool, _types("Count the requests and tokens. Send and write nothing.", "--dry-run")]
CacheDir = Annotated[Path | None, _types("Where replies are kept.", metavar="DIR", show_default="your cache folder")]
TypeAlignment = Annotated[bool, _types("Align types by name before training.")]

Method = Annotated[settings.Method, _method("autoalign is the published method alone; nmn is neighbourhood matching.")]
Without = Annotated[
    list[str] | None,
    _method("Leave out a kind of evidence, such as names, fields or embedding. May be repeated.", metavar="KIND"),
]
AdaptiveWeights = Annotated[bool, _method("Weigh the evidence by each entity's degree.")]
Encoder = Annotated[str, _method("A sentence-transformers model, its folder, or none.", metavar="MODEL")]
ImageModel = Annotated[str, _method("A vision model, or its folder.", metavar="MODEL")]
Device = Annotated[str, _method("auto, cpu or cuda[:N].", metavar="NAME")]
Seed = Annotated[int, _method("The same input and seed give the same bytes on a CPU.", metavar="N")]

ValueEncoder = Annotated[settings.ValueEncoder, _embedding("How a value's characters are composed.")]
Aggregation = Annotated[settings.Aggregation, _embedding("How a set of types becomes one vector.")]
Transitivity = Annotated[bool, _embedding("Also train on paths of two triples.", "--transitivity")]
Dimensions = Annotated[int, _embedding("The size of a vector.", metavar="N")]
Epochs = Annotated[int | None, _embedding("Passes of training.", metavar="N", show_default="by method")]
Similarity = Annotated[
    settings.Similarity | None, _embedding("How autoalign and nmn rank candidates.", show_default="by method")
]
Assignment = Annotated[settings.Assignment, _embedding("How autoalign and nmn choose links.")]
Bootstrap = Annotated[int, _embedding("Rounds of training on the mutual matches found so far.", metavar="N")]
NeighbourhoodMatching = Annotated[bool, _embedding("The matching step of nmn.")]

_scale = _panel("Beyond one machine")
Engine = Annotated[
    Literal["memory", "ray"], _scale("ray works in shards, on this machine or on the cluster at RAY_ADDRESS.")
]
ShardSize = Annotated[
    int | None,
    _scale(
        "The most entities in one shard; for align, on each side.", metavar="N", show_default="by the workers' memory"
    ),
]
WorkDir = Annotated[
    Path | None,
    _scale("A folder for temporary files, which all workers share.", metavar="DIR", show_default="that of the output"),
]

Scope = Annotated[
    Path | None, Option(help="The IRIs, one a line, for which the reference is complete.", metavar="FILE")
]
