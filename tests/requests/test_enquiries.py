from datetime import date
from random import Random

import pytest

from orchestrator.intake.requests import find_requests, has_requests
from tests.requests.support import KATALOG, TRIP, angebot, enquiry, letter, message


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("Wir hätten gern das Ozeaneum, eine Radtour und ein Mittagessen.", "ozeaneum rad mittag"),
        ("Wir wollen eine Brauerei besichtigen.", "brauerei"),
        ("eine stadtfürung in putbus und den baumwipfelfad bitte", "putbus pfad"),
        ("Eine Schiffahrt wäre schön.", "schiff"),
        ("Eine Schiffstour an die Kreideküste gehört dazu.", "schiff"),
        ("Wir möchten mit dem Dampfer fahren.", "schiff"),
        ("Abends möchten wir aufs Schiff, mit Buffet.", "abendschiff"),
        ("Eine Fahrt mit dem Rasenden Roland darf nicht fehlen.", "roland"),
        ("Mit dem Roland wollen wir auch fahren.", "roland"),
        ("Das Jagdschloss kennen wir noch nicht, da wollen wir hin.", "schloss"),
        ("Wir möchten Schloss Granitz sehen.", "schloss"),
        ("Nachmittags Kaffee und Kuchen.", "kaffee"),
        ("Am Samstag möchten wir gemeinsam zu Mittag essen.", "mittag"),
        ("Eine Kutschfahrt, bitte.", "kutsche"),
        ("Eine Kutschfahrt muss sein, gern drei Stunden.", "grosse_kutsche"),
        ("Eine Kutschfahrt muss sein. Die große über drei Stunden bitte nicht.", "kutsche"),
        ("Eine Kutschfahrt, weil viele nicht gut laufen.", "kutsche"),
        ("Wir wollen selber Kerzen ziehen und abends ins Ozeaneum.", "ozeaneum"),
        ("Was kostet die ganze Fahrt für uns mit Bus und Mittagessen?", "mittag"),
        ("Bitte eine Kutschfahrt, aber nicht die große.", "kutsche"),
        ("In Stralsund möchten wir eine Stadtführung.", "stralsund"),
        ("Wir wünschen eine Führung durch das Opernhaus.", "oper"),
        ("Die Radtour war letztes Jahr so schön, die möchten wir wieder.", "rad"),
        ("Wir hatten an eine Radtour gedacht.", "rad"),
        ("Auf das Ozeaneum wollen wir auf keinen Fall verzichten.", "ozeaneum"),
        ("Ohne das Ozeaneum geht es nicht.", "ozeaneum"),
        ("Ein Abstecher zum Opernhaus samt Führung.", "oper"),
        ("Können Sie uns eine Radtour organisieren?", "rad"),
        ("Die Kinder freuen sich schon auf das Ozeaneum.", "ozeaneum"),
        ("Eine Radtour, aber nicht zu anstrengend.", "rad"),
        ("Eine Radtour wäre schön, wir sind nicht mehr die Jüngsten.", "rad"),
        ("Wir möchten ins Ozeaneum und brauchen keinen Bus.", "ozeaneum"),
        ("Karten fürs Ozeaneum bitte mit einrechnen.", "ozeaneum"),
        ("Nach dem Frühstück geht es zum Baumwipfelpfad.", "pfad"),
        ("Wir haben kein Auto und möchten mit dem Rasenden Roland fahren.", "roland"),
        ("Programm: Ozeaneum + Baumwipfelpfad / Radtour", "ozeaneum pfad rad"),
        ("Unser Vorsitzender besteht auf der Brauereibesichtigung.", "brauerei"),
        ("Ferner der Baumwipfelpfad.", "pfad"),
        ("Am Sonntag essen wir gemeinsam zu Mittag.", "mittag"),
        ("Ein Mittagessen ohne Schweinefleisch und das Ozeaneum, bitte.", "mittag ozeaneum"),
    ],
)
def test_an_offer_is_found_by_its_own_words(text, offers):
    assert enquiry(text).offers == offers


