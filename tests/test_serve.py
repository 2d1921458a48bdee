"""`autoalign serve`, as clients of the Reconciliation Service API 0.2 call it."""

import json
import threading
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import pytest

import autoalign
from autoalign.reconciliation.server import ReconciliationServer
from graphs import MOVIE, PREFIXES, B, write

ODD = "http://b.example/q?a=1&b=2+3#it"
GRAPH = f"""{PREFIXES}
b:City rdfs:subClassOf b:Place .
b:paris a b:City ; rdfs:label "Paris" ; b:country b:france ; b:postCode "075" ; b:hall [ b:street "Rue de Lobau" ] .
b:texas a b:City ; rdfs:label "Paris" ; b:postCode "75460" .
b:prince a b:Person ; rdfs:label "Paris", "Pâris" ; b:father "Priam" .
b:france a b:Place ; rdfs:label "France" .
b:tennessee a b:Place ; rdfs:label "Tennessee" .
<{ODD}> rdfs:label "<img src=x>" ; b:note "</table><b>" .
"""


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    text: str


class Client:
    def __init__(self, url):
        self.url = url

    def send(self, url, method="GET", body=None, **headers):
        address = urlsplit(url)
        connection = HTTPConnection(address.netloc)
        connection.request(method, f"{address.path}?{address.query}".rstrip("?"), body, headers)
        with connection.getresponse() as response:
            return Reply(response.status, response.headers, response.read().decode())

    def get(self, path="", **parameters):
        return json.loads(self.send(f"{self.url}{path}?{urlencode(parameters)}").text)

    def post(self, name, value):
        return self.send(self.url, "POST", urlencode({name: json.dumps(value)}))

    def reconcile(self, **query):
        return json.loads(self.post("queries", {"q0": query}).text)["q0"]["result"]


@pytest.fixture
def serve(cli, monkeypatch, tmp_path):
    """Runs the command, and leaves its server running."""
    servers, serve_forever = [], ReconciliationServer.serve_forever

    def in_a_thread(server):
        servers.append(server)
        threading.Thread(target=serve_forever, args=(server, 0.01), daemon=True).start()

    def start(*arguments):
        shown = cli("serve", *arguments, "--port", 0).out
        return Client(next(word for word in shown.split() if word.startswith("http")))

    monkeypatch.setattr("autoalign.reconciliation.server.user_state_path", lambda name: tmp_path / "state" / name)
    monkeypatch.setattr(ReconciliationServer, "serve_forever", in_a_thread)
    monkeypatch.setattr(ReconciliationServer, "__exit__", lambda *_: None)
    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def client(serve):
    return serve(write("places.ttl", GRAPH))


def ids(items):
    return [item["id"].removeprefix(B) for item in items]


def test_the_manifest_leads_to_each_service(client):
    manifest = client.get()
    assert json.loads(client.send(client.url.rstrip("/")).text) == manifest
    assert "0.2" in manifest["versions"]
    assert manifest.keys() >= {"name", "identifierSpace", "schemaSpace"}
    assert [type["name"] for type in manifest["defaultTypes"]] == ["Any entity", "city", "place", "person"]
    for service in (*manifest["suggest"].values(), manifest["extend"]["propose_properties"]):
        assert client.send(service["service_url"] + service["service_path"]).status == 200
    for page in ("view", "preview"):
        assert "Priam" in client.send(manifest[page]["url"].replace("{{id}}", quote(B + "prince", safe=""))).text


def test_candidates_come_with_names_types_and_scores(client):
    query = {"query": "Paris", "properties": [{"pid": B + "postCode", "v": 75460}]}
    texas, other, *_ = client.reconcile(**query)
    (link,) = autoalign.Index("places.ttl").lookup({"name": "Paris", "postCode": 75460}, 1)
    assert texas == {
        "id": B + "texas",
        "name": "Paris",
        "description": "75460",
        "type": [{"id": B + "City", "name": "city"}],
        "score": pytest.approx(100 * link.confidence),
        "match": True,
    }
    assert other["score"] < 10
    assert not other["match"]
    assert client.get(queries=json.dumps({"x": query | {"limit": 1}})) == {"x": {"result": [texas]}}


@pytest.mark.parametrize(
    ("name", "least", "is_match"),
    [("Tennessee", 0.9, True), ("Tennessee", 1, False), ("Paris", 0.9, False), ("Paris", 0.1, False)],
)
def test_only_a_sure_candidate_with_no_sure_rival_is_a_match(serve, name, least, is_match):
    client = serve(write("places.ttl", GRAPH), "--match-from", least)
    assert [candidate["match"] for candidate in client.reconcile(query=name, limit=1)] == [is_match]


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"type": B + "Person", "limit": 1}, {"prince"}),
        ({"type": B + "Place", "limit": 2}, {"paris", "texas"}),
        ({"type": [B + "Person", B + "City"], "type_strict": "should"}, {"prince", "paris", "texas"}),
        ({"type": [B + "Place", B + "Person"], "type_strict": "all"}, set()),
        ({"type": "http://www.w3.org/2002/07/owl#Thing", "limit": 3}, {"prince", "paris", "texas"}),
    ],
)
def test_a_type_keeps_its_instances_and_those_of_its_subclasses(client, asked, found):
    assert set(ids(client.reconcile(query="Paris", **asked))) == found


@pytest.mark.parametrize(
    ("name", "pid", "value", "found"),
    [
        ("Paris", B + "postCode", [75460, " "], "texas"),
        ("Paris", "country", {"id": B + "france"}, "paris"),
        ("Paris", "Some column", "Rue de Lobau", "paris"),
        ("", B + "father", "Priam", "prince"),
    ],
)
def test_properties_tell_namesakes_apart(client, name, pid, value, found):
    assert ids(client.reconcile(query=name, properties=[{"pid": pid, "v": value}], limit=1)) == [found]


