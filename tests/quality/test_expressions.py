"""Numbers that a translation says with other digits or with none, and entities that stand for characters."""

import pytest

from tests.quality.test_checks import findings, table

RIGHT = """
de | We help you 24/7. | Wir helfen Ihnen rund um die Uhr.
fr | We help you 24/7. | Nous vous aidons 24h/24 et 7j/7.
fr | We help you 24x7. | Nous vous aidons jour et nuit.
es | We help you 24/7. | Le ayudamos las 24 horas del día.
ru | We help you 24/7. | Мы помогаем круглосуточно.
ja | Our shops are open 24/7. | 当店は24時間年中無休です。
de en | Wir helfen rund um die Uhr. | We help you 24/7.
fr en | Ouvert 24 h/24, 7 j/7. | It is open around the clock.
de | Open 24 hours a day, 7 days a week. | Rund um die Uhr geöffnet.
de | It is made of 100% cotton. | Es besteht aus reiner Baumwolle.
de | We are open 365 days a year. | Wir haben ganzjährig geöffnet.
fr | Lunch is served at 12 noon. | Le déjeuner est servi à midi.
de | We are No. 1 in Europe. | Wir sind führend in Europa.
de | We split it 50/50. | Wir teilen es zu gleichen Teilen.
de | Book a 1:1 session. | Buchen Sie eine Einzelsitzung.
de | I am 100% sure of it. | Ich bin völlig sicher.
ru | Use a 3rd party app. | Используйте стороннее приложение.
zh | Covid 19 is spreading. | 新冠肺炎正在蔓延。
de | Add 1/2 spoon of salt. | Einen halben Löffel Salz zugeben.
de | Add 1/2 spoon of salt. | ½ Löffel Salz zugeben.
de | Add ½ spoon of salt. | 1/2 Löffel Salz zugeben.
de | Add ½ spoon of salt. | Einen halben Löffel Salz zugeben.
de | Add 1/2 l of water. | 0,5 l Wasser zugeben.
de | Add 1/4 litre of water. | Einen Viertelliter Wasser zugeben.
de | Add 3/4 cup of water. | Eine Dreivierteltasse Wasser zugeben.
de | About 2/3 of them agree. | Etwa zwei Drittel stimmen zu.
de | Add 1/8 litre of water. | Ein Achtel Liter Wasser zugeben.
de | Add 1 1/2 cups of water. | Anderthalb Tassen Wasser zugeben.
de | Add 1 1/2 cups of water. | Eineinhalb Tassen Wasser zugeben.
de | Add 2½ cups of water. | Zweieinhalb Tassen Wasser zugeben.
de | Use a 1/2 inch pipe. | Ein Rohr mit 12,7 mm verwenden.
de | About 500,000 people came. | Etwa eine halbe Million Menschen kamen.
de | It rose by 25%. | Es stieg um ein Viertel.
fr | Add 1/2 cup of water. | Ajoutez une demi-tasse d’eau.
fr | Add 3/4 of the water. | Ajoutez les trois quarts de l’eau.
fr | It takes 2.5 hours. | Cela prend deux heures et demie.
es | Add 1/3 of the water. | Añada un tercio del agua.
es | It takes 1.5 hours. | Se tarda hora y media.
it | Add 1/2 cup of water. | Aggiungere mezza tazza d’acqua.
pl | Add 1/2 cup of water. | Dodaj pół szklanki wody.
ru | Add 1/2 cup of water. | Добавьте полстакана воды.
ru | It weighs 2.5 tons. | Он весит две с половиной тонны.
zh | Add 3/4 of the water. | 加入四分之三的水。
zh | Add 1/2 cup of water. | 加入半杯水。
ja | It has 3 1/2 stars. | 評価は星3.5個です。
de en | Nimm 0,5 Liter Wasser. | Take half a litre of water.
de en | Es dauert 3,5 Jahre. | It takes three and a half years.
de | Wait for 30 minutes. | Warten Sie eine halbe Stunde.
de | Wait for 15 minutes. | Warten Sie eine Viertelstunde.
de | Pay within 14 days. | Zahlen Sie binnen zwei Wochen.
de | It lasts 12 months. | Es hält ein Jahr.
fr | Wait for 15 minutes. | Attendez un quart d’heure.
de en | Es hält 6 Monate. | It lasts half a year.
de | We meet at 5:30 p.m. | Wir treffen uns um halb sechs.
de | We meet at 5:45. | Wir treffen uns um Viertel vor sechs.
de | We meet at 5:15. | Wir treffen uns um Viertel nach fünf.
de en | Wir treffen uns um 17.30 Uhr. | We meet at half past five.
de en | Wir treffen uns um 18.00 Uhr. | We meet at 6 p.m.
de en | Wir treffen uns um halb 8. | We meet at 7:30.
fr | We meet at 5:30. | On se voit à cinq heures et demie.
fr | We meet at 5:30pm. | On se voit à 17h30.
zh | We meet at 5:30. | 我们五点半见。
de | It closes at 12 a.m. | Es schließt um 0 Uhr.
de | It closes at 12:00. | Es schließt am Mittag.
de | Open 9am-5pm. | Geöffnet von 9 bis 17 Uhr.
de | Take it 1x a day. | Einmal täglich einnehmen.
de | We found 0 errors. | Wir fanden keine Fehler.
fr | Over 1,000 people came. | Plus d’un millier de personnes sont venues.
zh | Over 200,000 people came. | 来了20多万人。
ja | Exactly 5,837 people came. | ちょうど５，８３７人が来た。
fr | Delete “%s” now? | Supprimer «&nbsp;%s&nbsp;» maintenant&#160;?
fr | It weighs 12,500 kg. | Il pèse 12&#x202F;500&nbsp;kg.
de | Please wait… | Bitte warten&hellip;
de | He said "yes". | Er sagte &bdquo;ja&ldquo;.
"""

