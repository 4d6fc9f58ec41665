"""What a model can read and write, with tiny tokenisers that have the gaps of real ones."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.attempts import Translator
from dragoman_engines.contract import Candidate, Request, SentencePair
from dragoman_engines.nmt import runner
from dragoman_engines.nmt.completing import TokenSearch
from dragoman_engines.nmt.runner import NmtRunner
from dragoman_messages.progress import no_progress
from dragoman_models.catalogue import ModelKind
from dragoman_models.families import FAMILIES
from dragoman_models.installed import InstalledModel
from dragoman_models.preparing import prepare
from dragoman_models.tokenising import Tokeniser
from tests.models.tokenisers import through, trained_pieces

ASCII = "a b c d e f g h i j k l m n o p q r s t u v w x y z"
ASCII += f" {ASCII.upper()} 0 1 2 3 4 5 6 7 8 9 . , ; : ! ? - ( ) ' \" %"
LATIN = f"{ASCII} à â ã ç é ê í î ó ú û ș ț É"


def tokeniser_of(folder, source, target=None, *, added=(), shared=True, **options):
    """As installed from a CTranslate2 folder. The vocabulary has the `added` tokens too."""
    original, installed = folder / "original", folder / "installed"
    original.mkdir()
    installed.mkdir()
    sides = {"source": trained_pieces(original / "source.spm", source, **options)}
    if target:
        sides["target"] = trained_pieces(original / "target.spm", target, **options)
    if shared:
        sides = {"shared": [piece for pieces in sides.values() for piece in pieces]}
    for side, pieces in sides.items():
        tokens = [*dict.fromkeys(pieces), *added]
        (original / f"{side}_vocabulary.json").write_text(json.dumps(tokens))
    (original / "model.bin").touch()
    return Tokeniser(
        prepare(original, InstalledModel(id="local/tiny", kind=ModelKind.NMT, folder=installed), no_progress)
    )


@pytest.fixture(scope="module", params=["marian", "m2m100", "madlad", "quickmt"])
def latin(request, tmp_path_factory):
    """A model of each family that lacks €, œ, dashes, curly marks and most capitals with accents."""
    folder, family = tmp_path_factory.mktemp("latin"), request.param
    added = {
        "marian": ["<pad>"],
        "m2m100": [f"__{language}__" for language in ("en", "de", "fr", "pt", "ro")],
        "madlad": [],
        "quickmt": ["<blank>"],
    }[family]
    marks = [f"<2{language}>" for language in ("en", "de", "fr", "pt", "ro")] if family == "madlad" else []
    words = [*marks, "▁êtes", "▁și"]
    target = LATIN if family in ("marian", "quickmt") else None
    tokeniser = tokeniser_of(folder, LATIN, target, added=added, shared=family != "quickmt", user_defined_symbols=words)
    assert tokeniser.family is FAMILIES[family]
    return tokeniser


def sent(tokeniser, source, language="fr"):
    return through(tokeniser, Request(source, language, "en"), "").read


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("Êtes-vous sûr ?", "êtes-vous sûr ?"),
        ("Ça marche.", "ça marche."),
        ("Il vit en Île-de-France.", "Il vit en île-de-France."),
        ("Un cœur d’or.", "Un coeur d'or."),
        ("Il part—enfin—demain, de 1990–1992.", "Il part - enfin - demain, de 1990-1992."),
        ("Çelik voit Łukasz.", "ZX1 voit ZX2."),
        ("Il fait 25 m².", "Il fait 25 ZX1."),
    ],
)
def test_words_are_respelt_and_only_names_and_signs_are_hidden(latin, source, read):
    assert sent(latin, source) == read


@pytest.mark.parametrize(
    ("language", "source", "written", "draft"),
    [
        ("fr", "It is €25 a month.", "C'est 25 ZX1 par mois.", "C'est 25 € par mois."),
        ("fr", "It is €25 a month.", "C'est ZX1 25 par mois.", "C'est €25 par mois."),
        ("fr", "It is 25 euros a month.", "C'est 25 € par mois.", None),
        ("fr", "He lives in the Paris region.", "Il vit en Île-de-France.", None),
        ("fr", "Are you sure?", "Êtes-vous sûr ?", None),
        ("fr", "Are you sure?", "êtes-vous sûr ?", "Êtes-vous sûr ?"),
        ("fr", "At noon, the work begins.", "À midi, l'œuvre commence.", None),
        ("fr", "Works of art are dear.", "Œuvres d'art sont chères.", None),
        ("pt", "Last, the oil from India.", "Último, o óleo da Índia.", None),
        ("pt", "At night, on the 2nd floor.", "À noite, no 2º andar.", None),
        ("pt", "Room no. 7 is on the 7th floor.", "A sala nº 7 fica no 7º andar.", None),
        ("pt", "Order numbers 41 and 42 are late.", "Os pedidos nºs 41 e 42 tardam.", None),
        ("pt", "It is not in paragraph 4.", "Não consta do nº 4.", None),
        ("pt", "Note the order's number.", "Anote o nº do pedido.", None),
        ("pt", "See paragraphs 4 and 6.", "Veja os n.ºs 4 e 6.", None),
        ("pt", "I saw him in the 25 states.", "Vi-o nos 25 estados.", None),
        ("pt", "It was on 25 April.", "Foi no 25 de Abril.", None),
        ("pt", "Ms Reis got the 1st places.", "A Sr.ª Reis teve os 1.ºs lugares.", None),
        ("pt", "See line 2a now.", "Veja a linha 2a agora.", None),
        ("pt", "It has 20 square metres.", "Tem 20 m² de área.", None),
        ("de", "Open the oil filter cover.", "Öffnen Sie den Ölfilterdeckel.", None),
        ("ro", "And he left.", "Și a plecat.", None),
    ],
)
def test_what_the_model_cannot_write_is_restored(latin, language, source, written, draft):
    attempt = through(latin, Request(source, "en", language), written).attempt
    assert (attempt.text, attempt.faults) == (draft or written, [])


@pytest.mark.parametrize("written", ["Il paie 25 ¥ par mois.", "Il voit Øyvind 25 fois.", "Il en voit 25 → ici."])
def test_a_gap_that_nothing_explains_is_an_error(latin, written):
    attempt = through(latin, Request("He pays 25 a month.", "en", "fr"), written).attempt
    assert "\ufffd" in attempt.text
    assert [found.code for found in attempt.faults if found.is_error] == ["symbols.unwritten"]


def test_a_term_keeps_its_letters(latin):
    request = Request(
        "Ask the office in town.", "en", "fr", terms=(SentencePair("office", "Økonomi"), SentencePair("town", "Łódź"))
    )
    assert through(latin, request, "Demandez à Økonomi à Łódź.").attempt.text == "Demandez à Økonomi à Łódź."


def test_a_sign_that_only_the_forced_beginning_has_is_no_fault(latin):
    request = Request("Heat it to 20 degrees now.", "en", "fr", prefix="Chauffez à 20°")
    attempt = through(latin, request, "maintenant.").attempt
    assert (attempt.text, attempt.notes) == ("Chauffez à 20° maintenant.", ())


@pytest.mark.parametrize(
    ("written", "shown"), [("Il voit Île et mer", "Il voit Île et mer"), ("Il voit Øy et mer", "Il voit")]
)
def test_completion_fills_a_gap_or_stops_before_it(latin, written, shown):
    tokens = (*latin.prefix("fr"), *latin.pieces(written), "</s>")

    def odds(source, before):
        likeliest = np.arange(len(latin.targets)) == latin.number_of(tokens[min(len(before), len(tokens) - 1)])
        return np.where(likeliest, 0, -20.0)

    steps = SimpleNamespace(odds=odds, knows=lambda *key: True, catch_up=lambda *key: (), rest=lambda: None)
    *_, last = TokenSearch(steps, latin).complete(Request("He sees land and sea", "en", "fr", prefix="Il"), [], [])
    assert last.text == shown


def test_decoding_follows_the_family_and_offers_no_gap(latin, monkeypatch):
    asked = []

    def translate_batch(sources, prefixes, **options):
        asked.append(options)
        ways = [[*(prefixes or [[]])[0], *latin.pieces(text), "</s>"] for text in ("voit Øy ici", "Øy", "voit Île")]
        return [SimpleNamespace(hypotheses=ways, scores=[-1.0] * 3)]

    translator = SimpleNamespace(translate_batch=translate_batch, device="cpu", num_translators=1)
    monkeypatch.setattr(runner, "_load_on_gpu", lambda *given: translator)
    model = replace(latin._model, size=1)
    nmt, request = NmtRunner([model], print), Request("He sees", "en", "fr", prefix="Il ")
    assert any(list(nmt.translate(model, [request], 1)))
    assert asked[0]["length_penalty"] == 1
    assert [one.text for one in nmt.alternatives(model, request)] == ["Il voit ", "Il voit Île"]


def test_the_vocabulary_counts_and_not_sentencepiece(tmp_path):
    """SentencePiece lacks Q, %, 浏 and 览, and the vocabulary has 浏 only in 浏览."""
    tokeniser = tokeniser_of(tmp_path, "请 打 开 器 1 Z X", "O p e n 1 Z X", added=["浏览", "Q", "%", "览"])
    assert sent(tokeniser, "请打开浏览器Q1%", "zh") == "请打开浏览器Q1%"
    assert sent(tokeniser, "请浏器", "zh") == "请ZX1器"


def test_each_side_is_asked_about_its_own_text(tmp_path):
    tokeniser = tokeniser_of(tmp_path, f"{ASCII} £ § Ł ź ó", f"{ASCII} ¿ ° ، 、 ó", shared=False)
    assert tokeniser.missing("¿ £5 § Łódź") == {"¿", "£"}
    example = SentencePair("Is it 20 degrees?", "¿Hace 20°، o、 no?")
    request = Request("Is it 30 degrees in Łódź?", "en", "es", examples=(example,), prefix="¿Hace 30°")
    passage = through(tokeniser, request, "en Łódź?")
    assert (passage.request.examples, passage.request.prefix) == ((example,), "¿Hace 30°")
    assert (passage.attempt.text, passage.attempt.notes) == ("¿Hace 30° en Łódź?", ())
    assert through(tokeniser, Request("See § 5.", "en", "es"), "Ver § 5.").attempt.text == "Ver § 5."


@pytest.mark.parametrize(("source", "target"), [("X", ""), ("", "X"), ("X", "X")])
def test_stand_ins_are_made_of_what_both_sides_hold(tmp_path, source, target):
    tokeniser = tokeniser_of(tmp_path, ASCII.replace(source, ""), ASCII.replace(target, ""), shared=False)
    passage = through(tokeniser, Request("Open {name} now.", "en", "fr"), "Ouvrez QY1.")
    assert (passage.read, passage.attempt.text) == ("Open QY1 now.", "Ouvrez {name}.")


@pytest.mark.parametrize(("style", "name"), [("number", "731"), ("letter", "X1"), ("brackets", "[1]"), ("hash", "#1")])
def test_a_style_of_stand_in_leaves_other_words_alone(style, name):
    def batch(requests):
        return enumerate([Candidate(request.source.replace("Open", "Max 1 :"))] for request in requests)

    translator = Translator(rounds.Service(batch, 1), Request("", "en", "fr"), styles=(style,))
    assert translator.hidden(translator.request("Open %s."))[1].source == f"Open {name}."
    assert rounds.result_of(translator.attempt("Open %s."))[0].text == "Max 1 : %s."


def test_a_model_with_byte_tokens_lacks_nothing(tmp_path):
    marks = ["<2en>", "<2de>", "<2ja>"]
    tokeniser = tokeniser_of(
        tmp_path, ASCII, byte_fallback=True, normalization_rule_name="identity", user_defined_symbols=marks
    )
    assert tokeniser.source("a", "en", "ja")[:2] == ["▁", "<2ja>"]
    passage = through(tokeniser, Request("Łódź—€5, 2 m² 😀", "en", "ja"), "Łódź、€5、2 m²です😀")
    assert (passage.read, passage.attempt.text) == ("Łódź—€5, 2 m² 😀", "Łódź、€5、2 m²です😀")


def test_folded_marks_and_letters_come_back(tmp_path):
    tokeniser = tokeniser_of(tmp_path, ASCII, f"{ASCII} 打 开 吗 好 。 น้ำ Д о м", shared=False)
    for language, text in ("zh", "打开（ZX1），好吗？"), ("th", "น้ำ ZX1"), ("ru", "Дом № 5 ZX1"):
        assert through(tokeniser, Request("Open 5 %s?", "en", language), text).attempt.text == text.replace("ZX1", "%s")