@pytest.mark.parametrize(
    "text",
    [
        "Wir bitten um Karten für die Vorstellung im Opernhaus.",
        "Wir bitten um Karten für das Opernhaus.",
        "Im Opernhaus möchten wir eine Andacht halten.",
        "Wir hätten gern eine Weinprobe.",
        "Wir hätten gern eine Brennereibesichtigung mit Verkostung.",
        "Wir hätten gern eine Stadtführung in Greifswald.",
        "Wir hätten gern eine Stadtführung in Sassnitz.",
        "Wir hätten gern eine Stadtführung.",
        "Wir hätten gern eine Führung im Rathaus.",
        "Wir hätten gern eine Schifffahrt nach Hiddensee.",
        "Wir möchten Schloss Spyker sehen.",
        "Wir wünschen ein Hotel in der Nähe des Ozeaneums.",
        "Abends hätten wir gern ein Buffet im Hotel.",
        "In Stralsund möchten wir die Marienkirche sehen.",
        "Bitte Kaffee im Bus.",
        "Wir brauchen einen Raum für unsere Räder.",
        "Gibt es am Ozeaneum einen Busparkplatz?",
        "Beim Abendessen brauchen wir zweimal vegane Kost.",
        "Der Bus soll uns am Ozeaneum absetzen.",
        "Eine Radtour ist uns ein Graus.",
        "Eine Motorradtour wäre toll.",
        "Wir hätten gern eine Führung.",
        "Wir haben 16 Räder.",
        "Wir wünschen Zimmer mit Blick auf das Jagdschloss.",
        "Das Ozeaneum fand bei der Umfrage keine einzige Stimme.",
        "Bitte eine Feier mit Essen und Tanz.",
        "Wir wünschen Karten für das Konzert im Hof von Jagdschloss Granitz.",
        "Die Radtour ist nett gemeint, aber wir fahren lieber selbst.",
        "Die Radtour wurde vorgeschlagen, hat aber keine Mehrheit gefunden.",
        "Die Radtour kommt bei den Damen sicher gut an.",
    ],
)
def test_what_we_lack_or_cannot_tell_is_open_and_never_priced(text):
    found = enquiry(text)
    assert (found.offers, found.open) == ("", [text])


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("Evtl. noch das Ozeaneum.", "?ozeaneum"),
        ("Wer möchte, kann auf den Baumwipfelpfad.", "?pfad"),
        ("Die Radtour und eventuell das Ozeaneum.", "rad ?ozeaneum"),
        ("Die Radtour fest, das Ozeaneum nur als Option.", "rad ?ozeaneum"),
        ("Die Radtour und das Ozeaneum bitte separat ausweisen.", "?rad ?ozeaneum"),
        ("Wir möchten ins Ozeaneum. Das bitte nicht in den Preis einrechnen.", "?ozeaneum"),
        ("Optional:\n- Radtour\n- Ozeaneum\n\nFest:\n- Mittagessen", "?rad ?ozeaneum mittag"),
        ("Ozeaneum, Radtour (optional), Mittagessen", "ozeaneum ?rad mittag"),
        ("Ozeaneum? Noch unsicher, bitte optional anbieten.", "?ozeaneum"),
        ("Was würde die Radtour zusätzlich kosten?", "?rad"),
        ("Wir möchten ins Ozeaneum und, falls das Budget reicht, zum Roland.", "ozeaneum ?roland"),
        ("Entweder Ozeaneum oder Baumwipfelpfad.", "?ozeaneum ?pfad"),
        ("Bitte keine Radtour.", "-rad"),
        ("Wir wollen keine Radtour, Kutschfahrt oder Schifffahrt.", "-rad -kutsche -schiff"),
        ("Wir wollen keine Radtour, Ozeaneum gern.", "-rad ozeaneum"),
        ("Radtour, Kutschfahrt und ähnliches scheiden aus.", "-rad -kutsche"),
        ("Weder Radtour noch Schifffahrt.", "-rad -schiff"),
        ("Wir möchten ins Jagdschloss, eine Führung brauchen wir nicht.", "schloss"),
        ("Die Radtour, die Sie am Telefon nannten, ist nichts für uns.", "-rad"),
        ("Keine Radtour, dafür das Ozeaneum.", "-rad ozeaneum"),
        ("Statt der Radtour möchten wir ins Ozeaneum.", "-rad ozeaneum"),
        ("Ozeaneum, Radtour und Mittagessen brauchen wir nicht.", "-ozeaneum -rad -mittag"),
        ("Nicht gewünscht: Radtour, Ozeaneum", "-rad -ozeaneum"),
        ("Das Ozeaneum kennen wir schon.", "-ozeaneum"),
        ("Um das Mittagessen kümmern wir uns selbst.", "-mittag"),
        ("Die Karten fürs Ozeaneum haben wir bereits gekauft.", "-ozeaneum"),
        ("Sie bieten ja eine Radtour an. Die lassen Sie bitte weg.", "-rad"),
        ("Radtour, evtl. Weinprobe", "rad"),
        ("Die Radtour gern als Wahlbaustein.", "?rad"),
        ("Auf Wunsch der Kollegen bitte eine Radtour.", "rad"),
        ("Ein Bus ist überflüssig, ebenso die Radtour.", ""),
        ("Statt Ihrer Radtour schwebt uns ein Krimidinner vor.", "-rad"),
        ("Das Ozeaneum kennen die meisten schon, das lassen Sie bitte weg.", "-ozeaneum"),
        ("Die Radtour stand auch zur Debatte, ist aber durchgefallen.", "-rad"),
        ("Die Radtour lassen Sie bitte fort.", "-rad"),
        ("Von einer Radtour sehen wir ab.", "-rad"),
        ("Die Radtour, die Sie empfahlen, passt nicht zu uns.", "-rad"),
        ("Die Radtour ist ausgeschlossen, ebenso das Ozeaneum.", "-rad -ozeaneum"),
        ("Die Radtour darf nicht fehlen, das Ozeaneum auch nicht.", "rad ozeaneum"),
        ("Die Radtour schreiben wir niemandem vor, bitte nur als freiwilligen Punkt.", "?rad"),
        ("Die Radtour soll jeder dazuwählen können.", "?rad"),
        ("Ein Mittagessen (4x vegetarische Alternative)", "mittag"),
        ("Letztes Jahr waren wir im Ozeaneum.", ""),
        ("Letztes Jahr hatten wir Ozeaneum, Radtour und Kutschfahrt.", ""),
        ("Wir möchten ins Ozeaneum.\n\nPS: Das Ozeaneum bitte doch streichen.", "-ozeaneum"),
        ("Bitte mit Frühstück und Abendessen.", ""),
    ],
)
def test_the_stance_is_read(text, offers):
    assert enquiry(text).offers == offers