WRONG = """
de | We help you 24/7. | Wir helfen Ihnen gern.
de | We help you 24/7. | Wir helfen Ihnen 24/5.
de | Call 555 at 24/7 Help. | Rufen Sie rund um die Uhr 556 an.
de | Reply within 48 hours. | Antworten Sie jederzeit binnen 24 Stunden.
de | It is 100% wool. | Es ist völlig aus 10 % Wolle.
de | We are No. 12 in Europe. | Wir sind führend in Europa.
de | It is 90% wool. | Es ist vollständig aus Wolle.
de | Add 1/2 cup of water. | Eine Tasse Wasser zugeben.
de | Add 1/2 cup of water. | Eine Vierteltasse Wasser zugeben.
de | Add 1/2 cup of water. | Anderthalb Tassen Wasser zugeben.
de | Add 1/2 cup of water. | Eineinhalb Tassen Wasser zugeben.
de | Add 1/2 cup of water. | Deshalb eine Tasse Wasser zugeben.
de | Add 1/4 cup of water. | Eine halbe Tasse Wasser zugeben.
de | Add 3/4 cup of water. | Eine Vierteltasse Wasser zugeben.
de | Add 1 1/2 cups of water. | Eine halbe Tasse Wasser zugeben.
de | Add ½ cup of water. | ¼ Tasse Wasser zugeben.
de | Take 1/2 mg a day. | Täglich 0,5 g nehmen.
de | Half of them take 1/2 pill. | Die Hälfte nimmt eine Pille.
de | It takes 2.5 hours. | Es dauert anderthalb Stunden.
de | Wait for 30 minutes. | Warten Sie eine Stunde.
de | Pay within 14 days. | Zahlen Sie binnen drei Wochen.
de | Pay within 30 days. | Zahlen Sie binnen eines Monats.
de | We meet at 5:30. | Wir treffen uns um halb fünf.
de | We meet at 5:45. | Wir treffen uns um Viertel nach sechs.
de | We meet at 5 a.m. | Wir treffen uns um 17 Uhr.
de en | Wir treffen uns um 17:30 Uhr. | We meet at 5:30 a.m.
fr | It weighs 12,500 kg. | Il pèse 12&nbsp;600&nbsp;kg.
"""


@pytest.mark.parametrize(("languages", "source", "target"), table(RIGHT))
def test_a_right_translation_raises_nothing(languages, source, target):
    assert findings(source, target, languages) == []


@pytest.mark.parametrize(("languages", "source", "target"), table(WRONG))
def test_a_wrong_number_is_still_an_error(languages, source, target):
    assert any(each.check == "numbers" and each.is_error for each in findings(source, target, languages))


def test_a_finding_points_into_the_text_as_it_is_written():
    target = "Caf&eacute;&nbsp;: 12&nbsp;600 tasses"
    assert {target[slice(*each.target_span)] for each in findings("Coffee: 12,500 cups", target, "fr")} == {
        "12&nbsp;600"
    }
