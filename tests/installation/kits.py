"""Small kits, written without the code that builds real ones. A part is its folder, its files, and other fields."""

import hashlib
import json
import zipfile

from dragoman_models.catalogue import find_entry


def model(model_id, weights=b"weights", **fields):
    entry = find_entry(model_id)
    description = {
        "id": model_id, "kind": entry.kind if entry else "nmt", "family": entry.family if entry else "",
        "sources": ["en"], "targets": ["ja"], "files": {"model.bin": len(weights)},
        "checksums": {"model.bin": hashlib.sha256(weights).hexdigest()},
    }  # fmt: skip
    files = {"model.bin": weights, "dragoman-model.json": json.dumps(description | fields).encode()}
    return model_id.replace("/", "--"), files, {}


def dictionary(language, words=b"1\nHaus\n"):
    return f"dictionaries/{language}", {f"{language}.aff": b"", f"{language}.dic": words}, {}


def write_kit(folder, *parts):
    members, listed = {}, []
    for place, files, fields in parts:
        members |= {f"{place}/{name}": data for name, data in files.items()}
        checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        listed.append({"folder": place, "title": place, "size": 0, "checksums": checksums} | fields)
    with zipfile.ZipFile(path := folder / "test.dragomankit", "w") as archive:
        for name, data in (members | {"kit.json": json.dumps({"format": 1, "parts": listed})}).items():
            archive.writestr(name, data)
    return path
