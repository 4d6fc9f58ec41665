"""LibreOffice gets nothing that would make it fetch, and leaves nothing behind."""

import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import psutil
import pypdfium2
import pytest
from docx.oxml import OxmlElement

from dragoman.formats.archive import Archive
from dragoman.formats.libreoffice import as_pdfs, without_links
from dragoman_messages.errors import Cancelled
from tests.formats.ooxml.building import RELATIONSHIPS, SAMPLES
from tests.formats.other_readers import needs_libreoffice


@pytest.fixture
def server():
    """Yield the address of a server of our own, and the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return super().parse_request()

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", asked
        listening.shutdown()


def linking_files(address):
    document = docx.Document()
    document.add_paragraph("The pump")
    link = document.part.relate_to(f"{address}/word.png", f"{RELATIONSHIPS}/image", is_external=True)
    slides = Archive((SAMPLES / "training.pptx").read_bytes())
    picture = slides.read(next(name for name in slides.names if name.endswith(".png")))
    (blip,) = document.add_picture(io.BytesIO(picture))._inline.iter("{*}blip")
    blip.attrib.clear()
    blip.set(f"{{{RELATIONSHIPS}}}link", link)
    for piece in (" INC", f'LUDEPICTURE "{address}/field.png" \\d'):
        document.paragraphs[0].add_run()._r.append(instruction := OxmlElement("w:instrText"))
        instruction.text = piece
    document.save(word := io.BytesIO())
    leaflet = Archive((SAMPLES / "leaflet.odt").read_bytes())
    linked = f"""<text:p><draw:frame svg:width="2cm" svg:height="2cm"><draw:image xlink:href="{address}/odf.png"/>
        </draw:frame></text:p><text:section text:name="s"><text:section-source xlink:href="{address}/part.odt"/>
        <text:p/></text:section></office:text>"""
    content = leaflet.read("content.xml").replace(b"</office:text>", linked.encode())
    return [(".docx", word.getvalue()), (".odt", leaflet.repacked({"content.xml": content}))]


def test_links_to_the_outside_are_taken_out_and_other_files_stay_as_they_are():
    for _, data in linking_files("http://example.invalid"):
        before, after = Archive(data), Archive(without_links(data))
        assert any(b"example.invalid" in before.read(name) for name in before.names)
        assert not any(b"example.invalid" in after.read(name) for name in after.names)
    data = (SAMPLES / "training.pptx").read_bytes()
    assert without_links(data) == data


@needs_libreoffice
def test_documents_are_laid_out_and_nothing_is_fetched(server, tmp_path):
    address, asked = server
    word, leaflet = map(pypdfium2.PdfDocument, as_pdfs(linking_files(address), tmp_path, lambda: None))
    assert word[0].get_textpage().get_text_range().startswith("The pump")
    assert (len(leaflet) > 0, asked) == (True, [])


@needs_libreoffice
def test_a_stop_ends_libreoffice(tmp_path):
    def running():
        processes = psutil.process_iter(["cmdline"])
        return [each for each in processes if tmp_path.as_uri() in " ".join(each.info["cmdline"] or ())]

    seen = []

    def stop():
        seen[:] = running()
        if len(seen) > 1 or any("soffice.bin" in each.name() for each in seen):
            raise Cancelled

    with pytest.raises(Cancelled):
        as_pdfs([(".pptx", (SAMPLES / "training.pptx").read_bytes())], tmp_path, stop)
    psutil.wait_procs(seen, timeout=1)
    assert running() == []
    assert not list(tmp_path.glob("*.pdf"))
