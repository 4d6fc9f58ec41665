import io
import random
import zipfile

import pytest

from dragoman.formats.archive import Archive
from dragoman_messages.errors import DragomanError

MEMBERS = {"photo.jpg": random.Random(0).randbytes(5000), "text.xml": b"<a/>" * 1000}


def packed(method):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, data in MEMBERS.items():
            archive.writestr(name, data)
    return output.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_members_keep_their_content_and_method_and_the_file_its_size(method):
    result = Archive(packed(method)).repacked({})
    with zipfile.ZipFile(io.BytesIO(result)) as archive:
        assert {each.filename: archive.read(each) for each in archive.infolist()} == MEMBERS
        assert {each.compress_type for each in archive.infolist()} == {method}
    assert len(result) < len(packed(method)) + 20


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_damaged_member_is_named(method):
    data = packed(method)
    with pytest.raises(DragomanError, match=r"photo\.jpg cannot be unpacked"):
        Archive(data[:43] + b"\xff" * 9 + data[52:]).read("photo.jpg")
