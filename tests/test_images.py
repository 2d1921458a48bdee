"""A constructed pair: namesakes with the same facts, told apart only by photographs that scikit-image ships."""

import os
from pathlib import Path

import pytest
from PIL import Image
from skimage import data

import autoalign
from graphs import A, B, align, pairs_of, world

PHOTOGRAPHS = ["astronaut", "camera", "chelsea", "coffee", "coins", "rocket", "moon", "hubble_deep_field"]
WANTED = {(f"{A}x{n}", f"{B}y{7 - n}") for n in range(8)}


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside") / "pictures"
    (folder / "shop").mkdir(parents=True)
    for n, name in enumerate(PHOTOGRAPHS):
        photograph = Image.fromarray(getattr(data, name)())
        width, height = photograph.size
        photograph.save(folder / f"{n} a.png")
        cropped = photograph.crop((width // 6, height // 10, width - width // 12, height - height // 6))
        cropped.resize((cropped.width // 2, cropped.height // 2)).save(folder / "shop" / f"{97 - n}.jpg", quality=35)
    return folder


def namesakes():
    source, target, _ = world(people=20)
    for n in range(8):
        source += f'a:x{n} rdfs:label "Untitled" ; foaf:depiction <http://museum.example/files/{n}%20a.png> .'
        target += f'b:y{n} b:name "Untitled" ; b:photo "shop/{90 + n}.jpg" .'
    return source, target


def test_pictures_resolve_namesakes_that_text_and_structure_cannot(pictures):
    assert not any(link.source.startswith(f"{A}x") for link in align(*namesakes()).links)
    result = align(*namesakes(), images=pictures, image_predicates=[f"{B}photo"])
    assert {link for link in pairs_of(result) if link[0].startswith(f"{A}x")} == WANTED
    assert "Pictures: 16 read, 0 missing, 0 damaged." in result.notes
    assert "images +" in autoalign.explain(result, f"{A}x0")


def test_only_whole_pictures_inside_the_folder_are_read(pictures, server):
    outside = pictures / "0 a.png"
    Path("folder").mkdir()
    Path("folder/link.png").symlink_to(outside)
    Path("folder/cut.png").write_bytes(outside.read_bytes()[:2000])
    Path("folder/text.jpg").write_text("not a picture")
    escapes = [
        outside,
        outside.as_uri(),
        os.path.relpath(outside, "folder"),
        "link.png",
        f"{server.url}/a.png",
        "x" * 999,
    ]
    source = "".join(
        f'a:x{n} <https://schema.org/image> "{name}" .' for n, name in enumerate([*escapes, "cut.png", "text.jpg"])
    )
    note = " ".join(align(source, 'b:y b:name "Untitled" .', images="folder").notes)
    assert "0 read, 6 missing" in note
    assert "2 damaged (cut.png, text.jpg)" in note
    assert not server.requests