def june(day):
    return day and date(2027, 6, day)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Am Samstag ins Ozeaneum und am Sonntag eine Radtour.", [(12, None), (13, None)]),
        ("Ozeaneum am Samstag, Radtour.", [(12, None), (None, None)]),
        ("Am letzten Abend bitte ein Abendessen.", [(13, None)]),
        ("Am zweiten Tag möchten wir ins Ozeaneum. Danach Mittagessen.", [(12, None), (12, None)]),
        (
            "Samstag, 12.6.\nOzeaneum\nRadtour\n\nAußerdem Kutschfahrt.",
            [(12, None)] * 2 + [(None,) * 2],
        ),
        ("Sa: Ozeaneum, Mittagessen\nSo: Radtour", [(12, None), (12, None), (13, None)]),
        ("Mittagessen bitte am Samstag und am Sonntag.", [(12, None), (13, None)]),
        ("Eine Reiseleitung von Samstag bis Sonntag.", [(12, 13)]),
        ("Wir möchten an allen Tagen eine Reiseleitung.", [(11, 14)]),
        ("Am Mittwoch möchten wir ins Ozeaneum.", [(None, None)]),
        ("Wir möchten ins Ozeaneum. Das Ozeaneum bitte am Sonntag.", [(13, None)]),
        ("Am Samstag bitte Mittagessen. Am Sonntag kein Mittagessen.", [(12, None)]),
        ("- Samstag: Ozeaneum\n- Abends: Kutschfahrt", [(12, None), (12, None)]),
        ("- Samstag: Ozeaneum\n- Optional: Radtour", [(12, None), (None, None)]),
        ("Am Freitag brauchen wir einen Probenraum.", [(11, None)]),
    ],
)
def test_a_request_has_its_days(text, days):
    assert [(f.von, f.bis) for f in enquiry(text).funde] == [(june(a), june(b)) for a, b in days]


