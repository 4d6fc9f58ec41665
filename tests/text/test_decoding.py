from contextlib import suppress

import pytest

from dragoman.formats.reading import read_bytes, read_stored
from dragoman.text.decoding import UnclearEncodingError, decode, stream_encoding
from dragoman.text.markup import parse_xml
from dragoman_messages.errors import DragomanError

GERMAN = "Prüfen Sie die Größe der Öffnung.\r\nSchließen Sie die Tür.\r\n"
RUSSIAN = "Проверьте уровень масла.\nЗакройте дверь и включите насос.\n"


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        (GERMAN, "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman cp850"),
        ("English;French\rladder;échelle\rwindow;fenêtre\rkey;clé à molette\r", "cp1252 mac-roman"),
        ("Open the lid.\nWe meet at the café.\nBring the key with you.\n", "cp1252 mac-roman"),
        ("English;Spanish\nyear;año\nvalve;válvula\n", "cp1252 mac-roman cp850"),
        ("English;Spanish\ncircle;círculo\noption;opción\n", "cp1252 mac-roman"),
        ("English;Turkish\nreturn;dönüş\nflag;bayrağı\n", "cp1254"),
        ("English;Polish\nvalve;zawór\nlight;światło\nbed;łóżko\n", "cp1250 iso8859-2 cp852"),
        ("English;German\r\ntorque wrench;Drehmomentschlüssel\r\nnut;Mutter\r\n", "cp1252 mac-roman cp850"),
        ("English;German\r\npump housing;Pumpengehäuse\r\n", "cp1252 mac-roman"),
        ("English;Italian\r\nspeed;velocità\r\n", "cp1252 mac-roman"),
        ("English;Czech\r\nkey;klíč\r\nscrew;šroub\r\n", "cp1250 iso8859-2 cp852"),
        ("English;Russian\r\nlock;Замок\r\n", "cp1251 koi8-r cp866"),
        ("safety;sûreté", "cp1252 mac-roman"),
        ("We meet at the café", "cp1252"),
        ("Ask for pa’s hat, as’ they say.\n", "cp1252"),
        ("Heat the oven to 80 °C before you begin.\n", "cp1252 mac-roman cp850"),
        ("See § 5 for the tolerance of ±2 mm.\n", "cp1252 mac-roman cp850"),
        ("Pages 3–5 are missing.\n", "cp1252 mac-roman"),
        ("Acme™ pumps are quiet.\n", "cp1252 mac-roman"),
        ("• Turn it by 90°\n", "cp1252 mac-roman"),
        ("Cut it to 2 × 3 cm.\n", "cp1252 cp850"),
        ("Son las 5. ¡Hola!\n", "cp1252"),
        ("He said “CAFÉ” and left.\n", "cp1252"),
        ("Il a dit «\xa0fermé\xa0» puis il est parti.\n", "cp1252"),
        ("Sprawdź ciśnienie oleju i włącz pompę. Zamknąć drzwi.\n", "cp1250 iso8859-2"),
        (RUSSIAN, "cp1251 koi8-r cp866 mac-cyrillic utf-16-le"),
        ("Ελέγξτε τη στάθμη του λαδιού και κλείστε την πόρτα.\n", "cp1253"),
        ("Yağ basıncını kontrol edin ve kapağı açın. Başka bir şey yapmayın.\n", "cp1254"),
        ("ポンプを始動する前に、油の量を確認してください。\n", "cp932 euc-jp iso-2022-jp"),
        ("启动水泵之前，请检查油的数量并关闭大门。\n", "gbk"),
        ("啟動水泵之前，請檢查油的數量並關閉大門。\n", "big5"),
        ("펌프를 시작하기 전에 기름의 양을 확인하십시오.\n", "euc-kr"),
        ("", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_is_read_right(text, encodings):
    for encoding in encodings.split():
        assert decode(text.encode(encoding)).text == text, encoding


@pytest.mark.parametrize("text", [GERMAN, RUSSIAN, "Tür\n", "水を入れてください。\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_stray_punctuation_in_utf8_spoils_nothing(text, encoding):
    assert decode(text.encode(encoding) + b"It\x92s \x93here\x94.").text == f"{text}It’s “here”."


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (GERMAN.encode() + b"caf\xe9\r\nEnde", "UTF-8 text, but line 3 is damaged"),
        (RUSSIAN.encode()[:-3], "UTF-8 text, but line 2 is damaged"),
        (GERMAN.encode() + b"It\x80\x99s", "UTF-8 text, but line 3 is damaged"),
        (GERMAN.encode("utf-16")[:-5], "UTF-16 text, but line 2 is damaged"),
        (GERMAN.encode("cp1252") * 9 + "Gebäude".encode(), "Windows-1252 text, but line 19 is in UTF-8"),
        (
            "Guests:\r\nMr Ďurica\r\n".encode("cp1250"),
            "line 2 has '.urica' as .*, and '.urica' as .*; save it as UTF-8",
        ),
    ],
)
def test_damage_and_doubt_name_the_encoding_and_the_line(data, message):
    with pytest.raises(UnclearEncodingError, match=message):
        decode(data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sensor;センサー\r\nfilter;フィルター\r\n", "cp932"),
        ("sensor;センサー\r\nfilter;フィルター\r\n", "euc-jp"),
        ("spring;pružina\r\n", "cp852"),
        ("screw;Βίδα\r\n", "cp1253"),
        ("cord;Šņore\r\n", "cp1257"),
        ("pump;幫浦\r\n", "big5"),
    ],
)
def test_a_word_or_two_is_read_right_or_refused(text, encoding):
    with suppress(UnclearEncodingError):
        assert decode(text.encode(encoding)).text == text


def test_a_picture_is_no_text():
    with pytest.raises(DragomanError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("ISO-8859-1", "utf-8"), ("ISO-8859-1", "cp1252"), ("UTF-8", "cp1252"), ("UTF-8", "utf-16"), ("UTF-16", "utf-8")],
)
def test_xml_that_was_saved_again_under_its_old_declaration(declared, encoding):
    data = f'<?xml version="1.0" encoding="{declared}"?><a>Die „Größe“ prüfen</a>'.encode(encoding)
    assert parse_xml(data).getroot().text == "Die „Größe“ prüfen"


def test_a_stream_that_is_cut_inside_a_character():
    assert stream_encoding(("<a>油の量を確認してください。</a>" * 9).encode("cp932")[:-7]).lower() in (
        "cp932",
        "shift_jis",
    )


def test_a_damaged_file_that_the_library_holds_still_opens():
    data = GERMAN.encode() + b"Caf\xe9."
    with pytest.raises(UnclearEncodingError):
        read_bytes("a.txt", data)
    assert read_stored("a.txt", data).units[0].source.plain == "Prüfen Sie die Größe der Öffnung."
