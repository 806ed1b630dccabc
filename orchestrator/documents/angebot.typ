// The layout of an offer. Every word about the trip comes from pdf.py, as a string.
#let data = json(bytes(sys.inputs.data))
#let (brief, firma) = (data.brief, data.firma)

#let accent = rgb("12495c")
#let muted = rgb("586468")
#let warning = rgb("a3260f")
#let hairline = 0.4pt + rgb("c5ced1")
#let padded(y) = (x, _) => (left: if x > 0 { 4mm } else { 0mm }, y: y)

#set document(title: brief.betreff, author: firma.name)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "de", overhang: false)
#set par(leading: 0.6em, spacing: 1.15em)
#set block(above: 6.5mm)
#set list(marker: text(accent)[–], spacing: 0.7em)
#set table(stroke: none, inset: padded(1.8mm))
#set page(
  paper: "a4",
  margin: (left: 25mm, right: 20mm, top: 18mm, bottom: 22mm),
  footer: context {
    set text(8.5pt, muted)
    grid(
      columns: (1fr, auto),
      column-gutter: 8mm,
      [#firma.name · #data.zeichen],
      counter(page).display((n, last) => [Seite #n von #last], both: true),
    )
  },
)

#show heading: it => block(
  width: 100%,
  below: 1.2mm,
  inset: (bottom: 1.6mm),
  stroke: (bottom: 0.6pt + accent),
  sticky: true,
  text(12pt, accent, weight: "semibold", it.body),
)
#show table: set block(above: 1.2mm)
// Amounts, times and the status that matters most are never torn apart; an endless word may be.
#show regex("[\d.,]+ €|bis [\d.]+, [\d:]+ Uhr|nicht bestätigt"): box
#show regex("\S{36,}"): it => it.text.clusters().chunks(6).map(part => box(part.join())).join()

#let filled(..texts) = texts.pos().filter(each => each != "")
#let prose(words) = for paragraph in words.split(regex("\n\s*\n")) { par(paragraph) }
#let rows(pairs, stroke: none) = table(
  columns: (42mm, 1fr),
  stroke: (_, y) => if y > 0 { (top: stroke) },
  ..for (name, value) in pairs { (text(muted, name), value) },
)

#let services(title, items) = if items != () [
  = #title
  #set table.cell(breakable: false)
  #table(
    columns: (1fr, 62mm),
    align: (left, right),
    inset: padded(2.2mm),
    stroke: (_, y) => if y > 0 { (top: hairline) },
    ..for each in items {
      let details = if each.details != "" { linebreak() + text(9.5pt, muted, each.details) }
      // Bold and framed as well as red, for those who print in black and white.
      let status = if each.bestaetigt { text(9.5pt, each.status) } else {
        box(
          inset: (x: 2mm),
          outset: (y: 1.3mm),
          radius: 1pt,
          stroke: 0.7pt + warning,
          fill: warning.lighten(94%),
          text(warning, weight: "bold", each.status),
        )
      }
      (text(weight: "semibold", each.titel) + details, status)
    },
  )
]
#let bullets(title, items) = if items != () {
  block(breakable: items.len() > 8)[
    = #title
    #block(above: 3mm, list(..items))
  ]
}

// Letterhead
#grid(
  columns: (1fr, 62mm),
  column-gutter: 8mm,
  align: (left + top, right + top),
  text(if firma.name.len() > 40 { 15pt } else { 24pt }, accent, weight: "semibold", firma.name),
  text(9pt, muted, filled(firma.anschrift, firma.telefon, firma.email).join("\n")),
)
#v(4mm)
#grid(
  columns: (1fr, auto),
  column-gutter: 12mm,
  align: (left + top, right + top),
  data.empfaenger.join("\n"), [#data.datum \ #text(9pt, muted, data.zeichen)],
)
#v(4mm)
#par(text(14pt, accent, weight: "semibold", brief.betreff))
#v(1mm)
#par(brief.anrede)
#prose(brief.wortlaut.einleitung)

#bullets([Das ändert sich], brief.nachtrag)

#block(breakable: false)[
  = Ihre Reise
  #set table(inset: padded(1.2mm))
  #rows(brief.reise)
]

#services([Leistungen], brief.leistungen)

#block(breakable: false)[
  = #brief.preistitel
  #if brief.preise != () {
    let total = brief.preise.len() - 1
    table(
      columns: (1fr, auto),
      align: (left + horizon, right + horizon),
      stroke: (_, y) => if y == total { (top: hairline) },
      ..for (n, (name, value)) in brief.preise.enumerate() {
        let (amount, ..sum) = value.split(" (")
        let how = text(9.5pt, muted, sum.map(s => " (" + s).join())
        if n < total { ([#name#how], amount) } else { (strong(name) + how, strong(amount)) }
      },
    )
  }
  #if brief.preishinweis != "" {
    block(above: 3mm, text(warning, weight: "bold", brief.preishinweis))
  }
]

#if brief.vereinbart != () {
  block(breakable: false)[
    = Gegenüber unserer Vereinbarung
    #table(columns: (1fr, auto), align: (left, right), ..brief.vereinbart.flatten())
  ]
}

#if data.staffeln.len() > 1 {
  block(breakable: false)[
    = #brief.preistitel nach Gruppengröße
    #table(
      columns: (auto,) + (1fr,) * data.staffeln.len(),
      align: (x, _) => if x > 0 { right } else { left },
      stroke: (_, y) => if y > 0 { (top: hairline) },
      text(muted)[Zahlende Personen], ..data.staffeln.map(array.first),
      text(muted)[Pro Person], ..data.staffeln.map(array.last),
    )
  ]
}

#services([Auf Wunsch zubuchbar], brief.optionen)
#bullets([Zu Ihren Wünschen], brief.antworten)
#bullets([Bitte beachten Sie], brief.hinweise)
#for auszug in brief.auszuege { par(auszug) }

#block(sticky: true, prose(brief.wortlaut.schluss))
#block(breakable: false, above: 4.5mm)[
  #par(brief.gruss)
  #if data.anlage != none { par(text(9.5pt, muted)[Anlage: #data.anlage]) }
]

#v(5mm)
= Informationen vor Vertragsschluss (Art. 250 § 3 EGBGB)
#set table(inset: padded(2.2mm))
#rows(data.angaben, stroke: hairline)
