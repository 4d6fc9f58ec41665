from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.alignment.counterparts import target_span
from dragoman.alignment.tags import place_tags
from dragoman.text.nesting import is_well_nested
from dragoman.text.tagged import Tag, TagKind, Text

# In these tests 7 is a field, 8 and 18 are line breaks, and 9 is a footnote mark.
KINDS = Text("", (Tag(TagKind.BREAK, 8), Tag(TagKind.BREAK, 18), Tag(TagKind.ANCHOR, 9)))


def text(shown):
    return Text.parse(shown, like=KINDS)


class NoEncoder:
    def align(self, pairs, priority):
        assert not pairs
        return []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The <1>red</1> <2>car</2> is fast.", "La <2>voiture</2> <1>rouge</1> est rapide."),
        ("Press the <1>green button</1> twice.", "Drücken Sie zweimal den <1>grünen Knopf</1>."),
        ("<1>Warning:</1> the surface is hot.", "<1>Attention :</1> la surface est chaude."),
        ("<1>Warning</1>: the surface is hot.", "<1>Attention</1> : la surface est chaude."),
        ('Click "<1>Save</1>" to finish.', "Klicken Sie zum Beenden auf „<1>Speichern</1>“."),
        ('Click <1>"Save"</1> to finish.', "Cliquez sur <1>« Enregistrer »</1> pour terminer."),
        (
            "Click <1>Refine search</1> to add filters.",
            "Klicken Sie auf <1>Suche verfeinern</1>, um Filter hinzuzufügen.",
        ),
        ("Then select <1>Chat Settings</1>.", "Wählen Sie dann <1>Chat-Einstellungen</1> aus."),
        ("In the <1>Name</1> box, enter the text.", "Dans la case <1>Nom</1>, entrez le texte."),
        ("Now enter <1>Automation</1> in the box.", "Entrez maintenant l'<1>automatisation</1> dans la boîte."),
        ("We study <1>inflation</1> here.", "Nous étudions ici l’<1>inflation</1>."),
        ("Read <1>the <2>safety</2> instructions</1> first.", "Lisez d’abord <1>les consignes de <2>sécurité</2></1>."),
        ("Nearly<1> 7 million hectares</1> were protected.", "Fast<1> 7 Millionen Hektar</1> wurden geschützt."),
        ("We cut CO<1>2</1> emissions in 2 years.", "Wir haben in 2 Jahren die CO<1>2</1>-Emissionen gesenkt."),
        ("The room has 20 m<1>2</1> of floor.", "Der Raum hat 20 m<1>2</1> Bodenfläche."),
        ("<1>T</1>he table is round.", "<1>T</1>he table is round!"),
        ("Choose <1>File</1><2>Print</2> from the menu.", "Wählen Sie im Menü <1>Datei</1><2>Drucken</2>."),
        ("Run <1>git pull --rebase</1> every day.", "Führen Sie täglich <1>git pull --rebase</1> aus."),
        ("The dog saw the cat, and the <1>dog</1> ran.", "Der Hund sah die Katze, und der <1>Hund</1> rannte."),
        ("Please enter your <1>password</1> again.", "请再次输入您的<1>密码</1>。"),
        ("Open the <1>dashboard</1> in your browser.", "ブラウザで<1>ダッシュボード</1>を開きます。"),
        ("请再次输入您的<1>密码</1>。", "Please enter your <1>password</1> again."),
        ("The <1>president</1> visited Cairo.", "زار <1>الرئيس</1> القاهرة."),
        ("The report<9/> was published in May.", "Im Mai wurde der Bericht<9/> veröffentlicht."),
        ("Prices rose,<9/> but wages fell.", "Die Preise stiegen,<9/> aber die Löhne sanken."),
        ("Read the <1>contract</1><9/> with care.", "Lesen Sie den <1>Vertrag</1><9/> sorgfältig."),
        ("Annual report<8/>of the company", "Jahresbericht<8/>des Unternehmens"),
        ("Annual report <8/>of the company", "Jahresbericht <8/>des Unternehmens"),
        ("Annual report<8/><18/>of the company", "Jahresbericht<8/><18/>des Unternehmens"),
        ("Name<8/>Date of birth<18/>Address", "Nom<8/>Date de naissance<18/>Adresse"),
        ("<1>Name</1><8/><2>Date of birth</2>", "<1>Nom</1><8/><2>Date de naissance</2>"),
        ("<1>Name<8/></1>Date of birth", "<1>Nom<8/></1>Date de naissance"),
        ("Thank you<8/>Good night", "谢谢<8/>晚安"),
        ("One word<1> </1>and another", "Ein Wort<1> </1>und noch eines"),
    ],
)
def test_tags_go_where_a_translator_puts_them(aligner, source, expected):
    plain = text(expected).spaced() if expected.isascii() or " " in expected else text(expected).plain
    [placement] = place_tags([(text(source), Text(plain))], aligner)
    assert str(placement.text) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("<1>Good morning.</1>", "Guten Morgen.", "<1>Guten Morgen.</1>"),
        ("<1><2>Good</2></1>!", "Bien !", "<1><2>Bien</2></1> !"),
        ("“<1>Good morning</1>”", "« Bonjour »", "« <1>Bonjour</1> »"),
        ("<1>Size (mm)</1>.", "Größe (mm)", "<1>Größe (mm)</1>"),
        ("<9/>It is late.<8/>", "Es ist spät.", "<9/>Es ist spät.<8/>"),
        ("It is late<9/>.", "很晚了。", "很晚了<9/>。"),
        ("Page <7/>", "Seite", "Seite <7/>"),
        ("A <1>b</1> c<8/>d", "A b c d", "A <1>b</1> c<8/>d"),
        ("See <7/> now.", "Jetzt <7/> ansehen.", "Jetzt <7/> ansehen."),
        ("No tags.", "<1>Keine</1> Tags.", "Keine Tags."),
    ],
)
def test_edges_and_copies_need_no_encoder(source, target, expected):
    [placement] = place_tags([(text(source), text(target))], NoEncoder())
    assert (str(placement.text), placement.doubtful) == (expected, ())


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("See <1>page <7/></1> today.", "Lesen Sie heute Seite <7/>.", "Lesen Sie heute <1>Seite <7/></1>."),
        ("Dear <1><7/></1>, welcome.", "Willkommen, liebe <7/>.", "Willkommen, liebe <1><7/></1>."),
        ("A <1>big</1> <2>dog</2>.", "<1>Ein großer</1> Hund.", "<1>Ein großer</1> <2>Hund</2>."),
        ("A <1>big</1> <2>dog</2>.", "<1>Ein großer <3/>Hund.", "Ein <1>großer</1> <2>Hund</2>."),
        ("Page <7/> of the book", "Seite des Buches", "Seite <7/> des Buches"),
    ],
)
def test_tags_that_stand_are_kept_and_the_others_placed(aligner, source, target, expected):
    assert str(place_tags([(text(source), text(target))], aligner)[0].text) == expected