def test_a_saved_runs_target_is_served(serve, example):
    autoalign.save(example, "run")
    (found,) = serve("run").reconcile(query="Akira Kurosawa", limit=1)
    assert (found["id"], found["match"]) == (MOVIE + "p5", True)


def test_an_iri_finds_its_entity_but_a_number_finds_no_row(client, serve):
    assert [(found["id"], found["match"]) for found in client.reconcile(query=ODD)] == [(ODD, True)]
    assert serve(write("films.csv", "id,name\n300,Ran\n301,Ikiru\n")).reconcile(query="300") == []


def test_data_extension_gives_values_as_written_and_neighbours_as_entities(client):
    properties = [{"id": B + name} for name in ("postCode", "country", "hall", "nothing")]
    answer = json.loads(client.post("extend", {"ids": [B + "paris", "gone"], "properties": properties}).text)
    assert [column["name"] for column in answer["meta"]] == ["post code", "country", "hall", B + "nothing"]
    assert answer["rows"][B + "paris"] == {
        B + "postCode": [{"str": "075"}],
        B + "country": [{"id": B + "france", "name": "France"}],
        B + "hall": [{"str": "Rue de Lobau"}],
        B + "nothing": [],
    }
    assert answer["rows"]["gone"] == {column["id"]: [] for column in answer["meta"]}


def test_a_tables_columns_are_its_properties(serve):
    client = serve(write("a.csv", "key,name,Price / kg\nk1,Tea,1.50\nk2,Rice,\n"), "--id-column", "key")
    assert ids(client.get("properties", type=client.get()["defaultTypes"][0]["id"])["properties"]) == [
        "name",
        "Price / kg",
    ]
    extend = json.dumps({"ids": ["k1", "k2"], "properties": [{"id": "Price / kg"}]})
    assert client.get(extend=extend)["rows"] == {"k1": {"Price / kg": [{"str": "1.50"}]}, "k2": {"Price / kg": []}}


def test_the_properties_of_a_type_are_proposed(client):
    assert "father" in ids(client.get("properties", type=B + "Person")["properties"])
    assert "father" not in ids(client.get("properties", type=B + "Place")["properties"])
    assert len(client.get("properties", type=B + "Place", limit=2)["properties"]) == 2


def test_a_types_id_works_in_an_address_whether_or_not_the_client_encodes_it(serve):
    client = serve(write("a.ttl", f'{PREFIXES} b:x a <http://b.example/a%20b#R&D> ; b:size "1" .'))
    for type in client.get()["defaultTypes"]:
        for id in (type["id"], quote(type["id"], safe="")):
            assert B + "size" in client.send(f"{client.url}properties?type={id}").text


@pytest.mark.parametrize(
    ("kind", "asked", "found"),
    [
        ("entity", {"prefix": "pâr"}, ["paris", "prince", "texas"]),
        ("entity", {"prefix": "par", "cursor": 2}, ["texas"]),
        ("entity", {"prefix": "Ten"}, ["tennessee"]),
        ("entity", {"prefix": B + "france"}, ["france"]),
        ("property", {"prefix": "Code"}, ["postCode"]),
        ("type", {"prefix": "pl"}, ["Place"]),
    ],
)
def test_suggestions(client, kind, asked, found):
    assert ids(client.get(f"suggest/{kind}", **asked)["result"]) == found


@pytest.mark.parametrize("id", [quote(ODD, safe=""), ODD.replace("#", "%23")])
def test_a_preview_shows_the_users_text_as_text(client, id):
    page = client.send(f"{client.url}entity?id={id}")
    assert "&lt;img src=x&gt;" in page.text
    assert "<img" not in page.text
    assert page.text.count("</table>") == 1
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_propertys_name_holds_no_markup(serve):
    client = serve(write("a.csv", "id,name,<b>age\nk1,Ann,3\nk2,Bo,4\n"))
    assert {"id": "<b>age", "name": "‹b>age"} in client.get("properties")["properties"]


def test_any_site_may_call_it_but_only_with_the_address(client):
    for method in ("GET", "OPTIONS"):
        reply = client.send(client.url, method, Origin="http://localhost:3333")
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
    for url in (f"{client.url[:-2]}/", client.url.rsplit("/", 2)[0] + "/"):
        assert client.send(url).status == 403
    assert client.send(client.url, Host="other.example").status == 403


def test_the_address_is_the_same_at_each_start_for_one_input_and_key(serve):
    def secret(name):
        return urlsplit(serve(write(name, GRAPH)).url).path

    first, key = secret("a.ttl"), Path("state/autoalign/serve.key")
    assert secret("a.ttl") == first != secret("b.ttl")
    assert key.stat().st_mode & 0o077 == 0
    key.unlink()
    assert secret("a.ttl") != first


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [
        ("queries", [], 400),
        ("queries", {"q": "Paris"}, 400),
        ("queries", {"q": {"query": "Paris", "limit": 0}}, 400),
        ("queries", {"q": {"query": "Paris", "type": "Planet"}}, 400),
        ("queries", {"q": {"properties": [{"pid": "a"}]}}, 400),
        ("queries", {str(n): {"query": "Paris"} for n in range(101)}, 413),
        ("extend", {"ids": [1], "properties": []}, 400),
    ],
)
def test_a_malformed_request_is_refused(client, name, value, status):
    assert client.post(name, value).status == status