@pytest.mark.parametrize(
    ("text", "personen"),
    [
        ("Die Radtour bitte nur für 12 Personen.", 12),
        ("Zehn von uns möchten eine Radtour machen.", 10),
        ("Eine Radtour für 34 Personen.", None),
        ("Eine Radtour über 20 Kilometer.", None),
    ],
)
def test_a_request_may_be_for_part_of_the_group(text, personen):
    assert [f.personen for f in enquiry(text).funde if f.angebot] == [personen]


@pytest.mark.parametrize(
    "text",
    [
        "Wir haben 3 Vegetarier dabei.",
        "1x glutenfrei",
        "Wir hätten gern einen Abend mit Shantychor.",
        "Ein Teilnehmer ist blind.",
        "Bis wann können wir kostenlos stornieren?",
        "Mein Bruder fragt, ob er seinen Hund mitbringen darf.",
        "Das Frühstück brauchen wir schon um 6 Uhr.",
        "Zahlungsziel 30 Tage wäre gut.",
        "Bitte einen Bus mit WC.",
        "Bitte keine Mehrbettzimmer.",
        "Etagenbetten wollen wir nicht.",
        "Bitte nicht an die Familienadresse schreiben.",
        "Die Bindefrist ist zu bestätigen.",
        "Bitte denken Sie an Stauraum für fünf Rollatoren.",
    ],
)
def test_any_other_request_is_open_in_the_customers_words(text):
    assert enquiry(text).open == [text]


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("Abends Buffet, davon 5x vegan", "5x vegan"),
        ("Wäre eine späte Abreise am Sonntag möglich?", "späte Abreise"),
        ("Bitte Stadtführungen in Putbus und Stralsund.", "Stralsund"),
    ],
)
def test_a_wish_in_few_or_plain_words_is_not_lost(text, wish):
    assert wish in " ".join(enquiry(text).open)


@pytest.mark.parametrize(
    "ending",
    [
        "\n\nGut Holz\nManni Kos\nSoest",
        "\nSamira Wendlandt",
        "\nFrohe Festtage wünscht\nMechthild Terbrüggen",
        "\n\nVerbindlichst\nProf. Dr. Gundolf Achterrath",
        " Hätten Sie da etwas?\nVroni",
    ],
)
def test_a_signature_without_the_usual_greeting_is_no_request(ending):
    nachricht, anfrage = message(f"Moin,\n\n{TRIP} Wir möchten ins Ozeaneum.{ending}")
    funde = find_requests(nachricht, 0, anfrage, [*KATALOG.values()])
    assert [fund.angebot for fund in funde] == [KATALOG["ozeaneum"]]


def test_an_offer_in_the_last_line_is_not_taken_for_the_signer():
    nachricht, anfrage = message(f"{TRIP}\nRasender Roland")
    funde = find_requests(nachricht, 0, anfrage, [*KATALOG.values()])
    assert has_requests(nachricht, 0, anfrage)
    assert [fund.angebot for fund in funde] == [KATALOG["roland"]]