def test_a_pair_whose_words_were_left_out_is_doubtful(aligner):
    source = text("The <1>dog</1> sleeps under the <2>purple</2> table.")
    assert place_tags([(source, Text("Der Hund schläft unter dem Tisch."))], aligner)[0].doubtful == (2,)


def test_a_text_of_several_windows(aligner):
    source = "The weather is fine today. " * 120 + "Then the <1>dog</1> ran home."
    target = "Das Wetter ist heute schön. " * 120 + "Dann lief der <1>Hund</1> nach Hause."
    assert str(place_tags([(text(source), Text(text(target).plain))], aligner)[0].text) == target


def test_the_counterpart_of_a_term(aligner):
    source, target = "Replace the air filter every month.", "Remplacez le filtre à air chaque mois."
    [alignment] = aligner.align([(source, target)])
    found = target_span(alignment, source.index("air"), source.index(" every"))
    assert (target[found.start : found.end], found.is_doubtful) == ("filtre à air", False)
    assert target_span(alignment, 7, 8) is None


words = st.sampled_from(
    ["dog", "Hund", "the", "CO2", " ", " ", " ", ".", "(", "”", "狗", "é\u0301", "😀", "\ufffc", "\n", "\x1c"]
)
points = st.sampled_from([TagKind.CONTENT, TagKind.BREAK, TagKind.ANCHOR])
trees = st.recursive(words | points, lambda children: st.lists(children, max_size=4), max_leaves=14)


def flattened(tree, parts):
    for child in tree:
        number = len(parts) + 1
        if isinstance(child, list):
            parts.append(Tag(TagKind.OPEN, number))
            flattened(child, parts).append(Tag(TagKind.CLOSE, number))
        else:
            parts.append(Tag(child, number) if isinstance(child, TagKind) else child)
    return parts


@settings(max_examples=300)
@given(st.lists(trees, max_size=6), st.data())
def test_every_tag_appears_once_and_well_nested(aligner, tree, data):
    source = Text.of(flattened(tree, []))
    target = Text.of(data.draw(st.lists(words | st.sampled_from([*source.tags, Tag(TagKind.OPEN, 99)]), max_size=14)))
    [placement] = place_tags([(source, target)], aligner)
    assert Counter(tag.at(0) for tag in placement.text.tags) == Counter(tag.at(0) for tag in source.tags)
    assert is_well_nested(placement.text)
    assert placement.text.plain.replace(" ", "") == target.plain.replace(" ", "")
    assert place_tags([(source, placement.text)], NoEncoder())[0].text == placement.text
