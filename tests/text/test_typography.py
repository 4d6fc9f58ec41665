import pytest

from dragoman.text.typography import typeset


@pytest.mark.parametrize(
    ("language", "source", "draft", "target"),
    [
        ("de", 'Press "Go" or "%s".', 'Drücken Sie "Los " oder “%s”.', "Drücken Sie „Los“ oder „%s“."),
        ("de-CH", "Press “Go”.", "Drücken Sie „Los“.", "Drücken Sie «Los»."),
        ("de", 'A 5" or 6" disk', 'Eine 5" oder 6" Platte', None),
        ("de", 'Set mode="fast" now', 'Setzen Sie mode = "fast"', None),
        ("de", "Run it", 'Starten Sie `echo "a"`', None),
        ("en", 'Sag "ja"', 'Say "yes"', None),
        ("en", "Sag „ja“", 'Say "yes"', "Say “yes”"),
        ("ja", 'Press "Go".', '"開始"を押す。', "「開始」を押す。"),
        ("fr", 'Note: say "yes"!', 'Note: dites "oui" !', "Note~: dites «~oui~»~!"),
        ("fr", "10% of €25", "10 % de 25 € pour 2 %s", "10~% de 25~€ pour 2 %s"),
        ("zh", "Yes, open it (now)!", "是的, 打开它 (现在)!", "是的，打开它（现在）！"),
        ("zh", "Who: Ann, Bob? Wait", "是谁:Ann,Bob?等等......好.", "是谁：Ann，Bob？等等……好。"),
        ("zh", "At 9:30, 1,000.5", "在9:30有1,000.5个.txt文件", None),
        ("zh", "Call f(x) with a,b", "用 a,b 调用 f(x) 和 Hello, world 见 http://a.cn/?b=(1)", None),
        ("zh", "&Save as...", "另存为(&S)...", None),
        ("zh", "OK. Linux is 5.", "好. Linux 是 5.", "好。Linux 是 5。"),
        ("zh", "1. See Acme Inc.", "1. 见 Acme Inc.", None),
        ("zh", "See ![a](b) and [c](d) too", "见![图](b)和[文](d)吧", None),
        ("zh", "{0,choice,0#none|1#one}", "{0,choice,0#没有|1#一个}", None),
        ("zh", "{n, plural, other {# files}}", "{n, plural, other {# 个文件}}", None),
        ("zh-TW", "Hello, world!", "Hello, world!", None),
        ("ja", "Yes, open?", "はい,開きますか?", "はい、開きますか？"),
        ("ko", "Yes, open?", "예, 열까요?", None),
        ("fr-CA", "Name: who?", "Nom : qui?", "Nom~: qui?"),
        ("fr", "At 9:30, see it", "À 9:30, voir http://a.fr/?b &amp; c", None),
    ],
)
def test_a_draft_gets_the_marks_of_its_language(language, source, draft, target):
    wanted = (target or draft).replace("~", "\u00a0")
    assert typeset(source, draft, language) == typeset(source, wanted, language) == wanted