def test_a_town_is_told_from_the_region_named_after_it():
    nachricht, anfrage = message(f"{TRIP} Bitte eine Stadtführung in Lüneburg.")
    anfrage = anfrage.model_copy(update={"ziel": "Lüneburger Heide"})
    tours = [angebot(f"Stadtführung {ort}", ort) for ort in ("Celle", "Lüneburg")]
    assert [f.angebot for f in find_requests(nachricht, 0, anfrage, tours)] == tours[1:]


@pytest.mark.parametrize(
    "text",
    [
        "Bitte eine Radtour mit Picknick.",
        "Die Radtour bitte englischsprachig.",
    ],
)
def test_the_rest_of_a_matched_clause_stays_open(text):
    found = enquiry(text)
    assert (found.offers, found.open) == ("rad", [text])


@pytest.mark.parametrize(
    ("text", "wishes"),
    [
        ("Wir möchten eine Radtour und eine Weinprobe.", ["eine Weinprobe."]),
        ("Bitte die Fische hinter Glas sowie das Ozeaneum.", ["Bitte die Fische hinter Glas"]),
        (
            "Ein Gang durchs Moor, ein Abend am Feuer",
            ["Ein Gang durchs Moor", "ein Abend am Feuer"],
        ),
        ("Wir wollen die Robben und den Turm sehen.", ["Wir wollen die Robben", "den Turm sehen."]),
        ("wollen im Kahn durch die Kanäle + Ozeaneum", ["wollen im Kahn durch die Kanäle"]),
        ("Erst zum Imker und hinterher ins Moor.", ["Erst zum Imker", "hinterher ins Moor."]),
        (
            "Samstag: Ozeaneum, danach durch den Bunker klettern",
            ["danach durch den Bunker klettern"],
        ),
        ("Ozeaneum und den Saal, in dem Fürsten tafelten.", ["den Saal, in dem Fürsten tafelten."]),
    ],
)
def test_each_wish_in_other_words_is_a_request_of_its_own(text, wishes):
    assert enquiry(text).open == wishes


@pytest.mark.parametrize(
    "text",
    [
        "Wir wollen mit jemandem, der sich auskennt, am Strand nach Steinen suchen.",
        "Ein Förster soll mit uns durch den Wald gehen und uns die Bäume erklären.",
        "Wir möchten durch die Gassen und den Hafen bummeln.",
        "Versprochen ist den Kindern, dass sie im Schlitten zu Tal sausen.",
        "Das Herzstück soll der höchste Felsen von Rügen sein.",
    ],
)
def test_one_wish_stays_in_one_piece(text):
    assert enquiry(text).open == [text]


@pytest.mark.parametrize(
    ("text", "haltungen"),
    [
        ("Wir möchten Kerzen ziehen, aber nur vielleicht.", ["optional"]),
        ("Wir möchten Kerzen ziehen. Das aber bloß als Zusatzangebot.", ["optional"]),
        ("Evtl. eine Radtour, außerdem brauchen wir einen Probenraum.", ["fest"]),
        ("Wenn Sie einen Zeitzeugen wüssten, wäre das schön.", ["fest"]),
    ],
)
def test_an_open_request_keeps_its_own_stance(text, haltungen):
    assert [fund.haltung for fund in enquiry(text).funde if not fund.angebot] == haltungen


@pytest.mark.parametrize(
    "text",
    [
        "Ziel: Rügen\nAnreise: 11.06.2027\nAbreise: 14.06.2027\nPersonen: 34\nWünsche: Ozeaneum",
        "Ziel: Rügen\nPersonen: 34\nAnreise: 11.06.2027\nAbreise: 14.06.2027\nOzeaneum",
        "Wir fahren mit 34 Personen vom 11. bis 14. Juni nach Rügen. Nachmittags ins Ozeaneum.",
        "Notiz 22.12.\n\nHr. Kos, Skatrunde Soest\nRügen 11.-14.6., 34 Pers.\nOzeaneum",
    ],
)
def test_the_dates_of_the_trip_date_no_request(text):
    nachricht, anfrage = message(text)
    funde = find_requests(nachricht, 0, anfrage, [*KATALOG.values()])
    assert [(f.angebot, f.von) for f in funde if f.angebot] == [(KATALOG["ozeaneum"], None)]


