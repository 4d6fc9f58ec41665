"""Argos Translate on one DOCX, in its own environment: python peers_argos.py MODEL_FOLDER INPUT OUTPUT.

It is given our model, with the task prefix and the end token that T5 needs. Its sentence splitter would download a
model, so a pattern replaces it, which spares Argos that time.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

model, source, output = map(Path, sys.argv[1:])
with tempfile.TemporaryDirectory() as scratch:
    package = Path(scratch, "packages", "en_de")
    package.mkdir(parents=True)
    (package / "model").symlink_to(model)
    (package / "sentencepiece.model").symlink_to(model / "source.spm")
    languages = {"from_code": "en", "from_name": "English", "to_code": "de", "to_name": "German"}
    (package / "metadata.json").write_text(json.dumps({"package_version": "1.0", "argos_version": "1.0", **languages}))
    os.environ |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), scratch)
    os.environ["ARGOS_PACKAGES_DIR"] = str(package.parent)

    import argostranslate.translate as argos
    from argostranslatefiles import argostranslatefiles

    class Splitter:
        def __init__(self, package):
            pass

        def split_sentences(self, text):
            return list(filter(None, re.split(r'(?:(?<=[.!?])|(?<=[.!?]["”’]))\s+(?=["“‘]?[A-Z0-9])', text.strip())))

    argos.MiniSBDSentencizer = Splitter
    translation = argos.get_translation_from_codes("en", "de")
    tokeniser = translation.underlying.pkg.tokenizer
    encode = tokeniser.encode
    tokeniser.encode = lambda text: [*encode(f"translate English to German: {text}"), "</s>"]
    shutil.move(argostranslatefiles.translate_file(translation, shutil.copy(source, scratch)), output)
