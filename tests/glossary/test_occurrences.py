import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.glossary.concepts import Case, Term, TermStatus
from dragoman.glossary.occurrences import find_term

FOUND = [
    ("en", "Hard Disk", "Two hard disks failed.", "hard disks"),
    ("en", "PRINTER", "the printer", "printer"),
    ("en", "mouse", "Both mice work.", "mice"),
    ("en", "battery", "Change the batteries.", "batteries"),
    ("en", "settings", "one setting", "setting"),
    ("en", "save", "It was saved.", "saved"),
    ("en", "user", "the user’s name", "user"),
    ("en", "API", "Both APIs work.", "APIs"),
    ("en", "e-mail", "Send emails.", "emails"),
    ("en", "email", "Send an e‑mail.", "e‑mail"),
    ("en", "real-time", "in real\u00a0time", "real\u00a0time"),
    ("en", "C++", "Use C++ here.", "C++"),
    ("en", "mouse (device)", "Move the mouse.", "mouse"),
    ("en", "file(s)", "Open the files.", "files"),
    ("de", "Haus", "in den Häusern", "Häusern"),
    ("de", "Größe", "GRÖSSE", "GRÖSSE"),
    ("de", "Tür", "die Tu\u0308ren", "Tu\u0308ren"),
    ("de", "Datenbank", "die Daten\u00adbank", "Daten\u00adbank"),
    ("de", "Datenbank", "des Datenbankservers", "Datenbank"),
    ("de", "Server", "des Datenbankservers", "servers"),
    ("de", "Sicherheit", "die Sicherheitskopie", "Sicherheit"),
    ("de", "Haus", "alle Krankenhäuser", "häuser"),
    ("de", "Druck", "das Öldruckventil", "druck"),
    ("de", "Kubelet", "die Kubeletkonfiguration", "Kubelet"),
    ("de", "Aufteilung", "die Kontierungsaufteilung", "aufteilung"),
    ("de", "Typ", "die Prozesstypen", "typen"),
    ("de", "Ende", "am Zeilenende", "ende"),
    ("de", "Autobahn", "der Autobahn\u00adzubringer", "Autobahn"),
    ("de", "Server", "der SQL-Server", "Server"),
    ("de", "künstliche Intelligenz", "mit künstlicher Intelligenz", "künstlicher Intelligenz"),
    ("de", "löschen", "Es wurde gelöscht.", "gelöscht"),
    ("de", "einschalten", "Schalten Sie das Gerät ein.", "Schalten"),
    ("de", "einschalten", "um es einzuschalten", "einzuschalten"),
    ("nl", "wachtwoord", "de wachtwoordbeveiliging", "wachtwoord"),
    ("fr", "écran", "sur l'écran", "écran"),
    ("fr", "réseau local", "les réseaux locaux", "réseaux locaux"),
    ("fr", "nom de fichier", "le nom du fichier", "nom du fichier"),
    ("es", "disco duro", "los discos duros", "discos duros"),
    ("ru", "операционная система", "в операционной системе", "операционной системе"),
    ("pl", "dysk twardy", "na dysku twardym", "dysku twardym"),
    ("uk", "система", "у системі", "системі"),
    ("tr", "işlem", "İŞLEMLER", "İŞLEMLER"),
    ("ar", "كتاب", "قرأت وبالكتاب", "وبالكتاب"),
    ("he", "מחשב", "זה במחשב", "במחשב"),
    ("zh", "数据库", "打开数据库文件", "数据库"),
    ("zh", "API", "调用API接口", "API"),
    ("ja", "サーバー", "データベースサーバを起動", "サーバ"),
    ("ja", "サーバ", "サーバーを起動", "サーバー"),
    ("ja", "保存する", "ファイルを保存しました", "保存"),
    ("ja", "読み込む", "ファイルを読み込みます", "読み込み"),
    ("ja", "PDF", "ＰＤＦを開く", "ＰＤＦ"),
    ("ko", "손", "손을 씻으세요", "손"),
    ("ko", "PC", "PC에서는", "PC"),
    ("ko", "저장하다", "파일을 저장합니다", "저장"),
    ("th", "ฐานข้อมูล", "เปิดฐานข้อมูลใหม่", "ฐานข้อมูล"),
    ("xx", "blorp", "a Blorp here", "Blorp"),
]
ABSENT = [
    ("en", "cat", "a category to concatenate"),
    ("en", "university", "the universe"),
    ("en", "general", "We generate it."),
    ("en", "IT", "Save it."),
    ("en", "US", "Call us."),
    ("en", "new", "the news"),
    ("en", "hard disk", "It is hard. Disks fail."),
    ("de", "Tor", "der Monitor und der Motor"),
    ("de", "Rat", "ein Apparat auf Vorrat"),
    ("de", "Ion", "die Station und die Installation"),
    ("de", "Art", "der Start"),
    ("de", "Lage", "die Anlage und die Vorlage"),
    ("de", "Schaft", "die Eigenschaft"),
    ("de", "Ende", "die laufende Legende"),
    ("de", "Satz", "der Umsatz"),
    ("de", "einschalten", "Schalten Sie ein Gerät aus."),
    ("ja", "ログ", "プログラムのカタログ"),
    ("ko", "손", "손님이 왔다"),
]


def found(term, text):
    return [text[each.span.start : each.span.end] for each in find_term(term, text)]


@pytest.mark.parametrize(("language", "term", "text", "form"), FOUND)
def test_a_term_is_found_in_its_forms(terminology, language, term, text, form):
    assert found(Term(term, language), text) == [form]
    hits = terminology((term, "x"), source=language, target="it").find(text)
    assert [text[hit.span.start : hit.span.end] for hit in hits] == [form]


@pytest.mark.parametrize(("language", "term", "text"), ABSENT)
def test_other_words_are_not_the_term(language, term, text):
    assert found(Term(term, language), text) == []


@pytest.mark.parametrize(
    ("term", "forms"),
    [
        (Term("Word", "en"), ["Word", "word", "WORD"]),
        (Term("Word", "en", case=Case.EXACT), ["Word"]),
        (Term("Word", "en", TermStatus.DO_NOT_TRANSLATE), ["Word", "WORD"]),
        (Term("WORD", "en"), ["WORD"]),
        (Term("WORD", "en", case=Case.ANY), ["Word", "word", "WORD"]),
    ],
)
def test_case_rules(term, forms):
    assert found(term, "Word, word, WORD") == forms


@given(st.sampled_from(["en", "de", "ja", "ko", "ar"]), st.text(min_size=1, max_size=12), st.text(max_size=30))
def test_any_text_gives_spans_inside_it(language, term, around):
    text = f"{around} {term} {around}"
    assert all(0 <= each.span.start < each.span.end <= len(text) for each in find_term(Term(term, language), text))