def test_without_a_catalogue_the_programme_is_open():
    found = enquiry("Wir möchten ins Ozeaneum. Evtl. eine Radtour.", ())
    assert found.open == ["Wir möchten ins Ozeaneum.", "Evtl. eine Radtour."]
    assert [fund.haltung for fund in found.funde] == ["fest", "optional"]


def test_the_place_of_the_stay_tells_twins_apart():
    text = "Wir möchten vom 11. bis 14. Juni mit 34 Personen nach Putbus. Bitte eine Stadtführung."
    nachricht, anfrage = message(text)
    funde = find_requests(nachricht, 0, anfrage, [*KATALOG.values()])
    assert [fund.angebot for fund in funde] == [KATALOG["putbus"]]


@pytest.mark.parametrize(
    "text",
    [
        letter(f"{TRIP} Bitte mit Bus."),
        letter(f"wir sind der Chor Harmonie. {TRIP} Bitte schicken Sie uns ein Angebot."),
        letter(f"{TRIP} Bus ab Kiel, Halbpension. Was würde das kosten? Vielen Dank im Voraus!"),
        letter(f"{TRIP} Über ein Angebot würden wir uns sehr freuen."),
        "",
    ],
)
def test_a_plain_enquiry_has_no_requests(text):
    nachricht, anfrage = message(text)
    assert not has_requests(nachricht, 0, anfrage)
    assert find_requests(nachricht, 0, anfrage, [*KATALOG.values()]) == []


@pytest.mark.parametrize("wish", ["Ozeaneum", "Eine Reiseleitung bitte.", "Wir wollen paddeln."])
def test_one_more_word_is_a_reason_to_read_the_catalogue(wish):
    nachricht, anfrage = message(letter(f"{TRIP}\n{wish}"))
    assert has_requests(nachricht, 0, anfrage)


@pytest.mark.parametrize(
    ("text", "priced"),
    [("Am Sonntag bitte einen Ausflug nach Stralsund.", True), ("Wir lieben Stralsund.", False)],
)
def test_a_place_alone_is_no_match(text, priced):
    nachricht, anfrage = message(f"{TRIP} {text}")
    funde = find_requests(nachricht, 0, anfrage, [angebot("Tagesausflug Stralsund", "Stralsund")])
    assert any(fund.angebot for fund in funde) == priced


def test_a_feature_names_an_offer_only_if_no_other_has_it():
    boats = [angebot(name, merkmale=["Schifffahrt"]) for name in ("Kreideküste", "Vilm")]
    nachricht, anfrage = message(f"{TRIP} Eine Schifffahrt wäre schön.")
    assert [f.angebot for f in find_requests(nachricht, 0, anfrage, boats[:1])] == boats[:1]
    assert [f.angebot for f in find_requests(nachricht, 0, anfrage, boats)] == [None]


def test_a_forwarded_enquiry_is_read():
    nachricht, anfrage = message(f"Siehe unten.\n\n> {TRIP}\n> Wir möchten ins Ozeaneum.")
    funde = find_requests(nachricht, 0, anfrage, [*KATALOG.values()])
    assert KATALOG["ozeaneum"] in [fund.angebot for fund in funde]


def test_nothing_is_capped_in_a_long_text_with_a_large_catalogue():
    letters = Random(1)
    names = ["".join(letters.choices("bdfgklmpwz", k=12)).title() for _ in range(200)]
    wishes = "\n".join(f"- Bitte {name} einplanen.\n- Wir brauchen ein Zelt." for name in names)
    nachricht, anfrage = message(f"{TRIP}\n{wishes}")
    funde = find_requests(nachricht, 0, anfrage, [angebot(name) for name in names])
    assert [fund.angebot.id for fund in funde if fund.angebot] == names
    assert len(funde) == 400
