"""StarDict dictionaries for tests."""

import gzip
import io
import struct
import zipfile

ARTICLES = {
    "Pump": b"<i>name</i>",
    "heat pump": "Wärmepumpe".encode(),
    "pump": b'<div>noun</div><ol><li><div>Pumpe &amp; Co</div></li></ol><img src="p.png"><script>x</script>',
    "valve": b"Ventil",
}


def dictionary_files(articles=ARTICLES, types="h", *, wide=False, packed=True):
    """Return the files by name. The last headword has the synonym "tap"."""
    index = data = b""
    for word, article in articles.items():
        index += word.encode() + b"\0" + struct.pack(">QI" if wide else ">II", len(data), len(article))
        data += article
    options = ["version=3.0.0", "bookname=Λεξικό", f"wordcount={len(articles)}", f"idxfilesize={len(index)}"]
    options += ["idxoffsetbits=64"] * wide + [f"sametypesequence={types}"] * bool(types)
    files = {"a.ifo": "\n".join(["StarDict's dict ifo file", *options, ""]).encode()}
    files["a.syn"] = b"tap\0" + struct.pack(">I", len(articles) - 1)
    if packed:
        return files | {"a.idx.gz": gzip.compress(index), "a.dict.dz": gzip.compress(data)}
    return files | {"a.idx": index, "a.dict": data}


def zipped_dictionary():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in dictionary_files(packed=False).items():
            archive.writestr(name, data)
    return output.getvalue()


def write_dictionary(folder, files=None):
    for name, data in (files or dictionary_files()).items():
        (folder / name).write_bytes(data)
    return folder / "a.ifo"
